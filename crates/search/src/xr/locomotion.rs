//! Finding out how the game moves the player, and using that.

use playproof_core::belief::Belief;
use playproof_core::goal::{Goal, choose, seq, success, wait};

use super::habits::{learn, recall};
use super::rig::{
    FRAMES_TO_NOTICE, HEAD, aim, click, floor, is_set, position, rest, settle, stick, turned,
    until_still,
};
use super::route::{route, route_length};
use super::things::{Bounds, floor_under, is, surroundings, words_in};
use crate::pilot::vector::Vector;

const USUAL_TELEPORT: f64 = 3.0;
/// How long a stick is pushed before it is given up, and how long between looks after that.
const FRAMES_OF_A_PUSH: u64 = 12;
const FRAMES_OF_A_STRIDE: u64 = 3;
const MOST_STRIDES: u32 = 60;
/// A teleport often fades the view out and in.
const FRAMES_TO_LAND: u64 = 40;
const MOST_HOPS: u32 = 100;
const MOST_PADS: usize = 3;
const PADS: [&str; 5] = ["teleport", "waypoint", "checkpoint", "hotspot", "pad"];

/// A hand that aims at the floor, and its button. With none, its stick is pushed, which walks or teleports.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Means(&'static str, Option<&'static str>);

/// Those that can do no harm come first.
const MEANS: [Means; 10] = [
    Means("left", None),
    Means("right", None),
    Means("right", Some("trigger")),
    Means("left", Some("trigger")),
    Means("right", Some("stick")),
    Means("left", Some("stick")),
    Means("right", Some("a")),
    Means("left", Some("a")),
    Means("right", Some("b")),
    Means("left", Some("b")),
];

/// Where a hop is aimed.
#[derive(Clone, Copy)]
enum Landing {
    /// A few steps along the way.
    Ahead,
    /// At the end itself, which may be across a gap.
    End,
    /// At the pad that is this far down the list of those nearest to the end.
    Pad(usize),
}

#[derive(Clone)]
struct Ride {
    spot: Vector,
    near_enough: f64,
    /// What there is to try, and which of it is being tried.
    ways: Vec<(Landing, Means)>,
    tried: usize,
    /// How many degrees to the left of forward the stick is pushed.
    angle: f64,
    hops_left: u32,
}

/// Goes until the spot is no further than `near_enough`, or nothing brings it nearer.
pub fn ride(spot: Vector, near_enough: f64) -> Goal {
    recall(move |belief, habits| {
        let is_free = |it: &Means| !it.1.is_some_and(|button| is_set(belief, it.0, button));
        let is_hasty = habits.is_guessing && (habits.means.is_some() || habits.has_tried_all_means);
        let others = MEANS.into_iter().filter(|it| !is_hasty && Some(*it) != habits.means);
        let landings =
            || [Landing::Ahead, Landing::End].into_iter().chain((0..MOST_PADS).map(Landing::Pad));
        let known = landings().filter_map(|it| Some((it, habits.means?)));
        let untried = landings().flat_map(|it| others.clone().map(move |means| (it, means)));
        let ways = known.chain(untried).filter(|it| is_free(&it.1)).collect();
        Ride { spot, near_enough, ways, tried: 0, angle: 0.0, hops_left: MOST_HOPS }.go_on()
    })
}

impl Ride {
    fn go_on(self) -> Goal {
        choose(move |belief| {
            let left = route_length(belief, self.spot);
            if left <= self.near_enough || self.hops_left == 0 {
                return success();
            }
            let Some(&(landing, means)) = self.ways.get(self.tried) else {
                return learn(|habits| habits.has_tried_all_means = true);
            };
            let Some((ahead, landing)) = self.aim(belief, landing) else {
                return Self { tried: self.tried + 1, ..self.clone() }.go_on();
            };
            let (from, ride) = (position(belief, HEAD), self.clone());
            let stop = if ahead == self.spot { self.near_enough } else { 0.15 };
            let judge =
                choose(move |belief| ride.clone().judge(belief, means, (from, ahead), left));
            seq([hop(means, self.angle, (ahead, stop), landing), judge])
        })
    }

    /// The place to head for, and the place on the ground to aim at.
    fn aim(&self, belief: &Belief, landing: Landing) -> Option<(Vector, Vector)> {
        let (head, ground) = (position(belief, HEAD), floor(belief));
        let on_ground = |at: Vector, highest: f64| {
            let under = floor_under(belief, Vector { y: ground + highest, ..at });
            Vector { y: under.unwrap_or(ground), ..at }
        };
        let is_far = |at: &Vector| (*at - head).level().length() > 0.2;
        let next = route(belief, self.spot).into_iter().find(is_far).unwrap_or(self.spot);
        let way = (next - head).level();
        match landing {
            Landing::Ahead => {
                Some((next, on_ground(head + way.unit() * way.length().min(USUAL_TELEPORT), 1.2)))
            }
            Landing::End if next == self.spot && way.length() <= USUAL_TELEPORT => None,
            Landing::End => Some((self.spot, on_ground(self.spot, 1.2))),
            Landing::Pad(rank) => pads(belief, self.spot).get(rank).map(|pad| (*pad, *pad)),
        }
    }

    /// Goes on by what the last hop did, before which `left` was left.
    fn judge(
        mut self,
        belief: &Belief,
        means: Means,
        (from, ahead): (Vector, Vector),
        left: f64,
    ) -> Goal {
        let (moved, way) = ((position(belief, HEAD) - from).level(), (ahead - from).level());
        let has_moved = moved.length() > 0.03;
        let is_nearer = has_moved && route_length(belief, self.spot) < left - 0.03;
        // A stick may go by the play area's axes, and not by the gaze.
        let error = (moved.z * way.x - moved.x * way.z).atan2(moved.dot(way)).to_degrees();
        let is_astray = means.1.is_none() && has_moved && error.abs() > 10.0;
        self.angle += if is_astray { error } else { 0.0 };
        self.hops_left =
            self.hops_left.saturating_sub(if is_nearer { 1 } else { 10 * u32::from(has_moved) });
        if is_nearer {
            self.ways.sort_by_key(|it| it.1 != means);
            self.tried = 0;
        } else if !is_astray {
            (self.tried, self.angle) = (self.tried + 1, 0.0);
        }
        let note = learn(move |habits| {
            habits.has_travelled |= has_moved;
            habits.means = if is_nearer { Some(means) } else { habits.means };
        });
        seq([note, self.go_on()])
    }
}

/// The tops of the things that look like teleport targets and are nearer to `spot`, nearest first.
fn pads(belief: &Belief, spot: Vector) -> Vec<Vector> {
    let distance = |at: &Vector| (*at - spot).level().length();
    let is_pad = |id: &str, it: Bounds| {
        words_in(id).iter().any(|it| PADS.contains(&it.as_str()))
            || (is(belief, id, "selectable") && it.top() < floor(belief) + 0.3)
    };
    let all = surroundings(belief).map(|it| (it.id(), Bounds::around(it)));
    let tops =
        all.filter(|(id, it)| is_pad(id, *it)).map(|(_, it)| Vector { y: it.top(), ..it.centre });
    let mut tops: Vec<_> =
        tops.filter(|it| distance(it) < distance(&position(belief, HEAD)) - 0.5).collect();
    tops.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    tops
}

/// Heads for `ahead` until that is only `stop` away, or teleports to `landing`.
fn hop(
    Means(hand, button): Means,
    angle: f64,
    (ahead, stop): (Vector, f64),
    landing: Vector,
) -> Goal {
    choose(move |belief| {
        let from = position(belief, HEAD);
        let input = button.map(|name| click(hand, name)).unwrap_or_else(|| {
            let Vector { x, z, .. } = turned(Vector::BACK * -1.0, angle);
            let is_close = (ahead - from).level().length() < 0.6;
            let first = if is_close { FRAMES_OF_A_PUSH / 2 } else { FRAMES_OF_A_PUSH };
            seq([
                stick(hand, x, z),
                wait(first),
                stride(ahead, stop, MOST_STRIDES),
                stick(hand, 0.0, 0.0),
            ])
        });
        let has_moved = move |belief: &Belief| (position(belief, HEAD) - from).length() > 0.03;
        let landed = choose(move |belief| if has_moved(belief) { success() } else { wait(1) });
        seq([
            aim(HEAD, Vector { y: from.y, ..ahead }),
            rest(hand),
            settle(),
            aim(hand, landing),
            settle(),
            wait(FRAMES_TO_NOTICE),
            input,
            landed.times(FRAMES_TO_LAND),
            until_still(60, |belief| Some(position(belief, HEAD))),
            wait(FRAMES_TO_NOTICE),
        ])
    })
}

/// Waits for as long as the player is going straight for `ahead`.
fn stride(ahead: Vector, stop: f64, strides_left: u32) -> Goal {
    choose(move |belief| {
        let from = position(belief, HEAD);
        let again = choose(move |belief| {
            let head = position(belief, HEAD);
            let (moved, way) = ((head - from).level(), (ahead - head).level());
            let is_on_course = moved.length() > 0.003 && moved.unit().dot(way.unit()) > 0.95;
            match is_on_course && way.length() > stop + moved.length() && strides_left > 0 {
                true => stride(ahead, stop, strides_left - 1),
                false => success(),
            }
        });
        seq([wait(FRAMES_OF_A_STRIDE), again])
    })
}
