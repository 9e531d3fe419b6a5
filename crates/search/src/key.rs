//! Telling states apart: numbers that stand for what was observed, at several levels of detail.

use std::hash::{Hash, Hasher};

use playproof_core::belief::{Belief, Known, all_known};
use playproof_core::navigate::known_grid;
use playproof_protocol::{Cell, Description, Observation, Point, Text, Tile, Value};
use rapidhash::quality::RapidHasher;
use rustc_hash::FxHashMap;

/// A 64-bit digest that is well mixed, so that digests can be added up. Among a million states, two
/// share one with a chance of 3 in 100 million.
#[inline]
pub fn digest(what: impl Hash) -> u64 {
    let mut hasher = RapidHasher::default_const();
    what.hash(&mut hasher);
    hasher.finish()
}

/// How finely numbers are told apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detail {
    /// Not at all: only flags and text count.
    Discrete,
    /// By their sign and order of magnitude.
    Coarse,
    /// Small whole numbers exactly, and others in eight bands for each doubling.
    Fine,
    /// Whole numbers exactly, and real ones as multiples of this.
    Rounded(f64),
    /// Exactly.
    Exact,
}

impl Detail {
    /// A number that is the same for values that aren't told apart.
    #[inline]
    pub fn of(self, value: &Value) -> u64 {
        let Some(number) = value.as_f64() else {
            return digest((value.as_bool(), value.as_str()));
        };
        // The leading bits of a float are its sign, its exponent and then ever finer bands.
        let band = |number: f64, bits: u32| (number + 0.0).to_bits() >> (52 - bits);
        match (self, value) {
            (Self::Discrete, _) => 0,
            (Self::Coarse, _) => band(number.round(), 0),
            (Self::Fine, _) if number.fract() == 0.0 && number.abs() < 128.0 => band(number, 52),
            (Self::Fine, _) => band((number * 8.0).round(), 3),
            (Self::Rounded(step), Value::Float(_)) => band((number / step).round() * step, 52),
            (_, Value::Int(whole)) if number.abs() > 1e15 => digest(whole),
            (Self::Rounded(_) | Self::Exact, _) => band(number, 52),
        }
    }

    /// The same for a list of values.
    pub fn of_all<'a>(self, values: impl IntoIterator<Item = &'a Value>) -> u64 {
        values.into_iter().fold(0, |sum, value| digest((sum, self.of(value))))
    }
}

/// The exact position.
pub fn of_point(point: Point) -> [u64; 3] {
    [point.x, point.y, point.z].map(|axis| (axis + 0.0).to_bits())
}

/// The cube with this side that holds `point`.
pub fn cube(point: Point, side: f64) -> [i64; 3] {
    [point.x, point.y, point.z].map(|axis| (axis / side).round() as i64)
}

/// The agent's fields, and then the game's.
pub fn fields(belief: &Belief) -> impl Iterator<Item = &Value> {
    belief.me().fields().iter().chain(belief.game().fields())
}

/// What tests call each of the [`fields`].
pub fn field_names(game: &Description) -> impl Iterator<Item = Text> {
    let own = game.agent_fields.iter().map(|field| format!("me.{}", field.name));
    own.chain(game.game_fields.iter().map(|field| format!("game.{}", field.name))).map(Text::from)
}

/// Gives exact keys to the states of one game, on any branch.
///
/// Unless the game shows all its state, what a branch hasn't seen counts as being as it was first
/// seen on any, so that merely seeing more makes no new state.
#[derive(Clone, Default)]
pub struct Keys {
    /// Whether each of the [`fields`] is left out.
    pub ignored: Vec<bool>,
    /// The tiles that [`observe`](Self::observe) has seen change. They go back with the branch.
    pub ground: Ground,
    first_looks: FxHashMap<Text, u64>,
    first_tiles: FxHashMap<(u64, Cell), Tile>,
}

/// The tiles of one branch that aren't as they were first seen.
#[derive(Clone, Default)]
pub struct Ground {
    map: u64,
    changed: FxHashMap<Cell, Tile>,
}

impl Keys {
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

    /// The key of the state that the agent believes to be in.
    pub fn of(&mut self, belief: &Belief) -> u64 {
        let shows_all = belief.description().shows_all_state;
        let mut world = self.ground.changed.iter().map(digest).fold(0, u64::wrapping_add);
        for known in all_known(belief) {
            let look = look_of(known);
            if shows_all || self.has_changed(known, look) {
                world =
                    world.wrapping_add(digest((known.id(), look, shows_all && known.in_sight())));
            }
        }
        let tiles = if shows_all { of_grid(belief) } else { 0 };
        let is_ignored = |place: usize| self.ignored.get(place) == Some(&true);
        let kept = fields(belief).enumerate().filter(|(place, _)| !is_ignored(*place));
        let own = (Detail::Exact.of_all(kept.map(|it| it.1)), of_point(belief.position()));
        digest((self.ground.map, tiles, world, own, belief.won(), belief.over()))
    }

    /// Stands roughly for what has changed among the entities that don't move by themselves.
    pub fn of_fixtures(&mut self, belief: &Belief) -> u64 {
        let kinds = &belief.description().kinds;
        let fixtures = all_known(belief).iter().filter(|known| !kinds[known.kind().0].moves);
        let changed = fixtures.filter(|known| self.has_changed(known, look_of(known)));
        let roughly = |known: &Known| {
            let fields = Detail::Coarse.of_all(known.state().fields());
            digest((known.id(), known.destroyed(), fields, cube(known.position(), 1.0)))
        };
        changed.map(roughly).fold(0, u64::wrapping_add)
    }

    fn has_changed(&mut self, known: &Known, look: u64) -> bool {
        *self.first_looks.entry(known.id().clone()).or_insert(look) != look
    }
}

/// Stands for all the tiles that the agent knows, if it moves on a grid.
pub fn of_grid(belief: &Belief) -> u64 {
    known_grid(belief).map_or(0, |map| map.fingerprint())
}

fn look_of(known: &Known) -> u64 {
    let state = (of_point(known.position()), Detail::Exact.of_all(known.state().fields()));
    digest((!known.destroyed()).then_some(state))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_detail_tells_apart_what_the_one_before_does_not() {
        let differ = |detail: Detail, a: f64, b: f64| detail.of(&a.into()) != detail.of(&b.into());
        assert!(!differ(Detail::Discrete, 1.0, 900.0) && differ(Detail::Coarse, 1.0, 900.0));
        assert!(!differ(Detail::Coarse, 4.0, 5.0) && differ(Detail::Fine, 4.0, 5.0));
        assert!(!differ(Detail::Fine, 900.0, 901.0) && differ(Detail::Rounded(0.5), 900.0, 901.0));
        assert!(!differ(Detail::Rounded(0.5), 1.0, 1.1) && differ(Detail::Exact, 1.0, 1.1));
        assert!(!differ(Detail::Exact, 0.0, -0.0));
    }

    #[test]
    fn small_numbers_in_any_order_get_different_digests() {
        let pairs = (0..300_i64).flat_map(|a| (0..300).map(move |b| [a.into(), b.into()]));
        let digests: rustc_hash::FxHashSet<u64> =
            pairs.map(|pair: [Value; 2]| Detail::Exact.of_all(&pair)).collect();
        assert_eq!(digests.len(), 300 * 300);
    }
}
