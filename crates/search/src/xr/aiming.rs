//! Turning the head or a hand to a thing, until nothing is in between.

use playproof_core::belief::Belief;
use playproof_core::goal::{Goal, choose, seq, success, wait};
use playproof_protocol::{Text, Value};

use super::habits::recall;
use super::miss::{failure, or_else, statement};
use super::rig::{
    FRAMES_TO_NOTICE, HANDS, HEAD, aim, click, field, is_busy, number, position, range, rest,
    settle, turned,
};
use super::things::{Bounds, is, is_within, with_thing};
use super::travel::{SIDES, UPRIGHT, go, spot_by};
use crate::pilot::vector::Vector;

/// Places on a thing to aim at, as shares of its size from its centre: right, and up.
const MARKS: [(f64, f64); 5] = [(0.0, 0.0), (0.0, 0.4), (0.4, 0.0), (-0.4, 0.0), (0.0, -0.4)];
/// From how far a hidden thing is looked at.
const VIEWING_DISTANCE: f64 = 1.0;
const CLOSE_DISTANCE: f64 = 0.4;
/// What is no larger than this, and lies on the thing, is the dot at the end of the ray.
const LARGEST_DOT: f64 = 0.06;

/// The direction in which the head or a hand points.
fn heading(belief: &Belief, part: &str) -> Vector {
    let (rise, run) = number(belief, part, "pitch").to_radians().sin_cos();
    turned(Vector::new(0.0, rise, -run), number(belief, part, "yaw"))
}

/// The angle in degrees between the gaze and the way to the entity's centre.
pub fn facing(belief: &Belief, id: &str) -> Option<f64> {
    let way = (Bounds::of(belief, id)?.centre - position(belief, HEAD)).unit();
    Some(heading(belief, HEAD).dot(way).clamp(-1.0, 1.0).acos().to_degrees())
}

fn target<'a>(belief: &'a Belief, part: &str) -> Option<&'a str> {
    field(belief, part, "target")?.as_str()
}

fn free_length(belief: &Belief, part: &str) -> f64 {
    field(belief, part, "distance").and_then(Value::as_f64).unwrap_or(f64::MAX)
}

/// Whether the part's ray first meets the entity, or a part of it such as its label.
fn hits(belief: &Belief, part: &str, id: &str, bounds: Bounds) -> bool {
    let Some(met) = target(belief, part).filter(|it| !it.is_empty()) else { return false };
    let end = position(belief, part) + heading(belief, part) * free_length(belief, part).min(1e6);
    let is_dot = |it: Bounds| it.longest_side() <= LARGEST_DOT && !is(belief, met, "selectable");
    // A thing that has only a shape is drawn by what it is a part of.
    let stands_for_it = is_within(belief, id, met) || Bounds::of(belief, met).is_some_and(is_dot);
    is_within(belief, met, id) || (stands_for_it && bounds.gap(end) < LARGEST_DOT / 2.0)
}

/// Tries the marks from the one at `tried` on, without leaving the spot.
fn sweep(part: &'static str, id: &Text, tried: usize) -> Goal {
    with_thing(id, move |belief, id, Bounds { centre, size }| {
        let (right, up) = MARKS.get(tried).copied().unwrap_or_default();
        let across = turned((centre - position(belief, HEAD)).level().unit(), -90.0);
        let mark =
            centre + Vector::new(across.x * size.x * right, size.y * up, across.z * size.z * right);
        let judge = with_thing(id, move |belief, id, bounds| {
            let distance = (mark - position(belief, part)).length();
            match tried < MARKS.len() {
                _ if hits(belief, part, id, bounds) => success(),
                true => sweep(part, id, tried + 1),
                // It has nothing to hit.
                false if free_length(belief, part) >= distance - 0.01 => success(),
                false => failure(match target(belief, part).filter(|it| !it.is_empty()) {
                    Some(other) => format!("`{other}` is in the way of `{id}`"),
                    None => format!("something is in the way of `{id}`"),
                }),
            }
        });
        // The hand goes on moving for as long as the body turns.
        let hand = (part != HEAD).then(|| [rest(part), aim(part, mark)]);
        let turn = [aim(HEAD, mark)].into_iter().chain(hand.into_iter().flatten());
        seq(turn.chain([settle(), judge]))
    })
}

/// Comes near enough for the game's own ray, if that is short.
fn within_range(part: &'static str, id: &Text) -> Goal {
    let shortfall = move |belief: &Belief, it: Bounds| {
        range(belief, part).map_or(0.0, |range| it.gap(position(belief, part)) - range)
    };
    let approach = with_thing(id, move |belief, _, it| {
        let (head, range) = (position(belief, HEAD), range(belief, part).unwrap_or_default());
        let nearest = it.nearest(head);
        let distance = (range * 0.7 - (nearest.y - head.y + 0.4).abs()).max(CLOSE_DISTANCE);
        match shortfall(belief, it) > -0.3 && range > 0.0 {
            true => go(spot_by(belief, nearest, distance, 0.0, head.y + UPRIGHT), it.centre),
            false => success(),
        }
    });
    let judge = with_thing(id, move |belief, id, it| match shortfall(belief, it) {
        short if short > 0.0 => failure(format!(
            "`{id}` is out of reach: the {part} hand's ray ends {short:.2} m short of it"
        )),
        _ => success(),
    });
    seq([approach, turn_to(part, id), judge])
}

/// Goes round the thing from the side at `tried` on, and last comes close, until the way is free.
fn from_sides(part: &'static str, id: &Text, first: Vector, tried: usize, why: String) -> Goal {
    let moved = with_thing(id, move |_, _, Bounds { centre, size }| {
        let back = (first - centre).level().unit();
        let (side, distance) =
            SIDES.get(tried).map_or((0.0, CLOSE_DISTANCE), |it| (*it, VIEWING_DISTANCE));
        let distance = distance + size.x.max(size.z) / 2.0;
        go(Vector { y: first.y + UPRIGHT, ..centre + turned(back, side) * distance }, centre)
    });
    let id = id.clone();
    recall(move |_, habits| {
        if tried > if habits.is_guessing { 0 } else { SIDES.len() } {
            return failure(format!("{why}, and no spot that was tried has a free line to it"));
        }
        let id = id.clone();
        or_else(seq([moved.clone(), sweep(part, &id, 0)]), move |miss| {
            from_sides(part, &id, first, tried + 1, miss.message)
        })
    })
}

fn turn_to(part: &'static str, id: &Text) -> Goal {
    with_thing(id, move |belief, id, _| {
        let (first, own) = (position(belief, HEAD), id.clone());
        or_else(sweep(part, id, 0), move |miss| from_sides(part, &own, first, 0, miss.message))
    })
}

/// Turns the head to the entity, and moves if something is in between.
pub fn look_at(id: Text) -> Goal {
    statement("look_at", &[&id], turn_to(HEAD, &id))
}

pub fn point_with(hand: &'static str, id: &Text) -> Goal {
    seq([within_range(hand, id), wait(FRAMES_TO_NOTICE)])
}

/// A hand that has a ray and holds nothing, as far as there is one.
pub fn pointing_hand(belief: &Belief) -> &'static str {
    let unfitness = |hand: &&str| (range(belief, hand).is_none(), is_busy(belief, hand));
    HANDS.into_iter().min_by_key(unfitness).unwrap_or(HANDS[0])
}

pub fn select_with(hand: &'static str, id: &Text) -> Goal {
    seq([point_with(hand, id), click(hand, "trigger")])
}

/// Aims a free hand's ray at the entity, and moves if something is in between.
pub fn point_at(id: Text) -> Goal {
    let own = id.clone();
    statement("point_at", &[&id], choose(move |belief| point_with(pointing_hand(belief), &own)))
}

/// Points at the entity, and pulls the trigger.
pub fn select(id: Text) -> Goal {
    let own = id.clone();
    statement("select", &[&id], choose(move |belief| select_with(pointing_hand(belief), &own)))
}
