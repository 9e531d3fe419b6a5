//! The results of a run of any length, in bounded memory.

use std::cmp::Reverse;
use std::collections::{BTreeMap, btree_map};
use std::io;
use std::sync::Arc;

use playproof_core::finding::{Reason, Verdict};
use playproof_protocol::Text;

use crate::results::TestResult;

/// How many results stay in memory besides the first of each kind.
const MOST_REPEATS: usize = 10_000;

/// A number for each verdict.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts([u64; 4]);

impl Counts {
    /// The number for `verdict`.
    pub fn of(self, verdict: Verdict) -> u64 {
        self.0[verdict as usize]
    }
}

/// Takes results one by one.
pub type Visitor<'a> = &'a mut dyn FnMut(&TestResult) -> io::Result<()>;

/// Where all episodes' results can be read again, in order.
pub(crate) trait Store {
    fn try_each(&self, visit: Visitor<'_>) -> io::Result<()>;

    /// Notes that the results have been given out.
    fn mark_reported(&self) {}
}

/// All results of a command, whether or not they are all in memory.
#[derive(Clone, Copy)]
pub struct Results<'a> {
    /// Some or all of them, in order. It has each way in which each check ended, so its exit status
    /// and its excuses are those of all.
    pub sample: &'a [TestResult],
    run: Option<&'a Concluded>,
}

impl<'a> From<&'a [TestResult]> for Results<'a> {
    fn from(sample: &'a [TestResult]) -> Self {
        Self { sample, run: None }
    }
}

impl Results<'_> {
    /// How many are not in the sample.
    pub fn left_out(self) -> Counts {
        self.run.map(|run| run.left_out).unwrap_or_default()
    }

    /// How many have this verdict.
    pub fn count(self, verdict: Verdict) -> u64 {
        let sampled = self.sample.iter().filter(|result| result.verdict() == verdict);
        sampled.count() as u64 + self.left_out().of(verdict)
    }

    /// Hands every result to `visit`, in order.
    pub fn try_each(self, visit: Visitor<'_>) -> io::Result<()> {
        let rest = match self.run {
            Some(run) if run.left_out.0 != [0; 4] => {
                run.store.try_each(visit)?;
                &self.sample[run.sampled_episodes..]
            }
            _ => self.sample,
        };
        rest.iter().try_for_each(visit)
    }
}

/// A run that has been played or merged.
pub struct Concluded {
    /// Results of episodes, and then those with the subject `all`.
    sample: Vec<TestResult>,
    sampled_episodes: usize,
    left_out: Counts,
    store: Box<dyn Store>,
}

impl Concluded {
    /// Its results.
    pub fn results(&self) -> Results<'_> {
        Results { sample: &self.sample, run: Some(self) }
    }

    /// Notes that the results have been given out, so that there is nothing to resume.
    pub fn mark_reported(self) {
        self.store.mark_reported();
    }
}

/// A test, by its name and the address of its text, and how it ended.
type Kind = (Text, Option<(usize, usize)>, Option<(Reason, Option<Text>)>);

/// Keeps the first result of each kind, and of the others the worst and then the earliest. The
/// order in which they are added doesn't matter.
#[derive(Default)]
pub(crate) struct Sampler {
    firsts: BTreeMap<Kind, (u64, Box<TestResult>)>,
    repeats: BTreeMap<(Reverse<Verdict>, u64), Box<TestResult>>,
    left_out: Counts,
}

impl Sampler {
    pub fn add(&mut self, episode: u64, result: TestResult) {
        let site = result.site.as_ref().map(|it| (Arc::as_ptr(&it.source).addr(), it.span.start));
        let ending = result.finding.as_ref().map(|it| (it.reason, it.check.clone()));
        let kind = (result.name.clone(), site, ending);
        let added = (episode, Box::new(result));
        let (episode, repeat) = match self.firsts.entry(kind) {
            btree_map::Entry::Vacant(first) => {
                first.insert(added);
                return;
            }
            btree_map::Entry::Occupied(mut first) if episode < first.get().0 => first.insert(added),
            btree_map::Entry::Occupied(_) => added,
        };
        self.repeats.insert((Reverse(repeat.verdict()), episode), repeat);
        if self.repeats.len() > MOST_REPEATS
            && let Some(((Reverse(verdict), _), _)) = self.repeats.pop_last()
        {
            self.left_out.0[verdict as usize] += 1;
        }
    }

    pub fn conclude(self, store: Box<dyn Store>, for_all: Vec<TestResult>) -> Concluded {
        let repeats = self.repeats.into_iter().map(|((_, episode), result)| (episode, result));
        let mut kept: Vec<_> = self.firsts.into_values().chain(repeats).collect();
        kept.sort_unstable_by_key(|(episode, _)| *episode);
        let sampled_episodes = kept.len();
        let sample = kept.into_iter().map(|(_, result)| *result).chain(for_all).collect();
        Concluded { sample, sampled_episodes, left_out: self.left_out, store }
    }
}
