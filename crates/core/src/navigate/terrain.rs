use playproof_nav::grid::KnownMap;
use playproof_nav::mesh::Mesh;

use super::fixed::Fixed;
use super::grid::GridNavigator;
use super::navigator::Navigator;
use super::open::{FreeNavigator, MeshNavigator};
use crate::belief::Belief;
use crate::belief::terrain::Terrain;

/// The grid that the agent has seen, if the game has one.
pub fn known_grid(belief: &Belief) -> Option<&KnownMap> {
    if let Terrain::Grid(chart) = &belief.terrain { Some(&chart.map) } else { None }
}

/// The mesh that the agent has been sent, if the game has one.
pub fn known_mesh(belief: &Belief) -> Option<&Mesh> {
    if let Terrain::Mesh(chart) = &belief.terrain { Some(&chart.mesh) } else { None }
}

impl Terrain {
    /// The navigator for a goal that begins at step `began`.
    pub(super) fn navigator(&self, began: u64) -> Box<dyn Navigator> {
        match self {
            Self::None => Box::new(Fixed),
            Self::Grid(_) => Box::new(GridNavigator::new(began)),
            Self::Mesh(chart) => Box::new(MeshNavigator::new(chart, began)),
            Self::Free(chart) => Box::new(FreeNavigator::new(chart, began)),
        }
    }
}
