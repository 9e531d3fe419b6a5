//! Grabbing a thing, and putting it somewhere. Both are judged by what the thing then does.

use playproof_core::belief::Belief;
use playproof_core::goal::{Goal, choose, seq, success, wait};
use playproof_protocol::{Text, Value};

use super::rig::{
    Bounds, FRAMES_TO_NOTICE, HANDS, HEAD, button, entity_field, failure, free_hand, is_set,
    move_to, named, or_else, position, settle, spelt, with_thing,
};
use super::travel::{SIDES, floor, go, spot_by, walk};
use crate::pilot::vector::Vector;

/// How near a hand has to come to a thing, or a thing to its target, to touch it.
const TOUCH: f64 = 0.05;
/// How far a hand moves to see whether a thing comes along.
const TUG: f64 = 0.15;
/// Where the eyes are best held: so far from what the hand works on, and so far above it.
const WORKING_DISTANCE: f64 = 0.35;
const WORKING_HEIGHT: f64 = 0.45;
/// A thing above the eyes is reached from right under it.
const DISTANCE_FROM_BELOW: f64 = 0.08;
/// A target that is lower than this has a top, and no inside.
const FLAT: f64 = 0.12;

/// Brings a hand as near to `goal` as it can get, from each side in turn until it is there.
fn bring(hand: &'static str, goal: Vector, tried: usize) -> Goal {
    choose(move |belief| {
        let (head, side) = (position(belief, HEAD), SIDES[tried.saturating_sub(1)]);
        let distance = if goal.y > floor(belief) + 1.5 || goal.y > head.y {
            DISTANCE_FROM_BELOW
        } else {
            WORKING_DISTANCE
        };
        let spot = spot_by(belief, goal, distance, side, goal.y + WORKING_HEIGHT);
        let approach = match tried {
            0 if (goal - head).length() < 0.75 => success(),
            0 => return bring(hand, goal, 1),
            1 => go(spot, goal),
            _ => walk(spot, goal),
        };
        let again = choose(move |belief| {
            let is_there = (position(belief, hand) - goal).length() < 0.01;
            let is_by = (position(belief, HEAD) - spot).level().length() < 0.05 && tried > 0;
            if is_there || is_by || tried == SIDES.len() {
                success()
            } else {
                bring(hand, goal, tried + 1)
            }
        });
        seq([approach, move_to(hand, goal), settle(), again])
    })
}

/// Moves the hand a little toward the chest, and goes on by whether the thing came along.
fn tug(
    hand: &'static str,
    id: &Text,
    then: impl Fn(bool) -> Goal + Clone + Send + Sync + 'static,
) -> Goal {
    with_thing(id, move |belief, id, before| {
        let (from, head) = (position(belief, hand), position(belief, HEAD));
        // Going up as well keeps a falling thing from seeming to follow.
        let rise = if from.y < head.y - 0.1 { 0.7 } else { -0.3 };
        let inward = (head - from).level();
        let inward = if inward.length() < 0.01 { Vector::BACK } else { inward.unit() };
        let (id, then) = (id.clone(), then.clone());
        let judge = choose(move |belief| {
            let went = position(belief, hand) - from;
            let came = Bounds::of(belief, &id).map(|now| now.centre - before.centre);
            then(came.is_some_and(|came| (came - went).length() < went.length() / 2.0))
        });
        let to = from + (inward + Vector::UP * rise).unit() * TUG;
        seq([move_to(hand, to), settle(), wait(FRAMES_TO_NOTICE), judge])
    })
}

fn grab_with(hand: &'static str, id: &Text) -> Goal {
    let reaching = || with_thing(id, move |_, _, thing| bring(hand, thing.centre, 0));
    let has_moved = with_thing(id, move |_, _, thing| seq([move_to(hand, thing.centre), settle()]));
    let squeeze = with_thing(id, move |belief, id, thing| {
        let (at, own) = (position(belief, hand), id.clone());
        if thing.gap(at) > TOUCH {
            return failure(format!(
                "`{id}` at {} is out of reach: the hand got to {}, which is {:.2} m short",
                spelt(thing.centre),
                spelt(at),
                thing.gap(at)
            ));
        }
        let verdict = move |follows| match follows {
            true => success(),
            false => seq([
                button(hand, "squeeze", false),
                failure(format!("`{own}` didn't follow the hand that touched it and squeezed")),
            ]),
        };
        let gone = format!("`{id}` was gone once the hand squeezed, so it didn't follow");
        let id = id.clone();
        let test = choose(move |belief| match Bounds::of(belief, &id) {
            Some(_) => tug(hand, &id, verdict.clone()),
            None => seq([button(hand, "squeeze", false), failure(gone.clone())]),
        });
        seq([wait(FRAMES_TO_NOTICE), button(hand, "squeeze", true), test])
    });
    let open = choose(move |belief| match is_set(belief, hand, "squeeze") {
        true => button(hand, "squeeze", false),
        false => success(),
    });
    seq([open, reaching(), has_moved, squeeze])
}

fn holder(belief: &Belief, thing: Bounds) -> Option<&'static str> {
    let squeezing = HANDS.into_iter().filter(|hand| is_set(belief, hand, "squeeze"));
    let gaps = squeezing.map(|hand| (thing.gap(position(belief, hand)), hand));
    gaps.filter(|(gap, _)| *gap < 2.0 * TUG).min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
}

fn grab_anew(id: &Text) -> Goal {
    let id = id.clone();
    choose(move |belief| {
        let (first, id) = (free_hand(belief), id.clone());
        let other = HANDS.into_iter().find(|it| *it != first && !is_set(belief, it, "squeeze"));
        or_else(grab_with(first, &id), move |why| match other {
            // A game may give only one hand a grip.
            Some(hand) if why.contains("squeezed") => {
                or_else(grab_with(hand, &id), move |_| failure(why.clone()))
            }
            _ => failure(why),
        })
    })
}

fn holding(id: &Text) -> Goal {
    with_thing(id, |belief, id, thing| match holder(belief, thing) {
        Some(hand) => {
            let own = id.clone();
            tug(hand, id, move |follows| if follows { success() } else { grab_anew(&own) })
        }
        None => grab_anew(id),
    })
}

/// Gets near the entity, moves a hand to it and squeezes. It fails unless the thing then follows.
pub fn grab(id: Text) -> Goal {
    named("grab", &[&id], holding(&id))
}

/// Where a thing's centre goes: into a target that has an inside, and else onto its top.
fn drop_point(belief: &Belief, id: &str, target: Bounds) -> Vector {
    let hollow = belief.entity(id).and_then(|known| entity_field(belief, known, "hollow"));
    let is_inside = hollow == Some(&Value::Bool(true)) && target.size.y > FLAT;
    target.centre + Vector::UP * if is_inside { 0.0 } else { target.size.y / 2.0 + 0.01 }
}

fn put_down(hand: &'static str, id: &Text, target: &Text) -> Goal {
    let (carried, dropped) = (id.clone(), id.clone());
    let carry = with_thing(target, move |belief, target, bounds| {
        let point = drop_point(belief, target, bounds);
        // The thing sits a little off the hand, and that turns with the body.
        let correct = || {
            with_thing(&carried, move |belief, _, thing| {
                let off = position(belief, hand) - thing.centre;
                seq([
                    move_to(hand, point + if off.length() < 1.0 { off } else { Vector::ZERO }),
                    settle(),
                    wait(FRAMES_TO_NOTICE),
                ])
            })
        };
        seq([bring(hand, point, 0), wait(FRAMES_TO_NOTICE), correct(), correct()])
    });
    let release = with_thing(target, move |belief, target, bounds| {
        let Some(thing) = Bounds::of(belief, &dropped) else { return success() };
        let (id, at) = (dropped.clone(), position(belief, hand));
        let gap = Bounds { size: bounds.size + thing.size, ..bounds }.gap(thing.centre);
        if gap > TOUCH {
            return failure(match thing.gap(at) > 2.0 * TUG {
                true => format!(
                    "`{id}` left the hand on the way to `{target}`, and is at {}",
                    spelt(thing.centre)
                ),
                false => format!(
                    "`{target}` is out of reach: `{id}` got to {}, which is {gap:.2} m short",
                    spelt(thing.centre)
                ),
            });
        }
        let stuck = format!("`{id}` still followed the hand after it had let go");
        let verdict = move |follows| if follows { failure(stuck.clone()) } else { success() };
        // A game may take away what is put in the right place.
        let test = choose(move |belief| match Bounds::of(belief, &id).filter(|_| !belief.over()) {
            Some(_) => tug(hand, &id, verdict.clone()),
            None => success(),
        });
        seq([button(hand, "squeeze", false), test])
    });
    seq([carry, release])
}

/// Grabs the entity, carries it to the target and lets go. It fails unless the thing stays behind.
pub fn place(id: Text, target: Text) -> Goal {
    let own = target.clone();
    let rest = with_thing(&id, move |belief, id, thing| {
        let squeezing = HANDS.into_iter().find(|hand| is_set(belief, hand, "squeeze"));
        put_down(holder(belief, thing).or(squeezing).unwrap_or(HANDS[0]), id, &own)
    });
    let exists = with_thing(&target, |_, _, _| success());
    named("place", &[&id, &target], seq([exists, holding(&id), rest]))
}
