//! Drawing the layout of each kind of ground.

use playproof_protocol::Point;

use super::aim::Aim;
use super::areas::{Access, Area, Layout};
use super::{grid, open};
use crate::belief::Belief;
use crate::belief::terrain::Terrain;

impl Layout {
    /// Maps the ground that joins the agent or `anchors`, through any gates.
    pub fn of(belief: &Belief, anchors: &[Point]) -> Self {
        let starts: Vec<Point> = anchors.iter().copied().chain([belief.position()]).collect();
        match &belief.terrain {
            Terrain::Grid(_) => grid::layout(belief, &starts),
            Terrain::Mesh(_) => open::layout(belief, &starts),
            terrain => {
                let frontier = matches!(terrain, Terrain::Free(_)).then_some(starts[0]);
                let anywhere =
                    |entity| vec![Access { area: 0, aim: Aim::Entity(entity), touches: true }];
                Self {
                    areas: vec![Area { spots: vec![starts[0]], frontier, ..Area::default() }],
                    access: (0..belief.known.len()).map(anywhere).collect(),
                    ..Self::default()
                }
            }
        }
    }

    /// The area in which an agent at `point` is.
    pub fn locate(&self, belief: &Belief, point: Point) -> Option<usize> {
        match &belief.terrain {
            Terrain::Grid(_) => self.by_cell.get(&point.cell()).copied(),
            Terrain::Mesh(_) => open::locate(self, belief, point),
            _ => Some(0),
        }
    }

    /// Whether there may still be more to see from a spot that was a frontier.
    pub fn is_frontier(belief: &Belief, spot: Point) -> bool {
        match &belief.terrain {
            Terrain::Grid(chart) => chart.map.is_worth_a_visit(spot.cell()),
            _ => true,
        }
    }

    /// A number that grows when more of a grid is seen. Other ground has none.
    pub fn ground_seen(belief: &Belief) -> Option<usize> {
        match &belief.terrain {
            Terrain::Grid(chart) => Some(chart.map.cells_seen()),
            _ => None,
        }
    }
}
