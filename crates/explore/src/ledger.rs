//! What the workers of one exploration have in common: the budget, and the failures and coverage.

use std::time::Instant;

use playproof_core::driver::START_COST;

use crate::Move;
use crate::coverage::Surveyor;
use crate::play::CheckedPlay;
use crate::verdicts::Verdicts;

const STEPS_BETWEEN_REPORTS: u64 = 500;

pub struct Ledger<'a> {
    pub surveyor: Surveyor,
    pub verdicts: &'a mut Verdicts,
    pub budget: u64,
    pub deadline: Option<Instant>,
    /// How many processes even the least budget may start.
    pub fewest_starts: u64,
    /// For each worker, the steps that it had spent at its last turn, and what its starts are worth.
    costs: Vec<(u64, u64)>,
    next_report: u64,
}

impl<'a> Ledger<'a> {
    pub fn new(surveyor: Surveyor, budget: u64, verdicts: &'a mut Verdicts) -> Self {
        let (costs, next_report) = (Vec::new(), STEPS_BETWEEN_REPORTS);
        Self { surveyor, verdicts, budget, deadline: None, fewest_starts: 50, costs, next_report }
    }

    /// Notes what `play` has cost, and the `further` steps that it is about to take.
    pub fn charge(&mut self, play: &CheckedPlay<'_>, further: u64) {
        self.costs.resize(self.costs.len().max(play.worker + 1), (0, 0));
        self.costs[play.worker] = (play.spent() + further, play.overhead());
    }

    fn others(&self, play: &CheckedPlay<'_>) -> impl Iterator<Item = &(u64, u64)> {
        let all = self.costs.iter().enumerate();
        all.filter(|(worker, _)| *worker != play.worker).map(|(_, cost)| cost)
    }

    /// The steps of `play` and of all other workers.
    pub fn spent(&self, play: &CheckedPlay<'_>) -> u64 {
        self.others(play).fold(play.spent(), |sum, (steps, _)| sum + steps)
    }

    /// How often they have started the game again.
    pub fn starts(&self, play: &CheckedPlay<'_>) -> u64 {
        self.others(play).fold(play.overhead(), |sum, (_, overhead)| sum + overhead) / START_COST
    }

    /// Takes in the step that `last` led to, and tells whether it was on new ground.
    pub fn step(&mut self, play: &mut CheckedPlay<'_>, last: &Move) -> bool {
        self.verdicts.collect(play);
        let spent = self.spent(play);
        if let Some(listener) =
            self.verdicts.listener.as_ref().filter(|_| spent >= self.next_report)
        {
            listener.progress(spent, &self.surveyor.coverage.code);
            self.next_report = spent + STEPS_BETWEEN_REPORTS;
        }
        self.surveyor.step(play, last, spent)
    }

    /// A game that ends at once would otherwise take a process for every few steps of the budget.
    pub fn has_started_too_often(&self, play: &CheckedPlay<'_>) -> bool {
        self.starts(play) > (self.budget / START_COST).max(self.fewest_starts)
    }

    pub fn is_spent(&self, play: &CheckedPlay<'_>) -> bool {
        self.spent(play) >= self.budget
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.has_started_too_often(play)
            || self.verdicts.has_had_enough()
    }

    pub fn can_go_back(&self, play: &CheckedPlay<'_>) -> bool {
        let game = play.stage.description;
        (game.saves || !game.real_time) && self.verdicts.divergence.is_none()
    }
}
