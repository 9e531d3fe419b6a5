//! Splitting a run over machines, and joining what they wrote.

mod merge;

use std::fmt;
use std::path::Path;
use std::str::FromStr;

pub use merge::merge;

use crate::{earlier, journal};

/// One of several parts of a run. Episodes are dealt out in turn, so that parts take alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// Which part, from 1.
    pub(crate) number: u64,
    pub(crate) of: u64,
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

impl Shard {
    /// All of a run.
    pub const WHOLE: Self = Self { number: 1, of: 1 };

    pub(crate) fn new(number: u64, of: u64) -> Option<Self> {
        (1..=of).contains(&number).then_some(Self { number, of })
    }

    /// Sets aside its finished journal in `out`, which a merge would take for that of a new run.
    pub fn set_aside_last(self, out: &Path) -> crate::Result<()> {
        let finished =
            Some(journal::path_in(out, Some(self))).filter(|it| journal::is_finished(it));
        earlier::set_aside(out, finished).map(drop)
    }

    /// Whether the episode at this place in the whole run is this shard's.
    pub fn has(self, episode: u64) -> bool {
        episode % self.of == self.number - 1
    }

    /// How many of a run's episodes are this shard's.
    pub fn share(self, episodes: u64) -> u64 {
        episodes / self.of + u64::from(episodes % self.of >= self.number)
    }

    /// The place in the whole run of this shard's episode number `own`.
    pub(crate) fn episode(self, own: u64) -> u64 {
        own.saturating_mul(self.of).saturating_add(self.number - 1)
    }
}
