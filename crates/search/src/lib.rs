//! What every search over a game's states shares: which [`moves`] there are, when two states have
//! the same [`key`], the [`graph`] of those played, and what it may [`claim`] in the end.
//!
//! Internal to Playproof: use the `playproof` crate. Going back is the core's
//! [`Driver`](playproof_core::driver::Driver). Hash tables here are only looked up or summed, so
//! their order reaches no decision.

pub mod branch;
pub mod claim;
pub mod graph;
pub mod key;
pub mod moves;
pub mod pilot;
pub mod turnstile;
pub mod xr;
