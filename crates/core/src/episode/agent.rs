use std::sync::Arc;

use playproof_protocol::{Description, Frame, Text, Value};

use super::{Part, Plan};
use crate::belief::{self, Belief};
use crate::check::{Moment, Watch};
use crate::expr::{Context, Memory};
use crate::finding::{Finding, Reason};
use crate::goal::{Attempt, Decision, Progress, Surroundings, Turn};
use crate::message::{Message, Recipient};
use crate::random::Random;

/// One test agent in an episode.
#[derive(Clone)]
pub struct Agent {
    belief: Belief,
    role: Option<Text>,
    progress: Progress,
    random: Random,
    pub(super) decision: Option<Decision>,
    pub(super) outbox: Vec<(Recipient, Text, Value)>,
    pub(super) watches: Vec<Watch>,
}

impl Agent {
    pub(super) fn new(
        part: &Part,
        plan: &Plan,
        game: &Arc<Description>,
        seed: u64,
    ) -> Attempt<Self> {
        if part.agent >= game.agents.len() {
            return Err(Finding::new(Reason::Protocol, "the game has fewer agents than the test"));
        }
        let watches = plan.properties.iter().map(|property| Watch::new(Arc::clone(property)));
        let watches = watches.collect::<Result<_, _>>();
        Ok(Self {
            belief: belief::blank(Arc::clone(game), part.agent, Memory::new(plan.trackers.clone())),
            role: part.role.clone(),
            progress: Progress::new(part.goal.clone()),
            // Stream 0 is left to games that seed the same generator.
            random: Random::new(seed, part.agent as u64 + 1),
            decision: None,
            outbox: Vec::new(),
            watches: watches.map_err(|limit| Finding::new(Reason::NoStart, limit.to_string()))?,
        })
    }

    /// Its place in the description, and so in frames and commands.
    pub fn place(&self) -> usize {
        self.belief.agent
    }

    /// What it knows.
    pub fn belief(&self) -> &Belief {
        &self.belief
    }

    /// The decision that led to the current step. There is none at step 0, or once it is done.
    pub fn decision(&self) -> Option<&Decision> {
        self.decision.as_ref()
    }

    /// The goals that it took that decision for, outermost first.
    pub fn goals(&self) -> impl Iterator<Item = &Text> {
        self.progress.path()
    }

    pub(super) fn decide(
        &mut self,
        frame: &Frame,
        spent: u64,
        doubt: &mut Option<Box<Finding>>,
    ) -> Attempt {
        let had_doubt = doubt.is_some();
        let turn = Turn { belief: &mut self.belief, random: &mut self.random };
        let outbox = &mut self.outbox;
        let decided = self.progress.decide(&mut Surroundings { turn, frame, spent, outbox, doubt });
        if !had_doubt {
            *doubt = doubt.take().map(|finding| self.sign(finding));
        }
        self.decision = decided.map_err(|finding| self.sign(finding))?;
        if let Some(command) = self.decision.as_ref().and_then(|decision| decision.command.as_ref())
        {
            let checked = self.belief.description.check_command(command);
            let refusal =
                |why| Finding::new(Reason::Violated, format!("can't send {command}: {why}"));
            checked.map_err(|why| self.blame(refusal(why)))?;
        }
        Ok(())
    }

    /// Takes in a frame and the messages sent during its step, and checks the properties on it.
    pub(super) fn perceive(
        &mut self,
        frame: &Frame,
        mail: &[(Recipient, Message)],
        moment: Moment,
    ) -> Attempt {
        let observed = belief::observe(&mut self.belief, frame);
        observed.map_err(|why| {
            Finding::new(Reason::Protocol, format!("at step {}, {why}", frame.step))
        })?;
        self.belief.inbox.clear();
        for (to, message) in mail {
            if self.answers_to(to) && message.from != *self.belief.id() {
                self.belief.receive(message);
            }
        }
        if !self.belief.memory.is_empty() {
            let mut memory = std::mem::take(&mut self.belief.memory);
            memory.advance(Context::of_check(&self.belief, frame).world);
            self.belief.memory = memory;
        }
        let context = Context::of_check(&self.belief, frame);
        self.watches.iter_mut().for_each(|watch| watch.step(moment, &context));
        Ok(())
    }

    pub(super) fn answers_to(&self, recipient: &Recipient) -> bool {
        match recipient {
            Recipient::Agent(id) => id == self.belief.id(),
            Recipient::Role(role) => Some(role) == self.role.as_ref(),
            Recipient::All => true,
        }
    }

    /// Says in a finding who it concerns and when, unless it does already.
    pub(super) fn sign(&self, mut finding: Box<Finding>) -> Box<Finding> {
        finding.agent.get_or_insert_with(|| self.belief.id().clone());
        finding.step.get_or_insert(self.belief.step());
        finding
    }

    /// Signs a finding, and adds the goals in progress.
    pub(super) fn blame(&self, finding: Box<Finding>) -> Box<Finding> {
        self.sign(self.progress.locate(finding))
    }
}
