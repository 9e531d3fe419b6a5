//! Getting near: on foot as far as the play area goes, and then by the game's own locomotion.

use std::f64::consts::SQRT_2;

use playproof_core::belief::Belief;
use playproof_core::goal::{Goal, choose, if_else, seq, success};
use playproof_protocol::{Point, Text};

use super::locomotion::ride;
use super::miss::failure;
use super::rig::{
    HANDS, HEAD, aim, floor, move_to, play_area, position, rest, settle, spelt, turned,
};
use super::route::{CLEARANCE, crosses, obstacles, route};
use super::things::{Bounds, is_over_floor, with_thing};
use crate::pilot::vector::Vector;

/// How near the head has to come to a spot to be standing on it.
const ON_THE_SPOT: f64 = 0.15;
/// The game's locomotion is used until the rest is a short walk.
const SHORT_WALK: f64 = 1.0;
/// The sides from which a thing is approached, in degrees from the nearest.
pub const SIDES: [f64; 8] = [0.0, 45.0, -45.0, 90.0, -90.0, 135.0, -135.0, 180.0];
/// Stands for the eyes' own height, to which the engine lowers it.
pub const UPRIGHT: f64 = 3.0;
/// Where the eyes are best held: so far from what the hand works on, and so far above it.
const WORKING_DISTANCE: f64 = 0.4;
const WORKING_HEIGHT: f64 = 0.55;
/// What is high or low takes most of the arm's length.
const CLOSE_DISTANCE: f64 = 0.08;
const MOST_SIDES_TRIED: usize = 4;

fn way_to(belief: &Belief, spot: Vector) -> Vector {
    (spot - position(belief, HEAD)).level()
}

/// The spot at this distance from `centre`, on a side of it, with the eyes at this height.
pub fn spot_by(belief: &Belief, centre: Vector, distance: f64, side: f64, height: f64) -> Vector {
    let back = way_to(belief, centre) * -1.0;
    let back = if back.length() < 0.01 { Vector::BACK } else { back.unit() };
    Vector { y: height, ..centre + turned(back, side) * distance }
}

/// Whether it may be the play area that keeps the player from going on.
pub fn is_at_the_edge(belief: &Belief) -> bool {
    let (middle, half) = play_area(belief);
    way_to(belief, middle).length() >= half - 0.05
}

/// Walks toward a spot and ends up facing `faced`, as far as walls and the play area allow.
fn walk(spot: Vector, faced: Vector) -> Goal {
    choose(move |belief| {
        let (head, mut way) = (position(belief, HEAD), route(belief, spot));
        let step = |to| seq([aim(HEAD, faced), move_to(HEAD, to), settle()]);
        // A person crosses a room upright, and bends down only when there.
        if way.len() > 1 || way_to(belief, spot).length() > 0.5 {
            way.insert(0, head);
            way.iter_mut().for_each(|it| it.y = floor(belief) + UPRIGHT);
        } else {
            way.clear();
        }
        seq(HANDS.map(rest).into_iter().chain(way.into_iter().chain([spot]).map(step)))
    })
}

/// The same, with the game's locomotion if the play area is too small.
pub fn go(spot: Vector, faced: Vector) -> Goal {
    let is_short = move |belief: &Belief| way_to(belief, spot).length() > ON_THE_SPOT;
    let further = move |near_enough| {
        // A teleport often puts the middle of the play area on its target, and that leaves room for the last steps.
        let to_middle = choose(move |belief| {
            walk(Vector { y: floor(belief) + UPRIGHT, ..play_area(belief).0 }, faced)
        });
        seq([to_middle, ride(spot, near_enough), walk(spot, faced)])
    };
    choose(move |belief| {
        let (middle, half) = play_area(belief);
        let further = further(half.clamp(ON_THE_SPOT, SHORT_WALK));
        if (spot - middle).level().length() > half * SQRT_2 + ON_THE_SPOT {
            return further;
        }
        let is_held_back = move |belief: &Belief| is_short(belief) && is_at_the_edge(belief);
        seq([walk(spot, faced), if_else(is_held_back, further, success())])
    })
}

/// Where to stand to work at `goal`, best first.
fn working_spots(belief: &Belief, goal: Vector) -> Vec<Vector> {
    let (height, eyes) = (goal.y - floor(belief), position(belief, HEAD).y - floor(belief));
    let distance = if height > eyes.max(1.2) + 0.15 { CLOSE_DISTANCE } else { WORKING_DISTANCE };
    let (all, (middle, half)) = (obstacles(belief, goal), play_area(belief));
    let cost = |spot: &Vector| {
        let is_tall = |it: &&Bounds| it.top() > floor(belief) + 1.3 && it.level_gap(goal) > 0.0;
        let is_walled = all.iter().filter(is_tall).any(|it| crosses(*it, *spot, goal));
        let crowding: f64 = all.iter().map(|it| (CLEARANCE - it.level_gap(*spot)).max(0.0)).sum();
        let outside = ((*spot - middle).level().length() - half).clamp(0.0, 1.0);
        let is_unfit = is_walled || !is_over_floor(belief, *spot);
        way_to(belief, *spot).length() + 10.0 * crowding + outside + 20.0 * f64::from(is_unfit)
    };
    let mut spots =
        SIDES.map(|side| spot_by(belief, goal, distance, side, goal.y + WORKING_HEIGHT));
    spots.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    spots[..MOST_SIDES_TRIED].to_vec()
}

/// Brings a hand as near to `goal` as it can get.
pub fn bring(hand: &'static str, goal: Vector) -> Goal {
    choose(move |belief| {
        let from_elsewhere = bring_from(hand, goal, working_spots(belief, goal), true);
        if (goal - position(belief, HEAD)).length() > 0.75 {
            return from_elsewhere;
        }
        let is_there = move |belief: &Belief| (position(belief, hand) - goal).length() < 0.01;
        seq([move_to(hand, goal), settle(), if_else(is_there, success(), from_elsewhere)])
    })
}

fn bring_from(hand: &'static str, goal: Vector, spots: Vec<Vector>, is_first: bool) -> Goal {
    let Some(&spot) = spots.first() else { return success() };
    let again = choose(move |belief| {
        let is_there = (position(belief, hand) - goal).length() < 0.01;
        let left = way_to(belief, spot).length();
        let closer = Vector { y: spot.y, ..goal + (spot - goal).level().unit() * CLOSE_DISTANCE };
        match left {
            _ if is_there => success(),
            ..0.05 if (closer - spot).length() < 0.05 => success(),
            ..0.05 => seq([walk(closer, goal), move_to(hand, goal), settle()]),
            // Another side helps only where something is in the way of this one.
            ..1.5 => bring_from(hand, goal, spots[1..].to_vec(), false),
            _ => success(),
        }
    });
    let approach = if is_first { go } else { walk };
    seq([approach(spot, goal), move_to(hand, goal), settle(), again])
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
        let is_flat = bounds.top() < floor(belief) + 0.2;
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
