//! A game under checks that can be taken back to any marked moment, even after it has crashed.

use std::sync::Arc;

use playproof_core::belief::Belief;
use playproof_core::check::Probe;
use playproof_core::driver::{Bookmark, Driver, Launch, Unread, call_game};
use playproof_core::episode::{ENGINE_CHECK, Plan, Session};
use playproof_core::expr::Context;
use playproof_core::finding::{Finding, Reason};
use playproof_core::goal::Attempt;
use playproof_protocol::{Description, Observation, Text, Value};
use playproof_search::branch::Route;

use crate::Move;
use crate::checks::{MovementChecks, Watched};
use crate::refusal::{is_refusal, learn};
use playproof_search::key::digest;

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
    pub movement: MovementChecks,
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
    bookmark: Bookmark,
}

pub struct CheckedPlay<'a> {
    pub stage: Stage<'a>,
    /// Which of the exploration's workers it is.
    pub worker: usize,
    driver: Driver<'a>,
    pub now: Branch,
    /// Whether play stops where the goal is met.
    pub ends_at_goal: bool,
    /// A restart or a return that fails takes no step, and must still bring the end of a budget nearer.
    failed_returns: u64,
    /// How many commands the game turned down, and the words that it offered instead.
    pub refusals: u64,
    pub words: Vec<Text>,
    /// What has failed since the caller last looked, each with the moves that led to it.
    pub failures: Vec<(Box<Finding>, Route)>,
}

impl<'a> CheckedPlay<'a> {
    /// Its game is yet to start.
    pub fn new(stage: Stage<'a>) -> Attempt<Self> {
        let now = Self::blank(&stage)?;
        Ok(Self {
            stage,
            worker: 0,
            driver: Driver::launching(stage.launch, Arc::clone(stage.description), stage.seed),
            now,
            ends_at_goal: false,
            failed_returns: 0,
            refusals: 0,
            words: Vec::new(),
            failures: Vec::new(),
        })
    }

    fn blank(stage: &Stage<'_>) -> Attempt<Branch> {
        let session = Session::new(stage.plan, stage.description, stage.seed)?;
        let (movement, (route, broken)) = (MovementChecks::new(stage.watched), Default::default());
        Ok(Branch {
            session,
            movement,
            route,
            map: 0,
            broken,
            is_wrecked: true,
            has_met_goal: false,
        })
    }

    /// The steps played, on all branches and in going back.
    pub fn spent(&self) -> u64 {
        let cost = self.driver.cost();
        cost.played + cost.replayed + self.failed_returns
    }

    /// What its resets are worth in steps.
    pub fn overhead(&self) -> u64 {
        self.driver.cost().overhead
    }

    /// Its steps and its resets together.
    pub fn effort(&self) -> u64 {
        self.spent() + self.overhead()
    }

    pub fn unread(&self) -> &Unread {
        self.driver.unread()
    }

    /// A picture of the game now, if it gives one.
    pub fn screenshot(&mut self) -> Option<Vec<u8>> {
        let game = self.driver.game().filter(|game| game.describe().screenshots)?;
        call_game(|| game.screenshot()).ok()?
    }

    /// Whether its game has broken down, and will have to be started again.
    pub fn is_down(&mut self) -> bool {
        self.driver.game().is_none()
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

    /// Plays from a reset to the end of the opening, and shows `each` every step.
    pub fn restart(&mut self, mut each: impl FnMut(&Self, &Move)) {
        let begun = Self::blank(&self.stage).and_then(|blank| {
            self.now = blank;
            self.now.session.begin(&mut self.driver)
        });
        self.judge(begun, &None);
        self.failed_returns += u64::from(self.now.is_wrecked);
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
        if self.driver.game().is_none() {
            return self.now.is_wrecked = true;
        }
        let mut stepped = self.now.session.step(&mut self.driver, next.clone());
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
        let Branch { session, movement, route, map, broken, is_wrecked, has_met_goal } =
            &mut self.now;
        for (place, watch) in session.watches().iter().enumerate() {
            if watch.is_violated() && !watch.property().is_sometimes && !broken.contains(&place) {
                broken.push(place);
                let finding = watch.clone().finish().err();
                self.failures.extend(finding.map(|it| (session.sign(it), route.clone())));
            }
        }
        let (belief, frame) = (session.belief(), session.frame());
        let checked = stepped.and_then(|()| movement.step(agent, belief, frame, last.as_ref()));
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
            self.driver.stop_game();
        }
        self.now.is_wrecked = true;
        self.failures.push((self.now.session.sign(finding), self.now.route.clone()));
    }

    /// Marks this moment, unless play can't go on from it.
    pub fn mark(&mut self) -> Option<Mark> {
        let bookmark = self.can_step().then(|| self.driver.bookmark())?;
        let bookmark = bookmark.map_err(|finding| self.fail(finding)).ok()?;
        Some(Mark { branch: self.now.clone(), bookmark })
    }

    /// Goes back to `mark`. If that fails, the branch is wrecked.
    pub fn return_to(&mut self, mark: &Mark) {
        self.now.clone_from(&mark.branch);
        if let Err(finding) = self.driver.go_back(&mark.bookmark, self.now.session.frame()) {
            self.failed_returns += 1;
            self.fail(finding);
        }
    }
}
