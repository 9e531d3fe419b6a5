//! Further copies of the game that join a long search, each on a thread of its own.
//!
//! How many there are and when they join is decided by frames, so a seed's result is the same on any
//! number of cores.

use super::search::Pilot;

/// The effort after which each further worker joins, as a share of that before the second.
const WAIT_FOR_EACH: f64 = 0.5;
/// With fewer steps each, no worker gets to what comes late in a game.
const LEAST_STEPS_EACH: u64 = 7_000;

/// How many copies of the game a search may have.
#[derive(Clone, Copy, Debug)]
pub struct Staffing {
    /// In all. It has a say in the result.
    pub workers: usize,
    /// At work at one time. It has none.
    pub at_once: usize,
    /// The effort before the second joins. Each must start, and play its way to where the others are.
    pub after: u64,
}

impl Staffing {
    /// The workers of a search, unless the user says.
    pub const USUAL: usize = 4;
    /// A search with no others.
    pub const ALONE: Self = Self { workers: 1, at_once: 1, after: 0 };
    /// Exploring goes on for all its budget, and only needs a few moments to share out.
    pub const AFTER_IN_EXPLORING: u64 = 600;
    /// Most goals are met before this, and those are quickest with one copy of the game.
    pub const AFTER_IN_A_TEST: u64 = 25_000;

    /// The workers of an exploration with this budget, unless the user says.
    pub fn for_exploring(steps: u64) -> usize {
        (steps / LEAST_STEPS_EACH).clamp(1, Self::USUAL as u64) as usize
    }

    /// Whether one more should join those `seated`.
    pub fn is_short(self, seated: usize, pilot: &Pilot) -> bool {
        let due = self.after as f64 * (1.0 + WAIT_FOR_EACH * (seated - 1) as f64);
        seated < self.workers && pilot.effort().0 as f64 >= due && !pilot.is_concluding()
    }
}
