//! Getting about with a joystick: on a mesh, or with no map at all.

mod free;
mod mesh;
mod retry;
mod scene;

pub(crate) use free::FreeNavigator;
pub(crate) use mesh::MeshNavigator;
pub(super) use mesh::layout::{layout, locate};
