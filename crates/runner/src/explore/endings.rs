//! Judging how the game ends after each branch that exploring leaves.
//!
//! The explorer resets and drops games freely. So each game in another process is wrapped in one
//! that remembers the branches it played, and notes what goes wrong once they are over.

use std::sync::{Arc, Mutex};

use playproof_core::episode::{self, Step};
use playproof_core::finding::{Finding, Reason};
use playproof_core::interrupt;
use playproof_explore::{Failure, Move, Stage, is_same_fault, script, witness_plan};
use playproof_protocol::supervision::{self, AFTER_PLAY};
use playproof_protocol::{Command, Description, Frame, Game, GameError, Snapshot};

use super::Expedition;
use crate::parallel::locked;

/// How many different late faults are kept apart. Further ones join the last.
const MOST_FAULTS: usize = 8;
/// How many of a process's latest branches are tried alone for a fault that came as it closed.
const MOST_SUSPECTS: usize = 50;
/// The same for a fault that came in play, which is most often that branch's own.
const SUSPECTS_IN_PLAY: usize = 2;

/// A fault, and the branches that may have caused it, the latest first.
struct LateFault {
    finding: Box<Finding>,
    suspects: Vec<Vec<Move>>,
    count: u64,
    /// Whether the explorer met it too, and so reports it in any case.
    is_reported: bool,
}

/// The late faults of one worker's games.
#[derive(Clone, Default)]
pub(super) struct Endings(Arc<Mutex<Vec<LateFault>>>);

impl Endings {
    /// `game`, reporting here. `agent` is the place of the one who plays.
    pub fn follow(&self, mut game: Box<dyn Game>, agent: usize) -> Box<dyn Game> {
        if game.supervisor().is_none() {
            return game;
        }
        let (steps, left) = Default::default();
        Box::new(Followed { game, agent, endings: self.clone(), steps, tip: None, left })
    }
}

/// The place of a branch's last step in [`Followed::steps`]. There is none just after a reset.
type Tip = Option<usize>;

struct Followed {
    game: Box<dyn Game>,
    agent: usize,
    endings: Endings,
    /// Each step played, with the one before it.
    steps: Vec<(Tip, Move)>,
    /// The branch being played, if any.
    tip: Option<Tip>,
    /// The branches that this process played before it.
    left: Vec<Tip>,
}

impl Followed {
    fn moves(&self, tip: Tip) -> Vec<Move> {
        let places = std::iter::successors(tip, |place| self.steps[*place].0);
        let mut moves: Vec<Move> = places.map(|place| self.steps[place].1.clone()).collect();
        moves.reverse();
        moves
    }

    fn extend(&mut self, commands: &[Option<Command>]) {
        self.steps.push((self.tip.flatten(), commands[self.agent].clone()));
        self.tip = Some(Some(self.steps.len() - 1));
    }

    /// Notes a fault of the process, which has gone with it.
    fn note(&mut self, error: &GameError, is_reported: bool) {
        let (finding, left) = (Finding::of_game(error.clone()), std::mem::take(&mut self.left));
        let mut faults = locked(&self.endings.0);
        let same = faults.iter().position(|it| is_same_fault(&it.finding, &finding));
        let is_full =
            faults.iter().filter(|it| it.is_reported == is_reported).count() >= MOST_FAULTS;
        let last = faults.iter().rposition(|it| it.is_reported == is_reported);
        if let Some(known) = same.or(last.filter(|_| is_full)) {
            faults[known].count += 1;
            faults[known].is_reported &= is_reported;
        } else if !(is_reported && left.is_empty()) {
            let most = if is_reported { SUSPECTS_IN_PLAY } else { MOST_SUSPECTS };
            let suspects = left.iter().rev().take(most).map(|tip| self.moves(*tip)).collect();
            faults.push(LateFault { finding, suspects, count: 1, is_reported });
        }
    }

    fn leave_branch(&mut self, end: fn(&mut dyn Game) -> Result<(), GameError>) {
        self.left.extend(self.tip.take());
        if let Err(error) = end(&mut *self.game) {
            self.note(&error, false);
        }
    }
}

impl Game for Followed {
    fn describe(&self) -> &Description {
        self.game.describe()
    }

    fn reset(&mut self, seed: u64, frame: &mut Frame) -> Result<(), GameError> {
        self.leave_branch(|game| game.end());
        if !self.game.describe().reusable {
            self.left.clear();
        }
        let mut reset = self.game.reset(seed, frame);
        // A process that has played may have died of that, and a new one would start well.
        if let Some(error) = reset.as_ref().err().filter(|_| !self.left.is_empty()) {
            self.note(error, false);
            reset = self.game.reset(seed, frame);
        }
        self.tip = reset.is_ok().then_some(None);
        reset
    }

    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        self.extend(commands);
        self.game.step(commands, frame).inspect_err(|error| self.note(error, true))?;
        // A command that was turned down did nothing, and would fail a script.
        if let Some((_, next)) = self.steps.last_mut().filter(|_| !frame.refused.is_empty()) {
            *next = None;
        }
        Ok(())
    }

    fn skip(&mut self, steps: &[(&[Option<Command>], usize)]) -> Result<(), GameError> {
        for (commands, count) in steps {
            (0..*count).for_each(|_| self.extend(commands));
        }
        self.game.skip(steps).inspect_err(|error| self.note(error, true))
    }

    fn screenshot(&mut self) -> Result<Option<Vec<u8>>, GameError> {
        self.game.screenshot()
    }

    fn save(&mut self) -> Result<Snapshot, GameError> {
        Ok(Snapshot::new((self.game.save()?, self.tip)))
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), GameError> {
        let (inner, tip): &(Snapshot, Option<Tip>) = snapshot.get()?;
        self.left.extend(std::mem::replace(&mut self.tip, *tip));
        self.game.restore(inner).inspect_err(|error| self.note(error, true))
    }
}

impl Drop for Followed {
    fn drop(&mut self) {
        self.leave_branch(supervision::finish);
    }
}

impl Expedition<'_> {
    /// The late faults, each with a branch that causes it alone if there is one.
    pub(super) fn late_failures(&self, stage: &Stage<'_>, endings: &[Endings]) -> Vec<Failure> {
        let mut faults: Vec<LateFault> = Vec::new();
        for fault in endings.iter().flat_map(|it| std::mem::take(&mut *locked(&it.0))) {
            match faults.iter_mut().find(|it| is_same_fault(&it.finding, &fault.finding)) {
                Some(known) => {
                    known.count += fault.count;
                    known.is_reported &= fault.is_reported;
                }
                None => faults.push(fault),
            }
        }
        let mut failures: Vec<Failure> = Vec::new();
        for LateFault { finding, suspects, count, is_reported } in faults {
            let fails_alone = |moves: &Vec<Move>| {
                let mut plan = witness_plan(stage.plan, &finding);
                plan.parts[0].goal = script(moves);
                let (game, deaf) = (&mut *self.launch().ok()?, &mut |_: &Step<'_>| {});
                let again = episode::play(game, &plan, stage.seed, deaf).finding?;
                let is_late = again.message.contains(AFTER_PLAY) || again.reason == Reason::Hang;
                is_late.then(|| Failure { finding: again, moves: moves.clone(), count })
            };
            let found =
                suspects.iter().take_while(|_| !interrupt::is_requested()).find_map(fails_alone);
            let moves = suspects.into_iter().next().unwrap_or_default();
            let Some(failure) =
                found.or((!is_reported).then_some(Failure { finding, moves, count }))
            else {
                continue;
            };
            match failures.iter_mut().find(|it| is_same_fault(&it.finding, &failure.finding)) {
                Some(known) => known.count += failure.count,
                None => failures.push(failure),
            }
        }
        failures
    }
}
