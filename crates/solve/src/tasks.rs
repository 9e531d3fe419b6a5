//! Carrying out a list of things to do, one step at a time.

use std::collections::VecDeque;

use playproof_core::episode::Checkpoint;
use playproof_core::goal::Choice;
use playproof_core::navigate::{Aim, Errand, Stride};
use playproof_protocol::{Command, Text, Value};

use crate::survey::Scene;

/// Something to do. Entities are given by their places in the recollection.
#[derive(Clone, Debug)]
pub enum Task<Cue> {
    /// Walk, for the sake of an entity or of none.
    Go(Aim, Purpose),
    Operate(usize),
    Send(Command),
    Wait(u32),
    Save,
    Restore(Checkpoint),
    /// Hand this back to the stage.
    Cue(Cue),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Explore,
    Interact(usize),
    Reach(usize),
    /// The walk ends once the entity has been seen since the last operation.
    Look(usize),
}

pub enum Next<Cue> {
    Choose(Choice),
    Cue(Cue),
    /// A walk found no way, and has been dropped.
    Blocked(Purpose),
    Empty,
}

/// What a search knows about the steps that it takes.
#[derive(Clone, Default)]
pub struct Pace {
    /// The step that it is now, unless an interrupt has taken some.
    pub expected: u64,
    /// The first step at which the effect of the last operation could be seen.
    pub acted_at: u64,
    /// Whether a step has passed that the stage hasn't taken in, and whether it was only a walk.
    pub unnoticed: Option<Taken>,
    /// The checkpoint that was asked for last.
    pub saved: Option<Checkpoint>,
    /// What it is doing, for goal paths.
    pub label: Text,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Taken {
    /// A move or a wait.
    Idly,
    Acting,
    ByInterrupt,
}

#[derive(Clone)]
pub struct Tasks<Cue> {
    pub queue: VecDeque<Task<Cue>>,
    errand: Option<Errand>,
}

impl<Cue> Tasks<Cue> {
    pub fn new() -> Self {
        Self { queue: VecDeque::new(), errand: None }
    }

    pub fn replace(&mut self, tasks: impl IntoIterator<Item = Task<Cue>>) {
        (self.queue, self.errand) = (tasks.into_iter().collect(), None);
    }

    pub fn skip(&mut self) {
        self.queue.pop_front();
        self.errand = None;
    }

    pub fn next(&mut self, scene: &mut Scene<'_>, pace: &mut Pace) -> Next<Cue> {
        while let Some(&Task::Go(aim, purpose)) = self.queue.front() {
            match self.walk(aim, purpose, scene, pace) {
                Stride::Take(step) => return Next::Choose(pace.take(Taken::Idly, step)),
                Stride::Arrived => self.skip(),
                Stride::Blocked => {
                    self.skip();
                    return Next::Blocked(purpose);
                }
            }
        }
        let send = |command: Command| Choice::Act(command.action.clone(), Some(command));
        match self.queue.pop_front() {
            None | Some(Task::Go(..)) => Next::Empty,
            Some(Task::Operate(entity)) => {
                let action = scene.kind(entity).operated_by.clone().unwrap_or_default();
                Next::Choose(
                    pace.take(
                        Taken::Acting,
                        send(Command::new(action).arg(scene.id(entity).clone())),
                    ),
                )
            }
            Some(Task::Send(command)) => {
                pace.label = format!("do {command}").into();
                Next::Choose(pace.take(Taken::Acting, send(command)))
            }
            Some(Task::Wait(steps)) => {
                if steps > 1 {
                    self.queue.push_front(Task::Wait(steps - 1));
                }
                pace.label = "wait".into();
                Next::Choose(pace.take(Taken::Idly, Choice::Act("wait".into(), None)))
            }
            Some(Task::Save) => Next::Choose(Choice::Save),
            Some(Task::Restore(checkpoint)) => Next::Choose(pace.restore(checkpoint)),
            Some(Task::Cue(cue)) => Next::Cue(cue),
        }
    }

    fn walk(
        &mut self,
        aim: Aim,
        purpose: Purpose,
        scene: &mut Scene<'_>,
        pace: &mut Pace,
    ) -> Stride {
        if let Purpose::Look(entity) = purpose
            && let Some(known) = scene.branch.entity(scene.id(entity))
            && (known.in_sight() || known.last_seen() >= pace.acted_at)
        {
            return Stride::Arrived;
        }
        let errand = self.errand.get_or_insert_with(|| {
            let call =
                |verb, entity| format!("{verb}({})", Value::from(scene.id(entity).clone())).into();
            pace.label = match purpose {
                Purpose::Explore => "explore()".into(),
                Purpose::Interact(entity) => call("interact", entity),
                Purpose::Reach(entity) => call("reach", entity),
                Purpose::Look(entity) => call("look", entity),
            };
            Errand::new(aim, &scene.recalled.belief)
        });
        errand.stride(&mut scene.recalled.belief, scene.random)
    }
}

impl Pace {
    pub fn take(&mut self, taken: Taken, step: Choice) -> Choice {
        self.expected += 1;
        if taken == Taken::Acting {
            self.acted_at = self.expected;
        }
        self.unnoticed = Some(taken);
        step
    }

    pub fn restore(&mut self, checkpoint: Checkpoint) -> Choice {
        self.expected = checkpoint.belief().step();
        self.acted_at = self.expected;
        Choice::Restore(checkpoint)
    }

    /// Notes any steps that the search didn't take: anything may have been operated in them.
    pub fn catch_up(&mut self, step: u64) {
        if std::mem::replace(&mut self.expected, step) != step {
            (self.acted_at, self.unnoticed) = (step, Some(Taken::ByInterrupt));
        }
    }
}
