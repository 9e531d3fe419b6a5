//! The polygons that a game has sent, joined where their edges meet.

use std::collections::BTreeSet;

use playproof_protocol::Point;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::Settings;
use super::geometry::{
    Flat, NOISE, Outline, apart, bounds, edges, lerp, nearest_on_segment, segments_meet,
    share_along,
};
use super::polygon::{BadPolygon, MAX_PATCHES, into_patches, tidy};
use super::surface::{Portal, Surface};

#[derive(Clone, Debug, Default)]
pub(super) struct Ground {
    /// Uncut: each piece is a whole patch.
    pub surface: Surface,
    index: RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>,
    /// The sorted corners of each polygon, to know one that is sent again.
    received: BTreeSet<Vec<[u64; 3]>>,
}

impl Ground {
    pub fn has(&self, corners: &[Point]) -> bool {
        self.received.contains(&identity(corners))
    }

    pub fn add(&mut self, corners: &[Point], settings: &Settings) -> Result<(), BadPolygon> {
        let tolerance = settings.tolerance();
        if let Some(tidied) = tidy(corners, tolerance)? {
            let room = MAX_PATCHES - self.surface.pieces.len();
            for patch in into_patches(tidied, settings.patch_width(), tolerance, room)? {
                self.add_patch(patch, settings);
            }
        }
        self.received.insert(identity(corners));
        Ok(())
    }

    /// The patches, of any storey, that may come within `margin` of the box around `points`.
    pub fn near(&self, points: &[Point], margin: f64) -> Vec<usize> {
        let [low, high] = bounds(points);
        let area = AABB::from_corners(low.map(|it| it - margin), high.map(|it| it + margin));
        let mut patches: Vec<usize> =
            self.index.locate_in_envelope_intersecting(area).map(|entry| entry.data).collect();
        patches.sort_unstable();
        patches
    }

    pub fn corners(&self, patch: usize) -> &[Point] {
        &self.surface.pieces[patch].corners
    }

    /// The surface with everything within `clearance` of an unjoined edge closed.
    pub fn eroded(&self, clearance: f64, tolerance: f64) -> Surface {
        let mut surface = self.surface.clone();
        if clearance > 0.0 {
            for patch in 0..self.surface.pieces.len() {
                for wall in self.walls(patch, tolerance) {
                    let outline =
                        Outline::around(&wall, Flat::between(wall[0], wall[1]).unit(), clearance);
                    for beside in self.joined_near(patch, wall, clearance * 1.1) {
                        surface.carve(beside, &outline, f64::INFINITY, |_| true);
                    }
                }
            }
        }
        surface
    }

    fn add_patch(&mut self, corners: Vec<Point>, settings: &Settings) {
        let mut portals = Vec::new();
        let patch = self.surface.pieces.len();
        for edge in edges(&corners) {
            for other in self.near(&edge, settings.tolerance()) {
                let shared =
                    edges(self.corners(other)).filter_map(|it| shared_part(edge, it, settings));
                portals.extend(shared.map(|ends| Portal { ends, pieces: [patch, other] }));
            }
        }
        let [low, high] = bounds(&corners);
        self.index.insert(GeomWithData::new(Rectangle::from_corners(low, high), patch));
        self.surface.add_patch(corners);
        portals.into_iter().for_each(|portal| self.surface.join(portal));
    }

    /// The stretches of a patch's edges that lead nowhere.
    fn walls(&self, patch: usize, tolerance: f64) -> Vec<[Point; 2]> {
        let mut walls = Vec::new();
        for [a, b] in edges(self.corners(patch)) {
            let on_edge =
                |end: &Point| apart(nearest_on_segment(a, b, *end), *end) <= 2.0 * tolerance;
            let mut open: Vec<[f64; 2]> = (self.surface.portals_of(patch))
                .map(|portal| portal.ends_from(patch))
                .filter(|ends| ends.iter().all(on_edge))
                .map(|ends| ends.map(|end| share_along(a, b, end)))
                .filter(|[start, end]| start < end)
                .collect();
            open.sort_by(|one, other| one[0].total_cmp(&other[0]));
            let mut reached = 0.0;
            for [start, end] in open.into_iter().chain([[1.0, 1.0]]) {
                if (start - reached) * apart(a, b) > 3.0 * tolerance {
                    walls.push([lerp(a, b, reached), lerp(a, b, start)]);
                }
                reached = end.max(reached);
            }
        }
        walls
    }

    /// Following portals, not the index, leaves other storeys alone.
    fn joined_near(&self, patch: usize, wall: [Point; 2], distance: f64) -> Vec<usize> {
        let (mut found, mut done) = (vec![patch], 0);
        while let Some(&patch) = found.get(done) {
            done += 1;
            for portal in self.surface.portals_of(patch) {
                let next = portal.across_from(patch);
                if !found.contains(&next) && segments_meet(wall, portal.ends, distance) {
                    found.push(next);
                }
            }
        }
        found
    }
}

fn identity(corners: &[Point]) -> Vec<[u64; 3]> {
    let mut bits: Vec<_> = corners.iter().map(|it| [it.x, it.y, it.z].map(f64::to_bits)).collect();
    bits.sort_unstable();
    bits
}

/// The stretch along which two edges face each other, running as the first does.
fn shared_part(edge: [Point; 2], other: [Point; 2], settings: &Settings) -> Option<[Point; 2]> {
    let [a, b] = edge;
    let (start, end) = (share_along(a, b, other[1]).max(0.0), share_along(a, b, other[0]).min(1.0));
    let shorter = apart(a, b).min(apart(other[0], other[1]));
    // Polygons that only touch at a corner are not joined, even if rounding makes them overlap.
    if (end - start) * apart(a, b) <= settings.tolerance().min(shorter / 2.0).max(NOISE) {
        return None;
    }
    let ends = [lerp(a, b, start), lerp(a, b, end)];
    let meets = |end: &Point| {
        let facing = nearest_on_segment(other[0], other[1], *end);
        apart(facing, *end) <= settings.tolerance() && (facing.y - end.y).abs() <= settings.kerb()
    };
    ends.iter().all(meets).then_some(ends)
}
