//! What the head and the hands are doing, and the commands that move them.

use playproof_core::belief::Belief;
use playproof_core::goal::{Goal, choose, command, repeat_while, seq, success, wait};
use playproof_protocol::{Command, Value};

use crate::pilot::vector::Vector;

pub const HEAD: &str = "head";
pub const HANDS: [&str; 2] = ["right", "left"];
/// The buttons with which games grab.
pub const GRIPS: [&str; 2] = ["squeeze", "trigger"];
/// How many frames a game gets to notice a pose or a button.
pub const FRAMES_TO_NOTICE: u64 = 8;

pub fn field<'a>(belief: &'a Belief, part: &str, name: &str) -> Option<&'a Value> {
    let is_it = |own: &str| own.split_once('.') == Some((part, name));
    let place = belief.description().agent_fields.iter().position(|it| is_it(&it.name))?;
    belief.me().fields().get(place)
}

pub fn number(belief: &Belief, part: &str, name: &str) -> f64 {
    field(belief, part, name).and_then(Value::as_f64).unwrap_or_default()
}

pub fn is_set(belief: &Belief, part: &str, name: &str) -> bool {
    field(belief, part, name) == Some(&Value::Bool(true))
}

pub fn position(belief: &Belief, part: &str) -> Vector {
    let [x, y, z] = ["x", "y", "z"].map(|axis| number(belief, part, axis));
    Vector::new(x, y, z)
}

/// The height of what the player stands on.
pub fn floor(belief: &Belief) -> f64 {
    belief.position().y - belief.body_size().y / 2.0
}

/// The middle of the play area, and half its side. A game that doesn't say has it round the player.
pub fn play_area(belief: &Belief) -> (Vector, f64) {
    let read = |name| field(belief, "area", name).and_then(Value::as_f64);
    let head = position(belief, HEAD);
    let middle =
        Vector::new(read("x").unwrap_or(head.x), floor(belief), read("z").unwrap_or(head.z));
    (middle, read("side").unwrap_or_default() / 2.0)
}

/// How far the game's own ray from this hand reaches, if it is known to have one.
pub fn range(belief: &Belief, hand: &str) -> Option<f64> {
    field(belief, hand, "range")?.as_f64()
}

/// Which of the game's scenes the player is in, if the engine says.
pub fn scene(belief: &Belief) -> &str {
    field(belief, "area", "scene").and_then(Value::as_str).unwrap_or_default()
}

pub fn is_busy(belief: &Belief, hand: &str) -> bool {
    GRIPS.iter().any(|name| is_set(belief, hand, name))
}

pub fn other_hand(hand: &str) -> &'static str {
    HANDS[usize::from(hand == HANDS[0])]
}

/// Lets go of the buttons that the hand grips with.
pub fn open(hand: &'static str) -> Goal {
    let each = |name| {
        choose(move |belief| match is_set(belief, hand, name) {
            true => button(hand, name, false),
            false => success(),
        })
    };
    seq(GRIPS.map(each))
}

/// Presses a button and lets go of it.
pub fn click(hand: &str, name: &str) -> Goal {
    seq([button(hand, name, true), button(hand, name, false)])
}

/// Waits for up to so many frames, until what `place` gives has stopped moving.
pub fn until_still(
    frames: u64,
    place: impl Fn(&Belief) -> Option<Vector> + Clone + Send + Sync + 'static,
) -> Goal {
    const GLANCE: u64 = 3;
    choose(move |belief| {
        let (before, place) = (place(belief), place.clone());
        let again = choose(move |belief| match place(belief).zip(before) {
            Some((now, before)) if (now - before).length() > 0.002 && frames > GLANCE => {
                until_still(frames - GLANCE, place.clone())
            }
            _ => success(),
        });
        seq([pause(GLANCE), again])
    })
}

pub fn spelt(at: Vector) -> String {
    format!("({:.2}, {:.2}, {:.2})", at.x, at.y, at.z)
}

/// To a tenth of a millimetre, which keeps a recording readable.
fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4 + 0.0
}

fn toward(action: &str, part: &str, at: Vector) -> Goal {
    let target = [at.x, at.y, at.z].map(rounded).into_iter();
    command(target.fold(Command::new(action).arg(part), Command::arg))
}

pub fn move_to(part: &str, at: Vector) -> Goal {
    toward("move", part, at)
}

pub fn aim(part: &str, at: Vector) -> Goal {
    toward("aim", part, at)
}

/// Brings a hand back in front of the body, where it stays as the body moves.
pub fn rest(hand: &str) -> Goal {
    command(Command::new("rest").arg(hand))
}

pub fn stick(hand: &str, x: f64, y: f64) -> Goal {
    command(Command::new("stick").arg(hand).arg(rounded(x)).arg(rounded(y)))
}

/// Presses or lets go of a button, and gives the game time to notice.
pub fn button(hand: &str, name: &str, is_down: bool) -> Goal {
    let action = Command::new(if is_down { "hold" } else { "let_go" });
    unless_over(seq([command(action.arg(format!("{hand}_{name}"))), pause(FRAMES_TO_NOTICE)]))
}

/// Waits, but not past the end of the game, which the last input may have brought about.
pub fn pause(frames: u64) -> Goal {
    unless_over(wait(1)).times(frames)
}

pub fn unless_over(goal: Goal) -> Goal {
    choose(move |belief| if belief.over() { success() } else { goal.clone() })
}

/// Waits until the head and the hands have got as far as they can.
pub fn settle() -> Goal {
    let is_moving =
        |belief: &Belief| [HEAD, HANDS[0], HANDS[1]].iter().any(|it| is_set(belief, it, "moving"));
    repeat_while(move |belief| is_moving(belief) && !belief.over(), wait(1))
}

/// A direction turned about the vertical, to the left.
pub fn turned(direction: Vector, degrees: f64) -> Vector {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let Vector { x, y, z } = direction;
    Vector::new(x * cos + z * sin, y, z * cos - x * sin)
}
