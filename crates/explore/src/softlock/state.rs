//! Telling states apart by all that a branch has observed.

use playproof_core::belief::{Belief, Known, all_known};
use playproof_protocol::{Cell, Observation, Text, Tile, Value};
use rustc_hash::FxHashMap;

use crate::digest::{Detail, digest, of_point};

/// Follows one branch at a time. What a branch hasn't seen counts as being as it was first seen on
/// any, so that merely seeing more makes no new state.
#[derive(Default)]
pub struct States {
    /// For each of the [`fields`] that is a clock, how far it advances in a step.
    pub clocks: Vec<Option<f64>>,
    first_looks: FxHashMap<Text, u64>,
    first_tiles: FxHashMap<(u64, Cell), Tile>,
    pub ground: Ground,
}

/// The tiles of one branch that aren't as they were first seen.
#[derive(Clone, Default)]
pub struct Ground {
    map: u64,
    changed: FxHashMap<Cell, Tile>,
}

/// The agent's fields, and then the game's.
pub fn fields(belief: &Belief) -> impl Iterator<Item = &Value> {
    belief.me().fields().iter().chain(belief.game().fields())
}

impl States {
    /// Takes in the tiles of one step.
    pub fn observe(&mut self, seen: &Observation) {
        if seen.new_map {
            let map = digest((&seen.tiles, seen.polygons.len()));
            self.ground = Ground { map, ..Ground::default() };
        }
        for &(cell, tile) in &seen.tiles {
            if *self.first_tiles.entry((self.ground.map, cell)).or_insert(tile) == tile {
                self.ground.changed.remove(&cell);
            } else {
                self.ground.changed.insert(cell, tile);
            }
        }
    }

    /// A number that stands for the branch's state.
    pub fn name(&mut self, belief: &Belief) -> u64 {
        let mut world = self.ground.changed.iter().map(digest).fold(0, u64::wrapping_add);
        for known in all_known(belief) {
            let look = look_of(known);
            if *self.first_looks.entry(known.id().clone()).or_insert(look) != look {
                world = world.wrapping_add(digest((known.id(), look)));
            }
        }
        let is_clock = |place: &usize| self.clocks.get(*place).is_some_and(Option::is_some);
        let steady = fields(belief).enumerate().filter(|(place, _)| !is_clock(place));
        let own = steady.fold(0, |sum, (_, value)| digest((sum, Detail::Exact.of(value))));
        digest((self.ground.map, world, own, of_point(belief.position()), belief.won()))
    }
}

fn look_of(known: &Known) -> u64 {
    let state = (of_point(known.position()), Detail::Exact.of_all(known.state().fields()));
    digest((!known.destroyed()).then_some(state))
}
