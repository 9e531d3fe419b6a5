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
    let letters = |id: &str| id.replace(|c: char| c.is_ascii_digit(), "");
    let (own, ids) = (letters(id), || belief.known.iter().map(|known| known.id().as_str()));
    nearest(id, ids()).is_some() && ids().all(|other| letters(other) != own)
}
