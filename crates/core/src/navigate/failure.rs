//! Saying why a goal wasn't met, and whether that is proved.

use playproof_protocol::Movement;

use super::navigator::{Obstruction, kind_of};
use crate::belief::{Belief, Known, holds};
use crate::check::likely_id;
use crate::finding::{Finding, Reason};
use crate::goal::Choice;

const MOST_LISTED: usize = 8;

pub(super) fn unreachable(message: String) -> Choice {
    Choice::Failed(Finding::new(Reason::Unreachable, message))
}

pub(super) fn no_way_found(message: String) -> Choice {
    Choice::Failed(Finding::new(Reason::NoWayFound, message))
}

/// Walking has come to nothing. That is a proof only on the grid of a wired game, where nothing but
/// operating changes the way, and only if no move was given up.
fn fruitless(belief: &Belief, obstruction: &Obstruction, message: String) -> Choice {
    let game = belief.description();
    let moves = |place: &usize| kind_of(belief, &belief.known[*place]).moves;
    let untried = match game.movement {
        _ if obstruction.fault.is_some() => return no_way_found(message),
        _ if obstruction.refused.is_some() || obstruction.blockers.iter().any(moves) => {
            "waiting longer for the way to clear"
        }
        Movement::Grid { .. } if game.wired => return unreachable(message),
        Movement::Grid { .. } => "waiting, and the game's other actions; `solve` tries those",
        _ => "gaps too narrow for the agent's map, waiting, and the game's other actions",
    };
    no_way_found(format!("{message}\nnot tried: {untried}"))
}

pub(super) fn never_seen(belief: &Belief, id: &str, obstruction: &Obstruction) -> Choice {
    let hint = likely_id(belief, id);
    fruitless(
        belief,
        obstruction,
        format!("`{id}` was never seen{}{hint}", extent(belief, obstruction)),
    )
}

pub(super) fn lost(belief: &Belief, known: &Known, obstruction: &Obstruction) -> Choice {
    let (id, at, step) = (known.id(), known.position(), known.last_seen());
    let extent = extent(belief, obstruction);
    no_way_found(format!("`{id}` was at {at} at step {step}, but wasn't seen again{extent}"))
}

pub(super) fn cut_off(belief: &Belief, subject: &str, obstruction: &Obstruction) -> Choice {
    fruitless(
        belief,
        obstruction,
        match (&obstruction.fault, causes(belief, obstruction)) {
            (Some(fault), _) => format!("{subject} can't be reached: {fault}"),
            _ if obstruction.is_groundless => format!("{subject} has no ground to stand on"),
            (None, Some(causes)) => format!("{subject} is cut off by {causes}"),
            (None, None) => {
                format!("{subject} is not joined to any ground that the agent can reach")
            }
        },
    )
}

pub(super) fn inoperable(belief: &Belief, known: &Known) -> Choice {
    let kinds = belief.description.kinds.iter().filter(|kind| kind.operated_by.is_some());
    let others = match list(kinds.map(|kind| format!("`{}`", kind.name)).collect()) {
        Some(kinds) => format!("it operates only {kinds}"),
        None => "it operates no kind at all".to_owned(),
    };
    let (id, kind) = (known.id(), &kind_of(belief, known).name);
    unreachable(format!("the game can't operate `{id}`, which is of kind `{kind}`; {others}"))
}

/// How far a fruitless search got.
fn extent(belief: &Belief, obstruction: &Obstruction) -> String {
    match (&obstruction.fault, causes(belief, obstruction)) {
        (Some(fault), _) => format!(", and {fault}"),
        (None, Some(causes)) => {
            format!(" in all that can be reached; the rest is cut off by {causes}")
        }
        (None, None) => " in all that can be reached".to_owned(),
    }
}

fn causes(belief: &Belief, obstruction: &Obstruction) -> Option<String> {
    let blockers = obstruction.blockers.iter().map(|place| {
        let known = &belief.known[*place];
        let kind = kind_of(belief, known);
        let note =
            if holds(&kind.ends_game, kind, known) { ", which would end the game" } else { "" };
        format!("`{}` ({}{note})", known.id(), kind.name)
    });
    let refused = obstruction
        .refused
        .map(|(from, to)| format!("the game refusing to move from {from} to {to}"));
    list(blockers.chain(refused).collect())
}

fn list(mut items: Vec<String>) -> Option<String> {
    if items.len() > MOST_LISTED + 1 {
        let more = items.len() - MOST_LISTED;
        items.truncate(MOST_LISTED);
        items.push(format!("{more} more"));
    }
    let last = items.pop()?;
    Some(if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) })
}
