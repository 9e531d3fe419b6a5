//! Play with no script: novelty-guided exploring under default checks, and the search for softlocks.
//!
//! Internal to Playproof: use the `playproof` crate. All of it works from the game's description
//! and one agent's observations. Hash tables here are only looked up or counted, so their order
//! reaches no decision.

mod arguments;
mod checks;
mod code;
mod corpus;
mod coverage;
mod exploration;
mod explorer;
mod harness;
mod ledger;
mod piloted;
mod play;
mod refusal;
pub mod softlock;
mod suspects;
mod touring;
mod tree;
mod verdicts;
mod witness;
mod workers;

pub use checks::{Watched, default_checks, inspector_for};
pub use code::{CodeCoverage, FileCoverage};
pub use corpus::{Corpus, Find, Renewal, Routes, takes_corpus};
pub use coverage::{Coverage, Floor};
pub use exploration::{Budget, Exploration, explore};
pub use explorer::Strategy;
pub use play::Stage;
pub use playproof_core::driver::Launch;
pub use playproof_search::moves::{Move, script};
pub use playproof_search::xr::CHECKS as XR_CHECKS;
pub use touring::{Mishap, UNTRIED};
pub use verdicts::{Failure, Listener, check_name, is_same_fault};
pub use witness::witness_plan;
pub use workers::Crew;
