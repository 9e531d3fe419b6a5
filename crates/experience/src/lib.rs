//! Models of a player that follow play: affect, cognitive load, and personas.
//!
//! Internal to Playproof: use the `playproof` crate. Nothing here does I/O or knows a particular
//! game. What needs many episodes, such as difficulty, is in `playproof-studies`.

pub mod affect;
mod clock;
pub mod diary;
pub mod load;
mod mean_where;
pub mod noticing;
pub mod persona;
mod trigger;

pub use clock::{NANOS_A_SECOND, seconds};
pub use mean_where::MeanWhere;
pub use trigger::Trigger;
