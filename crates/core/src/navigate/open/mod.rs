//! Getting about with a joystick: on a mesh, or with no map at all.

mod free;
mod mesh;
mod scene;

pub(crate) use free::{FreeChart, FreeNavigator};
pub(crate) use mesh::{MeshChart, MeshNavigator};

/// After a search for a way to a place has failed, the next waits this many steps.
const RETRY_STEPS: u64 = 10;
/// How many steps a plan may lag behind things that move.
const REPLAN_STEPS: u64 = 4;
