//! What one agent knows of a mesh, and where on it a point is.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use playproof_protocol::{Link, Point};

use super::geometry::{apart, nearest_in};
use super::ground::Ground;
use super::polygon::in_range;
use super::sight::Seen;
use super::surface::{Spot, Surface};
use super::{BadPolygon, Obstacle, Settings};

/// One agent's map. Clones share everything until one of them changes.
#[derive(Clone, Debug)]
pub struct Mesh {
    pub(super) settings: Settings,
    pub(super) ground: Arc<Ground>,
    /// One for each patch.
    pub(super) seen: Arc<Vec<Seen>>,
    pub(super) links: Arc<Vec<Link>>,
    pub(super) obstacles: Arc<Vec<Obstacle>>,
    /// These two are worked out when a plan needs them, since maps change more often than that.
    eroded: Arc<OnceLock<Surface>>,
    terrain: Arc<OnceLock<Terrain>>,
}

/// The ground as a search sees it.
#[derive(Debug)]
pub(super) struct Terrain {
    pub surface: Surface,
    /// The links that start on each piece.
    pub leaps: BTreeMap<usize, Vec<Leap>>,
}

/// A link, with the places nearest its ends where an agent can stand.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leap {
    pub link: usize,
    pub from: Spot,
    pub to: Spot,
}

impl Mesh {
    /// A map with no ground yet.
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            ground: Arc::default(),
            seen: Arc::default(),
            links: Arc::default(),
            obstacles: Arc::default(),
            eroded: Arc::default(),
            terrain: Arc::default(),
        }
    }

    /// The agent that it is for.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Adds a convex polygon, wound either way. A repeat, or one with no area, is skipped.
    pub fn add_polygon(&mut self, corners: &[Point]) -> Result<(), BadPolygon> {
        if !self.ground.has(corners) {
            Arc::make_mut(&mut self.ground).add(corners, &self.settings)?;
            Arc::make_mut(&mut self.seen).resize(self.ground.surface.pieces.len(), Seen::default());
            self.eroded = Arc::default();
            self.changed();
        }
        Ok(())
    }

    /// Adds a one-way link. It is used once there is ground near both its ends.
    pub fn add_link(&mut self, link: &Link) {
        if in_range(link.from) && in_range(link.to) && !self.links.contains(link) {
            Arc::make_mut(&mut self.links).push(link.clone());
            self.changed();
        }
    }

    /// Replaces all obstacles. Says whether that changed any.
    pub fn set_obstacles(&mut self, mut obstacles: Vec<Obstacle>) -> bool {
        obstacles.retain(Obstacle::is_sound);
        let differs = *self.obstacles != obstacles;
        if differs {
            let before = std::mem::replace(&mut self.obstacles, Arc::new(obstacles));
            for gone in before.iter().filter(|it| it.is_solid()) {
                if !self.obstacles.contains(gone) {
                    self.uncover(gone);
                }
            }
            self.changed();
        }
        differs
    }

    /// The same map with other obstacles, to ask what would be if.
    pub fn supposing(&self, mut obstacles: Vec<Obstacle>) -> Self {
        obstacles.retain(Obstacle::is_sound);
        if *self.obstacles == obstacles {
            return self.clone();
        }
        Self { obstacles: Arc::new(obstacles), terrain: Arc::default(), ..self.clone() }
    }

    /// The ground under or nearest a point, on the storey that an agent there would stand on.
    pub fn locate(&self, point: Point) -> Option<Point> {
        self.patch_at(point).map(|spot| spot.point)
    }

    pub(super) fn patch_at(&self, point: Point) -> Option<Spot> {
        if !in_range(point) {
            return None;
        }
        let range = self.settings.height();
        (self.ground.near(&[point], range).into_iter())
            .map(|piece| Spot { piece, point: nearest_in(self.ground.corners(piece), point) })
            .filter(|spot| apart(spot.point, point) <= range && spot.point.y <= point.y + range)
            .min_by(|a, b| self.misfit(a.point, point).total_cmp(&self.misfit(b.point, point)))
    }

    /// How badly `ground` explains an agent at `point`. Engines report an agent's feet or its
    /// middle, and baked meshes float, so a band of heights fits almost equally well.
    pub(super) fn misfit(&self, ground: Point, point: Point) -> f64 {
        let (above, height) = (point.y - ground.y, self.settings.height());
        let outside_band = (above - height * 0.75).max(-above - height * 0.4).max(0.0);
        apart(ground, point) + outside_band + above.abs() * 0.01
    }

    /// The nearest place to `point` where an agent has room, with no wall in between.
    pub(super) fn footing(&self, surface: &Surface, point: Point) -> Option<Spot> {
        let base = self.patch_at(point)?;
        let on = |piece: usize| Spot {
            piece,
            point: nearest_in(&surface.pieces[piece].corners, base.point),
        };
        let open = |piece: &usize| surface.pieces[*piece].is_open();
        let mut here = surface.pieces_of(base.piece).filter(open).map(on);
        here.find(|spot| apart(spot.point, base.point) < 1e-9).or_else(|| {
            let range = self.settings.height();
            let patches = self.ground.near(&[base.point], range);
            let pieces = patches.into_iter().flat_map(|patch| surface.pieces_of(patch));
            let distance = |spot: &Spot| apart(spot.point, base.point);
            let mut spots: Vec<Spot> =
                pieces.filter(open).map(on).filter(|it| distance(it) <= range).collect();
            spots.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
            spots
                .into_iter()
                .find(|spot| self.in_line(base, surface.pieces[spot.piece].patch, spot.point))
        })
    }

    /// Whether there is ground all the way from a spot on a patch to a point on another.
    pub(super) fn in_line(&self, from: Spot, patch: usize, to: Point) -> bool {
        self.ground.surface.sweep(from, to, |it| it == patch, |_| true).is_some()
    }

    pub(super) fn terrain(&self) -> &Terrain {
        self.terrain.get_or_init(|| {
            let settings = &self.settings;
            let clearance = if settings.shrunk { 0.0 } else { settings.clearance() };
            let eroded =
                self.eroded.get_or_init(|| self.ground.eroded(clearance, settings.tolerance()));
            let mut surface = eroded.clone();
            // Links are placed before obstacles are, so that one can't be taken from beside a
            // door that stands on it.
            let ends = |link: &Link| {
                Some([self.footing(eroded, link.from)?, self.footing(eroded, link.to)?])
            };
            for obstacle in self.obstacles.iter() {
                let margin = obstacle.margin(settings);
                let outline = obstacle.outline(margin);
                for patch in self.ground.near(&obstacle.footprint(), margin) {
                    surface
                        .carve(patch, &outline, obstacle.weight, |y| obstacle.affects(y, settings));
                }
            }
            let still_open = |end: Spot| {
                self.footing(&surface, end.point)
                    .filter(|it| apart(it.point, end.point) <= settings.kerb())
            };
            let mut leaps = BTreeMap::<usize, Vec<Leap>>::new();
            for (link, ends) in self.links.iter().map(ends).enumerate() {
                if let Some([Some(from), Some(to)]) = ends.map(|ends| ends.map(still_open)) {
                    leaps.entry(from.piece).or_default().push(Leap { link, from, to });
                }
            }
            Terrain { surface, leaps }
        })
    }

    fn changed(&mut self) {
        self.terrain = Arc::default();
    }
}
