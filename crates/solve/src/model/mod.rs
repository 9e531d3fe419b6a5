//! What a search has learnt of a level: its zones, what blocks the ways between them, and what
//! operates what.

mod dot;
mod file;

use serde::{Deserialize, Serialize};

pub use dot::quoted;
pub use file::{MOST_BYTES, parse_versioned};

/// The version of the JSON form.
pub const VERSION: u32 = 1;

/// A learnt model. Zones are named by the model; everything else has its id in the game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// The version of the JSON form.
    pub version: u32,
    /// The game's name.
    pub game: String,
    /// Whether the search ran out of things to learn. If not, some of the flips are guesses.
    pub complete: bool,
    /// The zone in which the search began.
    pub start: String,
    /// The parts of the level in which an agent walks freely.
    pub zones: Vec<Zone>,
    /// The ways between them, one for each direction.
    pub passages: Vec<Passage>,
    /// What can stand in those ways.
    pub blockers: Vec<Blocker>,
    /// What can be operated.
    pub switches: Vec<Switch>,
    /// What ends the game when it is touched.
    pub endings: Vec<Ending>,
}

/// A part of a level in which an agent walks freely.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Zone {
    /// Its name.
    pub id: String,
    /// A point in it.
    pub at: [f64; 3],
    /// The entities that stay put in it.
    pub entities: Vec<String>,
}

/// A way from one zone to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    /// Where it starts.
    pub from: String,
    /// Where it ends.
    pub to: String,
    /// The blockers that must all be open, in the order they are passed.
    pub blockers: Vec<String>,
}

/// An entity that blocks at times.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blocker {
    /// Its id.
    pub id: String,
    /// The true-or-false field that tells whether it blocks, if it has one.
    pub field: Option<String>,
    /// That field's value when it doesn't block.
    pub open_when: bool,
    /// Whether it was open when the search began.
    pub starts_open: bool,
    /// The zones that it borders on.
    pub zones: Vec<String>,
}

/// An entity that can be operated.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Switch {
    /// Its id.
    pub id: String,
    /// The zones from which it is within reach, the nearest first.
    pub zones: Vec<String>,
    /// The blockers that it opens if they are shut, and shuts if they are open.
    pub flips: Vec<String>,
}

/// An entity that ends the game when it is touched.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    /// Its id.
    pub id: String,
    /// The zones from which it can be touched.
    pub zones: Vec<String>,
}
