//! Where a conversation stands for each of its two agents.
//!
//! They disagree while a message is under way, so two messages can cross. Each is then judged by
//! what its sender knew, and afterwards the conversation may go on from either.

use std::collections::VecDeque;

use playproof_protocol::Text;
use smallvec::{SmallVec, smallvec};

use super::{Protocol, Role, fipa};

/// In order, each once. There is seldom more than one.
type States = SmallVec<[usize; 2]>;

fn states_of(all: impl IntoIterator<Item = usize>) -> States {
    let mut states = States::from_iter(all);
    states.sort_unstable();
    states.dedup();
    states
}

#[derive(Clone)]
pub struct Views {
    /// The state that the messages lead to in the order of sending, while they lead to one. A
    /// system that carries its own messages may deliver them at once.
    in_order: Option<usize>,
    by_role: [View; 2],
    /// The states that the participant goes back to if a `cancel` fails.
    resumed: States,
}

#[derive(Clone)]
struct View {
    /// The states that the agent may take the conversation to be in.
    states: States,
    /// The messages that are on their way to it.
    coming: VecDeque<Said>,
    /// Its states once they have all arrived.
    settled: States,
}

#[derive(Clone)]
struct Said {
    role: Role,
    performative: Text,
    arrival: u64,
    /// The sender's states after it.
    leads_to: States,
}

fn after(protocol: &Protocol, states: &States, role: Role, performative: &str) -> States {
    states_of(states.iter().filter_map(|it| protocol.states[*it].after(role, performative)))
}

impl Said {
    /// The receiver's states after it. One that doesn't fit has crossed one of the receiver's own.
    fn taken_in(&self, protocol: &Protocol, states: &States) -> States {
        let next = after(protocol, states, self.role, &self.performative);
        let own = if next.is_empty() { states } else { &next };
        states_of(self.leads_to.iter().chain(own).copied())
    }
}

impl Views {
    pub fn new() -> Self {
        let view = View { states: smallvec![0], coming: [].into(), settled: smallvec![0] };
        Self { in_order: Some(0), by_role: [view.clone(), view], resumed: States::new() }
    }

    /// Hands `role` its next message, if that has arrived by `step`.
    fn deliver(&mut self, protocol: &Protocol, role: Role, step: u64) -> bool {
        let view = &mut self.by_role[role as usize];
        let Some(said) = view.coming.pop_front_if(|it| it.arrival <= step) else { return false };
        if protocol.cancelled.is_some() && said.performative == "cancel" {
            self.resumed = view.states.clone();
        }
        view.states = said.taken_in(protocol, &view.states);
        true
    }

    /// Takes in a message that is sent at `step`, unless the protocol doesn't allow it. Tells
    /// whether it may be the answer to a `cancel`.
    pub fn say(
        &mut self,
        protocol: &Protocol,
        role: Role,
        performative: &Text,
        [step, arrival]: [u64; 2],
    ) -> Option<bool> {
        for role in [Role::Initiator, Role::Participant] {
            while self.deliver(protocol, role, step) {}
        }
        let in_order = self.in_order.and_then(|it| protocol.states[it].after(role, performative));
        let own = role as usize;
        let mut next = after(protocol, &self.by_role[own].states, role, performative);
        while next.is_empty() && self.deliver(protocol, role, u64::MAX) {
            next = after(protocol, &self.by_role[own].states, role, performative);
        }
        next.extend(in_order);
        if next.is_empty() {
            return None;
        }
        let answers_cancel = role == Role::Participant
            && protocol.cancelled.is_some_and(|it| self.by_role[own].states.contains(&it));
        if answers_cancel && performative != fipa::CONFIRMATION {
            next.append(&mut self.resumed);
        }
        let next = states_of(next);
        self.in_order = in_order;
        let said =
            Said { role, performative: performative.clone(), arrival, leads_to: next.clone() };
        let view = &mut self.by_role[own];
        view.settled =
            view.coming.iter().fold(next.clone(), |it, said| said.taken_in(protocol, &it));
        view.states = next;
        let other = &mut self.by_role[1 - own];
        other.settled = said.taken_in(protocol, &other.settled);
        other.coming.push_back(said);
        Some(answers_cancel)
    }

    /// A state that `role` is in once it has all its messages.
    pub fn state_of(&self, role: Role) -> usize {
        self.by_role[role as usize].settled.first().copied().unwrap_or(0)
    }

    /// The state in which an answer is due, if one is due however the conversation stands.
    pub fn owing(&self, protocol: &Protocol) -> Option<usize> {
        let owes = |role: &Role| {
            let states = &self.by_role[*role as usize].settled;
            states.iter().all(|it| protocol.states[*it].awaits(*role))
        };
        [Role::Participant, Role::Initiator].into_iter().find(owes).map(|it| self.state_of(it))
    }

    /// Whether a message for `role` is still on its way at `step`.
    pub fn is_awaiting_post(&self, role: Role, step: u64) -> bool {
        self.by_role[role as usize].coming.iter().any(|it| it.arrival > step)
    }
}
