//! The commonest cause of a missing value: an id that the agent never saw, perhaps a misspelt one.

use std::cell::OnceCell;

use playproof_input::nearest;

use super::Probe;
use crate::belief::Belief;
use crate::expr::Context;
use crate::finding::{Finding, Reason};

/// Adds that cause to a finding of a missing value, if one of `probes` has it.
pub fn name_unseen(finding: &mut Finding, probes: &[Probe], context: &Context<'_>) {
    let Some(belief) = context.world.belief.filter(|_| finding.reason == Reason::MissingValue)
    else {
        return;
    };
    let unseen = probes.iter().find_map(|probe| {
        let unseen = OnceCell::new();
        let value = probe.expr.value(&Context { unseen: Some(&unseen), ..*context });
        unseen.into_inner().filter(|_| value.is_missing())
    });
    if let Some(id) = unseen {
        finding.message += &format!(": `{id}` was never seen{}", likely_id(belief, &id));
    }
}

/// The end of a sentence that names the known id for which `id` may be a slip, or nothing.
pub(crate) fn likely_id(belief: &Belief, id: &str) -> String {
    let ids = belief.known.iter().map(|known| known.id().as_str());
    nearest(id, ids).map(|near| format!("; did you mean `{near}`?")).unwrap_or_default()
}

/// Whether `id` is a near miss of a known id. `key2` beside `key1` is more likely another level's.
pub fn is_misspelt(belief: &Belief, id: &str) -> bool {
    let (own, ids) = (letters(id), || belief.known.iter().map(|known| known.id().as_str()));
    // Without truth the id may be of something out of sight, so it takes more to call it a slip.
    let is_near = match belief.description().reveals_truth {
        true => nearest(id, ids()).is_some(),
        false => ids().any(|other| is_typo(id, other)),
    };
    is_near && ids().all(|other| letters(other) != own)
}

fn letters(id: &str) -> String {
    id.replace(|c: char| c.is_ascii_digit(), "")
}

/// Whether two names differ by a slip of the fingers, and not as those of two things tend to:
/// `b1` and `d1`, `coin` and `coins`, `door_a` and `door_b`.
pub fn is_typo(typed: &str, meant: &str) -> bool {
    if letters(typed) == letters(meant) {
        return false;
    }
    let mut pair = [typed, meant].map(|it| it.to_lowercase().chars().collect::<Vec<_>>());
    pair.sort_by_key(Vec::len);
    let [short, long] = pair;
    let start = short.iter().zip(&long).take_while(|(a, b)| a == b).count();
    let ends = short[start..].iter().rev().zip(long.iter().rev());
    let end = ends.take_while(|(a, b)| a == b).count();
    let before = long[..start].last();
    let is_inner = start > 0 && end > 0 && long.len() >= 5;
    match (&short[start..short.len() - end], &long[start..long.len() - end]) {
        ([], []) => true,
        ([], [extra]) => is_inner || before == Some(extra),
        ([_], [_]) => is_inner && long[start - 1..start + 2].iter().all(|it| it.is_alphabetic()),
        ([a, b], [c, d]) => (a, b) == (d, c) && long.len() >= 4,
        _ => false,
    }
}
