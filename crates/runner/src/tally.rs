//! What is judged across all seeds or traces: `sometimes`, and triggers that never fire.

use std::sync::Arc;

use playproof_core::check::Property;
use playproof_core::finding::{Finding, Reason};
use playproof_core::goal::Attempt;

use crate::results::{ALL_SUBJECTS, TestResult};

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
            None | Some(Reason::MissingValue) => self.standing.finding = judgement.clone().err(),
            _ => self.settle(Reason::Violated, "held in no seed or trace"),
        }
    }

    /// Of two tallies of one property, the one that weighs more speaks for both.
    pub(crate) fn weight(&self) -> u8 {
        self.rank(self.standing.reason())
    }

    fn rank(&self, reason: Option<Reason>) -> u8 {
        match reason {
            Some(Reason::EmptyTrace) => 0,
            Some(Reason::NoTrigger) => 1,
            Some(Reason::MissingValue) if self.is_sometimes => 3,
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
