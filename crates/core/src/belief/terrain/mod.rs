//! The ground that an agent has seen, for each kind of movement.

mod free;
mod grid;
mod mesh;
mod scene;

use playproof_nav::mesh::Settings;
use playproof_protocol::{Cell, Description, Movement, Observation, Tile};

use super::Belief;
pub(crate) use free::FreeChart;
pub(crate) use grid::{Chart, bars_entry, each_endangered};
pub(crate) use mesh::MeshChart;
pub(crate) use scene::{Scene, present, unnamed};

/// What an agent knows of the ground. It is part of the belief, and outlives each goal.
#[derive(Clone, Debug, Default)]
pub(crate) enum Terrain {
    #[default]
    None,
    Grid(Chart),
    Mesh(Box<MeshChart>),
    Free(Box<FreeChart>),
}

impl Terrain {
    pub fn new(game: &Description) -> Self {
        match &game.movement {
            Movement::Grid { action, diagonals } => Self::Grid(Chart::new(action, *diagonals)),
            &Movement::Mesh { ref action, speed, radius, shrunk, sight } => {
                // With no sight declared, only walking close by is sure to find what is there.
                let (knows_all, sight) = (
                    sight.is_none(),
                    sight.unwrap_or((game.reach * 2.0).max(radius * 8.0).max(speed * 2.0)),
                );
                let settings = Settings { radius, shrunk, sight, knows_all };
                Self::Mesh(Box::new(MeshChart::new(action, speed, settings)))
            }
            &Movement::Free { ref action, speed, radius, sight } => {
                let settings = Settings { radius, shrunk: false, sight, knows_all: false };
                Self::Free(Box::new(FreeChart::new(action, speed, settings)))
            }
            _ => Self::None,
        }
    }

    /// Takes in an observation whose entities `belief` has already merged.
    pub fn observe(belief: &mut Belief, observation: &Observation) -> Result<(), String> {
        if observation.new_map {
            belief.map_began = belief.step();
        }
        let Belief { terrain, description, known, changed, .. } = belief;
        if observation.new_map && matches!(terrain, Self::Grid(_)) {
            *terrain = Self::new(description);
        }
        if let Self::Grid(chart) = terrain {
            let all = observation.new_map.then(|| (0..known.len()).collect());
            let changed = all.as_ref().unwrap_or(changed);
            chart.observe(observation, &description.kinds, known, changed);
            return Ok(());
        }
        let mut terrain = std::mem::take(terrain);
        let result = match &mut terrain {
            Self::None | Self::Grid(_) => Ok(()),
            Self::Mesh(chart) => chart.observe(belief, observation),
            Self::Free(chart) => chart.observe(belief, observation),
        };
        belief.terrain = terrain;
        result
    }

    pub fn grid(&self) -> Option<&Chart> {
        if let Self::Grid(chart) = self { Some(chart) } else { None }
    }

    fn mesh(&self) -> Option<&MeshChart> {
        if let Self::Mesh(chart) = self { Some(chart) } else { None }
    }

    fn mesh_mut(&mut self) -> Option<&mut MeshChart> {
        if let Self::Mesh(chart) = self { Some(chart) } else { None }
    }

    fn free(&self) -> Option<&FreeChart> {
        if let Self::Free(chart) = self { Some(chart) } else { None }
    }

    fn free_mut(&mut self) -> Option<&mut FreeChart> {
        if let Self::Free(chart) = self { Some(chart) } else { None }
    }

    /// The ground at a cell of a grid.
    pub fn ground(&self, cell: Cell) -> Option<Tile> {
        match self {
            Self::Grid(chart) => chart.map.ground(cell),
            _ => None,
        }
    }

    pub fn set_ground(&mut self, cell: Cell, tile: Tile) {
        if let Self::Grid(chart) = self {
            chart.map.set_tile(cell, tile);
        }
    }

    /// Takes the ground of `other`, which has no entities drawn on it.
    pub fn adopt(&mut self, other: Self) {
        match (self, other) {
            (Self::Mesh(chart), Self::Mesh(other)) => chart.adopt(*other),
            (Self::Free(chart), Self::Free(other)) => chart.adopt(*other),
            (terrain, other) => *terrain = other,
        }
    }
}
