//! What is judged across all seeds or traces: `sometimes`, and triggers that never fire.

use std::sync::Arc;

use playproof_core::check::Property;
use playproof_core::finding::{Finding, Reason};
use playproof_core::goal::Attempt;

use crate::results::{ALL_SUBJECTS, TestResult};

/// One property's judgements so far, over all subjects.
#[derive(Clone, Debug)]
pub struct Tally {
    property: Arc<Property>,
    subjects: u64,
    passed: bool,
    failed: bool,
    missing: Option<Box<Finding>>,
    untriggered: Option<Box<Finding>>,
}

impl Tally {
    /// A tally of no subjects.
    pub fn new(property: Arc<Property>) -> Self {
        Self {
            property,
            subjects: 0,
            passed: false,
            failed: false,
            missing: None,
            untriggered: None,
        }
    }

    /// Adds the judgement on one more subject.
    pub fn add(&mut self, judgement: &Attempt) {
        self.subjects += 1;
        let Err(finding) = judgement else { return self.passed = true };
        match finding.reason {
            Reason::EmptyTrace => {}
            Reason::NoTrigger => _ = self.untriggered.get_or_insert_with(|| finding.clone()),
            Reason::MissingValue => _ = self.missing.get_or_insert_with(|| finding.clone()),
            _ => self.failed = true,
        }
    }

    /// The result with the subject `all`. A `sometimes` always has one, and another property has
    /// one if nothing triggered it.
    pub fn result(self) -> Option<TestResult> {
        let Property { name, site, is_sometimes, .. } = &*self.property;
        let own = |reason, account: String| {
            let mut finding = Finding::new(reason, format!("property \"{name}\" {account}"));
            (finding.check, finding.site) = (Some(name.clone()), Some(site.clone()));
            finding
        };
        let finding = if !is_sometimes {
            let is_triggered = self.passed || self.failed || self.missing.is_some();
            Some(self.untriggered.filter(|_| !is_triggered)?)
        } else if self.passed {
            None
        } else if self.missing.is_some() {
            self.missing
        } else if self.failed {
            Some(own(
                Reason::Violated,
                format!("held in none of {} seeds or traces", self.subjects),
            ))
        } else {
            self.untriggered
                .or_else(|| Some(own(Reason::EmptyTrace, "had no step to check".into())))
        };
        Some(TestResult::new(name.clone(), Some(site.clone()), ALL_SUBJECTS, finding))
    }
}
