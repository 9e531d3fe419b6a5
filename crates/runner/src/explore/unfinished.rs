//! Telling of failures as they are found, and of the work that an interruption left undone.

use std::sync::{Arc, Mutex};

use playproof_core::finding::{Finding, Reason, Verdict};
use playproof_explore::{OnFailure, check_name, is_same_fault};
use playproof_input::printable;

use super::{Expedition, NAME};
use crate::parallel::locked;
use crate::results::{ALL_SUBJECTS, TestResult};

/// Prints a line for each different failure at once, so that not even a kill can lose it.
pub(super) struct Announcer {
    print: Box<dyn Fn(&str) + Send + Sync>,
    told: Mutex<Vec<Finding>>,
}

impl Announcer {
    fn tell(&self, seed: u64, finding: &Finding) {
        let mut told = locked(&self.told);
        let is_new = !told.iter().any(|known| is_same_fault(known, finding));
        if is_new && finding.reason.verdict() == Verdict::Fail {
            told.push(finding.clone());
            let name = check_name(finding).unwrap_or_else(|| NAME.clone());
            let line = format!("Found with seed {seed}, by \"{name}\": {}", finding.summary());
            (self.print)(&printable(&line));
        }
    }
}

impl Expedition<'_> {
    /// Has `print` tell of each failure when it is found, before it is shrunk and recorded.
    pub fn announcing(self, print: impl Fn(&str) + Send + Sync + 'static) -> Self {
        let announcer = Announcer { print: Box::new(print), told: Mutex::default() };
        Self { announcer: Some(Arc::new(announcer)), ..self }
    }

    pub(super) fn on_failure(&self, seed: u64) -> Option<OnFailure> {
        let announcer = self.announcer.clone()?;
        Some(Box::new(move |finding| announcer.tell(seed, finding)))
    }

    /// The result that keeps a seed that was cut short from passing.
    pub(super) fn interrupted(&self, seed: u64, steps: u64) -> TestResult {
        self.undone(format!("seed {seed}"), format!("after {steps} steps"))
    }

    /// The result for the seeds that were never begun.
    pub(super) fn never_begun(&self, seeds: u64) -> TestResult {
        self.undone(ALL_SUBJECTS.into(), format!("before {seeds} of its {} seeds", self.seeds()))
    }

    fn undone(&self, subject: String, when: String) -> TestResult {
        let finding = Finding::new(Reason::EmptyTrace, format!("exploring was interrupted {when}"));
        TestResult::new(NAME.clone(), Some(self.suite.game.site.clone()), subject, Some(finding))
    }
}
