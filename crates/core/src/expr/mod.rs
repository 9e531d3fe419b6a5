//! Expressions with every name resolved. Live play and recorded traces evaluate the same ones.

mod area;
mod awake;
mod computed;
mod eval;
mod memory;
mod model;
mod number;
mod world;

use std::fmt;
use std::sync::Arc;

use playproof_protocol::{KindId, Text, Value};

use crate::belief::Belief;
pub use area::{Area, Lattice};
pub(crate) use awake::Awake;
pub use computed::Computed;
pub use eval::{Context, World};
pub use memory::{Aggregate, Memory, Tracked, Tracker};
pub use model::{Model, ModelFault};
pub use number::{Arithmetic, Comparison};

/// Names a variable. Each binding in a test has a number of its own.
pub type Variable = usize;

/// The values of the variables in scope, innermost last.
pub type Bindings = [(Variable, Value)];

/// An expression over one step. What it needs of earlier steps is kept by [`Tracker`]s.
#[derive(Clone, Debug)]
pub enum Expr {
    /// A literal.
    Constant(Value),
    /// A trace's column, by its place in the row.
    Column(usize),
    /// A variable: a value, or an entity's id.
    Variable(Variable),
    /// Something that only a game has.
    Live(Box<Live>),
    /// `-x`.
    Negate(Box<Expr>),
    /// `abs(x)`.
    Absolute(Box<Expr>),
    /// `a + b` and the like.
    Arithmetic(Arithmetic, Box<[Expr; 2]>),
    /// `a < b` and the like.
    Compare(Comparison, Box<[Expr; 2]>),
    /// `not x`.
    Not(Box<Expr>),
    /// `a and b and ...`.
    And(Vec<Expr>),
    /// `a or b or ...`.
    Or(Vec<Expr>),
    /// `known(x)`.
    Known(Box<Expr>),
    /// The current value of the tracker at this place.
    Tracked(usize),
    /// Whether the aggregate at this place has had a step to count.
    Started(usize),
    /// Whether a position (x, y, z) is in an area.
    Inside(Arc<Area>, Box<[Expr; 3]>),
}

/// What an expression reads from a game.
#[derive(Clone, Debug)]
pub enum Live {
    /// `me.FIELD`.
    Me(Part),
    /// `agent(id).FIELD`, by the agent's place in the description.
    Agent(usize, Part),
    /// `game.FIELD`.
    Game(GamePart),
    /// `entity(id).FIELD`.
    Entity(Expr, EntityPart),
    /// `truth(id).FIELD`.
    Truth(Expr, EntityPart),
    /// What is remembered of an entity, as it would be in sight. It is missing if the game doesn't tell.
    Actual(Box<Live>),
    /// `near(id)`.
    Near(Expr),
    /// `distance(id)`.
    Distance(Expr),
    /// `happened(event)`, or `happened(event, id)`.
    Happened(Text, Option<Expr>),
    /// `message(topic)`.
    Message(Text),
    /// `received(topic)`.
    Received(Text),
    /// A condition tried on each known entity of a kind, whose id the variable takes.
    Each(Quantifier, Variable, KindId, Expr),
    /// A value that Rust code computes.
    Custom(Custom),
    /// The same, if it reads variables.
    Computed(Computed),
}

/// A part of an agent's state.
#[derive(Clone, Copy, Debug)]
pub enum Part {
    /// Its id.
    Id,
    /// x, y or z of its position, as 0, 1 or 2.
    Axis(usize),
    /// A declared field.
    Field(usize),
}

/// A part of the game's state.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum GamePart {
    Over,
    Won,
    Step,
    Time,
    Field(usize),
}

/// A part of an entity's state.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum EntityPart {
    Id,
    Kind,
    InSight,
    LastSeen,
    Destroyed,
    /// x, y or z of its position, as 0, 1 or 2.
    Axis(usize),
    /// A declared field, with its place in each kind that has it.
    Field(Arc<[Option<usize>]>),
}

/// What to make of a condition over several entities.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    /// Whether it holds of one.
    Any,
    /// Whether it holds of each.
    All,
    /// Of how many it holds.
    Count,
    /// The id of the nearest of which it holds.
    Nearest,
}

/// A value computed from a belief by Rust code.
#[derive(Clone)]
pub struct Custom(pub Arc<dyn Fn(&Belief) -> Value + Send + Sync>);

impl fmt::Debug for Custom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Custom")
    }
}

impl From<Live> for Expr {
    fn from(live: Live) -> Self {
        Self::Live(Box::new(live))
    }
}
