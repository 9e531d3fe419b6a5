//! The lines that a build reached, in a form that outlasts edits to their files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use playproof_input::Source;
use serde::{Deserialize, Serialize};

const MOST_BYTES: u64 = 16 << 20;

/// What was reached in one file.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reached {
    /// The numbers of the lines that ran.
    pub lines: BTreeSet<u32>,
    /// A digest of each line of the file. There are none if it couldn't be read.
    pub digests: Vec<u32>,
}

/// The digests of the game's file `path`, from the first folder that has it.
pub fn digests(path: &str, folders: &[PathBuf]) -> Vec<u32> {
    let is_inside = Path::new(path).components().all(|it| matches!(it, Component::Normal(_)));
    let file = folders.iter().map(|folder| folder.join(path)).find(|it| is_inside && it.is_file());
    let digest = |line: &str| {
        let [a, b, c, d, ..] = hmac_sha256::Hash::hash(line.trim().as_bytes());
        u32::from_be_bytes([a, b, c, d])
    };
    let source = file.and_then(|file| Source::read(&file, MOST_BYTES).ok());
    source.map(|source| source.text.lines().map(digest).collect()).unwrap_or_default()
}

impl Reached {
    /// The numbers that its lines have in the file as it is `now`. Changed lines are left out.
    pub fn moved_to(&self, now: &[u32]) -> Vec<u32> {
        let places = align(&self.digests, now);
        let moved = |line: &u32| u32::try_from((*places.get(*line as usize)?)?).ok();
        self.lines.iter().filter(|line| **line > 0).filter_map(moved).collect()
    }
}

/// For each line number of `old`, its number in `new`. This is Heckel's method: a line that each
/// has once is the same line, and so are the equal neighbours of lines that are the same.
fn align(old: &[u32], new: &[u32]) -> Vec<Option<usize>> {
    let framed = |lines: &[u32]| -> Vec<i64> {
        [-1].into_iter().chain(lines.iter().copied().map(i64::from)).chain([-2]).collect()
    };
    let singles = |lines: &[i64]| {
        let mut places: BTreeMap<i64, Option<usize>> = BTreeMap::new();
        for (place, line) in lines.iter().enumerate() {
            places.entry(*line).and_modify(|it| *it = None).or_insert(Some(place));
        }
        places
    };
    let (old, new) = (framed(old), framed(new));
    let (in_old, in_new) = (singles(&old), singles(&new));
    let mut places: Vec<Option<usize>> =
        old.iter().map(|line| in_old[line].and(*in_new.get(line)?)).collect();
    let mut taken: BTreeSet<usize> = places.iter().flatten().copied().collect();
    let forward = (1..old.len()).map(|line| (line, line - 1, 1));
    let backward = (1..old.len()).rev().map(|line| (line - 1, line, -1));
    for (line, neighbour, by) in forward.chain(backward) {
        if places[line].is_none()
            && let Some(place) = places[neighbour].and_then(|it| it.checked_add_signed(by))
            && new.get(place) == Some(&old[line])
            && taken.insert(place)
        {
            places[line] = Some(place);
        }
    }
    places.pop();
    places
}
