//! `solve`: finding out what to operate to make a condition true.
//!
//! Internal to Playproof: use the `playproof` crate. `docs/solving.md` is the manual.
//!
//! A search has two stages. The *guided* one learns what flips what and plans on that before it
//! walks, which is fast where it works. The *exhaustive* one plays every action in every state that
//! it can tell apart. Neither passes on anything but the condition, read from the branch's belief.

mod bits;
mod chores;
mod exhaustive;
mod guided;
pub mod model;
mod piloted;
mod search;
mod survey;
mod verdict;
mod wish;

pub use search::{learn, solve};
pub use wish::Wish;
