//! One test played once: a game, its agents and their monitors, stepped together.

mod agent;
mod branches;
mod director;
mod frames;
mod inspector;
mod observer;
mod outcome;
mod plan;
mod playing;
mod session;
mod state;

pub use crate::driver::{call_game, difference};
pub use crate::goal::Checkpoint;
pub use agent::{Agent, Part};
pub use director::{Cue, Director, Pause};
pub use frames::ENGINE_CHECK;
pub use inspector::Inspector;
pub use observer::{Observer, Step};
pub use outcome::Outcome;
pub use plan::{DEFAULT_BUDGET, DEFAULT_PATIENCE, DEFAULT_SEARCH_BUDGET, Plan};
pub use playing::{play, play_directed};
pub use session::{Pursuit, Session};
