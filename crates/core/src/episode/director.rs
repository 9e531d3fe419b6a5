//! Goals that are given during play, by something that can't be copied, such as another program.

use std::mem::take;
use std::sync::Arc;

use playproof_protocol::{Frame, Game};

use super::state::State;
use crate::belief::Belief;
use crate::expr::{Context, Tracker};
use crate::finding::Finding;
use crate::goal::{Attempt, Goal};

/// Gives the agents their next goals whenever they have none. It is never asked during a search, so
/// it need not go back with one.
pub trait Director {
    /// Says how play goes on. An error ends it, with that finding.
    fn direct(&mut self, pause: &mut Pause<'_>) -> Attempt<Cue>;
}

/// What follows a pause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// The agents pursue what they were assigned. Those with no goal stand still.
    Play,
    /// The episode ends, and what is still owed is judged.
    End,
}

/// An episode between two goals. Agents are numbered as the plan's parts are.
pub struct Pause<'a> {
    /// The failure of the last goals, or an inconclusive assertion in them. As under `first_of`, it
    /// counts only if the director ends play with it.
    pub setback: Option<Box<Finding>>,
    /// The steps taken, on all branches.
    pub steps: u64,
    /// The game, to ask for a picture. It must be left in the state that it is in.
    pub game: Option<&'a mut dyn Game>,
    pub(super) state: &'a mut State,
}

impl Pause<'_> {
    /// What the game last reported.
    pub fn frame(&self) -> &Frame {
        &self.state.frame
    }

    /// What an agent knows.
    pub fn belief(&self, part: usize) -> &Belief {
        self.state.agents[part].belief()
    }

    /// Gives an agent its next goal.
    pub fn assign(&mut self, part: usize, goal: Goal) {
        self.state.agents[part].assign(Some(goal));
    }

    /// Follows `trackers` from this step on. They begin with those that are followed already.
    pub fn follow(&mut self, trackers: &Arc<[Tracker]>) {
        let State { frame, agents, .. } = &mut *self.state;
        for agent in agents {
            let mut memory = take(&mut agent.belief.memory);
            memory.extend(Arc::clone(trackers), Context::of_check(&agent.belief, frame).world);
            agent.belief.memory = memory;
        }
    }

    /// Notes that the director has checked something itself.
    pub fn count_check(&mut self) {
        self.state.agents.iter_mut().for_each(|agent| agent.lasting.checks.checked());
    }
}
