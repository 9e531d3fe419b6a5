//! Gestures that `explore` tries on things which are marked for them: stretching and dragging.

use playproof_core::goal::{Goal, seq, success, wait};
use playproof_protocol::Text;

use super::gripping::holding;
use super::holding::{Grip, Reach, let_go};
use super::miss::failure;
use super::rig::{
    FRAMES_TO_NOTICE, GRIPS, HANDS, HEAD, aim, button, move_to, number, other_hand, position,
    settle, turned,
};
use super::things::{points_in, with_thing};
use super::travel::bring;
use crate::pilot::vector::Vector;

/// How far apart two hands take hold of a thing. They go half as far again.
const SPAN: f64 = 0.08;
/// For a thing that doesn't follow the hand, and so can't show which grip works.
const USUAL_GRIP: Grip = Grip { hand: HANDS[0], button: GRIPS[0], reach: Reach::Touch };

/// Brings the other hand to a held thing, pulls the two apart and brings them back. It fails
/// unless the thing grew.
fn pull_apart(grip: Grip, id: &Text) -> Goal {
    with_thing(id, move |belief, id, before| {
        let (other, at) = (other_hand(grip.hand), position(belief, grip.hand));
        let side = if other == "left" { 90.0 } else { -90.0 };
        let way = turned(Vector::BACK * -1.0, number(belief, HEAD, "yaw") + side);
        let pull = move |share: f64| {
            let point =
                if grip.reach == Reach::Ray { aim(other, before.centre) } else { success() };
            seq([
                move_to(other, at + way * (SPAN * share)),
                point,
                settle(),
                wait(FRAMES_TO_NOTICE),
            ])
        };
        let judge = with_thing(id, move |_, id, now| {
            let end = seq([pull(1.0), button(other, grip.button, false), let_go(grip, id)]);
            match now.longest_side() > before.longest_side() * 1.05 {
                true => end,
                false => seq([end, failure(format!("`{id}` didn't grow between two hands"))]),
            }
        });
        seq([pull(1.0), button(other, grip.button, true), pull(1.5), judge])
    })
}

/// Moves the hand into the thing that has this role, and closes or opens it there.
fn work_hand_in(id: &Text, role: &'static str, is_closing: bool) -> Goal {
    with_thing(id, move |belief, id, _| {
        let Grip { hand, button: name, .. } = USUAL_GRIP;
        let point = points_in(belief, id, role, "")[0];
        let notice = || wait(FRAMES_TO_NOTICE);
        seq([bring(hand, point), notice(), button(hand, name, is_closing), notice()])
    })
}

pub fn stretching(id: &Text) -> Goal {
    let own = id.clone();
    holding(id, move |grip| pull_apart(grip, &own))
}

pub fn stretching_in_place(id: &Text) -> Goal {
    seq([work_hand_in(id, "grabbable", true), pull_apart(USUAL_GRIP, id)])
}

pub fn dragging(id: &Text, target: &Text) -> Goal {
    seq([work_hand_in(id, "grabbable", true), work_hand_in(target, "receives", false)])
}
