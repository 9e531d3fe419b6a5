//! Turning a plan into tasks.

use playproof_core::navigate::Aim;

use super::board::{Board, Want};
use super::planner::{Deed, Plan};
use crate::tasks::{Purpose, Task};

/// What the guided stage does between tasks.
#[derive(Clone, Copy, Debug)]
pub enum Cue {
    /// Play has gone back to where the search began.
    Rewound,
    /// The next task operates this switch.
    Operating(usize),
    /// The next walk is meant to end the game. Afterwards, go back to the last checkpoint.
    Ending,
    Return,
    Returned,
    Done(Want),
    /// A leg of the rehearsal is over.
    Rehearsed,
}

/// With `is_retry`, an earlier plan for the same want came to nothing.
pub fn tasks(board: &Board<'_>, plan: &Plan, is_retry: bool) -> Vec<Task<Cue>> {
    let operate = |switch: usize, aim| {
        let entity = board.knowledge.switches[switch].entity;
        [
            Task::Go(aim, Purpose::Interact(entity)),
            Task::Cue(Cue::Operating(switch)),
            Task::Operate(entity),
        ]
    };
    let mut tasks = Vec::new();
    for &(deed, aim) in &plan.deeds {
        match deed {
            Deed::Operate(switch) => tasks.extend(operate(switch, aim)),
            Deed::Touch(entity) => tasks.push(Task::Go(aim, Purpose::Reach(entity))),
        }
    }
    match (plan.want, plan.aim) {
        (Want::Frontier(_), Some(aim)) => {
            tasks.extend(
                (plan.ends_in_danger || is_retry).then_some(Task::Go(aim, Purpose::Explore)),
            );
            tasks.push(Task::Go(Aim::SafeFrontier, Purpose::Explore));
        }
        (Want::Operate(switch), Some(aim)) => tasks.extend(operate(switch, aim)),
        (Want::Touch(entity), Some(aim)) => tasks.push(Task::Go(aim, Purpose::Reach(entity))),
        (Want::Look(flag), Some(aim)) => {
            let flag = &board.knowledge.flags[flag];
            let purpose = if flag.is_met { Purpose::Look } else { Purpose::Reach };
            tasks.push(Task::Go(aim, purpose(flag.entity)));
        }
        _ => tasks.extend(audit(board, plan)),
    }
    tasks.push(Task::Cue(Cue::Done(plan.want)));
    tasks
}

/// Looks at all that the condition names, goes near what it may need near, and tries each ending.
fn audit(board: &Board<'_>, plan: &Plan) -> Vec<Task<Cue>> {
    let scene = board.scene;
    let mut stops = Vec::new();
    for (entity, viewpoints) in &board.named {
        let ways = viewpoints.iter().filter(|way| board.areas[way.area].ending.is_none());
        let priced = ways.filter_map(|way| Some((plan.reach[way.area]?, way.aim)));
        if let Some((cost, aim)) = priced.min_by_key(|(cost, _)| *cost) {
            let is_near = scene.survey.subjects.wants_near(&scene.recalled.known()[*entity]);
            let purpose = if is_near { Purpose::Reach } else { Purpose::Look };
            stops.push((is_near, cost, Task::Go(aim, purpose(*entity))));
        }
    }
    stops.sort_by_key(|(is_near, cost, _)| (*is_near, *cost));
    let mut tasks: Vec<_> = stops.into_iter().map(|(.., task)| task).collect();
    let is_named = |entity| board.named.iter().any(|named| named.0 == entity);
    for (place, area) in board.areas.iter().enumerate().filter(|it| plan.reach[it.0].is_some()) {
        if let Some(entity) =
            area.ending.filter(|it| board.endings.contains(&place) || is_named(*it))
        {
            let walk = Task::Go(Aim::Entity(entity), Purpose::Reach(entity));
            tasks.extend([Task::Save, Task::Cue(Cue::Ending), walk]);
            tasks.extend([Cue::Return, Cue::Returned].map(Task::Cue));
        }
    }
    tasks
}
