//! Splitting a run over machines, and joining what they wrote.

mod merge;
mod stored;

use std::fmt;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use playproof_core::goal::Attempt;
use playproof_input::Source;

use crate::Result;
use crate::output::{unwritable, write_file};
use crate::results::TestResult;
use crate::tally::Tally;
pub use merge::merge;
use stored::{Packer, ShardFile};

/// One of several parts of a run. Episodes are dealt out in turn, so that parts take alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// Which part, from 1.
    number: u64,
    of: u64,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let numbers = text
            .split_once('/')
            .and_then(|(k, n)| k.trim().parse().ok().zip(n.trim().parse().ok()));
        let shard = numbers.and_then(|(number, of)| Self::new(number, of));
        shard.ok_or("expected K/N with K from 1 to N, such as 2/4")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

/// One property's tally within a shard.
pub(crate) struct Standing {
    /// The suite's place in the run, and the property's in the suite.
    pub place: (usize, usize),
    /// The episode that last changed it. Of equal standings, a single run would report the first.
    pub episode: u64,
    pub tally: Tally,
}

impl Standing {
    /// Adds an episode's judgement, if its game started.
    pub fn add(&mut self, episode: u64, judgement: Option<&Attempt>) {
        let before = self.tally.weight();
        judgement.inspect(|judgement| self.tally.add(judgement));
        if self.tally.weight() != before {
            self.episode = episode;
        }
    }
}

/// What a shard has played, and what it is a part of.
pub(crate) struct Finished<'a> {
    /// Equal for the shards of one run.
    pub fingerprint: String,
    /// The episodes of the whole run.
    pub episodes: u64,
    pub sources: Vec<Arc<Source>>,
    pub results: &'a [TestResult],
    pub standings: &'a [Standing],
}

impl Shard {
    /// All of a run.
    pub const WHOLE: Self = Self { number: 1, of: 1 };

    fn new(number: u64, of: u64) -> Option<Self> {
        (1..=of).contains(&number).then_some(Self { number, of })
    }

    /// Whether the episode at this place in the whole run is this shard's.
    pub fn has(self, episode: u64) -> bool {
        episode % self.of == self.number - 1
    }

    /// Whether an episode of this shard is its last of a test that has `seeds_left` after it.
    pub fn is_last(self, seeds_left: u64) -> bool {
        seeds_left < self.of
    }

    /// How many of a run's episodes are this shard's.
    pub fn share(self, episodes: u64) -> u64 {
        episodes / self.of + u64::from(episodes % self.of >= self.number)
    }

    /// The place in the whole run of this shard's episode number `own`.
    fn episode(self, own: u64) -> u64 {
        own * self.of + self.number - 1
    }

    fn path(self, folder: &Path) -> PathBuf {
        folder.join(format!("shard-{}-of-{}.json", self.number, self.of))
    }

    /// Removes this shard's file of an earlier run, which must not stand in for one that dies.
    pub fn begin(self, folder: &Path) -> Result<()> {
        let path = self.path(folder);
        match stored::is_shard_file(&path) {
            Ok(true) => fs::remove_file(&path).map_err(|error| unwritable(&path, error)),
            Ok(false) => Err(unwritable(&path, "it exists, and Playproof didn't write it")),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            Err(error) => Err(unwritable(&path, error)),
        }
    }

    pub(crate) fn write(self, folder: &Path, finished: &Finished<'_>) -> Result<()> {
        let file = ShardFile::new(self, finished, &Packer { sources: &finished.sources, folder });
        write_file(&self.path(folder), |out| Ok(serde_json::to_writer(out, &file)?))
    }
}
