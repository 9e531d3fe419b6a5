//! User and system stories, checked against the logs of many agents.
//!
//! [`gherkin`] parses feature files, and [`spec`] compiles their scenarios into a [`Suite`].
//! [`log`] turns each kind of log into records. [`judge`] streams those through one small monitor
//! for each agent and `Then`, and [`inspect`] rebuilds one agent's state when somebody asks for it.
//!
//! Internal to Playproof: use the `playproof` crate.

pub mod gherkin;
pub mod index;
pub mod inspect;
pub mod judge;
pub mod log;
pub mod results;
pub mod spec;
pub mod survey;
mod template;

pub use spec::Suite;

type Result<T> = std::result::Result<T, playproof_input::Diagnostic>;
