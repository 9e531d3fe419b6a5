//! What a monitor concludes.

/// The outcome of one formula on one trace.
///
/// # Rules
///
/// The formula is judged at the first step, in Kleene's three-valued logic.
///
/// | Its value | Verdict | `at` |
/// |---|---|---|
/// | False, and certainly so before the trace ended | `Violated` | For `always p`, the first step at which `p` is false on the whole trace. Otherwise `decided` |
/// | False only because the trace ended | `Unfinished` | The same |
/// | Unknown | `MissingValue` | A step with a missing value, as below |
/// | True; it is an `always`, bounded or not, whose trigger is true at no step that counts | `NoTrigger` | The step at which the value became certain |
/// | True | `Pass` | The same |
///
/// **Certain** means that the formula has its value even if each subformula could be anything at
/// steps yet to come. The monitor doesn't solve the formula: `eventually (p and not p)` is
/// unfinished, never violated.
///
/// **A conjunction** at the top is judged conjunct by conjunct, and takes the first verdict of the
/// table that any has. Of violated conjuncts, those that became certain first count. So
/// `always (a implies b) and always (c implies d)` passes only if both triggers fired.
///
/// **The trigger** of `always (a implies b)` is `a`. [`Formula::trigger`](crate::Formula::trigger)
/// gives that of a body with several implications.
///
/// **The missing value** is sought from the first step at which the body of `always` is unknown
/// (step 0 for other formulas). It is the first step from there on at which a part without temporal
/// operators is unknown, or, if the body was known to be unknown before any, the last such step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Judgement<E> {
    /// The verdict.
    pub verdict: Verdict,
    /// The step to report.
    pub at: Option<Witness<E>>,
    /// The step at which a failure became certain. For `Unfinished` it is the last, without evidence.
    pub decided: Option<Witness<E>>,
    /// At how many steps the trigger held, summed over the conjuncts.
    /// Counting stops when a violation becomes certain.
    pub triggers: u64,
}

impl<E> Judgement<E> {
    /// The judgement of a conjunction.
    pub(crate) fn and(self, other: Self) -> Self {
        let triggers = self.triggers + other.triggers;
        let worse = if other.rank() < self.rank() { other } else { self };
        Self { triggers, ..worse }
    }

    /// Lowest for the judgement to report: the earliest fault, or the last conjunct to hold.
    fn rank(&self) -> (u8, u64) {
        let step = self.at.as_ref().map_or(u64::MAX, |at| at.step);
        match self.verdict {
            Verdict::Violated => (0, step),
            Verdict::Unfinished => (1, step),
            Verdict::MissingValue | Verdict::EmptyTrace => (2, step),
            Verdict::NoTrigger => (3, step),
            Verdict::Pass => (4, u64::MAX - step),
        }
    }
}

/// A step of the trace, with what the caller recorded about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Witness<E> {
    /// The step, counted from 0.
    pub step: u64,
    /// The caller's evidence. It is absent only for a step that is reported for being the last.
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
