//! What every way of exploring shares: the game under its checks, the budget, and the failures and
//! coverage so far. A strategy only picks moves, and moments to go back to.

use playproof_core::goal::Attempt;

use crate::Move;
use crate::coverage::Surveyor;
use crate::ledger::Ledger;
use crate::play::{CheckedPlay, Mark, Stage};
use crate::verdicts::Verdicts;

/// How things stand after the opening.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    Fair,
    AtTheGoal,
    Unplayable,
}

pub struct Harness<'a> {
    pub play: CheckedPlay<'a>,
    pub ledger: Ledger<'a>,
    /// Whether it is finished once the stage's goal is met.
    pub stops_at_goal: bool,
    /// Whether it may be left once nothing new comes, and after how many such steps it was.
    pub may_end_early: bool,
    pub stale_for: Option<u64>,
    pub start: Start,
}

impl<'a> Harness<'a> {
    /// Its game starts at the first [`restart`](Self::restart).
    pub fn new(stage: Stage<'a>, budget: u64, verdicts: &'a mut Verdicts) -> Attempt<Self> {
        let (play, surveyor) = (CheckedPlay::new(stage)?, Surveyor::new(stage.description));
        let ledger = Ledger::new(surveyor, budget, verdicts);
        Ok(Self {
            play,
            ledger,
            stops_at_goal: false,
            may_end_early: false,
            stale_for: None,
            start: Start::Unplayable,
        })
    }

    /// Plays from a reset to the end of the opening. `each` sees every step, and whether it was on
    /// new ground.
    pub fn restart(&mut self, mut each: impl FnMut(&CheckedPlay<'_>, bool)) {
        self.play.restart(|play, last| {
            let spent = self.ledger.spent(play);
            each(play, self.ledger.surveyor.step(play, last, spent));
        });
        if self.start == Start::Unplayable && self.play.can_step() {
            self.start = if self.play.now.has_met_goal { Start::AtTheGoal } else { Start::Fair };
        }
        self.ledger.verdicts.collect(&mut self.play);
    }

    /// Plays one step, which [`may_step`](Self::may_step) must allow, and tells whether it was on new
    /// ground.
    pub fn step(&mut self, next: Move) -> bool {
        self.play.step(next.clone());
        self.ledger.step(&mut self.play, &next)
    }

    /// Marks this moment, unless play can't go on from it.
    pub fn mark(&mut self) -> Option<Mark> {
        let mark = self.play.mark();
        self.ledger.verdicts.collect(&mut self.play);
        mark
    }

    /// Judges what the properties are still owed. Call it before each return or restart, and last.
    pub fn end_branch(&mut self) {
        self.ledger.verdicts.end_branch(&self.play);
    }

    /// Goes back to `mark`, if need be by starting the game again.
    pub fn return_to(&mut self, mark: &Mark) {
        self.play.return_to(mark);
        self.ledger.verdicts.collect(&mut self.play);
    }

    pub fn can_go_back(&self) -> bool {
        self.ledger.can_go_back(&self.play)
    }

    pub fn is_finished(&self) -> bool {
        self.ledger.is_spent(&self.play)
            || self.start == Start::Unplayable
            || (self.stops_at_goal && self.play.now.has_met_goal)
    }

    pub fn may_step(&self) -> bool {
        self.play.can_step() && !self.is_finished()
    }
}
