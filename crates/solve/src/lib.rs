//! `solve`: finding out what to operate to make a condition true.
//!
//! Internal to Playproof: use the `playproof` crate. `docs/reference/solving.md` is the manual.
//!
//! A search has three stages. The *guided* one learns what flips what and plans on that before it
//! walks, which is fast where it works. The *exhaustive* one operates everything in every zone and
//! state that it can tell apart. The *stepwise* one plays single moves and holds, by an exact key.
//! None passes on anything but the condition, read from the branch's belief.

mod bits;
mod condition;
mod exhaustive;
mod guided;
pub mod model;
mod piloted;
mod search;
mod stages;
mod stepwise;
mod survey;
mod tasks;
mod verdict;

pub use condition::Condition;
pub use search::{learn, solve, solve_briefly};
