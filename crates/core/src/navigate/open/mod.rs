//! Getting about with a joystick: on a mesh, or with no map at all.

mod free;
mod mesh;
mod retry;
mod scene;

pub(crate) use free::{FreeChart, FreeNavigator};
pub(super) use mesh::layout::{layout, locate};
pub(crate) use mesh::{MeshChart, MeshNavigator};
