//! Goals: immutable trees that say what to achieve. [`Progress`] is how far one agent has got.

mod checkpoint;
mod checks;
mod lasting;
mod leaves;
mod progress;
mod skill;
mod stack;

use std::fmt;
use std::sync::Arc;

use playproof_protocol::{Frame, Text, Value};

use crate::belief::Belief;
pub use crate::finding::Attempt;
use crate::finding::{Finding, Reason, Site};
use crate::message::{Outgoing, Recipient};
use crate::tactic::Tactic;
pub use checkpoint::Checkpoint;
pub(crate) use checkpoint::SavedMoment;
pub(crate) use checks::Accounts;
pub use checks::{Checks, NamedId};
pub use lasting::{Allowance, Lasting, Notes};
pub use leaves::{achieve, command, needs_release, perform, wait, wait_until};
pub use progress::Decision;
pub(crate) use progress::{Need, Progress, Surroundings};
pub use skill::{Choice, Skill, Turn};

/// Something to achieve. It is immutable and cheap to clone, so agents and tests can share it.
///
/// Only commands and waits take game steps; choosing among goals takes none.
#[derive(Clone)]
pub struct Goal(Arc<Node>);

type Question<T> = Box<dyn Fn(&Belief) -> Attempt<T> + Send + Sync>;
type Assertion = Box<dyn Fn(&Belief, &Frame) -> Attempt + Send + Sync>;
type Note = Box<dyn Fn(&mut Checks, &Belief) + Send + Sync>;

enum Node {
    Fail(Box<Finding>),
    Sequence(Vec<Goal>),
    /// A sequence that `Succeed` doesn't cut short.
    Followed(Vec<Goal>),
    FirstOf(Vec<Goal>),
    Succeed,
    /// What `Succeed` ends.
    Scope(Goal),
    Noted(Note, Goal),
    Times(u64, Goal),
    UntilSuccess(Goal),
    While(Question<bool>, Goal),
    Chosen(Question<Goal>),
    Budget(u64, Goal),
    Named(Text, Option<Site>, Goal),
    Interrupted(Tactic, Goal),
    Skill(Box<dyn Skill>),
    Assert(Assertion),
    Send(Outgoing),
}

/// Goals and tactics, which [`seq`] and [`first_of`] both combine.
pub trait Combine: Sized {
    #[doc(hidden)]
    fn seq(parts: Vec<Self>) -> Self;
    #[doc(hidden)]
    fn first_of(parts: Vec<Self>) -> Self;
}

impl Combine for Goal {
    fn seq(parts: Vec<Self>) -> Self {
        Self::new(Node::Sequence(parts))
    }

    fn first_of(parts: Vec<Self>) -> Self {
        Self::new(Node::FirstOf(parts))
    }
}

/// Of goals: each in turn, failing with the first that fails. Of tactics: each in turn over
/// successive steps, then from the start again.
pub fn seq<T: Combine>(parts: impl IntoIterator<Item = T>) -> T {
    T::seq(parts.into_iter().collect())
}

/// Of goals: each in turn until one succeeds. Of tactics: the first that is enabled.
pub fn first_of<T: Combine>(parts: impl IntoIterator<Item = T>) -> T {
    T::first_of(parts.into_iter().collect())
}

/// The goal that succeeds at once.
pub fn success() -> Goal {
    seq([])
}

/// Ends with success the nearest [`scope`], alternative of [`first_of`], round of [`repeat`] or
/// interrupt that it is in.
pub fn succeed() -> Goal {
    Goal::new(Node::Succeed)
}

/// `goal`, as something that [`succeed`] ends.
pub fn scope(goal: Goal) -> Goal {
    Goal::new(Node::Scope(goal))
}

/// `goal` and then `last`, even if [`succeed`] ended the first.
pub fn followed_by(goal: Goal, last: Goal) -> Goal {
    Goal::new(Node::Followed(vec![goal, last]))
}

/// `goal`, once `note` has added to the account of the test's checks.
pub fn noted(note: impl Fn(&mut Checks, &Belief) + Send + Sync + 'static, goal: Goal) -> Goal {
    Goal::new(Node::Noted(Box::new(note), goal))
}

/// The goal that fails at once, as `violated`.
pub fn fail(message: impl Into<String>) -> Goal {
    Goal::new(Node::Fail(Finding::new(Reason::Violated, message)))
}

/// Tries `goal` again and again until it succeeds.
pub fn repeat(goal: Goal) -> Goal {
    Goal::new(Node::UntilSuccess(goal))
}

/// `then` if `condition` holds when this goal starts, else `otherwise`.
pub fn if_else(
    condition: impl Fn(&Belief) -> bool + Send + Sync + 'static,
    then: Goal,
    otherwise: Goal,
) -> Goal {
    choose(move |belief| if condition(belief) { then.clone() } else { otherwise.clone() })
}

/// Achieves `goal` for as long as `condition` holds before each round. It fails if a round does.
pub fn repeat_while(
    condition: impl Fn(&Belief) -> bool + Send + Sync + 'static,
    goal: Goal,
) -> Goal {
    try_while(move |belief| Ok(condition(belief)), goal)
}

/// The goal that `build` makes from what the agent believes when this goal starts.
pub fn choose(build: impl Fn(&Belief) -> Goal + Send + Sync + 'static) -> Goal {
    try_choose(move |belief| Ok(build(belief)))
}

/// Sends a message to other test agents. It takes no step, and arrives at the next one.
pub fn send(to: Recipient, topic: impl Into<Text>, value: impl Into<Value>) -> Goal {
    send_message(Outgoing { to, topic: topic.into(), value: value.into(), staleness: None })
}

/// Like [`send`], for a value that may be stale.
pub fn send_message(message: Outgoing) -> Goal {
    Goal::new(Node::Send(message))
}

/// Checks `condition` now. If it is false the test fails, whatever goals are around this one.
pub fn assert_that(
    name: impl Into<Text>,
    condition: impl Fn(&Belief) -> bool + Send + Sync + 'static,
) -> Goal {
    let name = name.into();
    assertion(move |belief, _| {
        if condition(belief) {
            return Ok(());
        }
        let mut finding =
            Finding::new(Reason::Violated, format!("the assertion \"{name}\" is false"));
        finding.check = Some(name.clone());
        Err(finding)
    })
}

/// Like [`repeat_while`], but an error from `condition` ends the test.
pub fn try_while(
    condition: impl Fn(&Belief) -> Attempt<bool> + Send + Sync + 'static,
    goal: Goal,
) -> Goal {
    Goal::new(Node::While(Box::new(condition), goal))
}

/// Like [`choose`], but an error from `build` ends the test.
pub fn try_choose(build: impl Fn(&Belief) -> Attempt<Goal> + Send + Sync + 'static) -> Goal {
    Goal::new(Node::Chosen(Box::new(build)))
}

/// A check that may read truth. A failing finding ends the test; an inconclusive one is noted.
pub fn assertion(check: impl Fn(&Belief, &Frame) -> Attempt + Send + Sync + 'static) -> Goal {
    Goal::new(Node::Assert(Box::new(check)))
}

/// The goal that a fresh copy of `skill` achieves.
pub fn by_skill(skill: impl Skill + 'static) -> Goal {
    Goal::new(Node::Skill(Box::new(skill)))
}

/// Ties `goal` to the place where it is written, and names it unless `name` is empty.
pub fn written_at(site: Site, name: impl Into<Text>, goal: Goal) -> Goal {
    Goal::new(Node::Named(name.into(), Some(site), goal))
}

impl Goal {
    fn new(node: Node) -> Self {
        Self(Arc::new(node))
    }

    /// Gives it a name in goal paths.
    pub fn named(self, name: impl Into<Text>) -> Self {
        Self::new(Node::Named(name.into(), None, self))
    }

    /// Achieves it `count` times in a row.
    pub fn times(self, count: u64) -> Self {
        Self::new(Node::Times(count, self))
    }

    /// Makes it fail, as `budget`, if it needs more than `steps` steps.
    pub fn within(self, steps: u64) -> Self {
        Self::new(Node::Budget(steps, self))
    }

    /// Lets `tactic` take over before any step of this goal at which it is enabled.
    ///
    /// A goal that the tactic adds runs to its end, unless an interrupt further out takes over.
    pub fn interrupted_by(self, tactic: Tactic) -> Self {
        Self::new(Node::Interrupted(tactic, self))
    }
}

impl fmt::Debug for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Node::Named(name, ..) => write!(f, "Goal({name:?})"),
            _ => f.write_str("Goal"),
        }
    }
}
