//! Things that stand on the mesh and come and go.

use playproof_protocol::Point;

use super::Settings;
use super::geometry::{Flat, Outline, gap};
use super::polygon::in_range;

/// An axis-aligned box that an agent can't enter, or would rather keep away from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obstacle {
    centre: Point,
    size: Point,
    /// The extra cost of each unit walked near it.
    pub(super) weight: f64,
    range: f64,
}

impl Obstacle {
    /// A solid box. One with no size is taken to be as big as an agent.
    pub fn solid(centre: Point, size: Point) -> Self {
        Self::hazard(centre, size, f64::INFINITY, 0.0)
    }

    /// A box that makes each unit walked within `range` of it worth `cost` more units to avoid.
    pub fn hazard(centre: Point, size: Point, cost: f64, range: f64) -> Self {
        let size = Point::new(size.x.abs(), size.y.abs(), size.z.abs());
        Self { centre, size, weight: cost.max(0.0), range: range.max(0.0) }
    }

    /// The extra cost of a unit walked by an agent whose centre is at `point`.
    pub(crate) fn cost_at(&self, point: Point, settings: &Settings) -> f64 {
        let is_near = gap(point, self.centre, self.size) < self.margin(settings);
        // With no ground to go by, the agent's position may be its middle, above a low box.
        let above_bottom = point.y - (self.centre.y - self.size.y / 2.0);
        let shares_floor = (0.0..settings.height()).contains(&above_bottom);
        if is_near && (shares_floor || self.affects(point.y, settings)) { self.weight } else { 0.0 }
    }

    pub(super) fn is_sound(&self) -> bool {
        in_range(self.centre) && in_range(self.size) && self.range.is_finite()
    }

    /// Whether an agent can't enter it at all.
    pub fn is_solid(&self) -> bool {
        self.weight.is_infinite()
    }

    pub(super) fn footprint(&self) -> [Point; 4] {
        let (x, z) = (self.size.x / 2.0, self.size.z / 2.0);
        [(-x, -z), (x, -z), (x, z), (-x, z)].map(|(x, z)| Flat::new(x, z).from(self.centre))
    }

    /// How far from the footprint an agent's centre is affected.
    pub(super) fn margin(&self, settings: &Settings) -> f64 {
        let own =
            if self.size == Point::default() && self.range == 0.0 { settings.girth() } else { 0.0 };
        own + self.range + settings.clearance().max(settings.tolerance())
    }

    pub(super) fn outline(&self, margin: f64) -> Outline {
        Outline::around(&self.footprint(), Flat::new(1.0, 0.0), margin)
    }

    /// Whether it concerns an agent on ground at this height.
    pub(super) fn affects(&self, ground: f64, settings: &Settings) -> bool {
        let height = settings.height();
        let (bottom, top) = (self.centre.y - self.size.y / 2.0, self.centre.y + self.size.y / 2.0);
        // A door that ends flush with the floor above must not block that floor. Anything flat or
        // without a size may lie a little under a baked mesh, which floats.
        let tall = self.is_solid() && self.size.y > height / 2.0;
        let top = if tall { top - settings.kerb() } else { top + height / 2.0 };
        ground > bottom - height && ground < top
    }
}
