//! What a search has learnt of a level: its zones, what blocks the ways between them, and what
//! operates what.

mod dot;
mod file;
mod repair;

use serde::{Deserialize, Serialize};

pub use dot::quoted;

/// The version of the JSON form.
pub const VERSION: u32 = 1;

/// A learnt model. Zones are named by the model; everything else has its id in the game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// The version of the JSON form.
    pub version: u32,
    /// The game's name.
    pub game: String,
    /// Whether it shows every way, and predicts each blocker wherever that can be walked up to.
    pub complete: bool,
    /// The zone in which the search began.
    pub start: String,
    /// The step at which it did.
    pub step: u64,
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
    /// The switches that were operated, in order, on the branch on which the search ended. It is
    /// empty if the search was exhausted.
    pub operated: Vec<String>,
}

/// A part of a level in which an agent walks freely.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Zone {
    /// Its name.
    pub id: String,
    /// A point in it.
    pub at: [f64; 3],
    /// The entities that stay put in it.
    pub entities: Vec<Fixture>,
}

/// An entity that stays put.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fixture {
    /// Its id.
    pub id: String,
    /// Where it is.
    pub at: [f64; 3],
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
    /// The last point before it, and the first after it.
    pub via: [[f64; 3]; 2],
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
    /// Whether what was seen of it leaves no doubt about which of the switches operated flip it.
    pub certain: bool,
    /// The zones that it borders on.
    pub zones: Vec<String>,
}

/// An entity that can be operated.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Switch {
    /// Its id.
    pub id: String,
    /// The action that operates it.
    pub action: String,
    /// Where it is within reach from, the nearest first.
    pub stands: Vec<Stand>,
    /// The blockers that it opens if they are shut, and shuts if they are open.
    pub flips: Vec<String>,
    /// Those of them of which that is a guess.
    pub guesses: Vec<String>,
}

/// A place from which a switch can be operated.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stand {
    /// Its zone.
    pub zone: String,
    /// Where to stand, if the agent can't walk up to the switch from that zone.
    pub at: Option<[f64; 3]>,
}

/// An entity that ends the game when it is touched.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    /// Its id.
    pub id: String,
    /// Where it is.
    pub at: [f64; 3],
    /// The ways to it.
    pub approaches: Vec<Approach>,
}

/// A way from a zone to an ending.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Approach {
    /// Where it starts.
    pub zone: String,
    /// The blockers that must all be open.
    pub blockers: Vec<String>,
}
