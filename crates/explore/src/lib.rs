//! Play with no script: novelty-guided exploring under default checks, and the search for softlocks.
//!
//! Internal to Playproof: use the `playproof` crate. All of it works from the game's description
//! and one agent's observations. Hash tables here are only looked up or counted, so their order
//! reaches no decision.

mod checks;
mod coverage;
mod digest;
mod explorer;
mod refusal;
mod repertoire;
mod rig;
mod route;
pub mod softlock;
mod verdicts;
mod witness;

pub use checks::{Watched, default_checks, inspector_for};
pub use coverage::{Coverage, Floor};
pub use explorer::{Exploration, Strategy, explore};
pub use rig::{Launch, Stage};
pub use verdicts::{Failure, OnFailure, check_name, is_same_fault};
pub use witness::{script, witness_plan};

/// What one agent does in one step. `None` waits.
pub type Move = Option<playproof_protocol::Command>;
