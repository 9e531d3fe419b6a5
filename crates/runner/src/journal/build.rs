//! Which build of a game played a run, so that the episodes of two never give one verdict.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use playproof_input::Diagnostic;
use serde::{Deserialize, Serialize};

use super::game_files::{self, GameFile, MOST_FILES};
use crate::Result;
use crate::run::fingerprint::Hash;
use crate::suite::Suite;

/// A run that stays on one machine reads only small games whole. Of others, dates will do.
const MOST_BYTES_READ: u64 = 8 << 20;

/// What the command line knows about the build.
#[derive(Clone, Debug)]
pub struct BuildHints {
    /// The user's name for it, which stands for all of its files.
    pub id: Option<String>,
    /// A moment before any game was started.
    pub started: SystemTime,
}

/// A digest of each part of the games.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Build {
    id: Option<String>,
    /// What each game declares, by its suite's place.
    descriptions: BTreeMap<usize, String>,
    /// Programs and their source, which a game doesn't write.
    code: BTreeMap<String, String>,
    /// Any other file. It may be a level, or else a save or a log.
    data: BTreeMap<String, String>,
}

/// How two builds differ.
pub struct Differences {
    certain: Option<String>,
    /// The data files, which don't count if a game wrote them.
    data: Vec<String>,
}

/// Watches for the data files that change while the game plays.
#[derive(Default)]
pub struct Watch(Vec<(String, PathBuf, Stamp)>);

type Stamp = Option<(u64, SystemTime)>;

fn stamp(metadata: Option<Metadata>) -> Stamp {
    metadata.and_then(|it| Some((it.len(), it.modified().ok()?)))
}

impl Build {
    /// Reads the games of `suites`. Shards may be on other machines, where only contents are alike.
    pub fn of(
        suites: &[Suite],
        hints: &BuildHints,
        out: &Path,
        is_shard: bool,
    ) -> Result<(Self, Watch)> {
        let describe = |(place, suite): (usize, &Suite)| {
            let text = serde_json::to_string(&suite.compiled.as_ref().ok()?.description).ok()?;
            Some((place, Hash::of(|hash| hash.add(&text))))
        };
        let descriptions = suites.iter().enumerate().filter_map(describe).collect();
        let mut build = Self { id: hints.id.clone(), descriptions, ..Self::default() };
        let files = if hints.id.is_some() { Vec::new() } else { game_files::find(suites, out) };
        if is_shard && files.len() >= MOST_FILES {
            let cause = format!("the game's folder has {MOST_FILES} files or more");
            return Err(Diagnostic::error(format!("{cause}, too many to tell its build by"))
                .help("give each shard the same --build-id, such as the commit"));
        }
        let bytes: u64 = files.iter().map(|file| file.metadata.len()).sum();
        let (mut watch, this_run) = (Watch::default(), hints.started..SystemTime::now());
        for GameFile { key, path, metadata, is_code } in files {
            let stamp = stamp(Some(metadata));
            if !is_code && stamp.is_some_and(|(_, written)| this_run.contains(&written)) {
                continue;
            }
            let content = (is_shard || bytes <= MOST_BYTES_READ).then(|| Hash::of_file(&path));
            let mut digest =
                content.flatten().unwrap_or_else(|| Hash::of(|it| it.add(&format!("{stamp:?}"))));
            digest.truncate(16);
            if is_code {
                build.code.insert(key, digest);
            } else {
                build.data.insert(key.clone(), digest);
                watch.0.push((key, path, stamp));
            }
        }
        Ok((build, watch))
    }

    /// A data file that only one has doesn't count: people keep logs and results beside their games.
    pub fn differences(&self, other: &Self) -> Differences {
        let mut code = self.code.keys().chain(other.code.keys());
        let code = code.find(|key| self.code.get(*key) != other.code.get(*key));
        let certain = if self.id != other.id {
            Some("--build-id".into())
        } else if differing(&self.descriptions, &other.descriptions).next().is_some() {
            Some("the game's description".into())
        } else {
            code.map(|key| game_files::shown(key))
        };
        Differences { certain, data: differing(&self.data, &other.data).cloned().collect() }
    }
}

fn differing<'a, K: Ord>(
    a: &'a BTreeMap<K, String>,
    b: &'a BTreeMap<K, String>,
) -> impl Iterator<Item = &'a K> {
    a.iter().filter(|(key, own)| b.get(key).is_some_and(|it| it != *own)).map(|(key, _)| key)
}

impl Differences {
    /// Something that differs, other than the files that `written` gives.
    pub fn first<'a>(&self, written: impl FnOnce() -> &'a BTreeSet<String>) -> Option<String> {
        if self.certain.is_some() || self.data.is_empty() {
            return self.certain.clone();
        }
        let written = written();
        self.data.iter().find(|key| !written.contains(*key)).map(|key| game_files::shown(key))
    }
}

impl Watch {
    /// The files that have changed and weren't given before.
    pub fn take_written(&mut self) -> Vec<String> {
        let changed = self.0.extract_if(.., |(_, path, was)| stamp(path.metadata().ok()) != *was);
        changed.map(|(key, ..)| key).collect()
    }
}
