//! Two games that are small enough to learn by trial and error: [`Platform`], with gaps and heights,
//! and [`Forage`], in which players collect food.
//!
//! Internal to Playproof: use the `playproof` crate.

mod drawing;
mod forage;
mod platform;

pub use drawing::MOST_BYTES;
pub use forage::Forage;
pub use platform::Platform;
