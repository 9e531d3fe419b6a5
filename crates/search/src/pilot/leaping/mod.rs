//! Jumping with forethought, in a game that is seen from the side.
//!
//! The same keys from the same speed make the same arc anywhere in a level. So the pilot keeps the
//! jumps that it has made (`flights`) and where it has stood and fallen (`chart`), and looks for the
//! jump most likely to land somewhere new (`plan`).

mod chart;
mod flights;
mod plan;
mod tracker;

use rustc_hash::FxHashMap;

pub use chart::Chart;
pub use flights::Beat;
use flights::{Flights, RunUp};
pub use plan::{Outlook, Plan};
pub use tracker::Tracker;

#[derive(Clone, Debug, Default)]
pub struct Leaping {
    /// One for each level.
    charts: FxHashMap<u64, Chart>,
    flights: Flights,
    run_up: RunUp,
    /// Whether steering has ever set the player moving in the air.
    steers_in_the_air: bool,
}

impl Leaping {
    /// Whether it knows enough jumps to choose among.
    pub fn is_ready(&self) -> bool {
        self.flights.reliable().count() >= 2
    }

    pub fn chart(&mut self, level: u64, grain: f64) -> &mut Chart {
        let chart = self.charts.entry(level).or_insert_with(|| Chart::new(grain));
        if !chart.suits(grain) {
            *chart = Chart::new(grain);
        }
        chart
    }
}
