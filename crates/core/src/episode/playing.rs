//! The step loop, and serving a searching skill's requests to save and to go back.

use std::mem::take;
use std::sync::Arc;

use playproof_protocol::{Command, Game};

use super::agent::Agent;
use super::branches::{Branches, Saved};
use super::director::{Cue, Director, Pause};
use super::frames::{engine_errors, refusals};
use super::observer::{Observer, Step};
use super::outcome::Outcome;
use super::plan::{DEFAULT_SEARCH_BUDGET, Plan};
use super::state::State;
use crate::driver::{Driver, call_game};
use crate::finding::{Finding, Reason, Verdict};
use crate::goal::{Accounts, Allowance, Attempt, Checkpoint, Need};
use crate::message::{Message, Recipient};

/// How often agents may save or go back between two game steps before they count as stalled.
const MOST_REQUESTS_PER_STEP: u32 = 1_000_000;

/// Plays `plan` on `game` from a reset with `seed`. It always ends.
pub fn play(game: &mut dyn Game, plan: &Plan, seed: u64, observer: &mut dyn Observer) -> Outcome {
    play_directed(game, plan, seed, observer, None)
}

/// Like [`play`], but once the plan's goals are met a `director` gives further ones.
pub fn play_directed(
    game: &mut dyn Game,
    plan: &Plan,
    seed: u64,
    observer: &mut dyn Observer,
    director: Option<&mut dyn Director>,
) -> Outcome {
    let description = Arc::new(game.describe().clone());
    let state = match State::new(plan, &description, seed) {
        Ok(state) => state,
        Err(finding) => return Outcome::unplayed(finding),
    };
    let commands = vec![None; description.agents.len()];
    let needs_time = plan.needs_time();
    let (driver, branches) = (Driver::lent(game, description, seed), Branches::default());
    let mut episode = Episode {
        driver,
        plan,
        observer,
        state,
        commands,
        needs_time,
        branches,
        has_goal_failed: false,
    };
    let stop = episode.run(director).err().map(|finding| episode.state.blame(finding));
    let State { agents, doubt, frame, .. } = episode.state;
    let mut outcome = Outcome::weigh(plan, agents, stop, doubt, episode.driver.cost());
    outcome.finding = episode.driver.unread().weigh(outcome.finding);
    drop(episode.driver);
    // A game that has failed stays open for its screenshot.
    if outcome.verdict() < Verdict::Fail
        && let Err(finding) = call_game(|| playproof_protocol::supervision::finish(game))
    {
        outcome.finding.insert(finding).step = Some(frame.step);
    }
    outcome
}

struct Episode<'a> {
    driver: Driver<'a>,
    plan: &'a Plan,
    observer: &'a mut dyn Observer,
    state: State,
    commands: Vec<Option<Command>>,
    needs_time: bool,
    branches: Branches,
    /// Whether what stopped play was only a goal's failure, which `first_of` would have caught.
    has_goal_failed: bool,
}

impl Episode<'_> {
    /// Plays until the goals are met or a property breaks. An error is what else stopped play.
    fn run(&mut self, director: Option<&mut dyn Director>) -> Attempt {
        self.driver.reset(&mut self.state.frame)?;
        self.perceive(&[])?;
        let mut pursued = self.pursue();
        if let Some(director) = director {
            while !self.state.is_violated() && (pursued.is_ok() || self.has_goal_failed) {
                pursued = match self.pause(director, pursued.err())? {
                    Cue::Play => self.pursue(),
                    Cue::End => return self.state.collect_mail().map(drop),
                };
            }
        }
        pursued.and_then(|()| self.state.collect_mail().map(drop))
    }

    fn pause(
        &mut self,
        director: &mut dyn Director,
        failure: Option<Box<Finding>>,
    ) -> Attempt<Cue> {
        let failure = failure.map(|finding| self.state.blame(finding));
        if failure.is_some() {
            self.state.agents.iter_mut().for_each(|agent| agent.assign(None));
            self.forget_dropped();
        }
        let setback = failure.or_else(|| self.state.doubt.take()).map(|finding| {
            let accounts = self.state.agents.iter().map(|it| (&it.lasting.checks, it.belief()));
            Accounts(accounts.collect()).with_hint(finding)
        });
        let steps = self.driver.cost().played;
        let game = self.driver.game().map(|game| game as &mut dyn Game);
        director.direct(&mut Pause { setback, steps, game, state: &mut self.state })
    }

    fn pursue(&mut self) -> Attempt {
        while !self.state.is_violated() && self.decide()? {
            let mail = self.state.collect_mail()?;
            self.check_limits()?;
            let asking = self.state.agents.iter_mut().map(|it| take(&mut it.lasting.wants_insight));
            self.state.frame.wants_insight = asking.fold(false, |any, it| any | it);
            let stepped = self.driver.step(&self.commands, &mut self.state.frame);
            stepped.and_then(|()| self.perceive(&mail)).inspect_err(|finding| {
                // An engine's error comes with a frame, which the observer has seen.
                if finding.reason != Reason::Violated {
                    self.observer.unanswered(&self.commands);
                }
            })?;
        }
        Ok(())
    }

    /// Lets each agent decide in turn, and tells whether any of them needs a step.
    fn decide(&mut self) -> Attempt<bool> {
        let (mut requests, mut next) = (0, 0);
        while next < self.state.agents.len() {
            let searcher = self.branches.searcher;
            if self.state.agents[next].has_decided || searcher.is_some_and(|it| it != next) {
                next += 1;
                continue;
            }
            requests += u32::from(self.ask(next)?);
            if requests > MOST_REQUESTS_PER_STEP {
                let message = "a search goes back again and again without taking a game step";
                return Err(self.state.agents[next].blame(Finding::new(Reason::Stalled, message)));
            }
            // When a search ends, those who stood still for it get their turn.
            if searcher.is_some() && self.branches.searcher.is_none() {
                next = 0;
            }
        }
        let State { frame, agents, .. } = &mut self.state;
        for (place, agent) in agents.iter_mut().enumerate() {
            agent.is_on_hold = self.branches.searcher.is_some_and(|it| it != place);
            agent.has_decided &= agent.is_on_hold;
            self.commands[agent.place()] = agent.decision().and_then(|it| it.command.clone());
        }
        match agents.iter().find(|agent| agent.decision().is_some()) {
            // Only a decision that was put on hold gets this far in a game that is over.
            Some(agent) if frame.over => {
                let message = "the game is over, but the test needs another step";
                Err(agent.blame(Finding::new(Reason::GameOver, message)))
            }
            at_work => Ok(at_work.is_some()),
        }
    }

    /// Lets one agent decide, and tells whether it had a request served instead.
    fn ask(&mut self, place: usize) -> Attempt<bool> {
        let allowance = self.allowance();
        let State { frame, agents, doubt, .. } = &mut self.state;
        agents[place].lasting.allowance = allowance;
        let is_company = |(other, agent): (usize, &Agent)| other != place && !agent.is_finished();
        agents[place].lasting.has_company = agents.iter().enumerate().any(is_company);
        let need = agents[place].decide(frame, allowance.cost.played, doubt);
        self.has_goal_failed = need.is_err() && agents[place].is_finished();
        match need? {
            Need::Save => self.save(place)?,
            Need::Restore(checkpoint) => self.restore(place, &checkpoint)?,
            Need::Nothing | Need::Step(_) => {}
        }
        self.forget_dropped();
        Ok(!self.state.agents[place].has_decided)
    }

    fn allowance(&self) -> Allowance {
        let budget = match self.plan.budget_grows && self.branches.made > 0 {
            true => self.plan.budget.max(DEFAULT_SEARCH_BUDGET),
            false => self.plan.budget,
        };
        Allowance { budget, cost: self.driver.cost() }
    }

    fn check_limits(&mut self) -> Attempt {
        let Allowance { budget, cost } = self.allowance();
        let spent = if self.plan.counts_going_back { cost.total() } else { cost.played };
        let decisions = || self.state.agents.iter().filter_map(Agent::decision);
        let is_idle = decisions().all(|decision| decision.guards_off.is_some());
        let (reason, message) = if is_idle && self.state.idle_steps >= self.plan.patience {
            (Reason::Stalled, format!("no action was enabled for {} steps", self.plan.patience))
        } else if spent >= budget {
            (Reason::Budget, format!("the budget of {budget} steps ran out"))
        } else {
            self.state.idle_steps = if is_idle { self.state.idle_steps + 1 } else { 0 };
            return Ok(());
        };
        let guards = decisions().flat_map(|decision| decision.guards_off.iter().flatten());
        let guards: Vec<String> = guards.map(|guard| format!("`{guard}`")).collect();
        let cause = match (guards.is_empty(), is_idle) {
            (false, _) => format!("; these guards were off: {}", guards.join(", ")),
            (true, true) => "; a loop went round without acting".to_owned(),
            (true, false) => String::new(),
        };
        Err(Finding::new(reason, message + &cause))
    }

    fn perceive(&mut self, mail: &[(Recipient, Message)]) -> Attempt {
        self.state.perceive(mail, self.needs_time)?;
        let State { frame, agents, inspector, .. } = &mut self.state;
        let step = Step { frame, commands: &self.commands, agents };
        self.observer.step(&step);
        engine_errors(frame)?;
        // A search only guesses at commands, so it is free to be turned down.
        if self.branches.searcher.is_none() {
            refusals(frame)?;
        }
        inspector.as_mut().map_or(Ok(()), |inspector| inspector.inspect(&step))
    }

    fn save(&mut self, owner: usize) -> Attempt {
        let bookmark = self.driver.bookmark()?;
        let own = self.state.agents[owner].take_own();
        let state = self.state.clone();
        self.state.agents[owner].put_own(own);

        let branches = &mut self.branches;
        let (id, dropped) = (branches.made, branches.dropped.clone());
        (branches.made, branches.held) = (id + 1, branches.held + 1);
        branches.searcher = Some(owner);
        self.observer.saved(id);
        let saved = Saved { id, state, owner, bookmark, dropped };
        self.state.agents[owner].receive(Checkpoint::new(saved));
        Ok(())
    }

    fn restore(&mut self, owner: usize, checkpoint: &Checkpoint) -> Attempt {
        let saved: &Saved = checkpoint.contents();
        self.driver.leave_for(&saved.bookmark)?;
        let own = self.state.agents[owner].take_own();
        self.state.clone_from(&saved.state);
        self.state.agents[owner].put_own(own);
        self.state.agents[owner].recollect();
        self.observer.restored(saved.id);
        self.driver.go_back(&saved.bookmark, &saved.state.frame)
    }

    /// Tells the observer of dropped checkpoints, and ends the search with the last of them.
    fn forget_dropped(&mut self) {
        let Some(searcher) = self.branches.searcher else { return };
        for id in self.branches.dropped.take() {
            self.branches.held -= 1;
            self.observer.forgotten(id);
        }
        if self.branches.held == 0 {
            self.branches.searcher = None;
            self.driver.forget_bookmarks();
            self.state.agents[searcher].end_search();
        }
    }
}
