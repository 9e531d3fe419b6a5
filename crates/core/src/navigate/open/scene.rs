//! The agent's body, and the entities around it as boxes.

use std::collections::BTreeMap;
use std::sync::Arc;

use playproof_nav::mesh::{Flat, Obstacle, Settings, apart, gap};
use playproof_protocol::{Command, Observation, Point, Text, When};

use crate::belief::{Belief, Known, holds};
use crate::navigate::navigator::{Closeness, Move, Place, can_block, is_in_doubt, kind_of};

/// What walking through someone costs. They may well have moved on by then, so it isn't forbidden.
const JOSTLING: f64 = 20.0;

#[derive(Clone, Debug)]
pub(super) struct Scene {
    action: Text,
    pub speed: f64,
    pub settings: Settings,
    /// The last size of each entity that has one, by its place in the belief.
    sizes: Arc<BTreeMap<usize, Point>>,
}

impl Scene {
    pub fn new(action: &Text, speed: f64, settings: Settings) -> Self {
        Self { action: action.clone(), speed, settings, sizes: Arc::default() }
    }

    /// Says whether any entity's size has changed.
    pub fn observe(&mut self, belief: &Belief, seen: &Observation) -> Result<bool, String> {
        let mut has_changed = false;
        for (entity, place) in seen.entities.iter().zip(&belief.visible) {
            let Point { x, y, z } = entity.size;
            if entity.size != self.size_of(Some(*place)) {
                if ![x, y, z].iter().all(|side| side.is_finite() && *side >= 0.0) {
                    return Err(format!(
                        "entity `{}` measures {}, which is no size",
                        entity.id, entity.size
                    ));
                }
                Arc::make_mut(&mut self.sizes).insert(*place, entity.size);
                has_changed = true;
            }
        }
        Ok(has_changed)
    }

    pub fn push(&self, stick: Flat) -> Move {
        Move::Send(Command::new(self.action.clone()).arg(stick.x).arg(stick.z))
    }

    pub fn size_of(&self, entity: Option<usize>) -> Point {
        entity.and_then(|place| self.sizes.get(&place)).copied().unwrap_or_default()
    }

    /// The centre and size of what is at a place.
    pub fn box_of(&self, place: &Place) -> (Point, Point) {
        (place.point, self.size_of(place.entity))
    }

    /// How far from a point an agent may stop and still be on it.
    pub fn slack(&self) -> f64 {
        (self.settings.girth() / 2.0).max(self.speed * 0.75)
    }

    /// Whether an agent at `position` is at a place, were there no walls. The nearer to 0 `share` is,
    /// the less of the slack counts.
    pub fn touches(&self, belief: &Belief, position: Point, place: &Place, share: f64) -> bool {
        let ((point, size), slack) = (self.box_of(place), self.slack() * share);
        let reach = belief.description.reach;
        let is_in_reach =
            position.distance(point) <= reach - (self.slack() - slack).min(reach / 10.0);
        let is_level =
            is_in_reach || (position.y - point.y).abs() <= size.y / 2.0 + self.settings.height();
        match place.closeness {
            Closeness::InReach => is_in_reach,
            Closeness::On => {
                // A touch is enough to pick a thing up or to set an exit off.
                let has_gone_off = place.entity.map(|it| &belief.known[it]).is_some_and(|known| {
                    let kind = kind_of(belief, known);
                    known.destroyed() || (belief.over() && holds(&kind.ends_game, kind, known))
                });
                let is_touching = gap(position, point, size) <= self.berth(size) + slack;
                is_level && (apart(position, point) <= slack || (has_gone_off && is_touching))
            }
            Closeness::Beside => {
                let berth = self.berth(size);
                // The middle of something big is out of reach from anywhere outside it.
                let nearest =
                    (size.x.min(size.z) / 2.0 + berth + self.slack()).hypot(position.y - point.y);
                is_level
                    && gap(position, point, size) <= berth + slack
                    && (is_in_reach || nearest > reach * 0.9)
            }
        }
    }

    /// How far from a solid box the centre of an agent that touches it may be.
    pub fn berth(&self, size: Point) -> f64 {
        self.settings.girth() * if size == Point::default() { 2.25 } else { 1.15 }
    }

    pub fn place_at(&self, belief: &Belief, point: Point) -> Place {
        let fills = |(place, known): &(usize, &Known)| {
            let size = self.size_of(Some(*place));
            can_block(kind_of(belief, known))
                && gap(point, known.position(), size) <= self.settings.girth() / 2.0
                && (point.y - known.position().y).abs()
                    <= size.y / 2.0 + self.settings.height() / 2.0
        };
        match present(belief).find(fills) {
            Some((place, known)) => {
                Place { point: known.position(), closeness: Closeness::Beside, entity: Some(place) }
            }
            None => Place { point, closeness: Closeness::On, entity: None },
        }
    }

    /// The obstacles made by the entities that are `wanted`, each with the entity's place.
    pub fn obstacles(
        &self,
        belief: &Belief,
        wanted: impl Fn(usize, &Known) -> bool,
    ) -> Vec<(usize, Obstacle)> {
        let mut obstacles = Vec::new();
        for (place, known) in present(belief).filter(|(place, known)| wanted(*place, known)) {
            let (kind, at, size) =
                (kind_of(belief, known), known.position(), self.size_of(Some(place)));
            let blocks = holds(&kind.blocks, kind, known);
            if holds(&kind.ends_game, kind, known) || (blocks && !kind.moves) {
                obstacles.push((place, Obstacle::solid(at, size)));
            } else if blocks {
                obstacles.push((place, Obstacle::hazard(at, size, JOSTLING, 0.0)));
            }
            obstacles.extend(
                kind.hazard.map(|it| (place, Obstacle::hazard(at, size, it.cost, it.radius))),
            );
        }
        obstacles
    }

    /// The obstacles on the way to `place`. With `began`, blockers in doubt are hoped to be open.
    pub fn in_the_way(
        &self,
        belief: &Belief,
        place: Option<&Place>,
        began: Option<u64>,
    ) -> Vec<(usize, Obstacle)> {
        self.obstacles(belief, |entity, known| {
            let is_target = place.is_some_and(|it| {
                let is_named = it
                    .entity
                    .map_or_else(|| self.is_inside(it.point, entity, known), |it| it == entity);
                is_named && (it.closeness == Closeness::On || began.is_some())
            });
            let is_trodden = is_target && place.is_some_and(|it| it.closeness == Closeness::On);
            let is_hoped_open =
                !is_target && began.is_some_and(|began| is_in_doubt(belief, known, began));
            !is_trodden && !is_hoped_open
        })
    }

    /// Someone in sight who blocks, and is touching the agent.
    pub fn jostler(&self, belief: &Belief) -> Option<usize> {
        present(belief).find_map(|(place, known)| {
            let (kind, size) = (kind_of(belief, known), self.size_of(Some(place)));
            let is_close =
                gap(belief.position(), known.position(), size) <= self.berth(size) + self.slack();
            (kind.moves && is_close && holds(&kind.blocks, kind, known)).then_some(place)
        })
    }

    fn is_inside(&self, point: Point, entity: usize, known: &Known) -> bool {
        let size = self.size_of(Some(entity));
        gap(point, known.position(), size) <= self.berth(size)
            && (point.y - known.position().y).abs() <= size.y / 2.0 + self.settings.height()
    }
}

/// Whether this step showed a change in something that routes avoid: one that stays put, and one
/// that moves.
pub(super) fn news(belief: &Belief) -> (bool, bool) {
    let kinds = belief.changed.iter().map(|place| kind_of(belief, &belief.known[*place]));
    kinds
        .filter(|kind| can_block(kind) || kind.ends_game != When::Never || kind.hazard.is_some())
        .fold((false, false), |(fixed, moving), kind| (fixed || !kind.moves, moving || kind.moves))
}

pub(super) fn unnamed(obstacles: Vec<(usize, Obstacle)>) -> Vec<Obstacle> {
    obstacles.into_iter().map(|(_, obstacle)| obstacle).collect()
}

/// The entities that are believed to be where they were last seen.
fn present(belief: &Belief) -> impl Iterator<Item = (usize, &Known)> {
    let stays = |known: &Known| known.in_sight() || !kind_of(belief, known).moves;
    belief.known.iter().enumerate().filter(move |(_, known)| !known.destroyed() && stays(known))
}
