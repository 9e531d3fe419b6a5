//! Novelty-guided play: return to a promising moment, play on from it, and keep what is new.

mod archive;
mod moves;
mod novelty;

use playproof_core::check::Probe;
use playproof_core::driver::reset_cost;
use playproof_core::random::Random;
use playproof_protocol::Command;
use playproof_search::key::digest;
use playproof_search::moves::strides;
use rustc_hash::FxHashMap;

use crate::Move;
use crate::checks::Suspicion;
use crate::harness::Harness;
use crate::play::{Mark, Stage};
use crate::suspects::Suspects;
use crate::verdicts::Verdicts;
use archive::Archive;
use novelty::{NEW_NUMBER, Novelty};

/// How many steps a branch goes on with nothing new, at least.
const PATIENCE: u64 = 60;
/// How long a suspicion is followed up before it is let go.
const LONGEST_INQUIRY: u32 = 3000;
/// What a suspicion is worth, on the scale of news.
const SUSPICION: f64 = 48.0;

/// A game is taken to have shown all once so many steps, and this many times those before them, have
/// brought nothing new, and neither has one long branch after them.
const STALE: (u64, u64) = (8_000, 5);
const LONG_BRANCH: u64 = 5_000;

/// How moves are chosen.
#[derive(Clone, Copy, Debug)]
pub enum Strategy<'a> {
    /// By novelty, and by these measures of progress, of which more is better.
    Novelty(&'a [Probe]),
    /// Uniformly, starting again when the game ends: the baseline.
    Random,
}

/// Plays until `harness` is finished, and tells how many kinds of moment it met. Those from which a
/// goal is still to be tried are added to `suspects`.
pub fn run<'a>(
    harness: &mut Harness<'a>,
    strategy: Strategy<'a>,
    suspects: &mut Suspects,
) -> usize {
    let hints = if let Strategy::Novelty(hints) = strategy { hints } else { &[] };
    let stage = harness.play.stage;
    let mut explorer = Explorer {
        strategy,
        random: Random::new(stage.seed, stage.agent() as u64 + 1),
        strides: strides(stage.description),
        archive: Archive::default(),
        novelty: Novelty::new(hints, harness.ledger.surveyor.side),
        harness,
        suspects,
        tries: FxHashMap::default(),
        last_news: 0,
        last_merit: 0,
    };
    explorer.run();
    explorer.archive.cells()
}

/// Explores until the stage's goal is met. It gives the steps played, and the step of the branch at
/// which the goal was met.
pub fn seek(stage: Stage<'_>, budget: u64, verdicts: &mut Verdicts) -> (u64, Option<u64>) {
    let budget = budget.saturating_add(stage.opening.len() as u64);
    let Ok(mut harness) = Harness::new(stage, budget, verdicts) else { return (0, None) };
    (harness.stops_at_goal, harness.ledger.fewest_starts) = (true, 0);
    run(&mut harness, Strategy::Novelty(&[]), &mut Suspects::default());
    let play = harness.play;
    (play.effort(), play.now.has_met_goal.then(|| play.belief().step()))
}

/// Adds the moments that exploring comes by if it never plays on once the goal is met. It gives the
/// steps played.
pub fn suspect_more(
    stage: Stage<'_>,
    budget: u64,
    suspects: &mut Suspects,
    verdicts: &mut Verdicts,
) -> u64 {
    let Ok(mut harness) = Harness::new(stage, budget, verdicts) else { return 0 };
    harness.play.ends_at_goal = true;
    run(&mut harness, Strategy::Novelty(&[]), suspects);
    harness.play.effort()
}

struct Explorer<'a, 'b> {
    harness: &'b mut Harness<'a>,
    strategy: Strategy<'a>,
    random: Random,
    strides: Vec<Command>,
    archive: Archive,
    novelty: Novelty<'a>,
    suspects: &'b mut Suspects,
    /// How often each of many things has been tried, on all branches.
    tries: FxHashMap<u64, u32>,
    /// The steps spent when something last was new on this branch, and more than a number on any.
    last_news: u64,
    last_merit: u64,
}

impl Explorer<'_, '_> {
    fn run(&mut self) {
        self.restart();
        loop {
            let was_stale = self.is_stale();
            self.play_branch(was_stale);
            self.harness.end_branch();
            // A trap holds the agent, so the ends of branches are where traps show.
            let place = self.harness.ledger.surveyor.cell_of(self.harness.play.belief().position());
            self.suspect(digest((self.novelty.traits(&self.harness.play), place)));
            if self.harness.is_finished() {
                return;
            }
            if was_stale && self.is_stale() {
                self.harness.stale_for = Some(self.harness.play.spent() - self.last_merit);
                return;
            }
            let can_go_back = self.harness.can_go_back();
            let has_hints = matches!(self.strategy, Strategy::Novelty([_, ..]));
            let (saves, left) = (
                self.harness.play.stage.description.saves,
                self.harness.ledger.budget - self.harness.play.spent(),
            );
            let is_in_reach =
                |mark: &&Mark| can_go_back && (saves || mark.branch.session.frame().step < left);
            match self.archive.choose(has_hints, &mut self.random).filter(is_in_reach) {
                Some(mark) => {
                    self.harness.return_to(mark);
                    self.novelty.align(self.harness.play.belief());
                }
                None => self.restart(),
            }
        }
    }

    fn is_stale(&self) -> bool {
        let quiet = self.harness.play.spent() - self.last_merit;
        let is_guided = matches!(self.strategy, Strategy::Novelty(_));
        is_guided && self.harness.may_end_early && quiet > STALE.0.max(self.last_merit * STALE.1)
    }

    fn restart(&mut self) {
        self.novelty.world = 0;
        let mut cell = 0;
        self.harness
            .restart(|play, is_new_ground| cell = self.novelty.appraise(play, is_new_ground).cell);
        if self.archive.entries.is_empty() && matches!(self.strategy, Strategy::Novelty(_)) {
            self.archive.offer(self.harness, cell, 0.0, 0.0, &mut self.random);
        }
    }

    fn play_branch(&mut self, is_long: bool) {
        self.last_news = self.harness.play.spent();
        let (depth, game) =
            (self.harness.play.belief().step(), self.harness.play.stage.description);
        let patience = match self.strategy {
            Strategy::Random => u64::MAX,
            _ if is_long => LONG_BRANCH,
            _ if !self.harness.can_go_back() => PATIENCE * 30,
            // Now and then a long branch, for what only comes with time.
            _ if self.random.below(64) == 0 => PATIENCE * 16,
            // Where going back means replaying, at least half the steps should be new ones.
            _ if !game.saves => PATIENCE.max(depth) + reset_cost(game),
            _ => PATIENCE,
        };
        if !self.strides.is_empty() && self.random.below(3) == 0 {
            self.follow_a_rumour();
        }
        while self.harness.may_step() && self.harness.play.spent() - self.last_news < patience {
            let before = self.harness.play.spent();
            if matches!(self.strategy, Strategy::Novelty(_)) {
                self.play_a_little();
            }
            if self.harness.play.spent() == before {
                let next = self.random_move();
                self.step(next);
            }
        }
    }

    /// Plays `next`, and follows up what then looks wrong. Tells whether the plan in hand can go on.
    fn step(&mut self, next: Move) -> bool {
        if !self.harness.may_step() {
            return false;
        }
        self.step_once(next);
        for turn in 0..LONGEST_INQUIRY {
            let next = match self.harness.play.now.movement.suspicion() {
                _ if !self.harness.may_step() || matches!(self.strategy, Strategy::Random) => break,
                None => break,
                Some(Suspicion::OffTheMap) => None,
                Some(Suspicion::Stuck) if turn % 3 == 0 => self.random_stride(),
                Some(Suspicion::Stuck) => self.random_move(),
            };
            if turn == 0 {
                self.keep_suspicion();
            }
            self.step_once(next);
        }
        self.harness.may_step()
    }

    /// The game may end before a suspicion is settled, so the first in each place is kept for more tries.
    fn keep_suspicion(&mut self) {
        let place = self.harness.ledger.surveyor.cell_of(self.harness.play.belief().position());
        let cell = digest(("suspicion", self.harness.play.now.map, place));
        if self.harness.can_go_back() && self.count(cell) == 0 {
            self.archive.offer(self.harness, cell, SUSPICION, 0.0, &mut self.random);
        }
    }

    fn step_once(&mut self, next: Move) {
        let is_new_ground = self.harness.step(next);
        if matches!(self.strategy, Strategy::Novelty(_)) && self.harness.play.can_step() {
            let it = self.novelty.appraise(&self.harness.play, is_new_ground);
            if it.merit > 0.0 {
                self.last_news = self.harness.play.spent();
            }
            if it.merit > NEW_NUMBER {
                self.last_merit = self.last_news;
            }
            self.suspect(it.cell);
            if self.harness.can_go_back() && self.harness.play.now.movement.suspicion().is_none() {
                self.archive.offer(self.harness, it.cell, it.merit, it.progress, &mut self.random);
            }
        }
    }

    /// Keeps this moment for the search for softlocks, under `key`.
    fn suspect(&mut self, key: u64) {
        let (play, belief) = (&self.harness.play, self.harness.play.belief());
        self.suspects.is_thinned |= play.now.has_met_goal;
        if play.stage.goal.is_some() && !play.now.has_met_goal && play.can_step() {
            let traits = self.novelty.traits(play);
            self.suspects.offer(key, traits, &play.now.route, belief.step());
        }
    }
}
