//! All that a game links to be tested by Playproof.
//!
//! A game implements [`Game`]. Its [`Description`] declares what exists, and after every step it
//! fills a [`Frame`] with what each agent sees. This crate knows nothing of test agents.
//!
//! A game that is a program of its own calls [`serve`], and is tested with `game exec("my-game")`.

mod command;
mod controls;
mod description;
mod entities;
mod frame;
mod game;
mod kind;
mod messaging;
mod serve;
mod space;
// For Playproof's own crates.
#[doc(hidden)]
pub mod supervision;
mod value;
// For Playproof's own crates. Games need only `serve`, and only the JSON is a promise.
#[doc(hidden)]
pub mod wire;

pub use command::{Action, Command, Param, Parameter, Settings};
pub use controls::{Controls, Insight, KEYS_ACTION, POSES, PRESENT_FIELD, SIZE_FIELDS, View};
pub use description::{Description, Diagonals, Movement, Player};
pub use entities::{Entities, Entity, Still};
pub use frame::{Event, Frame, Observation, Refusal};
pub use game::{Fault, Game, GameError, Snapshot};
pub use kind::{Hazard, Kind, KindId, When};
pub use messaging::{AgentMessage, Fate, Messaging};
pub use serve::{serve, serve_streams};
pub use space::{Cell, Direction, Link, Point, Polygon, Tile};
pub use value::{Field, Text, Type, Value};
