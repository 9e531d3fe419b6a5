//! Telling whether a hand holds a thing, by moving the hand. Nothing else is believed.

use playproof_core::belief::Belief;
use playproof_core::goal::{Goal, choose, seq, success};
use playproof_protocol::Text;

use super::miss::Cause;
use super::rig::{
    FRAMES_TO_NOTICE, HEAD, button, click, move_to, pause, position, settle, unless_over,
    until_still,
};
use super::things::{Bounds, is_hidden};
use crate::pilot::vector::Vector;

/// How near a hand has to come to a thing, or a thing to its target, to touch it.
pub const TOUCH: f64 = 0.05;
/// How far a hand moves to see whether a thing comes along, and by what share of that it may miss.
const TUG: f64 = 0.15;
const SLACK: f64 = 0.35;
/// How long a thing may lag behind the hand.
const FRAMES_TO_CATCH_UP: u64 = 45;

/// One way of grabbing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grip {
    pub hand: &'static str,
    pub button: &'static str,
    pub reach: Reach,
}

/// Where the hand is when it closes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    /// Just short of the thing, which a solid hand would knock away.
    Beside,
    /// In the thing.
    Touch,
    /// Far off, and pointing at it.
    Ray,
}

/// A small movement of a hand.
#[derive(Clone)]
pub struct Tug {
    pub from: Vector,
    went: Vector,
    before: Vec<(Text, Vector)>,
}

impl Tug {
    /// How the thing moved meanwhile, if it is still there.
    pub fn shift_of(&self, belief: &Belief, id: &str) -> Option<Vector> {
        let (_, before) = self.before.iter().find(|it| it.0 == id)?;
        Some(Bounds::of(belief, id)?.centre - *before)
    }

    pub fn has_brought(&self, belief: &Belief, id: &str) -> bool {
        let is_alike = |came: Vector| (came - self.went).length() < self.went.length() * SLACK;
        self.shift_of(belief, id).is_some_and(is_alike)
    }
}

pub fn until_at_rest(id: &Text) -> Goal {
    let id = id.clone();
    until_still(FRAMES_TO_CATCH_UP, move |belief| Some(Bounds::of(belief, &id)?.centre))
}

/// Moves the hand a little toward the chest, and goes on by what came along.
pub fn tug(
    hand: &'static str,
    id: &Text,
    then: impl Fn(&Belief, &Tug) -> Goal + Clone + Send + Sync + 'static,
) -> Goal {
    let id = id.clone();
    choose(move |belief| {
        let (from, head) = (position(belief, hand), position(belief, HEAD));
        // Going up as well keeps a falling thing from seeming to follow.
        let rise = if from.y < head.y - 0.1 { 0.9 } else { -0.3 };
        let inward = (head - from).level();
        let inward = if inward.length() < 0.01 { Vector::BACK } else { inward.unit() };
        let all = belief.in_sight().map(|it| (it.id().clone(), Bounds::around(it).centre));
        let (before, then): (Vec<_>, _) = (all.collect(), then.clone());
        let judge = choose(move |belief| {
            then(belief, &Tug { from, went: position(belief, hand) - from, before: before.clone() })
        });
        let to = from + (inward + Vector::UP * rise).unit() * TUG;
        seq([move_to(hand, to), settle(), pause(FRAMES_TO_NOTICE / 2), until_at_rest(&id), judge])
    })
}

/// Opens the hand. It fails unless the thing then stays behind, or the game takes it away.
pub fn let_go(Grip { hand, button: name, .. }: Grip, id: &Text) -> Goal {
    let if_it_follows = |then: Box<dyn Fn(Vector) -> Goal + Send + Sync>| {
        let (own, then) = (id.clone(), std::sync::Arc::new(then));
        unless_over(tug(hand, id, move |belief, tug| {
            match tug.has_brought(belief, &own) && !is_hidden(belief, &own) {
                true => then(tug.from),
                false => success(),
            }
        }))
    };
    let stuck = Cause::Sticks.miss(format!(
        "`{id}` still followed the hand after it had let go, and after a second {name}"
    ));
    let last = if_it_follows(Box::new(move |_| stuck.clone().fail()));
    // In some games one press takes a thing, and the next drops it.
    let again = move |place| {
        seq([
            move_to(hand, place),
            settle(),
            pause(FRAMES_TO_NOTICE),
            click(hand, name),
            last.clone(),
        ])
    };
    seq([button(hand, name, false), if_it_follows(Box::new(again))])
}
