//! The monitor's interface. It judges nothing yet: every trace is inconclusive.

use std::fmt;
use std::marker::PhantomData;

use crate::{Formula, Judgement, Truth, Verdict};

const MAX_PARTS: usize = 10_000;

/// A formula past the size limit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TooLarge;

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the formula has more than {MAX_PARTS} operators and conditions")
    }
}

impl std::error::Error for TooLarge {}

/// Judges one formula on one trace, a step at a time.
#[derive(Clone, Debug)]
pub struct Monitor<E>(PhantomData<E>);

impl<E: Clone> Monitor<E> {
    /// A monitor that has seen no step.
    pub fn new(formula: &Formula) -> Result<Self, TooLarge> {
        formula.parts().nth(MAX_PARTS).map_or(Ok(Self(PhantomData)), |_| Err(TooLarge))
    }

    /// Takes one step.
    pub fn step(&mut self, _nanos: i64, _atoms: &[Truth], _evidence: impl FnOnce() -> E) {}

    /// Whether failure is certain, whatever follows.
    pub fn violated(&self) -> bool {
        false
    }

    /// Whether no further step can change the judgement.
    pub fn settled(&self) -> bool {
        false
    }

    /// Ends the trace.
    pub fn finish(self) -> Judgement<E> {
        Judgement { verdict: Verdict::EmptyTrace, at: None, decided: None, triggers: 0 }
    }
}
