//! Getting about on a navigation mesh.

mod chart;
pub(super) mod layout;
mod obstruction;
mod snags;
mod steering;
mod walk;

pub(crate) use chart::MeshChart;
pub(crate) use steering::MeshNavigator;
