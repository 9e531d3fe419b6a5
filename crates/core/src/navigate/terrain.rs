use playproof_protocol::{Description, Movement, Observation};

use super::fixed::Fixed;
use super::grid::{Chart, GridNavigator};
use super::navigator::Navigator;
use crate::belief::Belief;

/// What an agent knows of the ground. It is part of the belief, and outlives each goal.
#[derive(Clone, Debug, Default)]
pub(crate) enum Terrain {
    #[default]
    None,
    Grid(Chart),
}

impl Terrain {
    pub fn new(game: &Description) -> Self {
        match &game.movement {
            Movement::Grid { action, diagonals } => Self::Grid(Chart::new(action, *diagonals)),
            _ => Self::None,
        }
    }

    /// Takes in an observation whose entities `belief` has already merged.
    pub fn observe(belief: &mut Belief, observation: &Observation) {
        let Belief { terrain, description, known, changed, .. } = belief;
        match terrain {
            Self::None => {}
            Self::Grid(chart) => chart.observe(observation, &description.kinds, known, changed),
        }
    }

    /// The navigator for a goal that begins at step `began`.
    pub(super) fn navigator(&self, began: u64) -> Box<dyn Navigator> {
        match self {
            Self::None => Box::new(Fixed),
            Self::Grid(_) => Box::new(GridNavigator::new(began)),
        }
    }
}
