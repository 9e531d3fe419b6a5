//! Novelty-guided play: return to a promising moment, play on from it, and keep what is new.

mod archive;
mod moves;
mod novelty;

use playproof_core::check::Probe;
use playproof_core::finding::{Finding, Reason};
use playproof_core::goal::Attempt;
use playproof_core::random::Random;
use playproof_protocol::Command;
use rustc_hash::FxHashMap;

use crate::Move;
use crate::checks::Suspicion;
use crate::coverage::{Coverage, Surveyor};
use crate::digest::digest;
use crate::repertoire::strides;
use crate::rig::{Mark, Rig, START_COST, Stage, reset_cost};
use crate::softlock::{Conclusion, Inquest, Search, Suspects, investigate};
use crate::verdicts::{Failure, OnFailure, Verdicts};
use archive::Archive;
use novelty::Novelty;

/// How many steps a branch goes on with nothing new, at least.
const PATIENCE: u64 = 60;
/// How long a suspicion is followed up before it is let go.
const LONGEST_INQUIRY: u32 = 3000;
/// What a suspicion is worth, on the scale of news.
const SUSPICION: f64 = 48.0;
/// How many processes even the least budget may start.
const FEWEST_STARTS: u64 = 50;

/// How moves are chosen.
#[derive(Clone, Copy, Debug)]
pub enum Strategy<'a> {
    /// By novelty, and by these measures of progress, of which more is better.
    Novelty(&'a [Probe]),
    /// Uniformly, starting again when the game ends: the baseline.
    Random,
}

/// What exploring found.
#[derive(Debug, Default)]
pub struct Exploration {
    /// Each different failure or doubt, in the order found.
    pub failures: Vec<Failure>,
    /// Each property's judgement over all branches.
    pub properties: Vec<Attempt>,
    /// What play touched.
    pub coverage: Coverage,
    /// The steps played, on all branches and in going back.
    pub steps: u64,
    /// How many cells the archive met.
    pub states: usize,
    /// What the search for softlocks came to, if there is a goal.
    pub inquest: Option<Inquest>,
    /// What kept it from playing as usual, a line each.
    pub notes: Vec<String>,
}

/// Plays for `budget` steps, going on after each failure, and then makes the `search` if the stage
/// has a goal. An error is why it couldn't begin.
pub fn explore(
    stage: Stage<'_>,
    strategy: Strategy<'_>,
    budget: u64,
    search: Search<'_>,
    on_failure: Option<OnFailure>,
) -> Attempt<Exploration> {
    let mut verdicts = Verdicts::default();
    verdicts.on_failure = on_failure;
    let mut explorer = Explorer::new(stage, strategy, budget, &mut verdicts)?;
    let start = explorer.run();
    let repeats_itself = explorer.can_go_back();
    let thrift = explorer.has_started_too_often().then(|| {
        let starts = explorer.rig.overhead() / START_COST;
        format!("exploring stopped at {starts} starts; declare `reusable` or `saves` to avoid them")
    });
    let Explorer { rig, surveyor, archive, suspects, .. } = explorer;
    let (coverage, states, steps) =
        (surveyor.finish(stage.description), archive.cells(), rig.spent);
    let refusals =
        (rig.refusals > 0).then(|| format!("the game refused {} commands", rig.refusals));
    drop((rig, archive));
    let inquest = stage.goal.map(|goal| {
        let obstacle = match start {
            Start::Unplayable => "play couldn't begin".into(),
            Start::AtTheGoal => format!("`{}` holds from the start", goal.name),
            _ if !repeats_itself => "the game doesn't repeat itself".into(),
            _ if verdicts.has_had_enough() => "exploring had to stop".into(),
            Start::Fair => return investigate(stage, goal, search, suspects, &mut verdicts),
        };
        let message = format!("softlocks weren't looked for, since {obstacle}");
        Inquest {
            conclusion: Conclusion::Moot(Finding::new(Reason::EmptyTrace, message)),
            steps: 0,
        }
    });
    let stop = verdicts.cause_to_stop.take().map(|cause| format!("play stopped early, at {cause}"));
    let divergence = verdicts.divergence.take();
    let divergence = divergence.map(|how| format!("{how}, so later branches began at the start"));
    let notes = divergence.into_iter().chain(refusals).chain(thrift).chain(stop).collect();
    let (failures, properties) = verdicts.finish(&stage);
    Ok(Exploration { failures, properties, coverage, steps, states, inquest, notes })
}

/// Explores until the stage's goal is met. It gives the steps played, and the step of the branch at
/// which the goal was met.
pub fn seek(stage: Stage<'_>, budget: u64, verdicts: &mut Verdicts) -> (u64, Option<u64>) {
    let budget = budget.saturating_add(stage.opening.len() as u64);
    let Ok(mut explorer) = Explorer::new(stage, Strategy::Novelty(&[]), budget, verdicts) else {
        return (0, None);
    };
    explorer.stops_at_goal = true;
    explorer.run();
    let rig = explorer.rig;
    (rig.effort(), rig.now.has_met_goal.then(|| rig.belief().step()))
}

/// Adds the moments that exploring comes by if it never plays on once the goal is met. It gives the
/// steps played.
pub fn suspect_more(
    stage: Stage<'_>,
    budget: u64,
    suspects: &mut Suspects,
    verdicts: &mut Verdicts,
) -> u64 {
    let Ok(mut explorer) = Explorer::new(stage, Strategy::Novelty(&[]), budget, verdicts) else {
        return 0;
    };
    (explorer.rig.ends_at_goal, explorer.suspects) = (true, std::mem::take(suspects));
    explorer.run();
    *suspects = explorer.suspects;
    explorer.rig.effort()
}

/// How things stand after the opening.
#[derive(Clone, Copy, PartialEq)]
enum Start {
    Fair,
    AtTheGoal,
    Unplayable,
}

pub struct Explorer<'a> {
    rig: Rig<'a>,
    strategy: Strategy<'a>,
    budget: u64,
    random: Random,
    strides: Vec<Command>,
    archive: Archive,
    novelty: Novelty<'a>,
    surveyor: Surveyor,
    verdicts: &'a mut Verdicts,
    suspects: Suspects,
    /// How often each of many things has been tried, on all branches.
    tries: FxHashMap<u64, u32>,
    /// The steps spent when something last was new.
    last_news: u64,
    stops_at_goal: bool,
}

impl<'a> Explorer<'a> {
    fn new(
        stage: Stage<'a>,
        strategy: Strategy<'a>,
        budget: u64,
        verdicts: &'a mut Verdicts,
    ) -> Attempt<Self> {
        let surveyor = Surveyor::new(stage.description);
        let hints = if let Strategy::Novelty(hints) = strategy { hints } else { &[] };
        Ok(Self {
            rig: Rig::new(stage)?,
            strategy,
            budget,
            random: Random::new(stage.seed, stage.agent() as u64 + 1),
            strides: strides(stage.description),
            archive: Archive::default(),
            novelty: Novelty::new(hints, surveyor.side),
            surveyor,
            verdicts,
            suspects: Suspects::default(),
            tries: FxHashMap::default(),
            last_news: 0,
            stops_at_goal: false,
        })
    }

    fn can_go_back(&self) -> bool {
        let game = self.rig.stage.description;
        (game.saves || !game.real_time) && self.verdicts.divergence.is_none()
    }

    /// A game that ends at once would otherwise take a process for every few steps of the budget.
    fn has_started_too_often(&self) -> bool {
        let least = if self.stops_at_goal { 0 } else { FEWEST_STARTS * START_COST };
        self.rig.overhead() > self.budget.max(least)
    }

    fn is_finished(&self) -> bool {
        self.rig.spent >= self.budget
            || self.has_started_too_often()
            || self.verdicts.has_had_enough()
            || (self.stops_at_goal && self.rig.now.has_met_goal)
    }

    fn run(&mut self) -> Start {
        self.restart();
        let start = match self.rig.can_step() {
            false => Start::Unplayable,
            true if self.rig.now.has_met_goal => Start::AtTheGoal,
            true => Start::Fair,
        };
        loop {
            self.play_branch();
            self.verdicts.end_branch(&self.rig);
            // A trap holds the agent, so the ends of branches are where traps show.
            let place = self.surveyor.cell_of(self.rig.belief().position());
            self.suspect(digest((self.novelty.traits(&self.rig), place)));
            if start == Start::Unplayable || self.is_finished() {
                return start;
            }
            let can_go_back = self.can_go_back();
            let has_hints = matches!(self.strategy, Strategy::Novelty([_, ..]));
            let (saves, left) = (self.rig.stage.description.saves, self.budget - self.rig.spent);
            let is_in_reach = |mark: &&mut Mark| {
                can_go_back && (saves || mark.branch.session.frame().step < left)
            };
            match self.archive.choose(has_hints, &mut self.random).filter(is_in_reach) {
                Some(mark) => {
                    self.rig.return_to(mark);
                    self.novelty.align(self.rig.belief());
                    self.verdicts.collect(&mut self.rig);
                }
                None => self.restart(),
            }
            // A return that fails takes no step, and must still bring the end nearer.
            self.rig.spent += u64::from(!self.rig.can_step());
        }
    }

    fn restart(&mut self) {
        let Self { rig, surveyor, novelty, .. } = self;
        novelty.world = 0;
        let mut cell = 0;
        rig.restart(|rig, last| cell = novelty.appraise(rig, surveyor.step(rig, last)).cell);
        if self.archive.entries.is_empty() && matches!(self.strategy, Strategy::Novelty(_)) {
            self.archive.offer(&mut self.rig, cell, 0.0, 0.0, &mut self.random);
        }
        self.verdicts.collect(&mut self.rig);
    }

    fn play_branch(&mut self) {
        self.last_news = self.rig.spent;
        let (depth, game) = (self.rig.belief().step(), self.rig.stage.description);
        let patience = match self.strategy {
            Strategy::Random => u64::MAX,
            _ if !self.can_go_back() => PATIENCE * 30,
            // Now and then a long branch, for what only comes with time.
            _ if self.random.below(64) == 0 => PATIENCE * 16,
            // Where going back means replaying, at least half the steps should be new ones.
            _ if !game.saves => PATIENCE.max(depth) + reset_cost(game),
            _ => PATIENCE,
        };
        if !self.strides.is_empty() && self.random.below(3) == 0 {
            self.follow_a_rumour();
        }
        while self.may_step() && self.rig.spent - self.last_news < patience {
            let before = self.rig.spent;
            if matches!(self.strategy, Strategy::Novelty(_)) {
                self.play_a_little();
            }
            if self.rig.spent == before {
                let next = self.random_move();
                self.step(next);
            }
        }
    }

    fn may_step(&self) -> bool {
        self.rig.can_step() && !self.is_finished()
    }

    /// Plays `next`, and follows up what then looks wrong. Tells whether the plan in hand can go on.
    fn step(&mut self, next: Move) -> bool {
        if !self.may_step() {
            return false;
        }
        self.step_once(next);
        for turn in 0..LONGEST_INQUIRY {
            let next = match self.rig.now.sentry.suspicion() {
                _ if !self.may_step() || matches!(self.strategy, Strategy::Random) => break,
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
        self.may_step()
    }

    /// The game may end before a suspicion is settled, so the first in each place is kept for more tries.
    fn keep_suspicion(&mut self) {
        let place = self.surveyor.cell_of(self.rig.belief().position());
        let cell = digest(("suspicion", self.rig.now.map, place));
        if self.can_go_back() && self.count(cell) == 0 {
            self.archive.offer(&mut self.rig, cell, SUSPICION, 0.0, &mut self.random);
        }
    }

    fn step_once(&mut self, next: Move) {
        self.rig.step(next.clone());
        let is_new_ground = self.surveyor.step(&self.rig, &next);
        if matches!(self.strategy, Strategy::Novelty(_)) && self.rig.can_step() {
            let it = self.novelty.appraise(&self.rig, is_new_ground);
            if it.merit > 0.0 {
                self.last_news = self.rig.spent;
            }
            self.suspect(it.cell);
            if self.can_go_back() && self.rig.now.sentry.suspicion().is_none() {
                self.archive.offer(&mut self.rig, it.cell, it.merit, it.progress, &mut self.random);
            }
        }
        self.verdicts.collect(&mut self.rig);
    }

    /// Keeps this moment for the search for softlocks, under `key`.
    fn suspect(&mut self, key: u64) {
        let (rig, belief) = (&self.rig, self.rig.belief());
        self.suspects.is_thinned |= rig.now.has_met_goal;
        if rig.stage.goal.is_some() && !rig.now.has_met_goal && rig.can_step() {
            let traits = self.novelty.traits(rig);
            self.suspects.offer(key, traits, &rig.now.route, belief.step());
        }
    }
}
