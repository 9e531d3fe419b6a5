//! Moments that play can go back to.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use crate::belief::Belief;

/// A moment that play can go back to, any number of times and from any branch.
///
/// A skill asks for one with [`Choice::Save`](crate::goal::Choice::Save). Clones are cheap, and
/// dropping the last one forgets it. Thousands may be held: the [`Driver`](crate::driver::Driver)
/// keeps only some of the game's own snapshots.
#[derive(Clone)]
pub struct Checkpoint(Arc<dyn SavedMoment>);

/// What a skill may know of the moment that the episode has saved.
pub(crate) trait SavedMoment: Any + Send + Sync {
    fn id(&self) -> u64;
    fn belief(&self) -> &Belief;
}

impl Checkpoint {
    pub(crate) fn new(moment: impl SavedMoment) -> Self {
        Self(Arc::new(moment))
    }

    pub(crate) fn contents<T: SavedMoment>(&self) -> &T {
        (&*self.0 as &dyn Any).downcast_ref().expect("only the episode makes checkpoints")
    }

    /// The number that observers know it by.
    pub fn id(&self) -> u64 {
        self.0.id()
    }

    /// What the agent that asked for it believed at that moment.
    pub fn belief(&self) -> &Belief {
        self.0.belief()
    }
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Checkpoint({} at step {})", self.id(), self.belief().step())
    }
}
