//! Getting near: on foot as far as the play area goes, and then by the game's own locomotion.

use playproof_core::belief::Belief;
use playproof_core::goal::{Goal, choose, seq, success, wait};
use playproof_protocol::{Point, Text};

use super::rig::{
    Bounds, FRAMES_TO_NOTICE, HANDS, HEAD, aim, button, failure, move_to, position, rest, settle,
    spelt, stick, turned, with_thing,
};
use crate::pilot::vector::Vector;

/// How near the head has to come to a spot to be standing on it.
const ON_THE_SPOT: f64 = 0.15;
/// The game's locomotion is used until the rest is a short walk.
const SHORT_WALK: f64 = 1.2;
const LONGEST_TELEPORT: f64 = 3.0;
const FRAMES_OF_A_PUSH: u64 = 15;
const MOST_HOPS: u32 = 120;
/// The sides from which a thing is approached, in degrees from the nearest.
pub const SIDES: [f64; 6] = [0.0, 50.0, -50.0, 100.0, -100.0, 180.0];
/// Stands for the eyes' own height, to which the engine lowers it.
pub const UPRIGHT: f64 = 3.0;

/// What games commonly use to move the player. Those that can do no harm come first.
#[derive(Clone, Copy)]
enum Means {
    /// Pushing this hand's stick, so many degrees to the left of forward.
    Stick(&'static str, f64),
    /// Aiming this hand at the floor, and pushing its stick or pressing this button.
    Teleport(&'static str, Option<&'static str>),
}

const MEANS: [Means; 9] = [
    Means::Stick("left", 0.0),
    Means::Stick("right", 0.0),
    Means::Teleport("right", None),
    Means::Teleport("left", None),
    Means::Teleport("right", Some("trigger")),
    Means::Teleport("left", Some("trigger")),
    Means::Teleport("right", Some("stick")),
    Means::Teleport("left", Some("stick")),
    Means::Teleport("right", Some("a")),
];

pub fn floor(belief: &Belief) -> f64 {
    belief.position().y - belief.body_size().y / 2.0
}

fn way_to(belief: &Belief, spot: Vector) -> Vector {
    (spot - position(belief, HEAD)).level()
}

/// The spot at this distance from `centre`, on a side of it, with the eyes at this height.
pub fn spot_by(belief: &Belief, centre: Vector, distance: f64, side: f64, height: f64) -> Vector {
    let back = way_to(belief, centre) * -1.0;
    let back = if back.length() < 0.01 { Vector::BACK } else { back.unit() };
    Vector { y: height, ..centre + turned(back, side) * distance }
}

/// Walks toward a spot, facing `faced`, as far as walls and the play area allow.
pub fn walk(spot: Vector, faced: Vector) -> Goal {
    seq([rest(HANDS[0]), rest(HANDS[1]), aim(HEAD, faced), move_to(HEAD, spot), settle()])
}

/// The same, with the game's locomotion if walking falls short.
pub fn go(spot: Vector, faced: Vector) -> Goal {
    choose(move |belief| {
        let start = position(belief, HEAD);
        let further = choose(move |belief| match way_to(belief, spot).length() > ON_THE_SPOT {
            // Stepping back first leaves room for the last steps.
            true => {
                seq([walk(start, faced), travel(spot, 0, MEANS[0], MOST_HOPS), walk(spot, faced)])
            }
            false => success(),
        });
        seq([walk(spot, faced), further])
    })
}

/// Uses `means`, which is the one at `place` in the list, for as long as it brings the spot nearer.
fn travel(spot: Vector, place: usize, means: Means, hops_left: u32) -> Goal {
    choose(move |belief| {
        let (head, way) = (position(belief, HEAD), way_to(belief, spot));
        if way.length() <= SHORT_WALK && hops_left < MOST_HOPS || hops_left == 0 {
            return success();
        }
        let next = choose(move |belief| {
            let moved = (position(belief, HEAD) - head).level();
            let is_nearer = way_to(belief, spot).length() < way.length() - 0.02;
            // A stick may go by the play area's axes, and not by the gaze.
            let error = (moved.z * way.x - moved.x * way.z).atan2(moved.dot(way)).to_degrees();
            match means {
                Means::Stick(hand, angle)
                    if moved.length() > 0.02 && (is_nearer || error.abs() > 20.0) =>
                {
                    let hops_left = hops_left.saturating_sub(if is_nearer { 1 } else { 20 });
                    travel(spot, place, Means::Stick(hand, angle + error), hops_left)
                }
                _ if is_nearer => travel(spot, place, means, hops_left - 1),
                _ => MEANS
                    .get(place + 1)
                    .map_or(success(), |it| travel(spot, place + 1, *it, hops_left)),
            }
        });
        let landing = head + way.unit() * way.length().min(LONGEST_TELEPORT);
        seq([
            hop(means, Vector { y: head.y, ..spot }, Vector { y: floor(belief), ..landing }),
            next,
        ])
    })
}

fn hop(means: Means, ahead: Vector, landing: Vector) -> Goal {
    let push = |hand, angle| {
        let Vector { x, z, .. } = turned(Vector::BACK * -1.0, angle);
        seq([stick(hand, x, z), wait(FRAMES_OF_A_PUSH), stick(hand, 0.0, 0.0)])
    };
    let (hand, input) = match means {
        Means::Stick(hand, angle) => return seq([aim(HEAD, ahead), settle(), push(hand, angle)]),
        Means::Teleport(hand, None) => (hand, push(hand, 0.0)),
        Means::Teleport(hand, Some(name)) => {
            (hand, seq([button(hand, name, true), button(hand, name, false)]))
        }
    };
    // A teleport often fades the view out and in.
    seq([aim(hand, landing), settle(), wait(FRAMES_TO_NOTICE), input, wait(FRAMES_OF_A_PUSH * 2)])
}

/// Stands by the box, trying its sides from the one at `tried` on.
fn stand_by(name: String, bounds: Bounds, distance: f64, tried: usize) -> Goal {
    choose(move |belief| {
        let game = belief.description();
        let gap = belief.gap_to(bounds.centre.in_game(game), bounds.size.in_game(game));
        let (gap, head) = (gap.unwrap_or(f64::MAX), position(belief, HEAD));
        match SIDES.get(tried) {
            _ if gap <= game.reach
                && (tried > 0 || way_to(belief, bounds.nearest(head)).length() <= distance) =>
            {
                success()
            }
            Some(side) => {
                let spot = spot_by(belief, bounds.nearest(head), distance, *side, head.y + UPRIGHT);
                let step = if tried == 0 { go } else { walk };
                seq([
                    step(spot, bounds.centre),
                    stand_by(name.clone(), bounds, distance, tried + 1),
                ])
            }
            None => failure(format!(
                "{name} is out of reach: the head got to {}, which leaves {gap:.2} m, and no stick or teleport went nearer",
                spelt(head)
            )),
        }
    })
}

/// Goes and stands next to the entity, or on it if it lies flat on the floor.
pub fn reach(id: &Text) -> Goal {
    with_thing(id, |belief, id, bounds| {
        let is_flat = bounds.centre.y + bounds.size.y / 2.0 < floor(belief) + 0.2;
        let (bounds, distance) = match is_flat {
            true => (Bounds { size: Vector::ZERO, ..bounds }, 0.0),
            false => (bounds, 0.3),
        };
        stand_by(format!("`{id}`"), bounds, distance, 0)
    })
}

pub fn reach_point(point: Point) -> Goal {
    let centre = Vector::new(point.x, point.y, point.z);
    stand_by(spelt(centre), Bounds { centre, size: Vector::ZERO }, 0.0, 0)
}
