//! A monitor of a few bytes for `always (trigger implies ...)`, to keep for each of many agents.
//!
//! Its trace is a series of records, and a step is a run of records with the same number. Of the
//! open instances it keeps the oldest: that one fails first, and what satisfies it satisfies all.

use crate::{Bounds, Formula, Verdict};

/// What a trigger demands of a condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duty {
    /// It holds at that record or a later one in the same step.
    Immediately,
    /// It holds at that record or a later one.
    Eventually,
    /// The same, and at most this many step numbers later.
    Within(u64),
    /// It holds at neither that record nor any later one.
    Never,
    /// It holds at the step's last record and at every later one.
    Always,
}

impl Duty {
    /// The formula that an [`Obligation`] judges. Its atoms are the trigger, the condition, and
    /// whether the record is its step's last. Its time is the step's number.
    pub fn formula(self) -> Formula {
        use Formula::{Always, And, Atom, Eventually, Implies, Not, Until};
        let [trigger, holds, is_last] = [0, 1, 2].map(|atom| Box::new(Atom(atom)));
        let within = |steps| Bounds::Nanos { from: 0, to: Some(steps) };
        let demand = match self {
            Self::Immediately => Eventually(within(0), holds),
            Self::Eventually => Eventually(Bounds::NONE, holds),
            Self::Within(steps) => Eventually(within(steps), holds),
            Self::Never => Always(Bounds::NONE, Box::new(Not(holds))),
            Self::Always => {
                let from_here = And(is_last.clone(), Box::new(Always(Bounds::NONE, holds)));
                Until(Bounds::NONE, Box::new(Not(is_last)), Box::new(from_here))
            }
        };
        Always(Bounds::NONE, Box::new(Implies(trigger, Box::new(demand))))
    }
}

/// The state of one [`Duty`] on one trace. `E` is what the caller keeps about a trigger.
///
/// It need only be shown the records at which the trigger fires or the condition changes, and the
/// ends of steps that [`quiet_until`](Self::quiet_until) doesn't excuse.
#[derive(Clone, Copy, Debug, Default)]
pub struct Obligation<E> {
    state: State,
    step: i64,
    evidence: E,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum State {
    #[default]
    Idle,
    Open,
    /// An `Always` whose trigger's step is over.
    Binding,
    Violated,
}

impl<E: Copy> Obligation<E> {
    /// Takes a record. True if it is the one that makes a violation certain.
    #[inline]
    pub fn record(&mut self, duty: Duty, step: i64, trigger: Option<E>, holds: bool) -> bool {
        if let (State::Idle, Some(evidence)) = (self.state, trigger) {
            *self = Self { state: State::Open, step, evidence };
        }
        match (self.state, duty, holds) {
            (State::Open, Duty::Never, true) | (State::Binding, _, false) => self.violate(),
            (State::Open, Duty::Immediately | Duty::Eventually | Duty::Within(_), true) => {
                self.state = State::Idle;
                false
            }
            _ => false,
        }
    }

    /// Ends a step, before a record of step `next`. True if that makes a violation certain.
    pub fn end_step(&mut self, duty: Duty, next: i64, holds: bool) -> bool {
        match (self.state, duty) {
            (State::Open, Duty::Always) if holds => {
                self.state = State::Binding;
                false
            }
            (State::Open, Duty::Always | Duty::Immediately) => self.violate(),
            (State::Open, Duty::Within(_)) if next > self.quiet_until(duty) => self.violate(),
            _ => false,
        }
    }

    /// The highest `next` for which [`end_step`](Self::end_step) would do nothing.
    #[inline]
    pub fn quiet_until(&self, duty: Duty) -> i64 {
        match (self.state, duty) {
            (State::Open, Duty::Always | Duty::Immediately) => i64::MIN,
            (State::Open, Duty::Within(steps)) => self.step.saturating_add_unsigned(steps),
            _ => i64::MAX,
        }
    }

    /// Ends a trace that is complete up to and including step `last`. Gives the failure that this
    /// brings, and nothing for one that was certain before.
    pub fn finish(&mut self, duty: Duty, last: i64, holds: bool) -> Option<Verdict> {
        if self.end_step(duty, last.saturating_add(1), holds) {
            return Some(Verdict::Violated);
        }
        (self.state == State::Open && duty != Duty::Never).then_some(Verdict::Unfinished)
    }

    /// After a failure, the step and the evidence of the first trigger that failed.
    pub fn trigger(&self) -> (i64, E) {
        (self.step, self.evidence)
    }

    fn violate(&mut self) -> bool {
        self.state = State::Violated;
        true
    }
}
