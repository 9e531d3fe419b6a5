//! Making some moves, and then letting `solve` try for the goal.

use playproof_core::episode::{Observer, Plan, Step, play};
use playproof_core::finding::Finding;
use playproof_core::goal::{Goal, seq};
use playproof_protocol::{Command, Description, Fault, Frame, Game, GameError, Snapshot};
use rustc_hash::FxHashMap;

use super::state::States;
use crate::rig::reset_cost;
use crate::route::Route;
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

/// Plays `moves` and then `rest`, which may take `limit` steps. No property is checked.
pub fn attempt(
    stage: &Stage<'_>,
    game: &mut dyn Game,
    moves: &[Move],
    rest: Goal,
    limit: u64,
) -> Trial {
    let mut game = Metered { game, steps: 0, limit: limit.saturating_add(moves.len() as u64) };
    let mut watch = Watch { stage, trial: Trial::default(), saved: FxHashMap::default() };
    let plan = plan(stage, seq([script(moves), rest]));
    let finding = play(&mut game, &plan, stage.seed, &mut watch).finding;
    Trial {
        steps: game.steps,
        finding: finding.filter(|_| game.steps <= game.limit),
        ..watch.trial
    }
}

/// The name of the state that `moves` lead to.
pub fn state_after(
    stage: &Stage<'_>,
    game: &mut dyn Game,
    moves: &[Move],
    states: &mut States,
) -> Option<u64> {
    let mut name = None;
    states.ground = Default::default();
    play(game, &plan(stage, script(moves)), stage.seed, &mut |step: &Step<'_>| {
        states.observe(&step.frame.observations[stage.agent()]);
        if step.frame.step == moves.len() as u64 {
            name = Some(states.name(step.agents[0].belief()));
        }
    });
    name
}

fn plan(stage: &Stage<'_>, goal: Goal) -> Plan {
    let mut plan = Plan { properties: Vec::new(), budget: u64::MAX, ..stage.plan.clone() };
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

/// An episode's own budget leaves out the steps that it replays, which may be most of them.
struct Metered<'a> {
    game: &'a mut dyn Game,
    steps: u64,
    limit: u64,
}

impl Metered<'_> {
    fn spend(&mut self, steps: u64) -> Result<(), GameError> {
        self.steps += steps;
        match self.steps > self.limit || playproof_core::interrupt::is_requested() {
            true => Err(GameError::new(Fault::Protocol, "the steps ran out")),
            false => Ok(()),
        }
    }
}

impl Game for Metered<'_> {
    fn describe(&self) -> &Description {
        self.game.describe()
    }

    fn reset(&mut self, seed: u64, frame: &mut Frame) -> Result<(), GameError> {
        self.spend(reset_cost(self.describe()))?;
        self.game.reset(seed, frame)
    }

    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        self.spend(1)?;
        self.game.step(commands, frame)
    }

    fn save(&mut self) -> Result<Snapshot, GameError> {
        self.game.save()
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), GameError> {
        self.game.restore(snapshot)
    }
}
