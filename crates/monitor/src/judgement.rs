//! What a monitor concludes.

/// The outcome of one formula on one trace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Judgement<E> {
    /// The verdict.
    pub verdict: Verdict,
    /// The step to report.
    pub at: Option<Witness<E>>,
    /// The step at which a failure became certain.
    pub decided: Option<Witness<E>>,
    /// How often the trigger of `always (a implies b)` held.
    pub triggers: u64,
}

/// A step of the trace, with what the caller recorded about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Witness<E> {
    /// The step, counted from 0.
    pub step: u64,
    /// The caller's evidence, if it was taken.
    pub evidence: Option<E>,
}

/// Whether a formula held, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// The formula holds.
    Pass,
    /// It is false, and no continuation of the trace could repair it.
    Violated,
    /// It is false because the trace ended while something owed could still have come.
    Unfinished,
    /// It holds only because its trigger never did.
    NoTrigger,
    /// Its value depends on a missing value.
    MissingValue,
    /// There was no step to judge.
    EmptyTrace,
}
