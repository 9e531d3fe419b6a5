//! Test agents: what they believe, how they decide, and the episode that plays and checks them.
//!
//! Internal to Playproof: use the `playproof` crate. Nothing here does I/O, reads a clock or knows
//! a particular game.

pub mod belief;
pub mod check;
pub mod driver;
pub mod episode;
pub mod expr;
pub mod finding;
pub mod goal;
pub mod interrupt;
pub mod message;
pub mod navigate;
pub mod random;
pub mod tactic;
pub mod threads;
