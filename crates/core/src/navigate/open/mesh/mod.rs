//! Getting about on a navigation mesh.

mod arrival;
pub(super) mod layout;
mod obstruction;
mod snags;
mod steering;
mod walk;

pub(crate) use steering::MeshNavigator;
