//! How long plans and failures to plan last.

use crate::navigate::navigator::Place;

/// After a search for a way to a place has failed, the next waits this many steps.
pub(super) const RETRY_STEPS: u64 = 10;
/// How many steps a plan may lag behind things that move.
pub(super) const REPLAN_STEPS: u64 = 4;

/// A place to which there was no way, and the step at which to look for one again.
#[derive(Clone, Copy, Default)]
pub(super) struct Postponed(pub(super) Option<(Place, u64)>);

impl Postponed {
    pub(super) fn holds(self, place: &Place, step: u64) -> bool {
        self.0.is_some_and(|(other, until)| other == *place && step < until)
    }
}
