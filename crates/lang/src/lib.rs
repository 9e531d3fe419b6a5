//! The `.play` language. [`Script`] parses files; [`Compiler`] checks them against a game or a
//! trace and turns them into the goals and properties that Rust code builds directly.
//!
//! Internal to Playproof: use the `playproof` crate.

mod compile;
mod limits;
mod personas;
mod script;
mod syntax;
mod system;
mod watches;

use playproof_core::finding::Site;
use playproof_input::Diagnostic;

pub use compile::{
    Column, Compiler, Concern, Element, Experiment, LogOracle, Objective, Piecemeal, Query, Test,
    Wanted, machine,
};
pub use limits::FILE_BYTES;
pub use script::{GameLine, Script, Setting, Start, seed_range};
pub use system::{GOALS_EXTENSION, GoalFile, System};
pub use watches::WATCH_PREFIX;

/// An error about what is written at `site`.
pub fn error_at(site: &Site, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message).at(&site.source, site.span.clone())
}

type Result<T> = std::result::Result<T, Diagnostic>;
