//! Finding tests, playing them in parallel, and giving their results in every form.
//!
//! Internal to Playproof: use the `playproof` crate. Nothing here knows a particular game.

pub mod console;
pub mod drive;
pub mod earlier;
pub mod experiment;
pub mod explore;
pub mod games;
mod journal;
pub mod json;
pub mod junit;
pub mod measures;
pub mod messages;
pub mod models;
pub mod output;
pub mod parallel;
pub mod recordings;
pub mod results;
pub mod routes;
pub mod run;
pub mod sample;
pub mod shard;
pub mod shrink;
pub mod suite;
pub mod tally;
pub mod traces;

pub use journal::{BuildHints, is_journal};

/// The result of something that can fail on the user's input or files.
pub type Result<T> = std::result::Result<T, playproof_input::Diagnostic>;
