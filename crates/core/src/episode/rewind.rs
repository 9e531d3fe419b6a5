//! Serving a searching skill's requests to save and to go back.

use std::sync::Arc;

use super::Episode;
use super::checkpoint::{Checkpoint, Dropped, Saved};
use crate::goal::Attempt;

/// What the episode keeps about checkpoints. None of it goes back.
#[derive(Default)]
pub(super) struct Branches {
    /// How many checkpoints have been made, and how many of them are still held.
    pub made: u64,
    held: u64,
    /// The agent that holds them, by its place in the state. The others stand still meanwhile.
    pub searcher: Option<usize>,
    dropped: Dropped,
}

impl Episode<'_> {
    pub(super) fn save(&mut self, owner: usize) -> Attempt {
        let bookmark = self.driver.bookmark()?;
        let own = self.state.agents[owner].take_own();
        let state = self.state.clone();
        self.state.agents[owner].put_own(own);

        let branches = &mut self.branches;
        let (id, dropped) = (branches.made, branches.dropped.clone());
        (branches.made, branches.held) = (id + 1, branches.held + 1);
        branches.searcher = Some(owner);
        self.observer.saved(id);
        let saved = Saved { id, state, owner, bookmark, dropped };
        self.state.agents[owner].receive(Checkpoint(Arc::new(saved)));
        Ok(())
    }

    pub(super) fn restore(&mut self, owner: usize, Checkpoint(saved): &Checkpoint) -> Attempt {
        self.driver.leave_for(&saved.bookmark)?;
        let own = self.state.agents[owner].take_own();
        self.state.clone_from(&saved.state);
        self.state.agents[owner].put_own(own);
        self.state.agents[owner].recollect();
        self.observer.restored(saved.id);
        self.driver.go_back(&saved.bookmark, &saved.state.frame)
    }

    /// Tells the observer of dropped checkpoints, and ends the search with the last of them.
    pub(super) fn forget_dropped(&mut self) {
        let Some(searcher) = self.branches.searcher else { return };
        for id in self.branches.dropped.take() {
            self.branches.held -= 1;
            self.observer.forgotten(id);
        }
        if self.branches.held == 0 {
            self.branches.searcher = None;
            self.driver.forget_bookmarks();
            self.state.agents[searcher].end_search();
        }
    }
}
