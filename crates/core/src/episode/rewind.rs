//! Going back: serving a searching skill's requests.

use std::sync::Arc;

use playproof_protocol::Frame;

use super::Episode;
use super::checkpoint::{Checkpoint, Dropped, Saved, WayBack};
use super::guarded::call_game;
use super::trail::Trail;
use crate::finding::{Finding, Reason};
use crate::goal::Attempt;

/// What the episode keeps about checkpoints. None of it goes back.
#[derive(Default)]
pub(super) struct Branches {
    /// How many checkpoints have been made, and how many of them are still held.
    pub made: u64,
    held: u64,
    /// The agent that holds them, by its place in the state. The others stand still meanwhile.
    pub searcher: Option<usize>,
    /// The checkpoint that the game is known to be at.
    pub at: Option<u64>,
    /// It is kept only if the game can't save.
    pub trail: Option<Trail>,
    dropped: Dropped,
}

impl Branches {
    pub fn new(game_saves: bool) -> Self {
        Self { trail: (!game_saves).then(Trail::default), ..Self::default() }
    }
}

impl Episode<'_> {
    pub(super) fn save(&mut self, owner: usize) -> Attempt {
        let way_back = match &self.branches.trail {
            Some(trail) => WayBack::Replay(trail.tip),
            None => WayBack::Snapshot(call_game(|| self.game.save())?),
        };
        let own = self.state.agents[owner].take_own();
        let state = self.state.clone();
        self.state.agents[owner].put_own(own);

        let branches = &mut self.branches;
        let (id, dropped) = (branches.made, branches.dropped.clone());
        (branches.made, branches.held) = (id + 1, branches.held + 1);
        (branches.searcher, branches.at) = (Some(owner), Some(id));
        self.observer.saved(id);
        let saved = Saved { id, state, owner, way_back, dropped };
        self.state.agents[owner].receive(Checkpoint(Arc::new(saved)));
        Ok(())
    }

    pub(super) fn restore(&mut self, owner: usize, Checkpoint(saved): &Checkpoint) -> Attempt {
        let is_there = self.branches.at.replace(saved.id) == Some(saved.id);
        if !is_there && matches!(saved.way_back, WayBack::Replay(_)) {
            // How the game ends belongs to the branch that is left.
            call_game(|| self.game.end())?;
        }
        let own = self.state.agents[owner].take_own();
        self.state.clone_from(&saved.state);
        self.state.agents[owner].put_own(own);
        self.state.agents[owner].recollect();
        self.observer.restored(saved.id);
        match &saved.way_back {
            _ if is_there => Ok(()),
            WayBack::Snapshot(snapshot) => call_game(|| self.game.restore(snapshot)),
            WayBack::Replay(tip) => self.replay(*tip),
        }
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
            self.state.agents[searcher].end_search();
        }
    }

    /// Brings the game to the restored state, out of sight of agents, monitors and the observer.
    fn replay(&mut self, tip: Option<usize>) -> Attempt {
        let Some(trail) = &mut self.branches.trail else { return Ok(()) };
        trail.tip = tip;
        let mut frame = self.state.frame.clone();
        frame.begin(0);
        call_game(|| self.game.reset(self.seed, &mut frame))?;
        for commands in trail.branch() {
            if frame.over {
                break;
            }
            frame.begin(frame.step + 1);
            call_game(|| self.game.step(commands, &mut frame))?;
        }
        let Some(part) = difference(&frame, &self.state.frame) else { return Ok(()) };
        let message = format!(
            "going back to step {} by reset and replay ended with a difference in {part}; the game \
             must play alike from one seed, or else save and restore",
            self.state.frame.step
        );
        Err(Finding::new(Reason::Diverged, message))
    }
}

/// The first part of a frame that differs. Ground is left out: it tells what is new, not what is.
pub fn difference(again: &Frame, first: &Frame) -> Option<&'static str> {
    let pairs = || again.observations.iter().zip(&first.observations);
    let ending = |frame: &Frame| (frame.step, frame.over, frame.won);
    let parts = [
        (ending(again) != ending(first), "when or how the game ends"),
        (pairs().any(|(a, b)| a.position != b.position), "an agent's position"),
        (pairs().any(|(a, b)| a.fields != b.fields), "an agent's fields"),
        (pairs().any(|(a, b)| a.entities != b.entities), "the entities in sight"),
        (again.fields != first.fields, "the game's fields"),
        (again.truth != first.truth, "the entities' real state"),
        (again.events != first.events, "the events"),
        (again.time != first.time, "the game's time"),
    ];
    parts.into_iter().find_map(|(differs, part)| differs.then_some(part))
}
