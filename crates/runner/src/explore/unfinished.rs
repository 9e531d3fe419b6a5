//! Telling of failures as they are found, and of the work that an interruption left undone.

use std::cell::Cell;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use playproof_core::finding::{Finding, Reason, Verdict};
use playproof_explore::{CodeCoverage, Listener, check_name, is_same_fault};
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
            let line = line.lines().next().unwrap_or_default();
            (self.print)(&printable(line));
        }
    }
}

struct SeedListener {
    announcer: Arc<Announcer>,
    seed: u64,
    budget: Option<u64>,
    last_line: Cell<Instant>,
}

impl Listener for SeedListener {
    fn failure(&self, finding: &Finding) {
        self.announcer.tell(self.seed, finding);
    }

    fn progress(&self, steps: u64, code: &CodeCoverage) {
        const BETWEEN_LINES: Duration = Duration::from_secs(5);
        if self.last_line.get().elapsed() >= BETWEEN_LINES {
            self.last_line.set(Instant::now());
            let lines = code.totals().map(|(run, all)| format!(", and {run} of {all} lines"));
            let budget = self.budget.map(|budget| format!(" of {budget}")).unwrap_or_default();
            let (seed, lines) = (self.seed, lines.unwrap_or_default());
            (self.announcer.print)(&format!("Seed {seed} has played {steps}{budget} steps{lines}"));
        }
    }
}

impl Expedition<'_> {
    /// Has `print` tell of each failure when it is found, before it is shrunk and recorded.
    pub fn announcing(self, print: impl Fn(&str) + Send + Sync + 'static) -> Self {
        let announcer = Announcer { print: Box::new(print), told: Mutex::default() };
        Self { announcer: Some(Arc::new(announcer)), ..self }
    }

    pub(super) fn listener(&self, seed: u64) -> Option<Box<dyn Listener>> {
        let (announcer, budget) = (self.announcer.clone()?, self.options.budget);
        Some(Box::new(SeedListener { announcer, seed, budget, last_line: Instant::now().into() }))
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
        let finding =
            Finding::new(Reason::NothingChecked, format!("exploring was interrupted {when}"));
        TestResult::new(NAME.clone(), Some(self.suite.game.site.clone()), subject, Some(finding))
    }
}
