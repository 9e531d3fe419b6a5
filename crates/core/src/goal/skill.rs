use playproof_protocol::{Command, Text, Value};

use super::checkpoint::Checkpoint;
use super::{Attempt, Goal, Lasting};
use crate::belief::Belief;
use crate::finding::{Finding, Reason};
use crate::message::Recipient;
use crate::random::Random;
use crate::tactic::{Chosen, Effect};

/// A leaf goal that keeps state from step to step, such as the path it is walking.
///
/// Interrupts may take steps between two calls, so a skill can't assume that the last step was its
/// own. Any `Clone` type gets the supertrait for free.
pub trait Skill: CloneSkill + Send + Sync {
    /// Whether the goal is met. It is asked before interrupts, so a met goal is never interrupted.
    fn is_done(&mut self, _belief: &Belief) -> bool {
        false
    }

    /// Has the last word once [`is_done`](Self::is_done) has said yes.
    fn conclude(&mut self, _turn: &mut Turn<'_>) {}

    /// What to do now.
    fn decide(&mut self, turn: &mut Turn<'_>) -> Choice;

    /// Hears how a goal from [`Choice::Before`] ended. An error fails this goal too.
    fn resume(&mut self, result: Attempt) -> Attempt {
        result
    }

    /// Receives the checkpoint that it asked for with [`Choice::Save`].
    fn saved(&mut self, _checkpoint: Checkpoint) {}

    /// Whether it goes on after [`succeed`](super::succeed) has ended a goal that it added.
    fn is_teardown(&self) -> bool {
        false
    }

    /// What it is busy with, to show at the end of the goal path.
    fn subgoal(&self) -> Option<&Text> {
        None
    }
}

pub trait CloneSkill {
    fn clone_box(&self) -> Box<dyn Skill>;
}

impl<T: Skill + Clone + 'static> CloneSkill for T {
    fn clone_box(&self) -> Box<dyn Skill> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Skill> {
    fn clone(&self) -> Self {
        (**self).clone_box()
    }
}

/// What a skill may use to decide.
pub struct Turn<'a> {
    /// What the agent knows. It is mutable for the sake of the caches in it.
    pub belief: &'a mut Belief,
    /// The agent's own random stream.
    pub random: &'a mut Random,
    /// What it keeps when play goes back.
    pub lasting: &'a mut Lasting,
}

/// A skill's decision.
#[derive(Debug)]
pub enum Choice {
    /// Take a step with this named action: send a command, or wait on purpose.
    Act(Text, Option<Command>),
    /// Let a step pass because these guards are all off. Too many such steps are a stall.
    Idle(Vec<Text>),
    /// Achieve this goal, then ask again.
    Before(Goal),
    /// Achieve this goal once this one is met, and ask again now.
    After(Goal),
    /// Send a message, and ask again now.
    Send(Recipient, Text, Value),
    /// Make a checkpoint of this moment, hand it to [`Skill::saved`], and ask again. Until the last
    /// checkpoint is dropped, the test's other agents stand still.
    Save,
    /// Go back to a checkpoint, even from a game that is over, and ask again. The game, beliefs,
    /// monitors and `step` go back. This agent's goals, skills and random stream don't.
    Restore(Checkpoint),
    /// The goal is met.
    Done,
    /// The goal has failed.
    Failed(Box<Finding>),
}

impl From<Chosen<'_>> for Choice {
    fn from(Chosen { name, effect, .. }: Chosen<'_>) -> Self {
        match effect {
            Effect::Command(command) => Self::Act(name.clone(), Some(command)),
            Effect::Wait => Self::Act(name.clone(), None),
            Effect::Before(goal) => Self::Before(goal.named(name.clone())),
            Effect::After(goal) => Self::After(goal.named(name.clone())),
            Effect::Send(to, topic, value) => Self::Send(to, topic, value),
            Effect::Abort => Self::Failed(Finding::new(
                Reason::Unreachable,
                format!("the tactic gave up at `{name}`"),
            )),
        }
    }
}
