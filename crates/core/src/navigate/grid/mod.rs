//! Getting about on a grid.

mod arrival;
mod layout;
mod leads;
mod obstruction;
mod route;
mod setbacks;
mod steering;
mod traffic;
mod view;
mod walk;

pub(super) use layout::{danger_at, layout};
pub(crate) use steering::GridNavigator;
