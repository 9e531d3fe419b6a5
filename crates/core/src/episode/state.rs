//! The tester's side of one moment of play.

use std::mem::take;
use std::sync::Arc;

use playproof_protocol::{Description, Frame};

use super::agent::{Agent, Part};
use super::frames::nanos_of;
use super::inspector::Inspector;
use super::plan::Plan;
use crate::belief;
use crate::check::{Moment, Watch};
use crate::expr::Memory;
use crate::finding::{Finding, Reason};
use crate::goal::Attempt;
use crate::message::{Message, Outgoing, Recipient};

/// Everything that goes back when the game does.
#[derive(Clone)]
pub(super) struct State {
    pub(super) frame: Frame,
    pub(super) nanos: Option<i64>,
    pub(super) agents: Vec<Agent>,
    /// How many steps in a row no agent has had an action enabled.
    pub(super) idle_steps: u64,
    pub(super) doubt: Option<Box<Finding>>,
    pub(super) inspector: Option<Box<dyn Inspector>>,
}

impl State {
    pub(super) fn new(plan: &Plan, game: &Arc<Description>, seed: u64) -> Attempt<Self> {
        game.validate().map_err(|why| Finding::new(Reason::Protocol, why))?;
        let agents = plan.parts.iter().map(|part| agent_for(part, plan, game, seed));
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
    pub(super) fn blame(&self, mut finding: Box<Finding>) -> Box<Finding> {
        finding.step.get_or_insert(self.frame.step);
        match self.agents.iter().find(|agent| agent.decision().is_some()) {
            Some(agent) if finding.agent.is_none() => agent.blame(finding),
            _ => finding,
        }
    }

    pub(super) fn is_violated(&self) -> bool {
        let is_fatal = |watch: &Watch| watch.is_violated() && !watch.property().is_sometimes;
        self.agents.iter().any(|agent| agent.watches.iter().any(is_fatal))
    }

    /// Lets the agents and their monitors take in the frame.
    pub(super) fn perceive(&mut self, mail: &[(Recipient, Message)], needs_time: bool) -> Attempt {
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

    pub(super) fn collect_mail(&mut self) -> Attempt<Vec<(Recipient, Message)>> {
        let mut mail = Vec::new();
        for sender in 0..self.agents.len() {
            for Outgoing { to, topic, value, staleness } in take(&mut self.agents[sender].outbox) {
                let sender = &self.agents[sender];
                if !self.agents.iter().any(|agent| agent.answers_to(&to)) {
                    let message =
                        format!("no agent of this test gets the message \"{topic}\" for {to:?}");
                    return Err(sender.blame(Finding::new(Reason::Unreachable, message)));
                }
                let from = sender.belief().id().clone();
                mail.push((to, Message { from, topic, value, step: self.frame.step, staleness }));
            }
        }
        Ok(mail)
    }
}

fn agent_for(part: &Part, plan: &Plan, game: &Arc<Description>, seed: u64) -> Attempt<Agent> {
    if part.agent >= game.agents.len() {
        return Err(Finding::new(Reason::Protocol, "the game has fewer agents than the test"));
    }
    let watches = plan.properties.iter().map(|property| Watch::new(Arc::clone(property)));
    let watches = watches.collect::<Result<_, _>>();
    let watches = watches.map_err(|limit| Finding::new(Reason::NoStart, limit.to_string()))?;
    let mut belief =
        belief::blank(Arc::clone(game), part.agent, Memory::new(plan.trackers.clone()));
    belief.notebook.clone_from(&plan.notebook);
    Ok(Agent::new(part, belief, watches, plan.notes.clone(), seed))
}
