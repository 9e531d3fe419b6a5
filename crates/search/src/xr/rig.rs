//! What the head and the hands are doing, and the commands that move them.

use std::sync::Arc;

use playproof_core::belief::{Belief, Known, all_known};
use playproof_core::finding::{Finding, Reason};
use playproof_core::goal::{
    Attempt, Choice, Goal, Skill, Turn, by_skill, choose, command, repeat_while, seq, wait,
};
use playproof_input::suggestion;
use playproof_protocol::{Command, Text, Value};

use crate::pilot::vector::Vector;

pub const HEAD: &str = "head";
pub const HANDS: [&str; 2] = ["right", "left"];
/// How many frames a game gets to notice a pose or a button.
pub const FRAMES_TO_NOTICE: u64 = 8;
/// How many frames a thing gets to appear, as one that is loading does.
const FRAMES_TO_APPEAR: u64 = 180;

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

pub fn entity_field<'a>(belief: &'a Belief, known: &'a Known, name: &str) -> Option<&'a Value> {
    let declared = &belief.description().kinds[known.kind().0].fields;
    known.state().fields().get(declared.iter().position(|field| field.name == name)?)
}

/// A hand that holds nothing, the right one first.
pub fn free_hand(belief: &Belief) -> &'static str {
    HANDS.into_iter().find(|hand| !is_set(belief, hand, "squeeze")).unwrap_or(HANDS[0])
}

/// An entity's box, or a point.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    pub centre: Vector,
    pub size: Vector,
}

impl Bounds {
    pub fn of(belief: &Belief, id: &str) -> Option<Self> {
        let (known, game) = (belief.entity(id).filter(|it| it.in_sight())?, belief.description());
        Some(Self {
            centre: Vector::of(known.position(), game),
            size: Vector::of(known.size(), game),
        })
    }

    /// Its point that is nearest to `from`.
    pub fn nearest(self, from: Vector) -> Vector {
        let within = |axis: fn(Vector) -> f64| {
            let half = axis(self.size).abs() / 2.0;
            axis(from).max(axis(self.centre) - half).min(axis(self.centre) + half)
        };
        Vector::new(within(|it| it.x), within(|it| it.y), within(|it| it.z))
    }

    pub fn gap(self, from: Vector) -> f64 {
        (self.nearest(from) - from).length()
    }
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
    seq([command(action.arg(format!("{hand}_{name}"))), wait(FRAMES_TO_NOTICE)])
}

/// Waits until the head and the hands have got as far as they can.
pub fn settle() -> Goal {
    let is_moving =
        |belief: &Belief| [HEAD, HANDS[0], HANDS[1]].iter().any(|it| is_set(belief, it, "moving"));
    repeat_while(is_moving, wait(1))
}

/// The goal that `build` makes from where the entity is, once it is there.
pub fn with_thing(
    id: &Text,
    build: impl Fn(&Belief, &Text, Bounds) -> Goal + Send + Sync + 'static,
) -> Goal {
    let (awaited, id) = (id.clone(), id.clone());
    let appearance = choose(move |belief| {
        let (id, until) = (awaited.clone(), belief.step() + FRAMES_TO_APPEAR);
        repeat_while(
            move |now| now.entity(&id).is_none() && now.step() < until && !now.over(),
            wait(1),
        )
    });
    let rest = choose(move |belief| match (Bounds::of(belief, &id), belief.entity(&id)) {
        (Some(bounds), _) => build(belief, &id, bounds),
        (None, Some(_)) => failure(format!("`{id}` is no longer there")),
        (None, None) => {
            let seen = all_known(belief).iter().map(|known| known.id().as_str());
            failure(format!("`{id}` was never seen; {}", suggestion(&id, seen)))
        }
    });
    seq([appearance, rest])
}

pub fn failure(message: String) -> Goal {
    by_skill(Failing(message))
}

#[derive(Clone)]
struct Failing(String);

impl Skill for Failing {
    fn decide(&mut self, _: &mut Turn<'_>) -> Choice {
        Choice::Failed(Finding::new(Reason::NoWayFound, self.0.clone()))
    }
}

/// `goal`, and if that finds no way, what `recover` makes of its reason.
pub fn or_else(goal: Goal, recover: impl Fn(String) -> Goal + Send + Sync + 'static) -> Goal {
    by_skill(Recovering { next: Some(goal), recover: Some(Arc::new(recover)) })
}

#[derive(Clone)]
struct Recovering {
    next: Option<Goal>,
    recover: Option<Arc<dyn Fn(String) -> Goal + Send + Sync>>,
}

impl Skill for Recovering {
    fn decide(&mut self, _: &mut Turn<'_>) -> Choice {
        self.next.take().map_or(Choice::Done, Choice::Before)
    }

    fn resume(&mut self, result: Attempt) -> Attempt {
        match (result, self.recover.take()) {
            (Err(finding), Some(recover)) if finding.reason == Reason::NoWayFound => {
                self.next = Some(recover(finding.message));
                Ok(())
            }
            (result, _) => result,
        }
    }
}

/// Names a goal as a test writes it.
pub fn named(verb: &str, ids: &[&Text], goal: Goal) -> Goal {
    let ids: Vec<_> = ids.iter().map(|id| Value::Text((*id).clone()).to_string()).collect();
    goal.named(format!("{verb}({})", ids.join(", ")))
}

/// A direction turned about the vertical, to the left.
pub fn turned(direction: Vector, degrees: f64) -> Vector {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let Vector { x, y, z } = direction;
    Vector::new(x * cos + z * sin, y, z * cos - x * sin)
}
