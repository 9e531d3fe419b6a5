//! Moments that play can go back to.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use super::State;
use crate::belief::Belief;
use crate::driver::Bookmark;

/// A moment that play can go back to, any number of times and from any branch.
///
/// A skill asks for one with [`Choice::Save`](crate::goal::Choice::Save). Clones are cheap, and
/// dropping the last one forgets it. Thousands may be held: the [`Driver`](crate::driver::Driver)
/// keeps only some of the game's own snapshots.
#[derive(Clone)]
pub struct Checkpoint(pub(super) Arc<Saved>);

pub(super) struct Saved {
    pub id: u64,
    pub state: State,
    /// The agent that asked, by its place in the state. Its goals are left out of the copy.
    pub owner: usize,
    pub bookmark: Bookmark,
    pub dropped: Dropped,
}

impl Checkpoint {
    /// The number that observers know it by.
    pub fn id(&self) -> u64 {
        self.0.id
    }

    /// What the agent that asked for it believed at that moment.
    pub fn belief(&self) -> &Belief {
        self.0.state.agents[self.0.owner].belief()
    }
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Checkpoint({} at step {})", self.0.id, self.0.state.frame.step)
    }
}

impl Drop for Saved {
    fn drop(&mut self) {
        self.dropped.0.lock().unwrap_or_else(PoisonError::into_inner).push(self.id);
    }
}

/// The ids of the checkpoints that were dropped since the episode last looked.
#[derive(Clone, Default)]
pub(super) struct Dropped(Arc<Mutex<Vec<u64>>>);

impl Dropped {
    pub fn take(&self) -> Vec<u64> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
