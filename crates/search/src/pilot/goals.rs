//! The goals that move an agent, by the game's map where it has one and else by the pilot.

use playproof_core::goal::{Goal, by_skill, choose, first_of, if_else, seq};
use playproof_core::navigate;
use playproof_protocol::{Movement, Point, Text, Value};

use super::objective::Objective;
use super::operate::Operate;
use super::seek::Seek;
use crate::xr;

fn either(walking: Goal, piloting: Goal) -> Goal {
    choose(move |belief| match (belief.description().controls, &belief.description().movement) {
        (None, _) => walking.clone(),
        (Some(_), Movement::None) => piloting.clone(),
        (Some(_), _) => first_of([walking.clone(), piloting.clone()]),
    })
}

fn unless_xr(in_xr: Goal, otherwise: Goal) -> Goal {
    if_else(|belief| belief.description().is_xr(), in_xr, otherwise)
}

fn seek(name: &str, objective: Objective) -> Goal {
    by_skill(Seek::new(name.into(), objective))
}

fn spelt(verb: &str, id: &Text) -> String {
    format!("{verb}({})", Value::Text(id.clone()))
}

/// Explores until the entity is found, then walks onto it, or next to it if it is solid. It operates
/// nothing.
pub fn reach(id: impl Into<Text>) -> Goal {
    let id = id.into();
    let name = spelt("reach", &id);
    let in_xr = xr::reach(&id).named(name.clone());
    unless_xr(
        in_xr,
        either(navigate::reach(id.clone()), seek(&name, Objective::Touch(id)).named(name)),
    )
}

/// Explores until the point is found, then walks there, or next to it if something solid or a door
/// is there.
pub fn reach_point(point: impl Into<Point>) -> Goal {
    let point = point.into();
    let name = format!("reach{point}");
    let in_xr = xr::reach_point(point).named(name.clone());
    unless_xr(
        in_xr,
        either(navigate::reach_point(point), seek(&name, Objective::Point(point)).named(name)),
    )
}

/// Reaches the entity, then operates it once.
pub fn interact(id: impl Into<Text>) -> Goal {
    let id = id.into();
    let name = spelt("interact", &id);
    let parts = [seek(&name, Objective::Touch(id.clone())), by_skill(Operate::new(id.clone()))];
    unless_xr(xr::select(id.clone()), either(navigate::interact(id), seq(parts).named(name)))
}

/// Moves until the entity is in sight.
pub fn look(id: impl Into<Text>) -> Goal {
    let id = id.into();
    let name = spelt("look", &id);
    let in_xr = xr::look_at(id.clone());
    unless_xr(
        in_xr,
        either(navigate::look(id.clone()), seek(&name, Objective::See(id)).named(name)),
    )
}

/// Sees everything that can be reached.
pub fn explore() -> Goal {
    let piloting = seek("explore()", Objective::Novelty(None)).named("explore()");
    unless_xr(xr::tour(None).named("explore()"), either(navigate::explore(), piloting))
}

/// Searches over inputs until `objective` is met. `text` is the goal as it is written.
pub fn solve(text: &str, objective: Objective) -> Goal {
    let Objective::Condition(condition) = objective.clone() else { return seek(text, objective) };
    unless_xr(xr::tour(Some((text.into(), condition))), seek(text, objective))
}
