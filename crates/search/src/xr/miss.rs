//! How an XR goal fails.

use std::sync::Arc;

use playproof_core::finding::{Finding, Reason};
use playproof_core::goal::{Attempt, Choice, Goal, Skill, Turn, by_skill, success};
use playproof_protocol::{Text, Value};

/// The names of the default checks that only XR has.
pub const CHECKS: [&str; 4] = [
    "what can be grabbed is within reach",
    "a grabbed thing follows the hand",
    "a grabbed thing can be let go",
    "nothing needed falls out of the world",
];

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// No player in this posture could get a hand there.
    OutOfReach,
    /// The thing didn't come along.
    DoesNotFollow,
    /// It came along after it was let go.
    Sticks,
    /// It fell, and never came back.
    FellOut,
    /// No way there was found, though a player may know one.
    NoWayThere,
    /// Anything else, which says nothing against the game.
    Other,
}

/// A finding carries a cause as the name of its check.
const LABELS: [(Cause, &str); 5] = [
    (Cause::OutOfReach, CHECKS[0]),
    (Cause::DoesNotFollow, CHECKS[1]),
    (Cause::Sticks, CHECKS[2]),
    (Cause::FellOut, CHECKS[3]),
    (Cause::NoWayThere, "no way there"),
];

impl Cause {
    fn label(self) -> Option<&'static str> {
        LABELS.iter().find(|it| it.0 == self).map(|it| it.1)
    }

    /// The default check that this breaks.
    pub fn check(self) -> Option<&'static str> {
        self.label().filter(|it| CHECKS.contains(it))
    }

    pub(super) fn miss(self, message: impl Into<String>) -> Miss {
        Miss { cause: self, message: message.into() }
    }
}

/// Why an XR goal failed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Miss {
    pub cause: Cause,
    pub message: String,
}

impl Miss {
    /// Reads it from what the goal gave.
    pub fn of(finding: &Finding) -> Self {
        let labelled = LABELS.iter().find(|it| finding.check.as_deref() == Some(it.1));
        labelled.map_or(Cause::Other, |it| it.0).miss(finding.message.clone())
    }

    /// It as the failure of its default check.
    pub fn violation(&self) -> Box<Finding> {
        self.finding(if self.cause.check().is_some() {
            Reason::Violated
        } else {
            Reason::NoWayFound
        })
    }

    fn finding(&self, reason: Reason) -> Box<Finding> {
        let mut finding = Finding::new(reason, self.message.clone());
        finding.check = self.cause.label().map(Into::into);
        finding
    }

    pub(super) fn fail(self) -> Goal {
        by_skill(Failing(self.finding(Reason::NoWayFound)))
    }
}

pub fn failure(message: String) -> Goal {
    Cause::Other.miss(message).fail()
}

#[derive(Clone)]
struct Failing(Box<Finding>);

impl Skill for Failing {
    fn decide(&mut self, _: &mut Turn<'_>) -> Choice {
        Choice::Failed(self.0.clone())
    }
}

/// `goal`, and if that finds no way, what `recover` makes of its reason.
pub fn or_else(goal: Goal, recover: impl Fn(Miss) -> Goal + Send + Sync + 'static) -> Goal {
    branch(goal, success(), recover)
}

/// The same, with `then` after a success. A failure of that is not recovered from.
pub fn branch(
    goal: Goal,
    then: Goal,
    recover: impl Fn(Miss) -> Goal + Send + Sync + 'static,
) -> Goal {
    by_skill(Recovering { next: Some(goal), then, recover: Some(Arc::new(recover)) })
}

pub fn if_possible(goal: Goal) -> Goal {
    or_else(goal, |_| success())
}

#[derive(Clone)]
struct Recovering {
    next: Option<Goal>,
    then: Goal,
    recover: Option<Arc<dyn Fn(Miss) -> Goal + Send + Sync>>,
}

impl Skill for Recovering {
    fn decide(&mut self, _: &mut Turn<'_>) -> Choice {
        self.next.take().map_or(Choice::Done, Choice::Before)
    }

    fn resume(&mut self, result: Attempt) -> Attempt {
        match (result, self.recover.take()) {
            (Err(finding), Some(recover)) if finding.reason == Reason::NoWayFound => {
                self.next = Some(recover(Miss::of(&finding)));
                Ok(())
            }
            (Ok(()), Some(_)) => {
                self.next = Some(self.then.clone());
                Ok(())
            }
            (result, _) => result,
        }
    }
}

/// `goal`, whose failure is that of the default check that it breaks.
pub fn as_check(goal: Goal) -> Goal {
    or_else(goal, |miss| by_skill(Failing(miss.violation())))
}

pub fn spelt_call(verb: &str, ids: &[&Text]) -> String {
    let ids: Vec<_> = ids.iter().map(|id| Value::Text((*id).clone()).to_string()).collect();
    format!("{verb}({})", ids.join(", "))
}

/// A goal as a test writes it. Its failure is its own, and no check's.
pub fn statement(verb: &str, ids: &[&Text], goal: Goal) -> Goal {
    or_else(goal, |miss| failure(miss.message)).named(spelt_call(verb, ids))
}
