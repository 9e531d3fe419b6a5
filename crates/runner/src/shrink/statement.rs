//! The statements that a written test is made of.

use std::fmt;

use playproof_core::goal::{Goal, perform, wait};
use playproof_core::navigate::{interact, reach, reach_point};
use playproof_mas::post::Order;
use playproof_protocol::{Command, Point, Text, Value};

use crate::recordings::spelling;

/// A statement, and who follows it.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// The agent's place in the description.
    pub agent: usize,
    /// What it does.
    pub statement: Statement,
}

/// One thing that an agent does.
#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    /// `interact(id)`.
    Interact(Text),
    /// `reach(id)`.
    Reach(Text),
    /// `reach(x, y, z)`.
    ReachPoint(Point),
    /// `do ACTION(args)`.
    Do(Command),
    /// `wait`.
    Wait,
}

impl Statement {
    /// The goal that it compiles to.
    pub fn goal(&self) -> Goal {
        match self.clone() {
            Self::Interact(id) => interact(id),
            Self::Reach(id) => reach(id),
            Self::ReachPoint(point) => reach_point(point),
            Self::Do(it) => perform(it),
            Self::Wait => wait(1),
        }
    }
}

impl From<Option<Command>> for Statement {
    fn from(command: Option<Command>) -> Self {
        command.map_or(Self::Wait, Self::Do)
    }
}

impl fmt::Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Interact(id) => write!(f, "interact({})", Value::from(id.clone())),
            Self::Reach(id) => write!(f, "reach({})", Value::from(id.clone())),
            Self::ReachPoint(point) => write!(f, "reach{point}"),
            Self::Do(command) => match Order::of(command) {
                Some(order) => order.fmt(f),
                None => write!(f, "do {}", spelling::command(command)),
            },
            Self::Wait => f.write_str("wait"),
        }
    }
}
