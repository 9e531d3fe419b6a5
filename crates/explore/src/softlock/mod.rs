//! Softlocks: states in which the game goes on, but a goal that could be met no longer can.
//!
//! Playing every move in every state settles a small game. Otherwise the goal is tried from the
//! moments that exploring came by. Nothing is called a softlock until every search has failed from it.

mod enumeration;
mod report;
mod search;
mod trial;

pub use report::{Conclusion, Evidence, Judge, Report, Search, Shorten};
pub(crate) use search::investigate;
