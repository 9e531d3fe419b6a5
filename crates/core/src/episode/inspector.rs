use std::fmt;

use super::observer::Step;
use crate::goal::Attempt;

/// A check on each step that no formula can express, such as one that reads the map. Each episode
/// gets a copy, which goes back when play does.
pub trait Inspector: Send + Sync {
    /// Sees each step, the first included. An error ends the episode.
    fn inspect(&mut self, step: &Step<'_>) -> Attempt;

    /// A copy.
    fn boxed(&self) -> Box<dyn Inspector>;
}

impl Clone for Box<dyn Inspector> {
    fn clone(&self) -> Self {
        self.boxed()
    }
}

impl fmt::Debug for dyn Inspector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Inspector")
    }
}
