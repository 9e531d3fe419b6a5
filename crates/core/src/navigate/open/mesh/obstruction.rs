//! Why there is no way.

use playproof_nav::mesh::{Mesh, Obstacle};
use playproof_protocol::Point;

use super::steering::MeshNavigator;
use crate::belief::Belief;
use crate::belief::terrain::MeshChart;
use crate::navigate::navigator::{Obstruction, Place};

/// Trying a blocker takes a search, so only the nearest are tried.
const MOST_SUSPECTS: usize = 64;

impl MeshNavigator {
    pub(super) fn explain(&self, belief: &Belief, place: Option<&Place>) -> Obstruction {
        let (chart, position) = (MeshChart::of(belief), belief.position());
        if chart.mesh.locate(position).is_none() {
            let fault =
                format!("the agent, at {position}, is not on any polygon that the game has sent");
            return Obstruction { fault: Some(fault), ..Obstruction::default() };
        }
        if chart.mesh.route(position, position).is_none() {
            let fault = format!(
                "the agent, at {position}, has no room to stand; check the movement's `radius` and `shrunk`"
            );
            return Obstruction { fault: Some(fault), ..Obstruction::default() };
        }
        let leads_on = |mesh: Mesh| {
            place.is_some_and(|place| Self::approach(belief, &mesh, place).is_some())
                || mesh.route_to_frontier(position, None).is_some()
        };
        let obstacles = chart.scene.in_the_way(belief, place, None);
        let without = |suspect: Option<usize>| -> Vec<Obstacle> {
            obstacles
                .iter()
                .filter(|(entity, _)| Some(*entity) != suspect)
                .map(|(_, it)| *it)
                .collect()
        };
        let mut blockers: Vec<usize> =
            obstacles.iter().filter(|(_, it)| it.is_solid()).map(|(entity, _)| *entity).collect();
        let distance = |entity: &usize| belief.distance_to(&belief.known[*entity]);
        blockers.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        blockers.truncate(MOST_SUSPECTS);
        blockers.retain(|entity| leads_on(self.map_with(belief, without(Some(*entity)))));

        let is_snagged = leads_on(chart.mesh.supposing(without(None)));
        let snags = || self.snags.given_up().filter(|_| is_snagged);
        for culprit in snags().filter_map(|snag| snag.culprit) {
            if !blockers.contains(&culprit) {
                blockers.push(culprit);
            }
        }
        let refused = snags()
            .find(|snag| snag.culprit.is_none())
            .map(|snag| (rounded(snag.from), rounded(snag.at)));
        let is_groundless = place.is_some_and(|place| {
            let bare = chart.mesh.supposing(Vec::new());
            let ground = bare.closest_approach(chart.scene.box_of(place), chart.range(belief));
            blockers.is_empty() && refused.is_none() && ground.is_none()
        });
        Obstruction { blockers, refused, is_groundless, ..Obstruction::default() }
    }
}

fn rounded(point: Point) -> Point {
    let short = |part: f64| (part * 100.0).round() / 100.0;
    Point::new(short(point.x), short(point.y), short(point.z))
}
