//! Making some moves, and then letting `solve` try for the goal.

use playproof_core::episode::{Inspector, Observer, Plan, Step, play};
use playproof_core::finding::{Finding, Reason};
use playproof_core::goal::{Attempt, Goal, seq};
use playproof_core::interrupt;
use playproof_protocol::{Command, Game};
use playproof_search::branch::Route;
use playproof_search::key::Keys;
use rustc_hash::FxHashMap;

use crate::{Move, Stage, script};

/// How one episode went.
#[derive(Default)]
pub struct Trial {
    /// The game's steps, including those replayed to go back, and what its resets are worth.
    pub steps: u64,
    /// The step at which the goal was first met, on any branch.
    pub met_at: Option<u64>,
    /// The first step at which the game was over, on any branch.
    pub over_at: Option<u64>,
    /// What ended it, unless the steps ran out.
    pub finding: Option<Box<Finding>>,
    /// The branch that it ended on.
    pub route: Route,
}

impl Trial {
    pub fn reason(&self) -> Option<Reason> {
        self.finding.as_ref().map(|finding| finding.reason)
    }
}

/// Plays `moves` and then `rest`, which may take `limit` steps. No property is checked.
pub fn attempt(
    stage: &Stage<'_>,
    game: &mut dyn Game,
    moves: &[Move],
    rest: Goal,
    limit: u64,
) -> Trial {
    let mut watch = Watch { stage, trial: Trial::default(), saved: FxHashMap::default() };
    let budget = limit.saturating_add(moves.len() as u64);
    let plan = Plan { budget, ..plan(stage, seq([script(moves), rest])) };
    let outcome = play(game, &plan, stage.seed, &mut watch);
    let finding = outcome.finding.filter(|it| it.reason != Reason::Budget);
    Trial { steps: outcome.effort, finding, ..watch.trial }
}

/// The keys of the states that `moves` pass through, from step `first` on. There are fewer if the
/// game ends.
pub fn keys_along(
    stage: &Stage<'_>,
    game: &mut dyn Game,
    moves: &[Move],
    first: usize,
    keys: &mut Keys,
) -> Vec<u64> {
    let mut all = Vec::new();
    keys.ground = Default::default();
    play(game, &plan(stage, script(moves)), stage.seed, &mut |step: &Step<'_>| {
        keys.observe(&step.frame.observations[stage.agent()]);
        if step.frame.step >= first as u64 {
            all.push(keys.of(step.agents[0].belief()));
        }
    });
    all
}

fn plan(stage: &Stage<'_>, goal: Goal) -> Plan {
    let mut plan = Plan {
        properties: Vec::new(),
        budget: u64::MAX,
        budget_grows: false,
        counts_going_back: true,
        inspector: Some(Box::new(StopOnRequest)),
        ..stage.plan.clone()
    };
    plan.parts[0].goal = goal;
    plan
}

struct Watch<'a, 'b> {
    stage: &'a Stage<'b>,
    trial: Trial,
    saved: FxHashMap<u64, Route>,
}

impl Observer for Watch<'_, '_> {
    fn step(&mut self, Step { frame, commands, agents, .. }: &Step<'_>) {
        if frame.step > 0 {
            self.unanswered(commands);
        }
        if self.stage.is_goal_met(agents[0].belief()) {
            self.trial.met_at.get_or_insert(frame.step);
        }
        if frame.over {
            self.trial.over_at.get_or_insert(frame.step);
        }
    }

    fn unanswered(&mut self, commands: &[Option<Command>]) {
        self.trial.route.push(commands[self.stage.agent()].clone());
    }

    fn saved(&mut self, id: u64) {
        self.saved.insert(id, self.trial.route.clone());
    }

    fn restored(&mut self, id: u64) {
        self.trial.route = self.saved.get(&id).cloned().unwrap_or_default();
    }

    fn forgotten(&mut self, id: u64) {
        self.saved.remove(&id);
    }
}

/// Ends a trial as if its steps had run out, once the user has asked to stop.
struct StopOnRequest;

impl Inspector for StopOnRequest {
    fn inspect(&mut self, _: &Step<'_>) -> Attempt {
        match interrupt::is_requested() {
            true => Err(Finding::new(Reason::Budget, "the search was interrupted")),
            false => Ok(()),
        }
    }

    fn boxed(&self) -> Box<dyn Inspector> {
        Box::new(Self)
    }
}
