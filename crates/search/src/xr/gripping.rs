//! Grabbing a thing, in whichever way the game has.

use playproof_core::belief::Belief;
use playproof_core::goal::{Goal, seq, success, wait};
use playproof_protocol::Text;

use super::aiming::point_with;
use super::falling::is_below_the_world;
use super::habits::{Habits, learn, recall};
use super::holding::{Grip, Reach, TOUCH, Tug, let_go, tug, until_at_rest};
use super::miss::{Cause, Miss, branch, failure, if_possible, statement};
use super::rig::{
    FRAMES_TO_NOTICE, GRIPS, HANDS, HEAD, button, floor, is_busy, is_set, move_to, open, position,
    rest, settle, spelt,
};
use super::things::{
    Bounds, floor_under, is, is_hidden, is_within, points_in, surroundings, with_thing, words_in,
};
use super::travel::{bring, is_at_the_edge};
use crate::pilot::vector::Vector;

/// How far above or below the eyes a hand still works at ease.
const EASY_REACH: (f64, f64) = (0.3, 0.75);
/// How far from the hand that touched it a held thing may be.
pub const LOOSEST_HOLD: f64 = 0.5;
/// How far short of a thing a solid hand stops.
const STANDOFF: f64 = 0.15;
const MOST_POINTS: usize = 4;
/// Things that a hand works, and that don't come away in it.
const FIXTURES: [&str; 18] = [
    "door", "drawer", "lever", "handle", "knob", "slider", "wheel", "valve", "crank", "hinge",
    "dial", "lid", "joystick", "rope", "ladder", "rung", "hatch", "switch",
];

pub fn is_fixture(belief: &Belief, id: &str) -> bool {
    // The last word says what a thing is: a `DoorKey` is no door.
    is(belief, id, "fixed") || words_in(id).last().is_some_and(|it| FIXTURES.contains(&it.as_str()))
}

/// Why the hand stopped short of `goal`, which is in or on the thing `id`.
pub fn shortfall(belief: &Belief, habits: Habits, hand: &str, id: &str, goal: Vector) -> Miss {
    let (head, at) = (position(belief, HEAD), position(belief, hand));
    if is_below_the_world(belief, goal) {
        return Cause::Other
            .miss(format!("`{id}` has fallen out of the world, to {}", spelt(goal)));
    }
    let (rise, run) = (goal.y - head.y, (goal - head).level().length());
    let is_on_this_floor =
        floor_under(belief, goal).is_none_or(|it| (it - floor(belief)).abs() < 0.3);
    let may_get_there = habits.has_travelled && (run > 1.2 || !is_on_this_floor);
    let (cause, why) = match () {
        () if may_get_there => (Cause::NoWayThere, "no way nearer was found"),
        () if rise > EASY_REACH.0 => (Cause::OutOfReach, "it is too high"),
        () if -rise > EASY_REACH.1 => (Cause::OutOfReach, "it is too low"),
        () if is_at_the_edge(belief) && !habits.has_travelled => (
            Cause::OutOfReach,
            "it is outside the play area, and no stick or teleport moves the player",
        ),
        () => (Cause::NoWayThere, "something is in the way"),
    };
    cause.miss(format!(
        "`{id}` at {} is out of reach: {why}. The hand got to {}, which is {:.2} m short",
        spelt(goal),
        spelt(at),
        (goal - at).length()
    ))
}

/// The ways of grabbing one thing that are still to be tried.
#[derive(Clone)]
struct Grab {
    id: Text,
    grips: Vec<Grip>,
    /// How many places on the thing the first of those has tried.
    point: usize,
    /// What went wrong first.
    miss: Option<Miss>,
    has_touched: bool,
}

impl Grab {
    fn new(belief: &Belief, habits: Habits, id: &Text) -> Self {
        let is_free =
            |hand: &&str| !is_busy(belief, hand) || HANDS.iter().all(|it| is_busy(belief, it));
        let hands = || HANDS.into_iter().filter(is_free);
        let each = |reach| {
            GRIPS
                .into_iter()
                .flat_map(move |button| hands().map(move |hand| Grip { hand, button, reach }))
        };
        let may_knock = |it: &Grip| is_set(belief, it.hand, "solid") && is(belief, id, "solid");
        let gentle = each(Reach::Beside).filter(may_knock);
        let mut grips: Vec<_> = gentle.chain(each(Reach::Touch)).chain(each(Reach::Ray)).collect();
        if let Some(usual) = habits.grip {
            let novelty = |it: &Grip| {
                let is_other = (it.reach == Reach::Ray) != (usual.reach == Reach::Ray);
                (it.button != usual.button, is_other, it.hand != usual.hand)
            };
            grips.sort_by_key(novelty);
            grips.truncate(if habits.is_guessing { 1 } else { grips.len() });
        }
        Self { id: id.clone(), grips, point: 0, miss: None, has_touched: false }
    }

    fn attempt(self) -> Goal {
        let Some(&grip) = self.grips.first() else {
            return self.miss.map_or_else(success, Miss::fail);
        };
        let (id, hand) = (self.id.clone(), grip.hand);
        if grip.reach == Reach::Ray {
            let (squeeze, own) = (self.clone().squeeze(grip, None), self.clone());
            let skip = move |miss| own.clone().without(|it| it.reach == Reach::Ray, Some(miss));
            return seq([open(hand), branch(point_with(hand, &id), squeeze, skip)]);
        }
        let nth = self.point;
        let point = move |belief: &Belief, id: &str| match Bounds::of(belief, id) {
            Some(thing) if grip.reach == Reach::Beside => beside(belief, thing),
            _ => points_in(belief, id, "grabbable", "")[nth],
        };
        let approach = with_thing(&id, move |belief, id, first| {
            let own = self.clone();
            let touch = with_thing(id, move |belief, id, now| {
                let (goal, own) = (point(belief, id), own.clone());
                let has_moved = (now.centre - first.centre).length() > 2.0 * TOUCH;
                let go_on = recall(move |_, habits| match has_moved && habits.is_guessing {
                    // It may be the player's own hand, or the dot of a ray.
                    true => failure(format!("`{}` moves of itself", own.id)),
                    false => own.clone().squeeze(grip, Some(goal)),
                });
                let is_far = (goal - position(belief, hand)).length() > TOUCH / 2.0;
                let follow = match has_moved || (is_far && grip.reach == Reach::Beside) {
                    true => bring(hand, goal),
                    false => seq([move_to(hand, goal), settle()]),
                };
                seq([follow, wait(FRAMES_TO_NOTICE), go_on])
            });
            seq([bring(hand, point(belief, id)), touch])
        });
        seq([open(hand), approach])
    }

    /// Goes on with the other grips. What a touch found counts for more than the rest.
    fn without(mut self, is_out: impl Fn(&Grip) -> bool, miss: Option<Miss>) -> Goal {
        let is_touch = self.grips.first().is_some_and(|it| it.reach == Reach::Touch);
        if self.miss.is_none() || (is_touch && !self.has_touched) {
            self.miss = miss;
        }
        self.has_touched |= is_touch;
        self.grips.retain(|it| !is_out(it));
        Self { point: 0, ..self }.attempt()
    }

    /// Presses the button, with the hand on its way to `goal` or else pointing.
    fn squeeze(self, grip: Grip, goal: Option<Vector>) -> Goal {
        recall(move |belief, habits| {
            let (id, at) = (&self.id, position(belief, grip.hand));
            let short = goal.filter(|goal| (*goal - at).length() > TOUCH - 0.01);
            let out_of_reach = short.map(|goal| shortfall(belief, habits, grip.hand, id, goal));
            // A game may grab what is merely near the hand.
            if short.is_some_and(|goal| (goal - at).length() > LOOSEST_HOLD) {
                return self.clone().without(|it| it.reach == grip.reach, out_of_reach);
            }
            let is_touching = Bounds::of(belief, id).is_some_and(|it| it.gap(at) <= TOUCH);
            let excuse = out_of_reach.or_else(|| {
                let is_elusive = grip.reach == Reach::Touch && !is_touching;
                is_elusive.then(|| Cause::Other.miss(format!("`{id}` moved away from the hand")))
            });
            let (own, rivals) = (self.clone(), rivals(belief, id));
            let judge = move |belief: &Belief, tug: &Tug| {
                own.clone().judge(belief, grip, tug, &rivals, excuse.clone())
            };
            let press = button(grip.hand, grip.button, true);
            seq([press, until_at_rest(id), tug(grip.hand, id, judge)])
        })
    }

    fn judge(
        self,
        belief: &Belief,
        grip: Grip,
        tug: &Tug,
        rivals: &[Text],
        excuse: Option<Miss>,
    ) -> Goal {
        let (id, Grip { hand, button: name, .. }) = (self.id.clone(), grip);
        let release = button(hand, name, false);
        let (Some(shift), Some(thing)) = (tug.shift_of(belief, &id), Bounds::of(belief, &id))
        else {
            return seq([
                release,
                failure(format!("`{id}` was gone once the hand squeezed, so it didn't follow")),
            ]);
        };
        let follows = tug.has_brought(belief, &id);
        // Only what it is a part of can take a thing along.
        let is_culprit =
            |it: &&Text| tug.has_brought(belief, it) && (!follows || is_within(belief, &id, it));
        if let Some(rival) = rivals.iter().find(is_culprit) {
            let put_back = seq([
                move_to(hand, tug.from),
                settle(),
                if_possible(let_go(grip, rival)),
                rest(hand),
                settle(),
            ]);
            let miss = Cause::Other.miss(format!("the hand took `{rival}` in place of `{id}`"));
            let next = match self.point + 1 < MOST_POINTS
                && grip.reach == Reach::Touch
                && excuse.is_none()
            {
                true => Self { point: self.point + 1, ..self }.attempt(),
                false => self.without(|it| it.reach == grip.reach, excuse.or(Some(miss))),
            };
            return seq([put_back, next]);
        }
        let gap = thing.gap(position(belief, hand));
        if follows && (grip.reach == Reach::Ray || excuse.is_some() || gap <= LOOSEST_HOLD) {
            return learn(move |habits| habits.grip = Some(grip));
        }
        let how = if grip.reach == Reach::Ray { "pointed at it" } else { "touched it" };
        let what = match shift.length() > 0.02 {
            _ if follows => format!("it jumped {gap:.2} m away from the hand"),
            true => format!(
                "it moved by {}, and the hand by {}",
                spelt(shift),
                spelt(position(belief, hand) - tug.from)
            ),
            false => "it stayed where it was".into(),
        };
        let is_meant = is_fixture(belief, &id) || is_hidden(belief, &id);
        let cause = if is_meant || grip.reach != Reach::Touch {
            Cause::Other
        } else {
            Cause::DoesNotFollow
        };
        let miss =
            cause.miss(format!("`{id}` didn't follow the hand that {how} and squeezed: {what}"));
        seq([release, self.without(|it| *it == grip, excuse.or(Some(miss)))])
    }
}

/// Just over a thing, or just before one that is high up.
fn beside(belief: &Belief, thing: Bounds) -> Vector {
    let near = (position(belief, HEAD) - thing.centre).level().unit();
    let way = if thing.top() < floor(belief) + 1.4 { Vector::UP + near * 0.4 } else { near };
    thing.nearest(thing.centre + way * (thing.longest_side() / 2.0)) + way.unit() * STANDOFF
}

/// What a hand could take by mistake. A scene that marks this thing marks those too.
fn rivals(belief: &Belief, id: &str) -> Vec<Text> {
    let is_marked = is(belief, id, "grabbable");
    let is_rival = |other: &&Text| match is_marked {
        true => is(belief, other, "grabbable"),
        false => !is_within(belief, id, other),
    };
    let others = surroundings(belief).map(|it| it.id()).filter(|it| !is_within(belief, it, id));
    others.filter(is_rival).cloned().collect()
}

/// Takes the thing, unless a hand has it already. `then` is told which grip holds it.
pub fn holding(id: &Text, then: impl Fn(Grip) -> Goal + Send + Sync + 'static) -> Goal {
    let own = id.clone();
    let anew = recall(move |belief, habits| Grab::new(belief, habits, &own).attempt());
    let take = with_thing(id, move |belief, id, _| {
        let each = |hand| GRIPS.map(|button| Grip { hand, button, reach: Reach::Touch });
        let closed =
            HANDS.into_iter().flat_map(each).filter(|it| is_set(belief, it.hand, it.button));
        closed.fold(anew.clone(), |otherwise, grip| {
            let own = id.clone();
            tug(grip.hand, id, move |belief, tug| match tug.has_brought(belief, &own) {
                true => learn(move |habits| {
                    habits.grip =
                        Some(Grip { reach: habits.grip.map_or(grip.reach, |it| it.reach), ..grip });
                }),
                false => otherwise.clone(),
            })
        })
    });
    seq([take, recall(move |_, habits| habits.grip.map_or_else(success, &then))])
}

/// Gets near the entity, moves a hand to it and squeezes. It fails unless the thing then follows.
pub fn grab(id: Text) -> Goal {
    statement("grab", &[&id], holding(&id, |_| success()))
}
