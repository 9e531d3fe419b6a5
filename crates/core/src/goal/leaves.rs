//! The leaf goals that need no map.

use std::sync::Arc;

use playproof_protocol::{Command, Description, Text};

use super::{Choice, Goal, Skill, Turn, by_skill, if_else, seq, success};
use crate::belief::Belief;
use crate::tactic::{Cursor, Effect, Tactic, act};

/// Follows `tactic`, one action a step, until `done` holds.
pub fn achieve(
    name: impl Into<Text>,
    done: impl Fn(&Belief) -> bool + Send + Sync + 'static,
    tactic: Tactic,
) -> Goal {
    by_skill(Follow { done: Arc::new(done), cursor: Cursor::new(&tactic) }).named(name)
}

/// Sends one command, which takes one step.
pub fn command(command: Command) -> Goal {
    by_skill(OneStep::Act(command.action.clone(), Some(command)))
}

/// Whether `do` takes a second frame for this command, in which its key or button comes up.
pub fn needs_release(command: &Command, game: &Description) -> bool {
    game.controls.is_some() && ["tap", "click", "press"].contains(&command.action.as_str())
}

/// What `do` does: sends the command, and lets it be released if it has to be.
pub fn perform(input: Command) -> Goal {
    let sent = command(input.clone());
    let is_held = move |it: &Belief| !it.over() && needs_release(&input, it.description());
    seq([sent, if_else(is_held, wait(1), success())])
}

/// Lets `steps` steps pass.
pub fn wait(steps: u64) -> Goal {
    by_skill(OneStep::Act("wait".into(), None)).times(steps)
}

/// Lets steps pass until `condition` holds.
pub fn wait_until(
    name: impl Into<Text>,
    condition: impl Fn(&Belief) -> bool + Send + Sync + 'static,
) -> Goal {
    achieve(name, condition, act("wait", |_| Effect::Wait))
}

/// One idle step, for a loop whose round took none and so would go the same way for ever.
pub(super) fn pause() -> Box<dyn Skill> {
    Box::new(OneStep::Idle)
}

/// A skill that has nothing left to do.
pub(super) fn finished() -> Box<dyn Skill> {
    Box::new(OneStep::Taken)
}

#[derive(Clone)]
struct Follow {
    done: Arc<dyn Fn(&Belief) -> bool + Send + Sync>,
    cursor: Cursor,
}

impl Skill for Follow {
    fn is_done(&mut self, belief: &Belief) -> bool {
        (self.done)(belief)
    }

    fn decide(&mut self, turn: &mut Turn<'_>) -> Choice {
        match self.cursor.choose(turn.belief, turn.random) {
            Some(chosen) => chosen.into(),
            None => Choice::Idle(self.cursor.guards_off(turn.belief)),
        }
    }
}

#[derive(Clone)]
enum OneStep {
    Act(Text, Option<Command>),
    Idle,
    Taken,
}

impl Skill for OneStep {
    fn is_done(&mut self, _: &Belief) -> bool {
        matches!(self, Self::Taken)
    }

    fn decide(&mut self, _: &mut Turn<'_>) -> Choice {
        match std::mem::replace(self, Self::Taken) {
            Self::Act(name, command) => Choice::Act(name, command),
            Self::Idle => Choice::Idle(Vec::new()),
            Self::Taken => Choice::Done,
        }
    }
}
