//! Getting about with no map, by feel.

mod attempt;
mod chart;
mod steering;
mod walk;

pub(crate) use chart::FreeChart;
pub(crate) use steering::FreeNavigator;
