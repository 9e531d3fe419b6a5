//! The steps that the report shows in full, without the log at hand.

use std::path::Path;

use playproof_core::finding::Reason;
use serde_json::{Value as Json, json};

use crate::Result;
use crate::inspect::{Inspection, Inspector, Target};
use crate::judge::{Instance, Judged, Outcome};
use crate::log::{self, Options};

/// For each scenario.
const MOST_CASES: usize = 3;
/// For each log, so that an outline with many failing rows gives results of a usable size.
const MOST_IN_ALL: usize = 200;
const REACH: usize = 30;

/// For each outcome, its first agents at their trigger, and where they broke the story if that is
/// a later step. A pipe can't be read again, so it has none.
pub(super) fn of(judged: &Judged, path: &Path, options: &Options) -> Result<Vec<Json>> {
    let mut inspection = Inspection::default();
    let mut plan = |(instance, decided): (&Instance, Option<u64>)| {
        if path == "-" || !path.is_file() || inspection.inspectors.len() >= MOST_IN_ALL {
            return None;
        }
        let mut add =
            |line| inspection.add(&instance.agent, Inspector::new(Target::Line(line), REACH));
        Some((add(instance.line), decided.map(add)))
    };
    let places: Vec<Vec<_>> = (judged.outcomes.iter())
        .map(|outcome| shown(outcome).into_iter().filter_map(&mut plan).collect())
        .collect();
    if !inspection.inspectors.is_empty() {
        log::read(path, options, &mut inspection)?;
    }
    let view = |place: usize| inspection.inspectors[place].to_json();
    let case = |(trigger, decided): (usize, Option<usize>)| json!({"trigger": view(trigger), "decided": decided.map(view)});
    Ok(places.into_iter().map(|cases| cases.into_iter().map(case).collect()).collect())
}

fn shown(outcome: &Outcome) -> Vec<(&Instance, Option<u64>)> {
    if outcome.reason() == Some(Reason::GivenNotMet) {
        return outcome.blocked.iter().take(1).map(|blocked| (&blocked.first, None)).collect();
    }
    let failures = outcome.failures.iter().take(MOST_CASES);
    failures
        .map(|it| (&it.instance, (it.decided_step != it.instance.step).then_some(it.decided_line)))
        .collect()
}
