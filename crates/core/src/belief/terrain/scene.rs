//! The agent's body, and the entities around it as boxes.

use std::collections::BTreeMap;
use std::sync::Arc;

use playproof_nav::mesh::{Obstacle, Settings};
use playproof_protocol::{Observation, Point, Text, When};

use crate::belief::{Belief, Known, can_block, holds, kind_of};

/// What walking through someone costs. They may well have moved on by then, so it isn't forbidden.
const JOSTLING: f64 = 20.0;

#[derive(Clone, Debug)]
pub(crate) struct Scene {
    pub action: Text,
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

    pub fn size_of(&self, entity: Option<usize>) -> Point {
        entity.and_then(|place| self.sizes.get(&place)).copied().unwrap_or_default()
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
}

/// Whether this step showed a change in something that routes avoid: one that stays put, and one
/// that moves.
pub(crate) fn news(belief: &Belief) -> (bool, bool) {
    let kinds = belief.changed.iter().map(|place| kind_of(belief, &belief.known[*place]));
    kinds
        .filter(|kind| can_block(kind) || kind.ends_game != When::Never || kind.hazard.is_some())
        .fold((false, false), |(fixed, moving), kind| (fixed || !kind.moves, moving || kind.moves))
}

pub(crate) fn unnamed(obstacles: Vec<(usize, Obstacle)>) -> Vec<Obstacle> {
    obstacles.into_iter().map(|(_, obstacle)| obstacle).collect()
}

/// The entities that are believed to be where they were last seen.
pub(crate) fn present(belief: &Belief) -> impl Iterator<Item = (usize, &Known)> {
    let stays = |known: &Known| known.in_sight() || !kind_of(belief, known).moves;
    belief.known.iter().enumerate().filter(move |(_, known)| !known.destroyed() && stays(known))
}
