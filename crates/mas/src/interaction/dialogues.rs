//! Following every conversation through its protocol.
//!
//! An agent is blamed only for what it could know. A message is judged by what had reached its sender,
//! and the time for an answer runs from its arrival. Once the tester has dropped a message of it or
//! broken the protocol, it is no longer judged.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use playproof_protocol::{AgentMessage, Text};
use rustc_hash::FxHashMap;

use super::overdue::{Overdue, Ticket};
use super::views::Views;
use super::{Protocol, Role, State};
use crate::Json;
use crate::content::{concept_of, is_same, quoted};
use crate::ontology::Ontology;

/// How many conversations are remembered after their end.
const MOST_ENDED: usize = 10_000;

/// What the tests' files say about the system's talk.
#[derive(Debug, Default)]
pub struct Conventions {
    /// The ontology, if there is one.
    pub ontology: Option<Ontology>,
    /// The protocols, in the order written.
    pub protocols: Vec<Protocol>,
}

/// The conversation, its initiator and its participant.
type Key = (Text, [Text; 2]);

#[derive(Clone)]
struct Dialogue {
    protocol: usize,
    views: Views,
    /// The state in which an answer is due, while it is open.
    state: usize,
    /// When the last message arrives.
    since: u64,
    is_unjudged: bool,
    /// Whether each role got a message twice or out of order, and so may answer out of turn.
    has_echo: [bool; 2],
    /// Whether the tester plays each role.
    is_tester: [bool; 2],
    /// The first value of each field that must stay the same.
    kept: BTreeMap<Text, Json>,
    /// Its entry among the waits that are timed.
    ticket: Option<Ticket>,
    /// How many ends had come before its latest.
    ended_after: usize,
}

/// One agent waiting for another.
pub struct Wait<'a> {
    /// The protocol's place.
    pub protocol: usize,
    /// The conversation.
    pub conversation: &'a Text,
    /// Who waits.
    pub waiter: &'a Text,
    /// Whose turn it is.
    pub debtor: &'a Text,
    /// That one's role.
    pub role: Role,
    /// The state of the conversation.
    pub state: &'a State,
    /// The step at which the last message arrived.
    pub since: u64,
}

/// Which waits are timed, and from when they are overdue.
#[derive(Clone, Copy)]
pub enum Patience {
    /// None is.
    Endless,
    /// Those of the protocol at this place, by its own limits.
    Of(usize),
    /// All, after so many steps.
    Steps(u64),
}

/// The state of all conversations.
#[derive(Clone)]
pub struct Dialogues {
    conventions: Arc<Conventions>,
    open: FxHashMap<Key, Box<Dialogue>>,
    ended: FxHashMap<Key, Box<Dialogue>>,
    /// One that goes on after an end is queued again, and is kept until its last entry leaves.
    ended_in_order: VecDeque<Key>,
    ends: usize,
    patience: Patience,
    overdue: Overdue,
    /// Whether the tester has taken part in any.
    has_tester: bool,
}

impl Dialogues {
    /// Before any message.
    pub fn new(conventions: Arc<Conventions>, patience: Patience) -> Self {
        Self {
            conventions,
            open: FxHashMap::default(),
            ended: FxHashMap::default(),
            ended_in_order: [].into(),
            ends: 0,
            patience,
            overdue: Overdue::default(),
            has_tester: false,
        }
    }

    /// Takes in a message that is sent at `step`. If it belongs to a protocol, it gives that
    /// one's place, and how the system breaks it if it does.
    pub fn hear(&mut self, message: &AgentMessage, step: u64) -> Option<(usize, Option<String>)> {
        let AgentMessage { sender, receiver, conversation, fate, .. } = message;
        let key = |a: &Text, b: &Text| (conversation.clone(), [a.clone(), b.clone()]);
        let keys =
            [(key(sender, receiver), Role::Initiator), (key(receiver, sender), Role::Participant)];
        let conventions = Arc::clone(&self.conventions);
        let opening = self.opened_by(message);
        let among = |all: &mut FxHashMap<Key, Box<Dialogue>>| {
            keys.iter().find_map(|(key, role)| Some((key.clone(), *role, all.remove(key)?)))
        };
        let found = among(&mut self.open).or_else(|| match opening {
            Some((place, true)) if !conventions.protocols[place].is_task() => None,
            _ => among(&mut self.ended),
        });
        let (key, role, mut dialogue) = match found {
            Some(found) => found,
            None => (keys[0].0.clone(), Role::Initiator, Box::new(Dialogue::new(opening?.0))),
        };
        self.stop_timing(&mut dialogue);
        let protocol = &conventions.protocols[dialogue.protocol];
        dialogue.is_tester[role as usize] |= fate.is_injected;
        dialogue.is_tester[1 - role as usize] |= fate.is_for_mock;
        self.has_tester |= fate.is_injected || fate.is_for_mock;
        let is_excused = dialogue.is_unjudged || fate.is_injected;
        let breach =
            dialogue.advance(protocol, conventions.ontology.as_ref(), role, message, step).err();
        dialogue.is_unjudged |= fate.arrivals.is_empty() || breach.is_some();
        dialogue.has_echo[1 - role as usize] |= fate.arrivals.len() > 1;
        let place = dialogue.protocol;
        match dialogue.views.owing(protocol).filter(|_| !dialogue.is_unjudged) {
            Some(state) => {
                dialogue.state = state;
                let wait = dialogue.wait(&key, &conventions);
                let timed =
                    wait.and_then(|it| Some((self.patience.ends(&it)?, [it.waiter, it.debtor])));
                dialogue.ticket =
                    timed.map(|(step, agents)| self.overdue.add(step, agents.map(Text::clone)));
                self.open.insert(key, dialogue);
            }
            None => self.retire(key, dialogue),
        }
        Some((place, breach.filter(|_| !is_excused).map(|why| format!("{message}: {why}"))))
    }

    /// The protocol that a message names, or else the first that it can start, and whether it can.
    fn opened_by(&self, message: &AgentMessage) -> Option<(usize, bool)> {
        let opens =
            |it: &Protocol| it.states[0].after(Role::Initiator, &message.performative).is_some();
        let is_it = |it: &Protocol| match message.protocol.is_empty() {
            true => !message.conversation.is_empty() && opens(it),
            false => *it.name() == message.protocol,
        };
        let place = self.conventions.protocols.iter().position(is_it)?;
        Some((place, opens(&self.conventions.protocols[place])))
    }

    fn stop_timing(&mut self, dialogue: &mut Dialogue) {
        if let Some(ticket) = dialogue.ticket.take() {
            self.overdue.remove(ticket);
        }
    }

    fn retire(&mut self, key: Key, mut dialogue: Box<Dialogue>) {
        self.ended_in_order.push_back(key.clone());
        (dialogue.ended_after, self.ends) = (self.ends, self.ends + 1);
        self.ended.insert(key, dialogue);
        if self.ended_in_order.len() > MOST_ENDED
            && let Some(oldest) = self.ended_in_order.pop_front()
            && let Entry::Occupied(entry) = self.ended.entry(oldest)
            && entry.get().ended_after + MOST_ENDED < self.ends
        {
            entry.remove();
        }
    }

    /// Ends a step, after all its messages.
    pub fn end_step(&mut self, step: u64) {
        self.forgive(step);
        self.overdue.pass_to(step);
    }

    /// Stops judging the conversations in which the tester's own answer is overdue at `step`.
    fn forgive(&mut self, step: u64) {
        if !self.has_tester {
            return;
        }
        let protocols = &self.conventions.protocols;
        let lapsed = self.open.extract_if(|_, it| {
            let state = &protocols[it.protocol].states[it.state];
            let is_own = |role: Role| it.is_tester[role as usize] && state.awaits(role);
            step > it.since.saturating_add(state.within)
                && [Role::Initiator, Role::Participant].into_iter().any(is_own)
        });
        for (key, mut dialogue) in lapsed.collect::<BTreeMap<_, _>>() {
            dialogue.is_unjudged = true;
            self.stop_timing(&mut dialogue);
            self.retire(key, dialogue);
        }
    }

    /// The answers that agents of the system have owed for too long at `step`, by conversation.
    pub fn overdue(&self, step: u64) -> Vec<Wait<'_>> {
        if self.overdue.is_empty() {
            return Vec::new();
        }
        let open: BTreeMap<_, _> = self.open.iter().collect();
        let waits = open.into_iter().filter_map(|(key, it)| it.wait(key, &self.conventions));
        waits.filter(|it| self.patience.ends(it).is_some_and(|end| step >= end)).collect()
    }

    /// Whether the overdue waits have come to form a ring in the step that has just ended.
    pub fn has_new_ring(&self) -> bool {
        self.overdue.has_new_ring()
    }
}

impl Patience {
    fn ends(self, wait: &Wait<'_>) -> Option<u64> {
        let steps = match self {
            Self::Of(protocol) if protocol == wait.protocol => wait.state.within,
            Self::Steps(steps) => steps,
            _ => return None,
        };
        Some(wait.since.saturating_add(steps))
    }
}

/// What `role` may say in `state`, for a message.
pub fn choices(state: &State, role: Role) -> Option<String> {
    let own = state.usual().filter(|it| it.role == role).map(|it| format!("`{}`", it.performative));
    own.reduce(|all, next| format!("{all} or {next}"))
}

impl Dialogue {
    fn new(protocol: usize) -> Self {
        let (is_unjudged, has_echo, is_tester, kept) = Default::default();
        Self {
            protocol,
            views: Views::new(),
            state: 0,
            since: 0,
            is_unjudged,
            has_echo,
            is_tester,
            kept,
            ticket: None,
            ended_after: 0,
        }
    }

    /// The answer that an agent of the system owes in it.
    fn wait<'a>(&self, key: &'a Key, conventions: &'a Conventions) -> Option<Wait<'a>> {
        let (conversation, agents) = key;
        let Self { protocol, since, .. } = *self;
        let state = &conventions.protocols[protocol].states[self.state];
        let roles =
            [Role::Participant, Role::Initiator].into_iter().filter(|role| state.awaits(*role));
        let role = roles
            .clone()
            .next()
            .filter(|_| roles.clone().all(|role| !self.is_tester[role as usize]))?;
        let (debtor, waiter) = (&agents[role as usize], &agents[1 - role as usize]);
        Some(Wait { protocol, conversation, waiter, debtor, role, state, since })
    }

    fn advance(
        &mut self,
        protocol: &Protocol,
        ontology: Option<&Ontology>,
        role: Role,
        message: &AgentMessage,
        step: u64,
    ) -> Result<(), String> {
        let arrival = message.fate.arrivals.first().copied().unwrap_or(0);
        let overtakes = role == Role::Initiator
            && message.performative == "cancel"
            && self.views.is_awaiting_post(Role::Participant, arrival);
        self.has_echo[Role::Participant as usize] |= overtakes;
        let said = self.views.say(protocol, role, &message.performative, [step, arrival]);
        let Some(answers_cancel) = said else {
            let state = &protocol.states[self.views.state_of(role)];
            return match (choices(state, role), state.is_end) {
                _ if self.has_echo[role as usize] => {
                    self.has_echo[1 - role as usize] = true;
                    Ok(())
                }
                (Some(choices), _) => {
                    Err(format!("in the state `{}` it may only say {choices}", state.name.text))
                }
                (None, true) => Err("the conversation is over".into()),
                (None, false) => {
                    Err(format!("in the state `{}` it is not its turn", state.name.text))
                }
            };
        };
        self.since = self.since.max(arrival);
        for key in protocol.written.same.iter().map(|it| &it.text) {
            let Some(value) = message.content.get(key.as_str()) else { continue };
            let first = self.kept.entry(key.clone()).or_insert_with(|| value.clone());
            if !is_same(first, value) {
                return Err(format!("`{key}` must stay {}", quoted(first)));
            }
        }
        let said = concept_of(&message.content).unwrap_or("");
        let is_a = |wanted: &str| {
            said == wanted
                || ontology.and_then(|it| it.concept(said)).is_some_and(|it| it.is_a(wanted))
        };
        match protocol.concepts(&message.performative).filter(|_| !answers_cancel) {
            // The tester sends wrong content on purpose, and an answer to it is still owed.
            Some(wanted)
                if !message.fate.is_injected && !wanted.iter().any(|it| is_a(&it.text)) =>
            {
                let names: Vec<_> = wanted.iter().map(|it| format!("`{}`", it.text)).collect();
                Err(format!("its content must be {}", names.join(" or ")))
            }
            _ => Ok(()),
        }
    }
}
