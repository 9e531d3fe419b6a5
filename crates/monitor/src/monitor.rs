//! The monitor: one formula, one trace, a step at a time.

use std::fmt;

use crate::clause::Clause;
use crate::evidence::Evidence;
use crate::span::Moment;
use crate::{Formula, Judgement, Truth, Verdict};

/// The most operators and atoms that a formula may have.
pub const MAX_PARTS: usize = 10_000;

/// A formula with more than [`MAX_PARTS`] parts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TooLarge;

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the formula has more than {MAX_PARTS} operators and conditions")
    }
}

impl std::error::Error for TooLarge {}

/// Judges one formula on one trace. [`Judgement`] gives the rules.
///
/// `E` is whatever the caller wants to show about a step, such as its line and the values read.
/// A clone is a checkpoint.
#[derive(Clone, Debug)]
pub struct Monitor<E> {
    /// After a violation, only those that caused it.
    clauses: Vec<Clause<E>>,
    steps: u64,
    first_nanos: i64,
    latest_nanos: i64,
    triggers_when_violated: Option<u64>,
}

impl<E: Clone> Monitor<E> {
    /// A monitor that has seen no step.
    pub fn new(formula: &Formula) -> Result<Self, TooLarge> {
        if formula.parts().nth(MAX_PARTS).is_some() {
            return Err(TooLarge);
        }
        let mut clauses = Vec::new();
        let mut waiting = vec![formula];
        while let Some(part) = waiting.pop() {
            match part {
                Formula::And(a, b) => waiting.extend([&**b, &**a]),
                _ => clauses.push(Clause::new(part)),
            }
        }
        Ok(Self {
            clauses,
            steps: 0,
            first_nanos: 0,
            latest_nanos: i64::MIN,
            triggers_when_violated: None,
        })
    }

    /// Takes one step. `evidence` is called only if the step may have to be reported.
    ///
    /// `nanos` may repeat; if it decreases, time stands still. An atom beyond `atoms` is unknown.
    #[inline(always)]
    pub fn step(&mut self, nanos: i64, atoms: &[Truth], evidence: impl FnOnce() -> E) {
        if self.steps == 0 {
            self.first_nanos = nanos;
        }
        self.latest_nanos = self.latest_nanos.max(nanos);
        let nanos = self.latest_nanos.wrapping_sub(self.first_nanos).cast_unsigned();
        let moment = Moment { step: self.steps, nanos };
        self.steps += 1;

        let mut evidence = Evidence::new(evidence);
        let mut remaining = self.clauses.len();
        let mut violated = false;
        for clause in &mut self.clauses {
            remaining -= 1;
            clause.step(moment, atoms, &mut evidence, remaining == 0);
            violated |= clause.violated();
        }
        if violated && !self.violated() {
            self.keep_only_violated();
        }
    }

    /// Leaves out the steps before this one, which all had the atoms of the last that it took.
    ///
    /// That is for a formula that [ignores repeats](Formula::ignores_repeats). It changes only the count
    /// of triggers and, if an atom is unknown, which step is reported as missing a value.
    #[inline]
    pub fn skip_to(&mut self, step: u64) {
        self.steps = self.steps.max(step);
    }

    /// Whether failure is certain, whatever follows. Later steps may still move the reported step.
    #[inline]
    pub fn violated(&self) -> bool {
        self.triggers_when_violated.is_some()
    }

    /// Whether no further step can change anything in the judgement.
    #[inline]
    pub fn settled(&self) -> bool {
        self.clauses.iter().all(Clause::settled)
    }

    /// Ends the trace.
    pub fn finish(self) -> Judgement<E> {
        let last = self.steps.checked_sub(1);
        let judgements = self.clauses.into_iter().filter_map(|clause| Some(clause.finish(last?)));
        let mut judgement = judgements.reduce(Judgement::and).unwrap_or(Judgement {
            verdict: Verdict::EmptyTrace,
            at: None,
            decided: None,
            triggers: 0,
        });
        judgement.triggers = self.triggers_when_violated.unwrap_or(judgement.triggers);
        judgement
    }

    #[cold]
    fn keep_only_violated(&mut self) {
        self.triggers_when_violated = Some(self.clauses.iter().map(Clause::triggers).sum());
        self.clauses.retain(Clause::violated);
    }
}
