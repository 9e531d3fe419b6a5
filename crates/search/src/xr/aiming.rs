//! Turning the head or a hand to a thing, until nothing is in between.

use playproof_core::belief::Belief;
use playproof_core::goal::{Goal, choose, seq, success, wait};
use playproof_protocol::{Text, Value};

use super::rig::{
    Bounds, FRAMES_TO_NOTICE, HEAD, aim, button, entity_field, failure, field, free_hand, named,
    number, or_else, position, rest, settle, turned, with_thing,
};
use super::travel::{SIDES, UPRIGHT, go, spot_by, walk};
use crate::pilot::vector::Vector;

/// Places on a thing to aim at, as shares of its size from its centre: right, and up.
const MARKS: [(f64, f64); 5] = [(0.0, 0.0), (0.0, 0.4), (0.4, 0.0), (-0.4, 0.0), (0.0, -0.4)];
/// From how far a hidden thing is looked at.
const VIEWING_DISTANCE: f64 = 1.0;
const CLOSE_DISTANCE: f64 = 0.4;
const DEEPEST_PART: usize = 16;

/// The angle in degrees between the gaze and the way to the entity's centre.
pub fn facing(belief: &Belief, id: &str) -> Option<f64> {
    let way = (Bounds::of(belief, id)?.centre - position(belief, HEAD)).unit();
    let (rise, run) = number(belief, HEAD, "pitch").to_radians().sin_cos();
    let gaze = turned(Vector::new(0.0, rise, -run), number(belief, HEAD, "yaw"));
    Some(gaze.dot(way).clamp(-1.0, 1.0).acos().to_degrees())
}

fn target<'a>(belief: &'a Belief, part: &str) -> Option<&'a str> {
    field(belief, part, "target")?.as_str()
}

/// Whether the part's ray first meets the entity, or a part of it such as its label.
fn hits(belief: &Belief, part: &str, id: &str) -> bool {
    let parent = |inner: &&str| entity_field(belief, belief.entity(inner)?, "parent")?.as_str();
    std::iter::successors(target(belief, part), parent).take(DEEPEST_PART).any(|it| it == id)
}

/// Whether the ray gets as far as `mark`, as it does to a thing that has nothing to hit.
fn is_clear(belief: &Belief, part: &str, mark: Vector) -> bool {
    let free = field(belief, part, "distance").and_then(Value::as_f64).unwrap_or(f64::MAX);
    free >= (mark - position(belief, part)).length() - 0.01
}

/// Tries the marks from the one at `tried` on, without leaving the spot.
fn sweep(part: &'static str, id: &Text, tried: usize) -> Goal {
    with_thing(id, move |belief, id, Bounds { centre, size }| {
        let (right, up) = MARKS.get(tried).copied().unwrap_or_default();
        let across = turned((centre - position(belief, HEAD)).level().unit(), -90.0);
        let mark =
            centre + Vector::new(across.x * size.x * right, size.y * up, across.z * size.z * right);
        let id = id.clone();
        let judge = choose(move |belief| match tried < MARKS.len() {
            _ if hits(belief, part, &id) => success(),
            true => sweep(part, &id, tried + 1),
            false if is_clear(belief, part, mark) => success(),
            false => failure(match target(belief, part).filter(|it| !it.is_empty()) {
                Some(other) => format!("`{other}` is in the way of `{id}`"),
                None => format!("something is in the way of `{id}`"),
            }),
        });
        let hand = (part != HEAD).then(|| [rest(part), aim(part, mark)]);
        seq([aim(HEAD, mark)]
            .into_iter()
            .chain(hand.into_iter().flatten())
            .chain([settle(), judge]))
    })
}

/// Goes round the thing from the side at `tried` on, and last comes close, until the way is free.
fn from_sides(part: &'static str, id: &Text, first: Vector, tried: usize, why: String) -> Goal {
    if tried > SIDES.len() {
        return failure(format!("{why}, and no spot that was tried has a free line to it"));
    }
    let moved = with_thing(id, move |belief, _, Bounds { centre, size }| {
        let back = (first - centre).level().unit();
        let (side, distance) =
            SIDES.get(tried).map_or((0.0, CLOSE_DISTANCE), |it| (*it, VIEWING_DISTANCE));
        let distance = distance + size.x.max(size.z) / 2.0;
        match tried {
            0 => go(spot_by(belief, centre, distance, 0.0, first.y + UPRIGHT), centre),
            // What hides a thing may also block the straight way round it.
            _ => {
                let spot =
                    Vector { y: first.y + UPRIGHT, ..centre + turned(back, side) * distance };
                let aside = spot + back * (first - spot).dot(back);
                seq([walk(first, centre), walk(aside, centre), walk(spot, centre)])
            }
        }
    });
    let id = id.clone();
    or_else(seq([moved, sweep(part, &id, 0)]), move |_| {
        from_sides(part, &id, first, tried + 1, why.clone())
    })
}

fn turn_to(part: &'static str, id: &Text) -> Goal {
    with_thing(id, move |belief, id, _| {
        let (first, own) = (position(belief, HEAD), id.clone());
        or_else(sweep(part, id, 0), move |why| from_sides(part, &own, first, 0, why))
    })
}

/// Turns the head to the entity, and moves if something is in between.
pub fn look_at(id: Text) -> Goal {
    named("look_at", &[&id], turn_to(HEAD, &id))
}

fn pointing(id: &Text, then: fn(&'static str) -> Goal) -> Goal {
    let id = id.clone();
    choose(move |belief| {
        let hand = free_hand(belief);
        seq([turn_to(hand, &id), wait(FRAMES_TO_NOTICE), then(hand)])
    })
}

/// Aims a free hand's ray at the entity, and moves if something is in between.
pub fn point_at(id: Text) -> Goal {
    named("point_at", &[&id], pointing(&id, |_| success()))
}

/// Points at the entity, and pulls the trigger.
pub fn select(id: Text) -> Goal {
    let pull = |hand| seq([button(hand, "trigger", true), button(hand, "trigger", false)]);
    named("select", &[&id], pointing(&id, pull))
}
