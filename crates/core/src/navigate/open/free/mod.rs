//! Getting about with no map, by feel.

mod attempt;
mod steering;
mod walk;

pub(crate) use steering::FreeNavigator;
