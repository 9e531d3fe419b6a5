//! What every way of exploring shares: the game under its checks, the budget, and the failures and
//! coverage so far. A strategy only picks moves, and moments to go back to.

use std::time::Instant;

use playproof_core::driver::START_COST;
use playproof_core::goal::Attempt;

use crate::Move;
use crate::coverage::Surveyor;
use crate::play::{CheckedPlay, Mark, Stage};
use crate::verdicts::Verdicts;

/// How many processes even the least budget may start.
const FEWEST_STARTS: u64 = 50;
const STEPS_BETWEEN_REPORTS: u64 = 500;

/// How things stand after the opening.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    Fair,
    AtTheGoal,
    Unplayable,
}

pub struct Harness<'a> {
    pub play: CheckedPlay<'a>,
    pub surveyor: Surveyor,
    pub verdicts: &'a mut Verdicts,
    pub budget: u64,
    pub deadline: Option<Instant>,
    /// Whether it is finished once the stage's goal is met.
    pub stops_at_goal: bool,
    pub start: Start,
    next_report: u64,
}

impl<'a> Harness<'a> {
    /// Its game starts at the first [`restart`](Self::restart).
    pub fn new(stage: Stage<'a>, budget: u64, verdicts: &'a mut Verdicts) -> Attempt<Self> {
        let (play, surveyor) = (CheckedPlay::new(stage)?, Surveyor::new(stage.description));
        Ok(Self {
            play,
            surveyor,
            verdicts,
            budget,
            deadline: None,
            stops_at_goal: false,
            start: Start::Unplayable,
            next_report: STEPS_BETWEEN_REPORTS,
        })
    }

    /// Plays from a reset to the end of the opening. `each` sees every step, and whether it was on
    /// new ground.
    pub fn restart(&mut self, mut each: impl FnMut(&CheckedPlay<'_>, bool)) {
        self.play.restart(|play, last| each(play, self.surveyor.step(play, last)));
        if self.start == Start::Unplayable && self.play.can_step() {
            self.start = if self.play.now.has_met_goal { Start::AtTheGoal } else { Start::Fair };
        }
        self.verdicts.collect(&mut self.play);
    }

    /// Plays one step, which [`may_step`](Self::may_step) must allow, and tells whether it was on new
    /// ground.
    pub fn step(&mut self, next: Move) -> bool {
        self.play.step(next.clone());
        self.verdicts.collect(&mut self.play);
        if let Some(listener) =
            self.verdicts.listener.as_ref().filter(|_| self.play.spent() >= self.next_report)
        {
            listener.progress(self.play.spent(), &self.surveyor.coverage.code);
            self.next_report = self.play.spent() + STEPS_BETWEEN_REPORTS;
        }
        self.surveyor.step(&self.play, &next)
    }

    /// Marks this moment, unless play can't go on from it.
    pub fn mark(&mut self) -> Option<Mark> {
        let mark = self.play.mark();
        self.verdicts.collect(&mut self.play);
        mark
    }

    /// Judges what the properties are still owed. Call it before each return or restart, and last.
    pub fn end_branch(&mut self) {
        self.verdicts.end_branch(&self.play);
    }

    /// Goes back to `mark`, if need be by starting the game again.
    pub fn return_to(&mut self, mark: &Mark) {
        self.play.return_to(mark);
        self.verdicts.collect(&mut self.play);
    }

    pub fn can_go_back(&self) -> bool {
        let game = self.play.stage.description;
        (game.saves || !game.real_time) && self.verdicts.divergence.is_none()
    }

    /// A game that ends at once would otherwise take a process for every few steps of the budget.
    pub fn has_started_too_often(&self) -> bool {
        let least = if self.stops_at_goal { 0 } else { FEWEST_STARTS * START_COST };
        self.play.overhead() > self.budget.max(least)
    }

    pub fn is_finished(&self) -> bool {
        self.play.spent() >= self.budget
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.start == Start::Unplayable
            || self.has_started_too_often()
            || self.verdicts.has_had_enough()
            || (self.stops_at_goal && self.play.now.has_met_goal)
    }

    pub fn may_step(&self) -> bool {
        self.play.can_step() && !self.is_finished()
    }
}
