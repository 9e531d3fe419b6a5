use std::mem::take;

use playproof_protocol::{Frame, Text};

use crate::belief::{self, Belief};
use crate::check::{Moment, Watch};
use crate::expr::Context;
use crate::finding::{Finding, Reason};
use crate::goal::{
    Attempt, Checkpoint, Decision, Goal, Lasting, Need, Notes, Progress, Surroundings, Turn,
};
use crate::message::{Message, Outgoing, Recipient};
use crate::random::Random;

/// One agent's part in a test.
#[derive(Clone, Debug)]
pub struct Part {
    /// The agent's place in the description.
    pub agent: usize,
    /// The role that messages can address.
    pub role: Option<Text>,
    /// What it must achieve.
    pub goal: Goal,
}

/// One test agent in an episode.
#[derive(Clone)]
pub struct Agent {
    pub(super) belief: Belief,
    role: Option<Text>,
    progress: Progress,
    random: Random,
    pub(super) lasting: Lasting,
    pub(super) decision: Option<Decision>,
    /// Whether that decision is still to be played.
    pub(super) has_decided: bool,
    /// Whether it stands still while another agent searches.
    pub(super) is_on_hold: bool,
    pub(super) outbox: Vec<Outgoing>,
    pub(super) watches: Vec<Watch>,
}

/// The parts of a searching agent that don't go back.
pub(super) struct Own(Progress, Random, Lasting);

impl Agent {
    pub(super) fn new(
        part: &Part,
        belief: Belief,
        watches: Vec<Watch>,
        notes: Notes,
        seed: u64,
    ) -> Self {
        Self {
            belief,
            role: part.role.clone(),
            progress: Progress::new(part.goal.clone()),
            // Stream 0 is left to games that seed the same generator.
            random: Random::new(seed, part.agent as u64 + 1),
            lasting: Lasting { notes, ..Lasting::default() },
            decision: None,
            has_decided: false,
            is_on_hold: false,
            outbox: Vec::new(),
            watches,
        }
    }

    /// Its place in the description, and so in frames and commands.
    pub fn place(&self) -> usize {
        self.belief.agent
    }

    /// What it knows.
    pub fn belief(&self) -> &Belief {
        &self.belief
    }

    /// The decision that led to the current step. There is none at step 0, while another agent
    /// searches, or once it is done.
    pub fn decision(&self) -> Option<&Decision> {
        self.decision.as_ref().filter(|_| !self.is_on_hold)
    }

    /// The goals that it took that decision for, outermost first.
    pub fn goals(&self) -> impl Iterator<Item = &Text> {
        self.progress.path()
    }

    pub(super) fn is_finished(&self) -> bool {
        self.progress.is_finished()
    }

    /// Gives up what it is doing, for `goal` or for nothing.
    pub(super) fn assign(&mut self, goal: Option<Goal>) {
        self.progress = goal.map(Progress::new).unwrap_or_default();
        (self.decision, self.has_decided, self.is_on_hold) = (None, false, false);
    }

    pub(super) fn take_own(&mut self) -> Own {
        Own(take(&mut self.progress), self.random.clone(), take(&mut self.lasting))
    }

    pub(super) fn put_own(&mut self, Own(progress, random, lasting): Own) {
        (self.progress, self.random, self.lasting) = (progress, random, lasting);
    }

    pub(super) fn receive(&mut self, checkpoint: Checkpoint) {
        self.progress.receive(checkpoint);
    }

    /// Brings its recollection back to the moment of its belief.
    pub(super) fn recollect(&mut self) {
        if let Some(recollection) = &mut self.lasting.recollection {
            recollection.align(&self.belief);
        }
    }

    pub(super) fn end_search(&mut self) {
        self.lasting.recollection = None;
    }

    /// Decides on the next step, unless it gives a request to serve first.
    pub(super) fn decide(
        &mut self,
        frame: &Frame,
        spent: u64,
        doubt: &mut Option<Box<Finding>>,
    ) -> Attempt<Need> {
        let had_doubt = doubt.is_some();
        let (belief, random, lasting) = (&mut self.belief, &mut self.random, &mut self.lasting);
        let turn = Turn { belief, random, lasting };
        let outbox = &mut self.outbox;
        let decided = self.progress.decide(&mut Surroundings { turn, frame, spent, outbox, doubt });
        if !had_doubt {
            *doubt = doubt.take().map(|finding| self.sign(finding));
        }
        self.decision = match decided.map_err(|finding| self.sign(finding))? {
            Need::Nothing => None,
            Need::Step(decision) => Some(decision),
            request => return Ok(request),
        };
        self.has_decided = true;
        if let Some(command) = self.decision.as_ref().and_then(|decision| decision.command.as_ref())
        {
            let checked = self.belief.description.check_command(command);
            let refusal =
                |why| Finding::new(Reason::Violated, format!("can't send {command}: {why}"));
            checked.map_err(|why| self.blame(refusal(why)))?;
        }
        Ok(Need::Nothing)
    }

    /// Takes in a frame and the messages sent during its step, and checks the properties on it.
    pub(super) fn perceive(
        &mut self,
        frame: &Frame,
        mail: &[(Recipient, Message)],
        moment: Moment,
    ) -> Attempt {
        let mut observed = belief::observe(&mut self.belief, frame);
        if let Some(recollection) = &mut self.lasting.recollection {
            observed = observed.and_then(|()| recollection.observe(frame));
        }
        observed.map_err(|why| {
            Finding::new(Reason::Protocol, format!("at step {}, {why}", frame.step))
        })?;
        self.belief.inbox.clear();
        for (to, message) in mail {
            if self.answers_to(to) && message.from != *self.belief.id() {
                self.belief.receive(message);
            }
        }
        let decision = self.decision.as_ref().filter(|_| !self.is_on_hold);
        let sent = decision.and_then(|decision| decision.command.as_ref());
        self.belief.take_notes(&frame.observations[self.belief.agent], sent);
        if !self.belief.memory.is_empty() {
            let mut memory = take(&mut self.belief.memory);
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
