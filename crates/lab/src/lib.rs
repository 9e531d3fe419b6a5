//! `lab`: a headless, turn-based model of Lab Recruits, and a reader of its levels.
//!
//! Internal to Playproof: use the `playproof` crate. `docs/reference/lab.md` has the format and the
//! rules.

mod bits;
mod creatures;
mod description;
mod game;
mod level;
mod observe;
mod players;
mod route;
mod sight;
mod state;
mod terrain;
mod things;

pub use game::Lab;
pub use level::{Level, mutation};
