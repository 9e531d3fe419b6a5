//! Interaction protocols: state machines over the messages between two agents in one conversation.

pub mod a2a;
mod acts;
pub mod dialogues;
mod fipa;
mod overdue;
mod views;

use std::collections::BTreeSet;

use playproof_input::suggestion;
use playproof_protocol::Text;

use crate::{Name, Result, error_at};
pub use acts::meant_act;

/// How many steps an answer may take, unless the protocol says otherwise.
pub const DEFAULT_WITHIN: u64 = 20;
const MOST_MOVES: usize = 1_000;

/// One side of a conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Who sent the first message.
    Initiator,
    /// Who got it.
    Participant,
}

/// A protocol as it is written.
#[derive(Clone, Debug)]
pub struct Written {
    /// What messages call it.
    pub name: Name,
    /// How many steps an answer may take.
    pub within: u64,
    /// The state, the speaker, the performative and the next state. The first state is the start.
    /// There are none for a protocol that is built in.
    pub moves: Vec<(Name, Role, Text, Name)>,
    /// The states in which it is over.
    pub ends: Vec<Name>,
    /// States in which an answer may take another time.
    pub limits: Vec<(Name, u64)>,
    /// The concepts that a performative carries.
    pub contents: Vec<(Name, Vec<Name>)>,
    /// The fields of content that keep their first value.
    pub same: Vec<Name>,
}

/// A protocol in which every conversation can end.
#[derive(Clone, Debug)]
pub struct Protocol {
    /// How it is written.
    pub written: Written,
    /// Its states, starting with the first.
    pub states: Vec<State>,
    /// The place of the state that FIPA's `cancel` leads to, if it is built in.
    cancelled: Option<usize>,
}

/// One state of a conversation.
#[derive(Clone, Debug)]
pub struct State {
    /// Its name.
    pub name: Name,
    /// Whether the conversation may stop here.
    pub is_end: bool,
    /// How many steps the next message may take.
    pub within: u64,
    /// What may be said.
    pub moves: Vec<Move>,
}

/// One message that a state allows.
#[derive(Clone, Debug)]
pub struct Move {
    /// Who sends it.
    pub role: Role,
    /// Its performative.
    pub performative: Text,
    /// The place of the next state.
    pub to: usize,
    /// Whether it breaks the conversation off, and so is never owed.
    pub is_escape: bool,
}

impl State {
    /// The moves that carry the conversation on.
    pub fn usual(&self) -> impl Iterator<Item = &Move> {
        self.moves.iter().filter(|it| !it.is_escape)
    }

    /// Whether an answer is due from `role`.
    pub fn awaits(&self, role: Role) -> bool {
        !self.is_end && self.usual().any(|it| it.role == role)
    }

    /// The state that follows this message, if it is allowed.
    pub fn after(&self, role: Role, performative: &str) -> Option<usize> {
        let is_it = |it: &&Move| it.role == role && it.performative == performative;
        self.moves.iter().find(is_it).map(|it| it.to)
    }
}

impl Protocol {
    /// Checks what is written.
    pub fn new(mut written: Written) -> Result<Self> {
        if written.moves.is_empty() && written.name.text == a2a::NAME {
            a2a::fill_in(&mut written);
        }
        let escapes = if written.moves.is_empty() { fipa::fill_in(&mut written)? } else { 0 };
        let mut protocol = Self { states: Vec::new(), written: written.clone(), cancelled: None };
        for (place, (from, role, performative, to)) in written.moves.iter().enumerate() {
            if place == MOST_MOVES {
                return Err(error_at(
                    &from.site,
                    format!("this passes the limit of {MOST_MOVES} moves"),
                ));
            }
            let [state, to] = [from, to].map(|name| protocol.declare(name));
            if protocol.states[state].after(*role, performative).is_some() {
                return Err(error_at(&from.site, format!("`{}` has this move twice", from.text)));
            }
            let is_escape = place + escapes >= written.moves.len();
            let performative = performative.clone();
            protocol.states[state].moves.push(Move { role: *role, performative, to, is_escape });
        }
        if escapes > 0 {
            protocol.cancelled =
                protocol.states.iter().position(|it| it.name.text == fipa::CANCELLED);
        }
        for end in &written.ends {
            protocol.state(end)?.is_end = true;
        }
        for (state, steps) in &written.limits {
            protocol.state(state)?.within = *steps;
        }
        let said = || written.moves.iter().map(|it| it.2.as_str());
        if let Some((it, _)) =
            written.contents.iter().find(|(it, _)| said().all(|said| said != it.text))
        {
            return Err(error_at(&it.site, format!("nobody says `{}` in this protocol", it.text))
                .help(suggestion(&it.text, said())));
        }
        protocol.check_paths().map(|()| protocol)
    }

    /// What messages call it.
    pub fn name(&self) -> &Text {
        &self.written.name.text
    }

    /// Whether it is the life of an A2A task, which nobody waits for and which never starts again.
    pub fn is_task(&self) -> bool {
        *self.name() == a2a::NAME && self.states.iter().all(|state| state.is_end)
    }

    /// The concepts that `performative` must carry, if the protocol says.
    pub fn concepts(&self, performative: &str) -> Option<&[Name]> {
        self.written.contents.iter().find(|(it, _)| it.text == performative).map(|(_, it)| &it[..])
    }

    fn declare(&mut self, name: &Name) -> usize {
        self.states.iter().position(|it| it.name.text == name.text).unwrap_or_else(|| {
            let within = self.written.within;
            self.states.push(State {
                name: name.clone(),
                is_end: false,
                within,
                moves: Vec::new(),
            });
            self.states.len() - 1
        })
    }

    fn state(&mut self, name: &Name) -> Result<&mut State> {
        let names = || self.states.iter().map(|state| state.name.text.as_str());
        let place = names().position(|it| it == name.text).ok_or_else(|| {
            error_at(&name.site, format!("this protocol has no state `{}`", name.text))
                .help(suggestion(&name.text, names()))
        })?;
        Ok(&mut self.states[place])
    }

    fn reachable_from(&self, start: usize) -> BTreeSet<usize> {
        let (mut seen, mut open) = (BTreeSet::from([start]), vec![start]);
        while let Some(state) = open.pop() {
            open.extend(
                self.states[state].moves.iter().map(|it| it.to).filter(|to| seen.insert(*to)),
            );
        }
        seen
    }

    fn check_paths(&self) -> Result<()> {
        let name = &self.written.name;
        if self.written.ends.is_empty() {
            return Err(error_at(&name.site, format!("the protocol `{}` has no end", name.text))
                .help("name the states in which a conversation is over: `end done, refused`"));
        }
        if self.states[0].moves.iter().any(|it| it.role == Role::Participant) {
            return Err(error_at(
                &self.states[0].name.site,
                "only the initiator can speak in the first state",
            ));
        }
        let reached = self.reachable_from(0);
        for (place, State { name, .. }) in self.states.iter().enumerate() {
            if !reached.contains(&place) {
                return Err(error_at(
                    &name.site,
                    format!("nothing leads to the state `{}`", name.text),
                ));
            }
            if !self.reachable_from(place).iter().any(|it| self.states[*it].is_end) {
                let message =
                    format!("the protocol has no end once it is in the state `{}`", name.text);
                return Err(error_at(&name.site, message)
                    .help("add a move out of it, or list it after `end`"));
            }
        }
        Ok(())
    }
}
