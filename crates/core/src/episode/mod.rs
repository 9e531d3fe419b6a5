//! One test played once: a game, its agents and their monitors, stepped together.

mod agent;
mod checkpoint;
mod guarded;
mod inspector;
mod outcome;
mod plan;
mod rewind;
mod session;

use std::mem::take;
use std::sync::Arc;

use playproof_protocol::{Command, Description, Frame, Game};

use crate::check::{Moment, Watch};
use crate::driver::Driver;
pub use crate::driver::{call_game, difference};
use crate::finding::{Finding, Reason, Verdict};
use crate::goal::{Allowance, Attempt, Need};
use crate::message::{Message, Recipient};
pub use agent::Agent;
pub use checkpoint::Checkpoint;
pub use guarded::ENGINE_CHECK;
use guarded::{engine_errors, nanos_of, refusals};
pub use inspector::Inspector;
pub use outcome::Outcome;
pub use plan::{DEFAULT_BUDGET, DEFAULT_PATIENCE, DEFAULT_SEARCH_BUDGET, Part, Plan};
use rewind::Branches;
pub use session::{Pursuit, Session};

/// How often agents may save or go back between two game steps before they count as stalled.
const MOST_REQUESTS_PER_STEP: u32 = 1_000_000;

/// Something that follows an episode without affecting it: a trace, a log, a recording.
pub trait Observer {
    /// Sees each step, the first included, once the agents have taken it in.
    fn step(&mut self, step: &Step<'_>);

    /// The game got these commands after the last step seen, but gave no frame that could be used.
    fn unanswered(&mut self, _commands: &[Option<Command>]) {}

    /// A search may come back to the last step seen, and will then name it by `id`.
    fn saved(&mut self, _id: u64) {}

    /// Play went back to the checkpoint `id`: the next step follows the one at which it was saved.
    /// That step need not lie on the branch just left. Steps that are replayed to get there aren't
    /// shown again.
    fn restored(&mut self, _id: u64) {}

    /// The checkpoint `id` won't be returned to. Ids are never reused within an episode.
    fn forgotten(&mut self, _id: u64) {}
}

impl<F: FnMut(&Step<'_>)> Observer for F {
    fn step(&mut self, step: &Step<'_>) {
        self(step);
    }
}

/// One step as an [`Observer`] sees it.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    /// What the game reported.
    pub frame: &'a Frame,
    /// The commands that led to it, one for each of the game's agents. They all wait at step 0.
    pub commands: &'a [Option<Command>],
    /// The agents that play.
    pub agents: &'a [Agent],
}

/// Plays `plan` on `game` from a reset with `seed`. It always ends.
pub fn play(game: &mut dyn Game, plan: &Plan, seed: u64, observer: &mut dyn Observer) -> Outcome {
    let description = Arc::new(game.describe().clone());
    let state = match State::new(plan, &description, seed) {
        Ok(state) => state,
        Err(finding) => return Outcome::unplayed(finding),
    };
    let commands = vec![None; description.agents.len()];
    let needs_time = plan.needs_time();
    let (driver, branches) = (Driver::lent(game, description, seed), Branches::default());
    let mut episode = Episode { driver, plan, observer, state, commands, needs_time, branches };
    let stop = episode.run().err().map(|finding| episode.state.blame(finding));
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
}

/// Everything that goes back when the game does.
#[derive(Clone)]
struct State {
    frame: Frame,
    nanos: Option<i64>,
    agents: Vec<Agent>,
    /// How many steps in a row no agent has had an action enabled.
    idle_steps: u64,
    doubt: Option<Box<Finding>>,
    inspector: Option<Box<dyn Inspector>>,
}

impl State {
    fn new(plan: &Plan, game: &Arc<Description>, seed: u64) -> Attempt<Self> {
        game.validate().map_err(|why| Finding::new(Reason::Protocol, why))?;
        let agents = plan.parts.iter().map(|part| Agent::new(part, plan, game, seed));
        Ok(Self {
            frame: Frame::new(game, plan.wants_truth),
            nanos: None,
            agents: agents.collect::<Attempt<_>>()?,
            idle_steps: 0,
            doubt: None,
            inspector: plan.inspector.clone(),
        })
    }

    /// Lays a finding that concerns no agent in particular on the first that is still at work.
    fn blame(&self, mut finding: Box<Finding>) -> Box<Finding> {
        finding.step.get_or_insert(self.frame.step);
        match self.agents.iter().find(|agent| agent.decision().is_some()) {
            Some(agent) if finding.agent.is_none() => agent.blame(finding),
            _ => finding,
        }
    }

    fn is_violated(&self) -> bool {
        let is_fatal = |watch: &Watch| watch.is_violated() && !watch.property().is_sometimes;
        self.agents.iter().any(|agent| agent.watches.iter().any(is_fatal))
    }

    /// Lets the agents and their monitors take in the frame.
    fn perceive(&mut self, mail: &[(Recipient, Message)], needs_time: bool) -> Attempt {
        let State { frame, agents, nanos, .. } = self;
        *nanos = match nanos_of(frame, *nanos)? {
            None if needs_time => {
                let message = "a property has bounds in seconds, but the game gives no time";
                return Err(Finding::new(Reason::MissingValue, message));
            }
            now => now.or(*nanos),
        };
        let moment = Moment { nanos: nanos.unwrap_or(0), line: None };
        agents.iter_mut().try_for_each(|agent| agent.perceive(frame, mail, moment))
    }

    fn collect_mail(&mut self) -> Attempt<Vec<(Recipient, Message)>> {
        let mut mail = Vec::new();
        for sender in 0..self.agents.len() {
            for (to, topic, value) in take(&mut self.agents[sender].outbox) {
                let sender = &self.agents[sender];
                if !self.agents.iter().any(|agent| agent.answers_to(&to)) {
                    let message =
                        format!("no agent of this test gets the message \"{topic}\" for {to:?}");
                    return Err(sender.blame(Finding::new(Reason::Unreachable, message)));
                }
                let from = sender.belief().id().clone();
                mail.push((to, Message { from, topic, value, step: self.frame.step }));
            }
        }
        Ok(mail)
    }
}

impl Episode<'_> {
    /// Plays until the goals are met or a property breaks. An error is what else stopped play.
    fn run(&mut self) -> Attempt {
        self.driver.reset(&mut self.state.frame)?;
        self.perceive(&[])?;
        while !self.state.is_violated() {
            let is_at_work = self.decide()?;
            let mail = self.state.collect_mail()?;
            if !is_at_work {
                break;
            }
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
        match agents[place].decide(frame, allowance.cost.played, doubt)? {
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
}
