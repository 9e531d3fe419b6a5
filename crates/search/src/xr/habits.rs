//! What a player learns of a game's controls, and tries first from then on.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use playproof_core::belief::Belief;
use playproof_core::goal::{Choice, Goal, Notes, Skill, Turn, by_skill, success};

use super::holding::Grip;
use super::locomotion::Means;

/// What has worked so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Habits {
    pub(super) grip: Option<Grip>,
    pub(super) means: Option<Means>,
    /// Whether the game has ever taken the player anywhere.
    pub(super) has_travelled: bool,
    /// Whether every means of locomotion has been tried.
    pub(super) has_tried_all_means: bool,
    /// Whether the goal is only a guess, which isn't worth trying in every way.
    pub(super) is_guessing: bool,
}

/// Habits that several goals share.
#[derive(Clone, Default)]
pub struct Memory(Arc<Mutex<Habits>>);

impl Memory {
    pub(super) fn lock(&self) -> MutexGuard<'_, Habits> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The habits now.
    pub fn habits(&self) -> Habits {
        *self.lock()
    }

    /// `goal`, which starts from these habits and adds to them.
    pub fn lend(&self, goal: Goal) -> Goal {
        let memory = self.clone();
        once(move |turn| {
            turn.lasting.notes = Notes::new(memory.clone());
            goal.clone()
        })
    }

    pub(super) fn of(turn: &mut Turn<'_>) -> Self {
        let memory: Self = turn.lasting.notes.get().cloned().unwrap_or_default();
        turn.lasting.notes = Notes::new(memory.clone());
        memory
    }
}

impl Habits {
    /// `goal`, which starts from these habits each time that it is played.
    pub fn with(self, goal: Goal) -> Goal {
        once(move |_| Memory(Arc::new(Mutex::new(self))).lend(goal.clone()))
    }
}

/// The goal that `build` makes when its turn has come.
pub fn recall(build: impl Fn(&Belief, Habits) -> Goal + Send + Sync + 'static) -> Goal {
    once(move |turn| {
        let habits = Memory::of(turn).habits();
        build(turn.belief, habits)
    })
}

pub fn learn(change: impl Fn(&mut Habits) + Send + Sync + 'static) -> Goal {
    once(move |turn| {
        change(&mut Memory::of(turn).lock());
        success()
    })
}

fn once(build: impl Fn(&mut Turn<'_>) -> Goal + Send + Sync + 'static) -> Goal {
    by_skill(Once(Some(Arc::new(build))))
}

type Build = dyn Fn(&mut Turn<'_>) -> Goal + Send + Sync;

#[derive(Clone)]
struct Once(Option<Arc<Build>>);

impl Skill for Once {
    fn decide(&mut self, turn: &mut Turn<'_>) -> Choice {
        self.0.take().map_or(Choice::Done, |build| Choice::Before(build(turn)))
    }
}
