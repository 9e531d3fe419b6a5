//! Following an episode from outside.

use playproof_protocol::{Command, Frame};

use super::agent::Agent;

/// Something that follows an episode without affecting it: a trace, a log, a recording.
pub trait Observer {
    /// Sees each step, the first included, once the agents have taken it in.
    fn step(&mut self, step: &Step<'_>);

    /// The game got these commands after the last step seen, but gave no frame that could be used.
    fn unanswered(&mut self, _commands: &[Option<Command>]) {}

    /// A search may come back to the last step seen, and will then name it by `id`.
    fn saved(&mut self, _id: u64) {}

    /// Play went back to the checkpoint `id`: the next step follows the one at which it was saved.
    /// That step need not lie on the branch just left. Steps that are replayed to get there aren't
    /// shown again.
    fn restored(&mut self, _id: u64) {}

    /// The checkpoint `id` won't be returned to. Ids are never reused within an episode.
    fn forgotten(&mut self, _id: u64) {}
}

impl<F: FnMut(&Step<'_>)> Observer for F {
    fn step(&mut self, step: &Step<'_>) {
        self(step);
    }
}

/// One step as an [`Observer`] sees it.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    /// What the game reported.
    pub frame: &'a Frame,
    /// The commands that led to it, one for each of the game's agents. They all wait at step 0.
    pub commands: &'a [Option<Command>],
    /// The agents that play.
    pub agents: &'a [Agent],
}
