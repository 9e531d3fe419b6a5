//! What one log showed.

use std::sync::Arc;

use playproof_core::finding::Reason;
use playproof_protocol::Text;
use rustc_hash::FxHashSet;

use super::Census;
use crate::log::Reading;
use crate::spec::Criterion;

/// Everything that was learnt from one log.
pub struct Judged {
    /// One for each criterion.
    pub outcomes: Vec<Outcome>,
    /// The names that occur in it.
    pub census: Census,
    /// How many agents it has.
    pub agents: usize,
    /// How many steps those have in all.
    pub steps: u64,
    /// Its records and oddities.
    pub reading: Reading,
}

/// How one scenario fared. A step here is one step of one agent.
#[derive(Debug, Default)]
pub struct Outcome {
    /// The records at which the `When` fired and every `Given` held.
    pub triggered: u64,
    /// The steps with a record at which every `Given` held.
    pub triggerable_steps: u64,
    /// The steps in which the `When` fired.
    pub event_steps: u64,
    /// The steps with a triggered instance.
    pub triggered_steps: u64,
    /// Each failing agent's gravest failure: violations first, then by the trigger's step.
    pub failures: Arc<Vec<Failure>>,
    /// Each agent for which the `When` fired with a `Given` unmet, by step.
    pub blocked: Vec<Blocked>,
    /// For each `Given`, how many instances it was the first to block.
    pub blocked_by: Vec<u64>,
}

/// A record at which a `When` fired.
#[derive(Clone, Debug)]
pub struct Instance {
    /// The agent's id.
    pub agent: Text,
    /// Its type.
    pub kind: Text,
    /// The record's step.
    pub step: i64,
    /// Its line.
    pub line: u64,
    /// The beliefs that the step at fault reads, as they were when it was decided.
    pub values: Box<[Text]>,
}

/// An instance that failed.
#[derive(Clone, Debug)]
pub struct Failure {
    /// Its trigger.
    pub instance: Instance,
    /// Which `Then` failed.
    pub then: usize,
    /// `Violated` or `Unfinished`.
    pub reason: Reason,
    /// The step of the agent's last record that had a part in it.
    pub decided_step: i64,
    /// That record's line.
    pub decided_line: u64,
    /// For a `Then` about others: the one at fault if it is one, and what went wrong.
    pub between: Option<Box<(Option<Text>, String)>>,
}

/// One agent's blocked instances.
#[derive(Debug)]
pub struct Blocked {
    /// The first of them.
    pub first: Instance,
    /// The first `Given` that was unmet there.
    pub given: usize,
    /// How many there are.
    pub instances: u64,
}

impl Outcome {
    pub(super) fn new(criterion: &Criterion) -> Self {
        Self { blocked_by: vec![0; criterion.givens.len()], ..Self::default() }
    }

    /// Why the scenario didn't pass, if it didn't.
    pub fn reason(&self) -> Option<Reason> {
        match self.failures.first() {
            Some(failure) => Some(failure.reason),
            None if self.triggered > 0 => None,
            None if self.event_steps > 0 => Some(Reason::GivenNotMet),
            None => Some(Reason::NoTrigger),
        }
    }

    pub(super) fn put_in_order(&mut self) {
        let failures = Arc::make_mut(&mut self.failures);
        failures.sort_by_key(|it| (it.reason, it.instance.step, it.instance.line, it.then));
        let mut agents = FxHashSet::default();
        failures.retain(|failure| agents.insert(failure.instance.agent.clone()));
        self.blocked.sort_by_key(|it| (it.first.step, it.first.line));
    }
}
