//! Writing how the episode ended.

use std::sync::Arc;

use playproof_core::finding::{Finding, Site};
use playproof_input::Source;

use super::bytes::Bytes;
use crate::Ending;

pub fn write(ending: &Ending) -> Vec<u8> {
    let mut out = Bytes::default();
    out.number(ending.steps);
    out.optional(ending.finding.as_deref(), finding);
    out.optional(ending.unanswered.as_ref(), |out, commands| out.list(commands, Bytes::command));
    out.optional(ending.screenshot.as_ref(), Bytes::data);
    out.text(&ending.output);
    out.0
}

fn finding(out: &mut Bytes, finding: &Finding) {
    let mut sources: Vec<&Arc<Source>> = Vec::new();
    for site in finding.site.iter().chain(finding.readings.iter().flat_map(|it| &it.site)) {
        if !sources.contains(&&site.source) {
            sources.push(&site.source);
        }
    }
    let site = |out: &mut Bytes, site: &Site| {
        let source = sources.iter().position(|it| **it == site.source).unwrap_or_default();
        [source, site.span.start, site.span.end].into_iter().for_each(|it| out.number(it as u64));
    };
    out.list(&sources, |out, source| {
        out.text(&source.name);
        out.text(&source.text);
    });
    out.text(finding.reason.as_str());
    out.text(&finding.message);
    out.optional(finding.step, Bytes::number);
    out.optional(finding.decided_at, Bytes::number);
    out.optional(finding.check.as_deref(), Bytes::text);
    out.optional(finding.site.as_ref(), site);
    out.list(&finding.readings, |out, reading| {
        out.text(&reading.name);
        out.optional(reading.site.as_ref(), site);
        out.value(&reading.value);
    });
    out.optional(finding.agent.as_deref(), Bytes::text);
    out.list(&finding.goals, |out, goal| out.text(goal));
}
