//! What is done with a thing in the hand: putting it somewhere, and dropping it.

use playproof_core::belief::Belief;
use playproof_core::goal::{Goal, choose, seq, success, wait};
use playproof_protocol::Text;

use super::falling::stays_in_the_world;
use super::gripping::{LOOSEST_HOLD, holding, is_fixture, shortfall};
use super::habits::recall;
use super::holding::{Grip, TOUCH, let_go, tug, until_at_rest};
use super::miss::{Cause, failure, statement};
use super::rig::{
    FRAMES_TO_NOTICE, HEAD, aim, floor, move_to, play_area, position, settle, spelt, turned,
    unless_over,
};
use super::things::{
    Bounds, floor_under, is, is_hidden, is_over_floor, is_within, points_in, surroundings,
    with_thing,
};
use super::travel::{SIDES, UPRIGHT, bring, go, spot_by};
use crate::pilot::vector::Vector;

/// A target that is lower than this has a top, and no inside.
const FLAT: f64 = 0.12;
/// How far above the floor a thing is dropped, and how far from the player.
const DROP_HEIGHT: f64 = 0.9;
const DROP_DISTANCES: [f64; 4] = [0.7, 1.2, 1.8, 2.4];

/// Where a thing's centre goes: into a target that has an inside, and else onto its top.
fn drop_point(belief: &Belief, id: &str, target: &str, bounds: Bounds) -> Vector {
    // Physics would throw out a body that is let go inside another.
    let thing = Bounds::of(belief, id).filter(|_| is(belief, id, "solid") && bounds.size.y > 0.0);
    let lift = thing.map_or(0.0, |it| it.size.y / 2.0) + 0.01;
    match is(belief, target, "hollow") {
        true if bounds.size.y > FLAT || thing.is_some() => {
            let inside = points_in(belief, target, "receives", id)[0];
            Vector { y: inside.y.max(bounds.bottom() + lift), ..inside }
        }
        _ => Vector { y: bounds.top() + lift, ..bounds.centre },
    }
}

/// The goal that is built for a thing's present box, or success if the thing is gone.
fn if_there(id: &Text, build: impl Fn(&Belief, Bounds) -> Goal + Send + Sync + 'static) -> Goal {
    let id = id.clone();
    unless_over(choose(move |belief| {
        Bounds::of(belief, &id).map_or_else(success, |it| build(belief, it))
    }))
}

/// Takes the centre of the held thing as near to `point` as it gets.
fn carry(Grip { hand, .. }: Grip, id: &Text, point: Vector) -> Goal {
    let approach = if_there(id, move |belief, thing| {
        let at = position(belief, hand);
        if thing.gap(at) < LOOSEST_HOLD / 2.0 {
            return bring(hand, point);
        }
        // It is at the end of a ray.
        let (length, rise) = ((thing.centre - at).length(), point.y - at.y);
        let distance = (length.powi(2) - rise.powi(2)).max(0.0).sqrt() + 0.25;
        let spot = spot_by(belief, point, distance, 0.0, floor(belief) + UPRIGHT);
        seq([go(spot, point), aim(hand, point), settle()])
    });
    // The thing sits a little off the hand, and that turns with the body.
    let correct = if_there(id, move |belief, thing| match point - thing.centre {
        off if off.length() < 0.005 => success(),
        off => seq([move_to(hand, position(belief, hand) + off), settle(), wait(FRAMES_TO_NOTICE)]),
    });
    seq([
        approach,
        until_at_rest(id),
        correct.clone(),
        correct,
        unless_over(wait(FRAMES_TO_NOTICE)),
    ])
}

/// Goes on by whether the hand still has the thing. It fails if not.
fn if_still_held(grip: Grip, id: &Text, way: String, cause: Cause, then: Goal) -> Goal {
    let own = id.clone();
    tug(grip.hand, id, move |belief, tug| match Bounds::of(belief, &own) {
        _ if tug.has_brought(belief, &own) => then.clone(),
        Some(thing) if !is_hidden(belief, &own) => {
            let cause = if is_fixture(belief, &own) { Cause::Other } else { cause };
            let at = spelt(thing.centre);
            cause.miss(format!("`{own}` left the hand {way}, and is at {at}")).fail()
        }
        _ => failure(format!("`{own}` vanished from the hand {way}")),
    })
}

fn put_down(grip: Grip, id: &Text, target: &Text) -> Goal {
    let id = id.clone();
    with_thing(target, move |belief, target, first| {
        let (point, id, target) =
            (drop_point(belief, &id, target, first), id.clone(), target.clone());
        let carry = carry(grip, &id, point);
        let release = recall(move |belief, habits| {
            let bounds = Bounds::of(belief, &target).unwrap_or(first);
            // A game may take away what has been brought to the right place.
            let last = belief.entity(&id).map_or(bounds, Bounds::around);
            let is_gone = Bounds::of(belief, &id).is_none();
            if bounds.gap_to(last) <= if is_gone { LOOSEST_HOLD } else { TOUCH } {
                return seq([let_go(grip, &id), stays_in_the_world(vec![id.clone()])]);
            }
            let short = failure(shortfall(belief, habits, grip.hand, &target, point).message);
            if_still_held(grip, &id, format!("on the way to `{target}`"), Cause::Other, short)
        });
        seq([carry, release])
    })
}

pub fn placing(id: &Text, target: &Text) -> Goal {
    let (own, exists, target) =
        (id.clone(), with_thing(target, |_, _, _| success()), target.clone());
    seq([exists, holding(id, move |grip| put_down(grip, &own, &target))])
}

/// Grabs the entity, carries it to the target and lets go. It fails unless the thing stays behind.
pub fn place(id: Text, target: Text) -> Goal {
    statement("place", &[&id, &target], placing(&id, &target))
}

/// A place in the air near the player, with nothing but the floor under it.
fn clear_spot(belief: &Belief, id: &str, thing: Bounds) -> Vector {
    let (head, (middle, half)) = (position(belief, HEAD), play_area(belief));
    let (ground, inward) = (floor(belief), (middle - head).level().unit());
    let inward = if inward.length() > 0.5 { inward } else { Vector::BACK };
    let is_other = |other: &str| !is_within(belief, other, id) && !is_hidden(belief, other);
    let others = surroundings(belief).filter(|it| is_other(it.id())).map(Bounds::around);
    let others: Vec<_> = others
        .filter(|it| it.top() > ground + 0.02 && it.bottom() < ground + 2.0)
        .filter(|it| it.longest_side() < 3.0 || it.gap(head) > 0.0)
        .collect();
    // Where no floor is known, there is sure to be one only where the game has put the player.
    let room = if floor_under(belief, head).is_some() { half.max(0.5) } else { 0.7 };
    let margin = thing.size.x.max(thing.size.z) / 2.0 + 0.2;
    let is_firm = |at: &Vector| {
        let has_floor = |side| is_over_floor(belief, *at + turned(inward, side) * 0.4);
        (*at - middle).level().length() <= room && SIDES.into_iter().all(has_floor)
    };
    let ring = |distance| SIDES.map(|side| head + turned(inward, side) * distance);
    let spots = DROP_DISTANCES.into_iter().flat_map(ring).filter(is_firm).chain([middle]);
    let crowding =
        |at: &Vector| others.iter().map(|it| (margin - it.level_gap(*at)).max(0.0)).sum::<f64>();
    let spot = spots.min_by(|a, b| crowding(a).total_cmp(&crowding(b))).unwrap_or(middle);
    Vector { y: ground + DROP_HEIGHT.max(thing.size.y / 2.0), ..spot }
}

pub fn dropping(id: &Text) -> Goal {
    let own = id.clone();
    holding(id, move |grip| {
        with_thing(&own, move |belief, id, thing| {
            let release = seq([let_go(grip, id), stays_in_the_world(vec![id.clone()])]);
            let way = "as it was carried".into();
            let end = if_still_held(grip, id, way, Cause::DoesNotFollow, release);
            seq([carry(grip, id, clear_spot(belief, id, thing)), unless_over(end)])
        })
    })
}

/// Grabs the entity, carries it over a free part of the floor and lets go.
pub fn drop(id: Text) -> Goal {
    statement("drop", &[&id], dropping(&id))
}
