//! The routes that goals ask for.

use std::collections::BTreeMap;

use playproof_protocol::Point;

use super::geometry::{apart, centre, lerp, nearest_in};
use super::polygon::in_range;
use super::search::{Move, Quest, search};
use super::smooth::smooth;
use super::surface::{Piece, Spot};
use super::{Mesh, Route, Waypoint};

/// How many units of walking are worth ending one unit nearer the target.
const EAGERNESS: f64 = 4.0;

impl Mesh {
    /// A short route over known ground to the place nearest `to` where an agent has room.
    pub fn route(&self, from: Point, to: Point) -> Option<Route> {
        let surface = &self.terrain().surface;
        let end = self.footing(surface, to).filter(|it| self.knows(surface.pieces[it.piece].patch))?;
        self.plan(from, &|piece| (piece == end.piece).then_some((end.point, 0.0)), Some(end.point))
    }

    /// A short route to somewhere close to a box, which may be solid or off the mesh. It ends on the
    /// box's own side of any wall, within `range` of its footprint, at a point that is `near_enough`.
    pub fn approach(
        &self,
        from: Point,
        (target, size): (Point, Point),
        range: f64,
        near_enough: impl Fn(Point) -> bool,
    ) -> Option<Route> {
        if !in_range(target) || !in_range(size) {
            return None;
        }
        let surface = &self.terrain().surface;
        let range = range + size.x.abs().max(size.z.abs());
        let patches = self.ground.near(&[target], range);
        let anchors = self.anchors(&patches, target, size);
        let mut goals = BTreeMap::new();
        for &patch in patches.iter().filter(|patch| self.knows(**patch)) {
            for piece in surface.pieces_of(patch).filter(|it| surface.pieces[*it].is_open()) {
                let point = nearest_in(&surface.pieces[piece].corners, target);
                if near_enough(point) && anchors.iter().any(|it| self.in_line(*it, patch, point)) {
                    goals.insert(piece, (point, apart(point, target) * EAGERNESS));
                }
            }
        }
        if goals.is_empty() {
            return None;
        }
        self.plan(from, &|piece| goals.get(&piece).copied(), Some(target))
    }

    /// A route to the unseen ground that is the shortest walk away. With `toward`, the distance from
    /// there to that point counts too.
    pub fn route_to_frontier(&self, from: Point, toward: Option<Point>) -> Option<Route> {
        let surface = &self.terrain().surface;
        let toward = toward.filter(|it| in_range(*it));
        let goal = |piece: usize| {
            let piece = &surface.pieces[piece];
            if self.seen[piece.patch].is_surveyed() {
                return None;
            }
            let point = centre(&piece.corners);
            Some((point, toward.map_or(0.0, |it| it.distance(point))))
        };
        // Overlapping polygons and slivers can put a point on two patches. Only a frontier that
        // `mark_visited` would settle is offered, or the agent would come back for ever.
        let settles = |piece| goal(piece).filter(|(point, _)| self.is_frontier(*point));
        self.plan(from, &settles, toward)
    }

    /// Whether an agent has room all along the straight line between two points.
    pub fn is_clear(&self, from: Point, to: Point) -> bool {
        let surface = &self.terrain().surface;
        let (Some(start), Some(end)) = (self.footing(surface, from), self.footing(surface, to)) else {
            return false;
        };
        let worst = surface.pieces[start.piece].weight.max(surface.pieces[end.piece].weight);
        apart(end.point, to) <= self.settings.tolerance()
            && surface.sweep(start, end.point, |it| it == end.piece, |it| it.weight <= worst).is_some()
    }

    /// The ground that a box belongs to: the nearest, and any about as near, like both sides of a door.
    fn anchors(&self, patches: &[usize], target: Point, size: Point) -> Vec<Spot> {
        let misfit = |ground: Point| {
            let within = |value: f64, middle: f64, size: f64| value.clamp(middle - size.abs() / 2.0, middle + size.abs() / 2.0);
            let (x, z) = (within(ground.x, target.x, size.x), within(ground.z, target.z, size.z));
            self.misfit(ground, Point::new(x, target.y - size.y.abs() / 2.0, z))
        };
        let spot = |&piece: &usize| {
            let corners = self.ground.corners(piece);
            Spot { piece, point: lerp(nearest_in(corners, target), centre(corners), 1e-6) }
        };
        let mut spots: Vec<Spot> = patches.iter().map(spot).collect();
        let best = spots.iter().map(|it| misfit(it.point)).fold(f64::INFINITY, f64::min);
        spots.retain(|it| misfit(it.point) <= best + self.settings.girth() / 4.0);
        spots
    }

    fn plan(
        &self,
        from: Point,
        goal: &dyn Fn(usize) -> Option<(Point, f64)>,
        toward: Option<Point>,
    ) -> Option<Route> {
        let terrain = self.terrain();
        let mut start = self.footing(&terrain.surface, from)?;
        let (moves, end) = search(terrain, start, &Quest { goal, known: &|it| self.knows(it), toward })?;
        let free = |piece: &Piece| piece.weight == 1.0 && self.knows(piece.patch);
        let (mut waypoints, mut corridor, mut link) = (Vec::new(), Vec::new(), None);
        for step in moves.into_iter().map(Some).chain([None]) {
            let leap = match step {
                Some(Move::Through(portal)) => {
                    corridor.push(portal);
                    continue;
                }
                Some(Move::Leap(leap)) => Some(leap),
                None => None,
            };
            let stop = leap.map_or(end, |leap| leap.from);
            let points = smooth(&terrain.surface, start, std::mem::take(&mut corridor), stop, &free);
            waypoints.extend(points.into_iter().map(|point| Waypoint { point, link: link.take() }));
            if let Some(leap) = leap {
                (start, link) = (leap.to, Some(self.links[leap.link].clone()));
            }
        }
        Some(Route { waypoints })
    }
}
