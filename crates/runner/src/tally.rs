//! What is judged across all seeds or traces: `sometimes`, and triggers that never fire.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use playproof_core::check::Property;
use playproof_core::finding::{Finding, Reason};
use playproof_core::goal::Attempt;

use crate::results::{ALL_SUBJECTS, TestResult};
use crate::run::Listener;
use crate::shard::Shard;

/// One property's judgements so far, over all subjects.
#[derive(Clone, Debug)]
pub struct Tally {
    /// The result for all, if there were no more subjects. Of a property that is no `sometimes`, a
    /// pass only says that it was triggered.
    pub(crate) standing: TestResult,
    pub(crate) is_sometimes: bool,
}

impl Tally {
    /// A tally of no subjects.
    pub fn new(property: Arc<Property>) -> Self {
        let Property { name, site, is_sometimes, .. } = &*property;
        let standing = TestResult::new(name.clone(), Some(site.clone()), ALL_SUBJECTS, None);
        let mut tally = Self { standing, is_sometimes: *is_sometimes };
        tally.settle(Reason::EmptyTrace, "had no step to check");
        tally
    }

    /// Adds the judgement on one more subject.
    pub fn add(&mut self, judgement: &Attempt) {
        let reason = judgement.as_ref().err().map(|finding| finding.reason);
        if self.rank(reason) <= self.weight() {
            return;
        }
        match reason {
            Some(Reason::NoTrigger) => self.standing.finding = judgement.clone().err(),
            _ if !self.is_sometimes => self.standing.finding = None,
            None | Some(Reason::MissingValue | Reason::Stale) => {
                self.standing.finding = judgement.clone().err()
            }
            _ => self.settle(Reason::Violated, "held in no seed or trace"),
        }
    }

    /// Of two tallies of one property, the one that weighs more speaks for both.
    fn weight(&self) -> u8 {
        self.rank(self.standing.reason())
    }

    fn rank(&self, reason: Option<Reason>) -> u8 {
        match reason {
            Some(Reason::EmptyTrace) => 0,
            Some(Reason::NoTrigger) => 1,
            Some(Reason::MissingValue | Reason::Stale) if self.is_sometimes => 3,
            Some(_) if self.is_sometimes => 2,
            _ => 4,
        }
    }

    fn settle(&mut self, reason: Reason, account: &str) {
        let TestResult { name, site, .. } = &self.standing;
        let mut finding = Finding::new(reason, format!("property \"{name}\" {account}"));
        (finding.check, finding.site) = (Some(name.clone()), site.clone());
        self.standing.finding = Some(finding);
    }

    /// The result with the subject `all`. A `sometimes` always has one, and another property has
    /// one if nothing triggered it.
    pub fn result(self) -> Option<TestResult> {
        let is_untriggered = self.standing.reason() == Some(Reason::NoTrigger);
        (self.is_sometimes || is_untriggered).then_some(self.standing)
    }
}

/// A property's tally of one episode alone.
#[derive(Clone)]
pub(crate) struct Standing {
    /// The suite's place in the run, and the property's in the suite.
    pub place: (usize, usize),
    pub episode: u64,
    pub tally: Tally,
}

/// For each property, the episode that speaks for all: the first of those that weigh most. So the
/// order in which episodes end, and the shards that they fall to, don't matter.
#[derive(Default)]
pub(crate) struct Standings(BTreeMap<(usize, usize), Standing>);

impl Standings {
    /// The standing of an episode, if it would speak for all. A game that never started has no
    /// judgement.
    pub fn challenger(
        &self,
        (place, property): ((usize, usize), &Arc<Property>),
        episode: u64,
        judgement: Option<&Attempt>,
    ) -> Option<Standing> {
        if let Some(held) = self.0.get(&place) {
            let reason = judgement?.as_ref().err().map(|finding| finding.reason);
            if (held.tally.rank(reason), Reverse(episode)) <= held.precedence() {
                return None;
            }
        }
        let mut tally = Tally::new(Arc::clone(property));
        judgement.inspect(|judgement| tally.add(judgement));
        Some(Standing { place, episode, tally })
    }

    pub fn add(&mut self, standing: Standing) {
        if self.0.get(&standing.place).is_none_or(|it| it.precedence() < standing.precedence()) {
            self.0.insert(standing.place, standing);
        }
    }

    /// The same as [`results`](Self::results), but a shard has none, and only tells what is open.
    pub fn for_all(self, shard: Option<Shard>, listener: &mut dyn Listener) -> Vec<TestResult> {
        let mut results = self.results();
        if shard.is_some() {
            results.retain(|result| result.finding.is_some());
            listener.left_to_merge(&std::mem::take(&mut results));
        }
        results
    }

    /// The results with the subject `all`.
    pub fn results(self) -> Vec<TestResult> {
        let tallies: Vec<Tally> = self.0.into_values().map(|standing| standing.tally).collect();
        // A property that several files import is triggered if a test of any of them triggers it.
        let triggered =
            tallies.iter().filter(|it| !it.is_sometimes && it.standing.finding.is_none());
        let triggered: BTreeSet<_> = triggered.map(|it| it.standing.identity()).collect();
        let others = tallies.iter().filter(|it| !triggered.contains(&it.standing.identity()));
        others.cloned().filter_map(Tally::result).collect()
    }
}

impl Standing {
    fn precedence(&self) -> (u8, Reverse<u64>) {
        (self.tally.weight(), Reverse(self.episode))
    }
}
