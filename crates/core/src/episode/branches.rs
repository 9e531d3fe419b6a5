//! What an episode keeps so that a search can go back.

use std::sync::{Arc, Mutex, PoisonError};

use super::state::State;
use crate::belief::Belief;
use crate::driver::Bookmark;
use crate::goal::SavedMoment;

/// What the episode keeps about checkpoints. None of it goes back.
#[derive(Default)]
pub(super) struct Branches {
    /// How many checkpoints have been made, and how many of them are still held.
    pub made: u64,
    pub held: u64,
    /// The agent that holds them, by its place in the state. The others stand still meanwhile.
    pub searcher: Option<usize>,
    pub dropped: Dropped,
}

/// What a checkpoint holds.
pub(super) struct Saved {
    pub id: u64,
    pub state: State,
    /// The agent that asked, by its place in the state. Its goals are left out of the copy.
    pub owner: usize,
    pub bookmark: Bookmark,
    pub dropped: Dropped,
}

impl SavedMoment for Saved {
    fn id(&self) -> u64 {
        self.id
    }

    fn belief(&self) -> &Belief {
        self.state.agents[self.owner].belief()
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
