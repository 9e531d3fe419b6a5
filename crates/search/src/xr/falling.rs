//! Watching for things that fall out of the world.

use playproof_core::belief::{Belief, Known};
use playproof_core::goal::{Goal, choose, repeat_while, seq, success, wait};
use playproof_protocol::Text;

use super::miss::Cause;
use super::rig::{floor, pause, spelt, until_still};
use super::things::{Bounds, floors, is, is_hidden, surroundings};
use crate::pilot::vector::Vector;

/// How far below the lowest floor the world ends.
const MARGIN: f64 = 0.5;
/// How long a game may take to bring back what has fallen, in frames.
const PATIENCE: u64 = 480;
/// How long a scene gets to come to rest.
const FRAMES_TO_SETTLE: u64 = 30;
/// What goes further sideways than this in a frame has rolled or been knocked over an edge.
const DRIFT: f64 = 0.002;
const LARGEST_PROP: f64 = 1.0;
const LONGEST_DROP: f64 = 20.0;

pub fn is_below_the_world(belief: &Belief, at: Vector) -> bool {
    at.y < floor(belief) - MARGIN && floors(belief).all(|it| at.y < it.bottom() - MARGIN)
}

/// How it moved when it last changed.
fn last_shift(known: &Known) -> Vector {
    let before = known.previous().map_or(known.position(), |it| it.position());
    Bounds::around(known).centre - Vector::new(before.x, before.y, before.z)
}

fn is_falling(belief: &Belief, known: &Known) -> bool {
    known.in_sight() && known.changed_at() + 1 >= belief.step() && last_shift(known).y < -1e-3
}

fn is_lost(belief: &Belief, known: &Known) -> bool {
    let shift = last_shift(known);
    // A game may put a thing out of the way with one great leap.
    let has_dropped = (-5.0..0.0).contains(&shift.y) && shift.level().length() < DRIFT;
    has_dropped && is_below_the_world(belief, Bounds::around(known).centre)
}

/// What is in the world now and would be missed: what can be grabbed, and the bodies that a level starts with.
pub fn needed(belief: &Belief) -> Vec<Text> {
    let is_needed = |known: &&Known| {
        let (id, it) = (known.id(), Bounds::around(known));
        let is_prop =
            known.first_seen() == 0 && is(belief, id, "solid") && it.longest_side() <= LARGEST_PROP;
        (is_prop || is(belief, id, "grabbable"))
            && !is_hidden(belief, id)
            && !is_below_the_world(belief, it.centre)
    };
    surroundings(belief).filter(is_needed).map(|it| it.id().clone()).collect()
}

/// Waits while any of these is falling. It fails if one drops out of the world, and neither it nor
/// another in its place comes back.
pub fn stays_in_the_world(ids: Vec<Text>) -> Goal {
    choose(move |belief| {
        let (all, watched, began) = (ids.clone(), ids.clone(), belief.step());
        let is_on_its_way = move |now: &Belief| {
            let mut things = watched.iter().filter_map(|id| now.entity(id));
            now.step() < began + PATIENCE / 4
                && !now.over()
                && things.any(|it| {
                    is_falling(now, it) && !is_below_the_world(now, Bounds::around(it).centre)
                })
        };
        let judge = choose(move |now| {
            let lost = all.iter().filter_map(|id| now.entity(id)).find(|it| is_lost(now, it));
            lost.map_or_else(success, |it| {
                comes_back(it.id(), Bounds::around(it).centre, now.step())
            })
        });
        seq([repeat_while(is_on_its_way, wait(1)), judge])
    })
}

fn comes_back(id: &Text, at: Vector, began: u64) -> Goal {
    let own = id.clone();
    let is_missing = move |now: &Belief| {
        let Some(known) = now.entity(&own) else { return false };
        let is_heir = |it: &Known| {
            it.kind() == known.kind() && it.first_seen() >= known.last_seen().min(began)
        };
        is_below_the_world(now, Bounds::around(known).centre)
            && !now.over()
            && !now.in_sight().any(is_heir)
    };
    let miss = Cause::FellOut.miss(format!(
        "`{id}` fell out of the world at x = {:.2}, z = {:.2}: nothing stopped it, and it wasn't back {} s later",
        at.x,
        at.z,
        PATIENCE / 60
    ));
    let is_awaited = is_missing.clone();
    seq([
        repeat_while(move |now| is_awaited(now) && now.step() < began + PATIENCE, wait(1)),
        choose(move |now| if is_missing(now) { miss.clone().fail() } else { success() }),
    ])
}

/// Whether the player is far below `ground`, and below every floor.
pub fn has_player_fallen(belief: &Belief, ground: f64) -> bool {
    let feet = floor(belief);
    feet < ground - LONGEST_DROP && floors(belief).all(|it| feet < it.bottom() - MARGIN)
}

/// Lets a scene that has just begun come to rest. It fails if the player or a thing falls out of it.
pub fn opening() -> Goal {
    choose(|belief| {
        let (start, ground, things) =
            (Vector::of(belief.position(), belief.description()), floor(belief), needed(belief));
        let landing = until_still(PATIENCE, |now| Some(Vector::UP * floor(now)));
        let stands = choose(move |now| match has_player_fallen(now, ground) {
            true => Cause::FellOut
                .miss(format!(
                    "the player fell out of the world from {}, with no input",
                    spelt(start)
                ))
                .fail(),
            false => success(),
        });
        seq([pause(FRAMES_TO_SETTLE), landing, stands, stays_in_the_world(things)])
    })
}
