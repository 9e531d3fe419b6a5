//! Which ground an agent has seen. The edge of the mesh and solid obstacles hide what is behind.

use std::sync::Arc;

use playproof_protocol::Point;

use super::geometry::{apart, centre, lerp};
use super::surface::Spot;
use super::{Mesh, Obstacle};

/// How much of one patch has been seen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Seen {
    /// Any of it, so that routes may cross it.
    glimpsed: bool,
    /// One bit for each corner that has been in sight.
    corners: u32,
    /// As much as can be, though a corner may be hidden.
    visited: bool,
}

impl Seen {
    pub fn is_surveyed(self) -> bool {
        self.visited || self.corners == u32::MAX
    }
}

impl Mesh {
    /// Learns the ground that an agent at `position` sees. Says whether any of it was new.
    pub fn look_from(&mut self, position: Point) -> bool {
        let Some(eye) = self.patch_at(position) else { return false };
        let mut news = Vec::new();
        let mut glimpsed = vec![eye.piece];
        for patch in self.ground.near(&[eye.point], self.settings.sight) {
            let before = self.seen[patch].corners;
            let corners = if before == u32::MAX {
                before
            } else {
                self.corners_seen(eye, patch, &mut glimpsed)
            };
            if corners != before {
                news.push((patch, corners));
            }
        }
        glimpsed.retain(|patch| !self.seen[*patch].glimpsed);
        if news.is_empty() && glimpsed.is_empty() {
            return false;
        }
        let seen = Arc::make_mut(&mut self.seen);
        news.into_iter().for_each(|(patch, corners)| seen[patch].corners = corners);
        glimpsed.into_iter().for_each(|patch| seen[patch].glimpsed = true);
        true
    }

    /// Whether there is more to see of the ground at `point`.
    pub fn is_frontier(&self, point: Point) -> bool {
        self.patch_at(point).is_some_and(|spot| !self.seen[spot.piece].is_surveyed())
    }

    /// Stops the ground at `point` being a frontier: the agent has come as near as it can.
    pub fn mark_visited(&mut self, point: Point) {
        if let Some(spot) = self.patch_at(point) {
            let seen = &mut Arc::make_mut(&mut self.seen)[spot.piece];
            (seen.visited, seen.glimpsed) = (true, true);
        }
    }

    /// Makes all ground worth seeing again. Routes may still cross what was known.
    pub fn forget_survey(&mut self) {
        for seen in Arc::make_mut(&mut self.seen) {
            (seen.corners, seen.visited) = (0, false);
        }
    }

    pub(super) fn knows(&self, patch: usize) -> bool {
        self.settings.knows_all || self.seen[patch].glimpsed
    }

    /// Makes what an obstacle was hiding worth another visit.
    pub(super) fn uncover(&mut self, obstacle: &Obstacle) {
        for patch in self.ground.near(&obstacle.footprint(), obstacle.margin(&self.settings)) {
            if self.seen[patch].visited {
                Arc::make_mut(&mut self.seen)[patch].visited = false;
            }
        }
    }

    fn corners_seen(&self, eye: Spot, patch: usize, glimpsed: &mut Vec<usize>) -> u32 {
        let surface = &self.ground.surface;
        let corners = self.ground.corners(patch);
        let (middle, count) = (centre(corners), corners.len().min(31));
        let mut seen = self.seen[patch].corners | u32::MAX << count;
        for bit in 0..count {
            let point = lerp(corners[bit * corners.len() / count], middle, 0.02);
            if seen & 1 << bit != 0 || point.distance(eye.point) > self.settings.sight {
                continue;
            }
            if let Some(portals) = surface.sweep(eye, point, |it| it == patch, |_| true)
                && !self.is_hidden(eye.point, point)
            {
                seen |= 1 << bit;
                glimpsed.extend(portals.iter().flat_map(|portal| surface.portals[*portal].pieces));
            }
        }
        seen
    }

    pub(super) fn is_hidden(&self, eye: Point, point: Point) -> bool {
        self.obstacles.iter().filter(|it| it.is_solid()).any(|obstacle| {
            let entry = obstacle.outline(self.settings.tolerance()).entry(eye, point);
            entry.is_some_and(|at| apart(at, eye) > 0.0 && obstacle.affects(at.y, &self.settings))
        })
    }
}
