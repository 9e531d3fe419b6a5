//! Saying why a goal is unreachable.

use super::navigator::{Obstruction, kind_of};
use crate::belief::{Belief, Known, holds};
use crate::check::likely_id;
use crate::finding::{Finding, Reason};
use crate::goal::Choice;

const MOST_LISTED: usize = 8;

pub(super) fn unreachable(message: String) -> Choice {
    Choice::Failed(Finding::new(Reason::Unreachable, message))
}

pub(super) fn never_seen(belief: &Belief, id: &str, obstruction: &Obstruction) -> Choice {
    let hint = likely_id(belief, id);
    unreachable(format!("`{id}` was never seen{}{hint}", extent(belief, obstruction)))
}

pub(super) fn lost(belief: &Belief, known: &Known, obstruction: &Obstruction) -> Choice {
    let (id, at, step) = (known.id(), known.position(), known.last_seen());
    let extent = extent(belief, obstruction);
    unreachable(format!("`{id}` was at {at} at step {step}, but wasn't seen again{extent}"))
}

pub(super) fn cut_off(belief: &Belief, subject: &str, obstruction: &Obstruction) -> Choice {
    unreachable(match (&obstruction.fault, causes(belief, obstruction)) {
        (Some(fault), _) => format!("{subject} can't be reached: {fault}"),
        _ if obstruction.is_groundless => format!("{subject} has no ground to stand on"),
        (None, Some(causes)) => format!("{subject} is cut off by {causes}"),
        (None, None) => format!("{subject} is not joined to any ground that the agent can reach"),
    })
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
