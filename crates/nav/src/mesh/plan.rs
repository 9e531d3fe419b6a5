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
        let end =
            self.footing(surface, to).filter(|it| self.knows(surface.pieces[it.piece].patch))?;
        self.plan(from, &|piece| (piece == end.piece).then_some((end.point, 0.0)), Some(end.point))
    }

    /// A short route to somewhere close to a box, which may be solid or off the mesh. It ends on the
    /// box's own side of any wall, within `range` of it, at a point that is `near_enough`.
    pub fn approach(
        &self,
        from: Point,
        (target, size): (Point, Point),
        range: f64,
        near_enough: impl Fn(Point) -> bool,
    ) -> Option<Route> {
        let pieces = &self.terrain().surface.pieces;
        let goals: BTreeMap<usize, (Point, f64)> =
            (self.standpoints(target, size, range).into_iter())
                .filter(|spot| self.knows(pieces[spot.piece].patch) && near_enough(spot.point))
                .map(|spot| (spot.piece, (spot.point, apart(spot.point, target) * EAGERNESS)))
                .collect();
        if goals.is_empty() {
            return None;
        }
        self.plan(from, &|piece| goals.get(&piece).copied(), Some(target))
    }

    /// How close to a box's centre, ignoring height, an agent has room to stand.
    pub fn closest_approach(&self, (target, size): (Point, Point), range: f64) -> Option<f64> {
        let spots = self.standpoints(target, size, range);
        spots.iter().map(|spot| apart(spot.point, target)).min_by(f64::total_cmp)
    }

    /// Whether an agent at `position` is on a box's own storey, with no wall in between.
    pub fn faces(&self, position: Point, (target, size): (Point, Point), range: f64) -> bool {
        let (_, anchors) = self.anchors(target, size, range);
        self.patch_at(position)
            .is_some_and(|at| anchors.iter().any(|it| self.in_line(*it, at.piece, at.point)))
    }

    /// The point nearest a box on each open piece that faces it.
    fn standpoints(&self, target: Point, size: Point, range: f64) -> Vec<Spot> {
        let surface = &self.terrain().surface;
        let (patches, anchors) = self.anchors(target, size, range);
        let faces = |spot: &Spot| {
            anchors.iter().any(|it| self.in_line(*it, surface.pieces[spot.piece].patch, spot.point))
        };
        (patches.into_iter().flat_map(|patch| surface.pieces_of(patch)))
            .filter(|piece| surface.pieces[*piece].is_open())
            .map(|piece| Spot { piece, point: nearest_in(&surface.pieces[piece].corners, target) })
            .filter(faces)
            .collect()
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

    /// The patches around a box, and the ground that it belongs to: the nearest, and any about as
    /// near, like both sides of a door.
    fn anchors(&self, target: Point, size: Point, range: f64) -> (Vec<usize>, Vec<Spot>) {
        if !in_range(target) || !in_range(size) {
            return Default::default();
        }
        let patches = self.ground.near(&[target], range.min(1e9) + size.x.abs().max(size.z.abs()));
        let misfit = |ground: Point| {
            let within = |value: f64, middle: f64, size: f64| {
                value.clamp(middle - size.abs() / 2.0, middle + size.abs() / 2.0)
            };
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
        (patches, spots)
    }

    fn plan(
        &self,
        from: Point,
        goal: &dyn Fn(usize) -> Option<(Point, f64)>,
        toward: Option<Point>,
    ) -> Option<Route> {
        let terrain = self.terrain();
        let mut start = self.footing(&terrain.surface, from)?;
        let (moves, end) =
            search(terrain, start, &Quest { goal, known: &|it| self.knows(it), toward })?;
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
            let points =
                smooth(&terrain.surface, start, std::mem::take(&mut corridor), stop, &free);
            waypoints.extend(points.into_iter().map(|point| Waypoint { point, link: link.take() }));
            if let Some(leap) = leap {
                (start, link) = (leap.to, Some(self.links[leap.link].clone()));
            }
        }
        Some(Route { waypoints })
    }
}
