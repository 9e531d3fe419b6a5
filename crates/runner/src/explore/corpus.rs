//! The folder in which exploring keeps its routes from one build to the next, a file for each seed.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use playproof_explore::{Corpus, Exploration, join_routes};
use playproof_input::{Diagnostic, Source};
use playproof_search::pilot::Segment;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::reached::{Reached, digests};
use crate::Result;
use crate::output::{replace_file, unwritable};

const VERSION: u64 = 1;
const MOST_BYTES: u64 = 256 << 20;
const MOST_STEPS: u64 = 1_000_000;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    playproof_corpus: u64,
    segments: Vec<Segment>,
    reached: BTreeMap<String, Reached>,
}

#[derive(Deserialize)]
struct Header {
    playproof_corpus: u64,
}

/// A corpus as it was before any seed began, so that no seed depends on how far another has got.
pub(super) struct Folder<'a> {
    path: &'a Path,
    sources: &'a [PathBuf],
    /// With their names, those that reached the most first.
    files: Vec<(String, File)>,
}

fn name_for(seed: u64) -> String {
    format!("corpus-seed{seed}.json")
}

/// How many segments, from the first on, stay within the limit of steps.
fn fitting(segments: &[Segment]) -> usize {
    let totals = segments.iter().scan(0, |total: &mut u64, segment| {
        *total = segment.moves.iter().fold(*total, |sum, hold| sum.saturating_add(hold.steps));
        Some(*total)
    });
    totals.take_while(|total| *total <= MOST_STEPS).count()
}

fn read(path: &Path) -> Result<File> {
    let damaged = |why: String| {
        Diagnostic::error(format!("this corpus is damaged: {why}; restore it or delete it"))
            .in_path(path)
    };
    let unparsed = |error: serde_json::Error| {
        damaged(error.to_string()).at_line(error.line().try_into().unwrap_or(1))
    };
    let source = Source::read(path, MOST_BYTES)?;
    let Header { playproof_corpus: version } =
        serde_json::from_str(&source.text).map_err(unparsed)?;
    if version != VERSION {
        let why =
            format!("this corpus is of version {version}, and this Playproof reads {VERSION}");
        return Err(Diagnostic::error(why).in_path(path));
    }
    let file: File = serde_json::from_str(&source.text).map_err(unparsed)?;
    let mut segments = file.segments.iter().enumerate();
    if let Some((place, _)) = segments.find(|(place, it)| it.after >= Some(*place)) {
        return Err(damaged(format!("segment {place} goes on from one that isn't before it")));
    }
    if fitting(&file.segments) < file.segments.len() {
        return Err(damaged(format!("it has more than {MOST_STEPS} steps")));
    }
    Ok(file)
}

impl<'a> Folder<'a> {
    /// Reads every seed's file. `sources` are the folders of the game's code.
    pub fn open(path: &'a Path, sources: &'a [PathBuf]) -> Result<Self> {
        if path.is_file() {
            return Err(Diagnostic::error("--corpus takes a folder, not a file").in_path(path));
        }
        let entries = fs::create_dir_all(path).and_then(|()| fs::read_dir(path));
        let mut names = Vec::new();
        for entry in entries.map_err(|error| unwritable(path, error))? {
            let name = entry.map_err(|error| unwritable(path, error))?.file_name();
            names.push(name.to_string_lossy().into_owned());
        }
        names.retain(|name| name.starts_with("corpus-") && name.ends_with(".json"));
        names.sort();
        let files = names.into_iter().map(|name| read(&path.join(&name)).map(|it| (name, it)));
        let mut files: Vec<(String, File)> = files.collect::<Result<_>>()?;
        files.sort_by_key(|(_, file)| {
            Reverse(file.reached.values().map(|it| it.lines.len()).sum::<usize>())
        });
        Ok(Self { path, sources, files })
    }

    /// The file that a seed goes on from: its own, or else the best.
    fn last(&self, seed: u64) -> Option<&(String, File)> {
        let own = name_for(seed);
        self.files.iter().find(|(name, _)| *name == own).or(self.files.first())
    }

    pub fn corpus(&self, seed: u64) -> Corpus<'_> {
        let Some((own, file)) = self.last(seed) else { return Corpus::default() };
        let others = self.files.iter().filter(|(name, _)| name != own);
        Corpus { own: &file.segments, others: others.map(|(_, it)| &it.segments[..]).collect() }
    }

    /// Stores what a seed found, and tells how that compares with the last build.
    pub fn renew(&self, seed: u64, found: &mut Exploration, is_cut_short: bool) -> Option<Value> {
        let (renewal, last) = (found.corpus.take()?, self.last(seed));
        let code = &found.coverage.code;
        let mut reached: BTreeMap<String, Reached> = BTreeMap::new();
        for file in code.files().filter(|file| file.run > 0) {
            let lines = code.lines_run(file.path).collect();
            let digests = digests(file.path, self.sources);
            reached.insert(file.path.to_string(), Reached { lines, digests });
        }
        let is_whole = renewal.replayed_at.is_some() && !is_cut_short;
        let (mut lost, mut uncompared) = (BTreeMap::new(), Vec::new());
        for (path, before) in last.iter().flat_map(|(_, file)| &file.reached) {
            let now = reached.entry(path.clone()).or_insert_with(|| Reached {
                digests: digests(path, self.sources),
                ..Reached::default()
            });
            let mut lines = before.moved_to(&now.digests);
            lines.retain(|line| !now.lines.contains(line) && code.could_run(path, *line));
            if before.digests.is_empty() || now.digests.is_empty() {
                uncompared.push(path);
            } else if !is_whole {
                now.lines.extend(lines);
            } else if !lines.is_empty() {
                lost.insert(path, lines);
            }
        }
        reached.retain(|_, file| !file.lines.is_empty());
        // A broken build must not cost the routes that the mended one will need.
        let is_sound = is_whole && lost.is_empty() && found.failures.is_empty();
        let mut segments = match last.filter(|_| !is_sound) {
            Some((_, file)) => join_routes(&file.segments, &renewal.routes),
            None => renewal.routes,
        };
        segments.truncate(fitting(&segments));
        let steps: u64 = segments.iter().flat_map(|it| &it.moves).map(|hold| hold.steps).sum();
        let file = File { playproof_corpus: VERSION, segments, reached };
        let written = replace_file(&self.path.join(name_for(seed)), |out| {
            serde_json::to_writer(&mut *out, &file)?;
            writeln!(out)
        });
        Some(json!({
            "from": last.map(|(name, _)| name),
            "replayed_at": renewal.replayed_at,
            "covered_at": renewal.covered_at,
            "lost": is_whole.then_some(lost),
            "uncompared": uncompared,
            "kept_steps": written.is_ok().then_some(steps),
            "error": written.err().map(|error| error.message().to_string()),
        }))
    }
}
