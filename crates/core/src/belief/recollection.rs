//! What an agent has seen on all the branches of a search.

use std::collections::BTreeMap;
use std::sync::Arc;

use playproof_protocol::{Cell, Frame, Observation, Tile, Value};

use super::terrain::Terrain;
use super::{Belief, Known, observe};
use crate::expr::Memory;

/// A search can go back and try again, so it goes much further round a hazard than a script does.
const CAUTION: f64 = 20.0;

/// A belief that keeps its map and its entities when play goes back, so that no branch has to
/// explore again. It is for finding the way. Checks read the branch's own belief, never this.
#[derive(Clone, Debug)]
pub struct Recollection {
    /// The belief. An entity keeps its place in it on every branch.
    pub belief: Belief,
    /// Each entity as it was first seen, which stands in on branches that haven't seen it.
    first: Vec<Known>,
    /// The cells whose ground has changed, and what it first was.
    reshaped: BTreeMap<Cell, Tile>,
    reshapings: usize,
    /// Whether the game has replaced its map. Branches may then be on different ones, and share none.
    has_many_maps: bool,
}

impl Recollection {
    /// Starts from what the branch knows.
    pub fn new(branch: &Belief) -> Self {
        let mut belief = Belief { memory: Memory::default(), ..branch.clone() };
        scale_hazards(&mut belief, CAUTION);
        let first = branch.known.clone();
        Self { belief, first, reshaped: BTreeMap::new(), reshapings: 0, has_many_maps: false }
    }

    /// Every entity seen on any branch, destroyed or not, by its place.
    pub fn known(&self) -> &[Known] {
        &self.belief.known
    }

    /// The entity at `place` as it was first seen.
    pub fn first_sight(&self, place: usize) -> &Known {
        &self.first[place]
    }

    /// The place of the entity with this id.
    pub fn place_of(&self, id: &str) -> Option<usize> {
        self.belief.place_of(id)
    }

    /// The places of the entities in sight.
    pub fn visible(&self) -> &[usize] {
        &self.belief.visible
    }

    /// The places of the entities that the last step showed to be new, changed or destroyed.
    pub fn changed(&self) -> &[usize] {
        &self.belief.changed
    }

    /// How often known ground has changed.
    pub fn reshapings(&self) -> usize {
        self.reshapings
    }

    /// Takes each `(place, field, value)` to be so, for the entities that are out of sight.
    pub fn suppose(&mut self, guesses: impl IntoIterator<Item = (usize, usize, bool)>) {
        let mut changed = Vec::new();
        for (place, field, value) in guesses {
            let known = &mut self.belief.known[place];
            if !known.in_sight && known.history.now.fields[field] != Value::Bool(value) {
                Arc::make_mut(&mut known.history).now.fields[field] = Value::Bool(value);
                changed.push(place);
            }
        }
        if !changed.is_empty() {
            redraw(&mut self.belief, changed);
        }
    }

    /// Takes on the moment and the entities' states of `branch`, and keeps the rest.
    pub fn align(&mut self, branch: &Belief) {
        let belief = &mut self.belief;
        (belief.step, belief.time) = (branch.step, branch.time);
        (belief.over, belief.won) = (branch.over, branch.won);
        belief.me.clone_from(&branch.me);
        belief.game.clone_from(&branch.game);
        belief.visible.clear();
        let mut changed = Vec::new();
        for (place, (known, first)) in belief.known.iter_mut().zip(&self.first).enumerate() {
            let seen = branch.entity(&known.id).filter(|seen| seen.kind == known.kind);
            let then = seen.unwrap_or(first);
            if (known.state(), known.destroyed) != (then.state(), then.destroyed) {
                known.history.clone_from(&then.history);
                known.destroyed = then.destroyed;
                changed.push(place);
            }
            known.in_sight = seen.is_some_and(|seen| seen.in_sight);
            known.last_seen = seen.map_or(0, |seen| seen.last_seen);
            belief.visible.extend(known.in_sight.then_some(place));
        }
        if self.has_many_maps {
            belief.terrain.adopt(undrawn(branch).terrain);
            (belief.map_began, self.reshapings) = (branch.map_began, self.reshapings + 1);
            belief.known.iter_mut().for_each(|it| it.destroyed |= branch.entity(&it.id).is_none());
            return redraw(belief, 0..self.first.len());
        }
        for (cell, first) in &self.reshaped {
            let tile = branch.terrain.ground(*cell).unwrap_or(*first);
            self.reshapings += usize::from(belief.terrain.ground(*cell) != Some(tile));
            belief.terrain.set_ground(*cell, tile);
        }
        redraw(belief, changed);
    }

    /// Takes in a frame that the branch's belief has accepted.
    pub(crate) fn observe(&mut self, frame: &Frame) -> Result<(), String> {
        let seen = &frame.observations[self.belief.agent];
        self.has_many_maps |= seen.new_map;
        self.reshapings += usize::from(seen.new_map);
        for (cell, tile) in &seen.tiles {
            if let Some(old) = self.belief.terrain.ground(*cell).filter(|old| old != tile) {
                self.reshaped.entry(*cell).or_insert(old);
                self.reshapings += 1;
            }
        }
        observe(&mut self.belief, frame)?;
        self.first.extend_from_slice(&self.belief.known[self.first.len()..]);
        Ok(())
    }
}

/// Makes the agent go `factor` times as far out of its way to avoid each hazard.
pub fn scale_hazards(belief: &mut Belief, factor: f64) {
    // A hazard is taken off the map at the cost it was drawn with, so draw them all again.
    let known = belief.known.clone();
    undraw(belief);
    let kinds = Arc::make_mut(&mut belief.description).kinds.iter_mut();
    kinds.filter_map(|kind| kind.hazard.as_mut()).for_each(|hazard| hazard.cost *= factor);
    belief.known = known;
    redraw(belief, 0..belief.known.len());
}

/// Draws the entities at `places` on the map again.
fn redraw(belief: &mut Belief, places: impl IntoIterator<Item = usize>) {
    belief.changed.clear();
    belief.changed.extend(places);
    let mut nothing_new = Observation::default();
    nothing_new.position = belief.position();
    // Only what an observation brings can be refused, and this one brings nothing.
    _ = Terrain::observe(belief, &nothing_new);
}

/// A copy of `branch` with no entity on its map.
fn undrawn(branch: &Belief) -> Belief {
    let mut belief = Belief { memory: Memory::default(), ..branch.clone() };
    undraw(&mut belief);
    belief
}

fn undraw(belief: &mut Belief) {
    belief.known.iter_mut().for_each(|known| known.destroyed = true);
    redraw(belief, 0..belief.known.len());
}
