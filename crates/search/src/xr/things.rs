//! Where things are, and what the engine says that they are for.

use playproof_core::belief::{Belief, Known, all_known};
use playproof_core::goal::{Goal, choose, repeat_while, seq, wait};
use playproof_input::suggestion;
use playproof_protocol::{Text, Value};

use super::miss::failure;
use super::rig::{HEAD, floor, position, turned};
use crate::pilot::vector::Vector;

/// How many frames a thing gets to appear, as one that is loading does.
const FRAMES_TO_APPEAR: u64 = 180;
const DEEPEST_PART: usize = 16;
/// What is at least this wide both ways can be stood on.
const NARROWEST_FLOOR: f64 = 1.5;

/// An entity's box, or a point.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    pub centre: Vector,
    pub size: Vector,
}

impl Bounds {
    pub fn of(belief: &Belief, id: &str) -> Option<Self> {
        belief.entity(id).filter(|it| it.in_sight()).map(Self::around)
    }

    pub fn around(known: &Known) -> Self {
        let [centre, size] =
            [known.position(), known.size()].map(|it| Vector::new(it.x, it.y, it.z));
        Self { centre, size }
    }

    /// Its point that is nearest to `from`.
    pub fn nearest(self, from: Vector) -> Vector {
        let within = |axis: fn(Vector) -> f64| {
            let half = axis(self.size).abs() / 2.0;
            axis(from).max(axis(self.centre) - half).min(axis(self.centre) + half)
        };
        Vector::new(within(|it| it.x), within(|it| it.y), within(|it| it.z))
    }

    pub fn gap(self, from: Vector) -> f64 {
        (self.nearest(from) - from).length()
    }

    /// The gap as seen from above.
    pub fn level_gap(self, from: Vector) -> f64 {
        (self.nearest(from) - from).level().length()
    }

    pub fn gap_to(self, other: Self) -> f64 {
        Self { size: self.size + other.size, ..self }.gap(other.centre)
    }

    pub fn top(self) -> f64 {
        self.centre.y + self.size.y / 2.0
    }

    pub fn bottom(self) -> f64 {
        self.centre.y - self.size.y / 2.0
    }

    pub fn longest_side(self) -> f64 {
        self.size.x.max(self.size.y).max(self.size.z)
    }
}

pub fn entity_field<'a>(belief: &'a Belief, known: &'a Known, name: &str) -> Option<&'a Value> {
    let declared = &belief.description().kinds[known.kind().0].fields;
    known.state().fields().get(declared.iter().position(|field| field.name == name)?)
}

pub fn flag(belief: &Belief, id: &str, name: &str) -> Option<bool> {
    match entity_field(belief, belief.entity(id)?, name)? {
        Value::Bool(value) => Some(*value),
        _ => None,
    }
}

pub fn is(belief: &Belief, id: &str, name: &str) -> bool {
    flag(belief, id, name) == Some(true)
}

pub fn is_hidden(belief: &Belief, id: &str) -> bool {
    flag(belief, id, "visible") == Some(false)
}

/// What is in the world, as opposed to being on the player.
pub fn surroundings(belief: &Belief) -> impl Iterator<Item = &Known> {
    belief.in_sight().filter(|it| !is(belief, it.id(), "worn"))
}

/// The entity, what it is a part of, and so on.
fn lineage<'a>(belief: &'a Belief, id: &'a str) -> impl Iterator<Item = &'a str> {
    let parent = |inner: &&str| entity_field(belief, belief.entity(inner)?, "parent")?.as_str();
    std::iter::successors(Some(id), parent).take(DEEPEST_PART)
}

/// Whether `id` is `whole` or a part of it.
pub fn is_within(belief: &Belief, id: &str, whole: &str) -> bool {
    lineage(belief, id).any(|it| it == whole)
}

/// The words of an id, in small letters: `front` and `door` for `FrontDoor_2`.
pub fn words_in(id: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in id.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    let words = spaced.split(|it: char| !it.is_alphabetic()).filter(|it| it.len() > 1);
    words.map(str::to_lowercase).collect()
}

/// What could be stood on. A sky or a room's shell is round the head.
pub fn floors(belief: &Belief) -> impl Iterator<Item = Bounds> {
    let head = position(belief, HEAD);
    let fixed = surroundings(belief).filter(|it| !is(belief, it.id(), "grabbable"));
    let solid = fixed.filter(|it| flag(belief, it.id(), "solid") != Some(false));
    solid
        .map(Bounds::around)
        .filter(move |it| it.size.x.min(it.size.z) >= NARROWEST_FLOOR && it.gap(head) > 0.0)
}

/// The height of the highest floor under a point.
pub fn floor_under(belief: &Belief, at: Vector) -> Option<f64> {
    let under = floors(belief).filter(|it| it.level_gap(at) == 0.0 && it.top() <= at.y + 0.05);
    under.map(Bounds::top).max_by(f64::total_cmp)
}

/// Whether a known floor goes on to this spot, or else whether none is known under the player.
pub fn is_over_floor(belief: &Belief, spot: Vector) -> bool {
    let has_floor = |at| floor_under(belief, Vector { y: floor(belief) + 0.5, ..at }).is_some();
    has_floor(spot) || !has_floor(position(belief, HEAD))
}

/// Places in a thing for a hand to go, best first: its centre, unless that is also in a smaller
/// thing with the flag `role`. Such a thing may be `ignored`.
pub fn points_in(belief: &Belief, id: &str, role: &str, ignored: &str) -> Vec<Vector> {
    const SHARE: f64 = 0.38;
    const HAND: f64 = 0.06;
    let Some(own @ Bounds { centre, size }) = Bounds::of(belief, id) else { return Vec::new() };
    let is_rival = |it: &&Known| {
        it.id() != id && is(belief, it.id(), role) && !is_within(belief, it.id(), ignored)
    };
    let rivals = surroundings(belief).filter(is_rival).map(Bounds::around);
    let rivals: Vec<_> = rivals.filter(|it| it.longest_side() < own.longest_side() * 1.2).collect();
    let near = (position(belief, HEAD) - centre).level().unit();
    let ways =
        [Vector::ZERO, near, Vector::UP, turned(near, 90.0), turned(near, -90.0), near * -1.0];
    let point =
        |it: Vector| centre + Vector::new(it.x * size.x, it.y * size.y, it.z * size.z) * SHARE;
    let mut points = ways.map(point).to_vec();
    if own.longest_side() > 3.0 * HAND {
        points.sort_by_key(|at| rivals.iter().filter(|it| it.gap(*at) < HAND).count());
    }
    points
}

/// The goal that `build` makes from where the entity is, once it is there.
pub fn with_thing(
    id: &Text,
    build: impl Fn(&Belief, &Text, Bounds) -> Goal + Send + Sync + 'static,
) -> Goal {
    let (awaited, id) = (id.clone(), id.clone());
    let appearance = choose(move |belief| {
        let (id, until) = (awaited.clone(), belief.step() + FRAMES_TO_APPEAR);
        repeat_while(
            move |now| now.entity(&id).is_none() && now.step() < until && !now.over(),
            wait(1),
        )
    });
    let rest = choose(move |belief| match (Bounds::of(belief, &id), belief.entity(&id)) {
        (Some(bounds), _) => build(belief, &id, bounds),
        (None, Some(_)) => failure(format!("`{id}` is no longer there")),
        (None, None) => {
            let seen = all_known(belief).iter().map(|known| known.id().as_str());
            failure(format!("`{id}` was never seen; {}", suggestion(&id, seen)))
        }
    });
    seq([appearance, rest])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_read_word_by_word() {
        for id in ["FrontDoor_2", "front-door-a", "FRONT_DOOR1"] {
            assert_eq!(words_in(id), ["front", "door"], "{id}");
        }
    }
}
