//! Recordings: all that happened in one episode, in one file.
//!
//! Internal to Playproof: use the `playproof` crate. A [`Recorder`] observes an episode and writes
//! the file. A [`Recording`] reads it back, with no need for the game:
//!
//! ```no_run
//! # fn main() -> Result<(), playproof_input::Diagnostic> {
//! let recording = playproof_recording::Recording::open("exit-seed7.rec".as_ref())?;
//! let game = &recording.header.setup.description;
//! let mut steps = recording.steps()?;
//! while let Some(step) = steps.advance()? {
//!     println!("{}: {} is at {}", step.frame.step, game.agents[0].id, step.frame.observations[0].position);
//! }
//! if let Some(finding) = recording.finding() {
//!     println!("{finding}");
//! }
//! # Ok(())
//! # }
//! ```

mod branching;
mod contents;
mod format;
mod read;
mod seal;
mod write;

pub use branching::Branching;
pub use contents::{
    Choice, Commands, Ending, GameFile, GameSpec, Header, Place, RecordedStep, Setup, TextFile,
};
pub use format::{EXTENSION, VERSION, is_recording};
pub use read::{Recording, Steps};
pub use seal::Key;
pub use write::{HeldSteps, Recorder, Written};
