//! A state machine with variables, wherever it came from.

use playproof_core::check::Probe;
use playproof_protocol::{Text, Value};

/// States, guarded transitions and variables, each with what to play for it.
#[derive(Default)]
pub struct Machine {
    pub(crate) variables: Vec<Variable>,
    pub(crate) states: Vec<State>,
    pub(crate) start: usize,
    pub(crate) transitions: Vec<Transition>,
    /// The row that guards and updates read.
    pub(crate) slots: Vec<Slot>,
    /// Whether it is of a search that may have missed something.
    pub(crate) is_partial: bool,
    /// Why the game may have runs that it lacks, as far as the property at hand can tell.
    pub(crate) blind_spot: Option<&'static str>,
}

pub(crate) struct Variable {
    pub name: Text,
    pub first: Value,
    /// How a check reads its real value in the game. Properties may use this name too.
    pub truth: Option<Text>,
    /// Whether the machine may have it wrong where it can't be seen.
    pub is_guess: bool,
}

pub(crate) struct State {
    pub name: Text,
    /// What is checked on entering it.
    pub lines: Vec<Line>,
}

/// States and variables are given by their places.
pub(crate) struct Transition {
    pub name: Text,
    pub from: usize,
    pub to: usize,
    pub guard: Option<Probe>,
    pub updates: Vec<(usize, Probe)>,
    pub lines: Vec<Line>,
}

/// A line of a generated test.
#[derive(Clone)]
pub(crate) enum Line {
    Plain(String),
    /// A call of this goal with the value of each variable.
    Call(Text),
    /// A look at this entity, and an assertion that the game agrees with this variable.
    Look(Value, usize),
}

/// What a column of a row holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Slot {
    Variable(usize),
    State,
    Transition,
}

impl Machine {
    /// How a message names a transition. One name may stand for several, from different states.
    pub(crate) fn describe(&self, transition: usize) -> String {
        let Transition { name, from, .. } = &self.transitions[transition];
        match self.transitions.iter().filter(|it| it.name == *name).count() {
            1 => format!("`{name}`"),
            _ => format!("`{name}` from `{}`", self.states[*from].name),
        }
    }

    /// Whether parts of the level may be missing from it.
    pub fn is_partial(&self) -> bool {
        self.is_partial
    }

    /// Whether a test made of it would play or check anything.
    pub fn has_statements(&self) -> bool {
        let lines = self.states.iter().map(|it| &it.lines);
        lines.chain(self.transitions.iter().map(|it| &it.lines)).any(|lines| !lines.is_empty())
    }
}
