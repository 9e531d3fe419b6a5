//! What takes many episodes or many players to measure: difficulty, collaboration, fitted personas
//! and affect, questionnaires, and the change from one run to another.
//!
//! Internal to Playproof: use the `playproof` crate. Nothing here knows a particular game.

pub mod affect;
pub mod collaboration;
mod columns;
pub mod compare;
pub mod difficulty;
pub mod events;
pub mod fit;
pub mod learning;
pub mod levels;
pub mod output;
mod sheet;
pub mod spread;
pub mod statistics;
pub mod tlx;

use playproof_runner::Result;

/// Hears now and then how far long work has got.
pub type Progress<'a> = &'a dyn Fn(std::fmt::Arguments<'_>);
