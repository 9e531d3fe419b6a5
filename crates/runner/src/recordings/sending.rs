//! The goal that sends a list of commands.

use std::sync::Arc;

use playproof_core::belief::Belief;
use playproof_core::goal::{Choice, Goal, Skill, Turn, by_skill};
use playproof_recording::{Commands, RecordedStep, Recording};

use super::playback::step_of_refusal;
use crate::Result;

/// The most steps that are held in memory, to shrink them or to start a test from them.
pub const MOST_STEPS: usize = 2_000_000;

/// The commands of each step after the reset, with those that the game never answered.
pub fn recorded_commands(recording: &Recording) -> Result<Vec<Commands>> {
    let (mut commands, mut steps) = (Vec::new(), recording.steps()?);
    steps.advance()?;
    while let Some(step) = steps.advance()? {
        if commands.len() == MOST_STEPS {
            return Err(recording.error(format!("this passes the limit of {MOST_STEPS} steps")));
        }
        commands.push(taken_commands(recording, step));
    }
    commands.extend(recording.ending.as_ref().and_then(|ending| ending.unanswered.clone()));
    Ok(commands)
}

/// The commands of `step`, without a search's guesses that were turned down: sent by a script,
/// they would fail it.
pub fn taken_commands(recording: &Recording, step: &RecordedStep) -> Commands {
    let mut commands = step.commands.clone();
    if step_of_refusal(recording) != Some(step.frame.step) {
        step.frame.refused.iter().for_each(|refusal| commands[refusal.agent] = None);
    }
    commands
}

/// Sends the commands of the agent at place `agent`, one a step.
pub fn send(commands: Arc<[Commands]>, agent: usize) -> Goal {
    by_skill(Sending { commands, agent, sent: 0 })
}

#[derive(Clone)]
struct Sending {
    commands: Arc<[Commands]>,
    agent: usize,
    sent: usize,
}

impl Skill for Sending {
    fn is_done(&mut self, _: &Belief) -> bool {
        self.sent == self.commands.len()
    }

    fn decide(&mut self, _: &mut Turn<'_>) -> Choice {
        let command = self.commands[self.sent].get(self.agent).cloned().flatten();
        self.sent += 1;
        Choice::Act(command.as_ref().map_or("wait".into(), |it| it.action.clone()), command)
    }
}
