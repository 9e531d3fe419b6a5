//! A game under checks that can be taken back to any marked moment, even after it has crashed.

use std::sync::Arc;

use playproof_core::belief::Belief;
use playproof_core::check::Probe;
use playproof_core::episode::{ENGINE_CHECK, Plan, Session, call_game};
use playproof_core::expr::Context;
use playproof_core::finding::{Finding, Reason};
use playproof_core::goal::Attempt;
use playproof_protocol::{Description, Frame, Game, GameError, Observation, Snapshot, Text, Value};

use crate::Move;
use crate::checks::{Sentry, Watched};
use crate::digest::digest;
use crate::refusal::{is_refusal, learn};
use crate::route::Route;

/// What a reset is worth in steps, in a game that takes a new process for each.
pub const START_COST: u64 = 250;

/// What a reset of this game is worth in steps.
pub fn reset_cost(game: &Description) -> u64 {
    if game.reusable { 0 } else { START_COST }
}

/// Starts the game anew.
pub type Launch<'a> = &'a dyn Fn() -> Result<Box<dyn Game>, GameError>;

/// What is played: one game, with one seed, by one agent.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    /// What starts the game, at first and after each crash.
    pub launch: Launch<'a>,
    /// What the game declares.
    pub description: &'a Arc<Description>,
    /// The properties, and one part, whose goal is ignored.
    pub plan: &'a Plan,
    /// The seed of the game and of the agent.
    pub seed: u64,
    /// The moves of the file's set-up, which every branch starts with.
    pub opening: &'a [Move],
    /// The checks on movement that are on.
    pub watched: Watched,
    /// The condition that should always stay within reach.
    pub goal: Option<&'a Probe>,
}

impl Stage<'_> {
    /// The agent's place in the description.
    pub fn agent(&self) -> usize {
        self.plan.parts[0].agent
    }

    pub(crate) fn is_goal_met(&self, belief: &Belief) -> bool {
        let value = |goal: &Probe| goal.expr.value(&Context::of_decision(belief, &[]));
        self.goal.is_some_and(|goal| value(goal) == Value::Bool(true))
    }
}

/// All that goes back when the game does.
#[derive(Clone)]
pub struct Branch {
    pub session: Session,
    pub sentry: Sentry,
    pub route: Route,
    /// Stands for the map that the game last loaded.
    pub map: u64,
    /// The places of the properties that are already broken.
    pub broken: Vec<usize>,
    /// Whether a failure has left nothing worth playing on from.
    pub is_wrecked: bool,
    /// Whether the goal has held at any step.
    pub has_met_goal: bool,
}

/// A moment to go back to.
pub struct Mark {
    pub branch: Branch,
    /// With the number of the reset that it belongs to.
    snapshot: Option<(u64, Snapshot)>,
}

pub struct Rig<'a> {
    pub stage: Stage<'a>,
    game: Option<Box<dyn Game>>,
    /// A reset drops all snapshots, so they are counted, and replays start from this one instead.
    resets: u64,
    at_reset: Option<Snapshot>,
    pub now: Branch,
    /// Whether play stops where the goal is met.
    pub ends_at_goal: bool,
    /// The steps played, on all branches and in going back.
    pub spent: u64,
    /// How many commands the game turned down, and the words that it offered instead.
    pub refusals: u64,
    pub words: Vec<Text>,
    /// What has failed since the caller last looked, each with the moves that led to it.
    pub failures: Vec<(Box<Finding>, Route)>,
}

impl<'a> Rig<'a> {
    /// A rig whose game is yet to start.
    pub fn new(stage: Stage<'a>) -> Attempt<Self> {
        let now = Self::blank(&stage)?;
        Ok(Self {
            stage,
            game: None,
            resets: 0,
            at_reset: None,
            now,
            ends_at_goal: false,
            spent: 0,
            refusals: 0,
            words: Vec::new(),
            failures: Vec::new(),
        })
    }

    fn blank(stage: &Stage<'_>) -> Attempt<Branch> {
        let session = Session::new(stage.plan, stage.description, stage.seed)?;
        let (sentry, (route, broken)) = (Sentry::new(stage.watched), Default::default());
        Ok(Branch { session, sentry, route, map: 0, broken, is_wrecked: true, has_met_goal: false })
    }

    /// What its resets are worth in steps.
    pub fn overhead(&self) -> u64 {
        self.resets * reset_cost(self.stage.description)
    }

    /// Its steps and its resets together.
    pub fn effort(&self) -> u64 {
        self.spent + self.overhead()
    }

    pub fn belief(&self) -> &Belief {
        self.now.session.belief()
    }

    pub fn seen(&self) -> &Observation {
        &self.now.session.frame().observations[self.stage.agent()]
    }

    pub fn can_step(&self) -> bool {
        let has_ended = self.belief().over() || (self.ends_at_goal && self.now.has_met_goal);
        !self.now.is_wrecked && !has_ended
    }

    /// The game, ready to be reset.
    fn fresh_game(&mut self) -> Attempt<Box<dyn Game>> {
        (self.resets, self.at_reset) = (self.resets + 1, None);
        match self.game.take().filter(|_| self.stage.description.reusable) {
            Some(game) => Ok(game),
            None => (self.stage.launch)().map_err(Finding::of_game),
        }
    }

    /// Plays from a reset to the end of the opening, and shows `each` every step.
    pub fn restart(&mut self, mut each: impl FnMut(&Self, &Move)) {
        let begun = Self::blank(&self.stage).and_then(|blank| {
            self.now = blank;
            let mut game = self.fresh_game()?;
            self.now.session.begin(&mut *game, self.stage.seed)?;
            if self.stage.description.saves {
                self.at_reset = Some(call_game(|| game.save())?);
            }
            self.game = Some(game);
            Ok(())
        });
        self.judge(begun, &None);
        each(self, &None);
        for next in self.stage.opening {
            if self.can_step() {
                self.step(next.clone());
                each(self, next);
            }
        }
    }

    /// Plays one step, which [`can_step`](Self::can_step) must allow.
    pub fn step(&mut self, mut next: Move) {
        let Some(game) = &mut self.game else { return self.now.is_wrecked = true };
        self.spent += 1;
        let mut stepped = self.now.session.step(&mut **game, next.clone());
        let frame = self.now.session.frame();
        // A command that was turned down did nothing, and a witness must play without the error.
        if stepped.as_ref().is_err_and(|it| it.check.as_deref() == Some(ENGINE_CHECK))
            && let Some(command) = next.take_if(|_| is_refusal(frame))
        {
            learn(frame, &command, &mut self.words);
            (stepped, self.refusals) = (Ok(()), self.refusals + 1);
        }
        self.now.route.push(next.clone());
        self.judge(stepped, &next);
    }

    fn judge(&mut self, stepped: Attempt, last: &Move) {
        let agent = self.stage.agent();
        let Branch { session, sentry, route, map, broken, is_wrecked, has_met_goal } =
            &mut self.now;
        for (place, watch) in session.watches().iter().enumerate() {
            if watch.is_violated() && !watch.property().is_sometimes && !broken.contains(&place) {
                broken.push(place);
                let finding = watch.clone().finish().err();
                self.failures.extend(finding.map(|it| (session.sign(it), route.clone())));
            }
        }
        let (belief, frame) = (session.belief(), session.frame());
        let checked = stepped.and_then(|()| sentry.step(agent, belief, frame, last.as_ref()));
        *is_wrecked = checked.is_err();
        if !*has_met_goal && self.stage.is_goal_met(belief) {
            *has_met_goal = true;
            route.mark_as_leading_to_goal();
        }
        let seen = &frame.observations[agent];
        if seen.new_map && frame.step > 0 {
            *map = digest((&seen.tiles, seen.polygons.len()));
        }
        if let Err(finding) = checked {
            self.fail(finding);
        }
    }

    fn fail(&mut self, finding: Box<Finding>) {
        if !matches!(finding.reason, Reason::Violated | Reason::Diverged) {
            self.game = None;
        }
        self.now.is_wrecked = true;
        self.failures.push((self.now.session.sign(finding), self.now.route.clone()));
    }

    /// Marks this moment, unless play can't go on from it.
    pub fn mark(&mut self) -> Option<Mark> {
        let snapshot = self.can_step().then(|| self.snapshot())?;
        let snapshot = snapshot.map_err(|finding| self.fail(finding)).ok()?;
        Some(Mark { branch: self.now.clone(), snapshot })
    }

    fn snapshot(&mut self) -> Attempt<Option<(u64, Snapshot)>> {
        let game = self.game.as_mut().filter(|_| self.stage.description.saves);
        game.map(|game| Ok((self.resets, call_game(|| game.save())?))).transpose()
    }

    /// Goes back to `mark`. If that fails, the branch is wrecked.
    pub fn return_to(&mut self, mark: &mut Mark) {
        self.now.clone_from(&mark.branch);
        let returned = match (&mut self.game, &mark.snapshot) {
            (Some(game), Some((resets, snapshot))) if *resets == self.resets => {
                call_game(|| game.restore(snapshot))
            }
            _ => self.replay().and_then(|()| self.snapshot()).map(|it| mark.snapshot = it),
        };
        if let Err(finding) = returned {
            self.fail(finding);
        }
    }

    /// Brings the game to where the branch is, out of sight of the checks.
    fn replay(&mut self) -> Attempt {
        let Stage { description, seed, plan, .. } = self.stage;
        let mut frame = Frame::new(description, plan.wants_truth);
        let mut game = match self.game.take() {
            Some(game) => game,
            None => self.fresh_game()?,
        };
        let moves = self.now.route.moves();
        match self.at_reset.as_ref().filter(|_| !moves.is_empty()) {
            Some(snapshot) => call_game(|| game.restore(snapshot))?,
            None => {
                self.resets += 1;
                call_game(|| game.reset(seed, &mut frame))?;
                self.at_reset = description.saves.then(|| call_game(|| game.save())).transpose()?;
            }
        }
        let mut commands = vec![None; description.agents.len()];
        for next in moves {
            if frame.over {
                break;
            }
            (commands[self.stage.agent()], self.spent) = (next, self.spent + 1);
            frame.begin(frame.step + 1);
            call_game(|| game.step(&commands, &mut frame))?;
        }
        self.game = Some(game);
        let Some(part) = playproof_core::episode::difference(&frame, self.now.session.frame())
        else {
            return Ok(());
        };
        Err(Finding::new(Reason::Diverged, format!("the same seed and moves changed {part}")))
    }
}
