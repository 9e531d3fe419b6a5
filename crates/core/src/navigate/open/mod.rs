//! Getting about with a joystick: on a mesh, or with no map at all.

mod free;
mod mesh;
mod scene;

use super::navigator::Place;
pub(crate) use free::{FreeChart, FreeNavigator};
pub(super) use mesh::layout::{layout, locate};
pub(crate) use mesh::{MeshChart, MeshNavigator};

/// After a search for a way to a place has failed, the next waits this many steps.
const RETRY_STEPS: u64 = 10;
/// How many steps a plan may lag behind things that move.
const REPLAN_STEPS: u64 = 4;

/// A place to which there was no way, and the step at which to look for one again.
#[derive(Clone, Copy, Default)]
struct Postponed(Option<(Place, u64)>);

impl Postponed {
    fn holds(self, place: &Place, step: u64) -> bool {
        self.0.is_some_and(|(other, until)| other == *place && step < until)
    }
}
