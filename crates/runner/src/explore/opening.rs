//! The file's set-up, played once for the moves that every branch then starts with.

use playproof_core::episode::{self, Observer, Plan, Step};
use playproof_core::finding::Finding;
use playproof_explore::Move;
use playproof_recording::Branching;

use super::brief::Brief;
use super::{Expedition, NAME};
use crate::Result;
use crate::results::TestResult;

/// The first agent's moves on the branch that play is on.
#[derive(Default)]
struct Moves(Branching<Move>);

impl Observer for Moves {
    fn step(&mut self, step: &Step<'_>) {
        if step.frame.step > 0 {
            self.0.end().push(step.commands[step.agents[0].place()].clone());
        }
    }

    fn saved(&mut self, id: u64) {
        self.0.saved(id);
    }

    fn restored(&mut self, id: u64) {
        self.0.restored(id);
    }
}

impl Expedition<'_> {
    /// The moves, or the result of a set-up that failed.
    pub(super) fn opening(
        &self,
        brief: &Brief,
        seed: u64,
    ) -> Result<std::result::Result<Vec<Move>, Box<TestResult>>> {
        let Some(setup) = &brief.setup else { return Ok(Ok(Vec::new())) };
        let mut plan = Plan { properties: Vec::new(), budget_grows: true, ..brief.plan.clone() };
        plan.parts[0].goal = setup.clone();
        let mut moves = Moves::default();
        let finding = match self.launch() {
            Ok(mut game) => episode::play(&mut *game, &plan, seed, &mut moves).finding,
            Err(error) => Some(Finding::of_game(error)),
        };
        let Some(finding) = finding else {
            moves.0.settle();
            return Ok(Ok(std::mem::take(moves.0.settled())));
        };
        let again =
            Some(self.record((&NAME, &NAME), &plan, seed)?).filter(|it| it.finding.is_some());
        let mut result = again.unwrap_or_else(|| self.unrecorded(&NAME, seed, finding));
        result.notes.push("the file's set-up didn't pass, so nothing was explored".into());
        Ok(Err(Box::new(result)))
    }
}
