//! An episode that its caller steps, for play that goes on after a failure.

use std::sync::Arc;

use playproof_protocol::{Command, Description, Frame};

use super::frames::{engine_errors, refusals};
use super::plan::Plan;
use super::state::State;
use crate::belief::Belief;
use crate::check::Watch;
use crate::driver::Driver;
use crate::finding::Finding;
use crate::goal::{Attempt, Goal, Lasting, Need, Progress, Surroundings, Turn};
use crate::random::Random;

/// The tester's side of one branch of play by one agent: the frame, the belief and the monitors. A
/// clone is a checkpoint of them. The caller keeps the game in step with it.
#[derive(Clone)]
pub struct Session {
    state: State,
    commands: Vec<Option<Command>>,
    needs_time: bool,
}

/// A goal that proposes commands to a session's caller.
pub struct Pursuit(Progress, Lasting);

impl Pursuit {
    /// Starts on `goal`.
    pub fn new(goal: Goal) -> Self {
        Self(Progress::new(goal), Lasting::default())
    }
}

impl Session {
    /// A session for the first agent of `plan`, whose goal is ignored.
    pub fn new(plan: &Plan, game: &Arc<Description>, seed: u64) -> Attempt<Self> {
        let (state, commands) = (State::new(plan, game, seed)?, vec![None; game.agents.len()]);
        Ok(Self { state, commands, needs_time: plan.needs_time() })
    }

    /// Resets the game, and takes in step 0.
    pub fn begin(&mut self, driver: &mut Driver<'_>) -> Attempt {
        let reset = driver.reset(&mut self.state.frame);
        reset.and_then(|()| self.perceive()).map_err(|finding| self.sign(finding))
    }

    /// Plays one step. After an error, the branch can't go on.
    pub fn step(&mut self, driver: &mut Driver<'_>, command: Option<Command>) -> Attempt {
        self.commands[self.state.agents[0].place()] = command;
        let stepped = driver.step(&self.commands, &mut self.state.frame);
        stepped.and_then(|()| self.perceive()).map_err(|finding| self.sign(finding))
    }

    /// Says whether the game should give insight with the steps that follow.
    pub fn ask_for_insight(&mut self, is_wanted: bool) {
        self.state.frame.wants_insight = is_wanted;
    }

    fn perceive(&mut self) -> Attempt {
        self.state.perceive(&[], self.needs_time)?;
        engine_errors(&self.state.frame).and_then(|()| refusals(&self.state.frame))
    }

    /// Says in a finding who it concerns and when, unless it does already.
    pub fn sign(&self, mut finding: Box<Finding>) -> Box<Finding> {
        finding.step.get_or_insert(self.state.frame.step);
        self.state.agents[0].sign(finding)
    }

    /// What the goal would do in the next step, unless it has ended or wants to go back.
    pub fn propose(&mut self, goal: &mut Pursuit, random: &mut Random) -> Option<Option<Command>> {
        self.pursue(goal, random).ok()?
    }

    /// The same, and why the goal failed if it has.
    pub fn pursue(
        &mut self,
        goal: &mut Pursuit,
        random: &mut Random,
    ) -> Attempt<Option<Option<Command>>> {
        let State { frame, agents, .. } = &mut self.state;
        let turn = Turn { belief: &mut agents[0].belief, random, lasting: &mut goal.1 };
        let (outbox, doubt) = (&mut Vec::new(), &mut None);
        match goal.0.decide(&mut Surroundings { turn, frame, spent: frame.step, outbox, doubt }) {
            Ok(Need::Step(decision)) => Ok(Some(decision.command)),
            other => other.map(|_| None),
        }
    }

    /// The last frame.
    pub fn frame(&self) -> &Frame {
        &self.state.frame
    }

    /// What the agent knows.
    pub fn belief(&self) -> &Belief {
        self.state.agents[0].belief()
    }

    /// The monitors of the plan's properties.
    pub fn watches(&self) -> &[Watch] {
        &self.state.agents[0].watches
    }
}
