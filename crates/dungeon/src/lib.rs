//! `dungeon`: a turn-based game of mazes, monsters, potions and shrines, with faults to find.
//!
//! Internal to Playproof: use the `playproof` crate. `docs/reference/dungeon.md` has the rules.

mod description;
mod flaw;
mod game;
mod maze;
mod monsters;
mod observe;
mod options;
mod players;
mod state;
mod things;

pub use game::Dungeon;
pub use options::parameters;
