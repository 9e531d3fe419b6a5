//! What an agent keeps when play goes back.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use super::Checks;
use crate::belief::Recollection;
use crate::driver::Cost;

/// What searching skills share. It doesn't go back with the game.
#[derive(Clone, Debug, Default)]
pub struct Lasting {
    /// What the agent has seen on all branches. A skill starts it, and it is kept up to date until
    /// the last checkpoint is dropped.
    pub recollection: Option<Recollection>,
    /// What searches have learnt.
    pub notes: Notes,
    /// Whether another agent of the test still has a goal. It stands still during a search.
    pub has_company: bool,
    /// Whether the game should give insight with the next step.
    pub wants_insight: bool,
    /// How much of the test's budget is left.
    pub allowance: Allowance,
    /// Which of the test's checks the agent has made.
    pub checks: Checks,
}

/// The test's budget, and what has been spent.
#[derive(Clone, Copy, Debug, Default)]
pub struct Allowance {
    /// The most steps. It may grow at the first checkpoint.
    pub budget: u64,
    /// The work so far.
    pub cost: Cost,
}

impl Allowance {
    /// The steps that are left if going back counts too. A search that keeps within these ends
    /// before the budget does, and can say what it left untried.
    pub fn left(self) -> u64 {
        self.budget.saturating_sub(self.cost.total())
    }
}

/// Something that a search has learnt, which the core passes on without reading: from the plan to
/// the skills, and from them to the outcome.
#[derive(Clone, Default)]
pub struct Notes(Option<Arc<dyn Any + Send + Sync>>);

impl Notes {
    /// Notes that hold `content`.
    pub fn new(content: impl Any + Send + Sync) -> Self {
        Self(Some(Arc::new(content)))
    }

    /// The content, if there is any of this type.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.as_ref()?.downcast_ref()
    }
}

/// Notes are equal if they are the same notes.
impl PartialEq for Notes {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Some(a), Some(b)) => Arc::ptr_eq(a, b),
            (a, b) => a.is_none() && b.is_none(),
        }
    }
}

impl fmt::Debug for Notes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.is_some() { "Notes(..)" } else { "Notes()" })
    }
}
