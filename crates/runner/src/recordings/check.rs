//! Judging properties on a recording, as on a trace. They read it as they would read the game.

use std::sync::Arc;

use playproof_core::check::Property;
use playproof_core::episode::Plan;
use playproof_core::finding::{Finding, Reason, Verdict};
use playproof_input::Diagnostic;
use playproof_lang::{Compiler, Script};
use playproof_recording::Recording;

use super::playback;
use super::replay::cut_short;
use crate::Result;
use crate::measures::{Detail, Measuring};
use crate::traces::{Judged, Rules, compile_all};

/// What to check: the arguments of [`Rules::compile`].
#[derive(Clone, Copy)]
pub struct Specs<'a> {
    /// The files.
    pub scripts: &'a [Script],
    /// The inline formulas.
    pub formulas: &'a [String],
    /// Text that a property's name must contain.
    pub filter: &'a str,
}

/// Rules that only list the properties, for when every subject is a recording. Such properties may
/// read entities, which a table doesn't have.
pub fn listing(
    recording: &Recording,
    Specs { scripts, formulas, filter }: Specs<'_>,
) -> Result<Rules> {
    let none = Script::default();
    let mut compiler = Compiler::for_game(&none, &recording.header.setup.description);
    let mut rules = Rules::compile(&[], &[], "", Default::default())?;
    rules.properties = compile_all(&mut compiler, scripts, formulas, filter)?;
    Ok(rules)
}

/// What the recording shows of each property, in the order of [`Rules::properties`].
pub fn judge(
    recording: &Recording,
    Specs { scripts, formulas, filter }: Specs<'_>,
) -> Result<Judged> {
    let none = Script::default();
    let mut compiler = Compiler::for_game(&none, &recording.header.setup.description);
    let properties = compile_all(&mut compiler, scripts, formulas, filter)?;
    if compiler.needs_truth() && !recording.header.has_truth {
        return Err(recording
            .error("a property reads `truth`, which this recording doesn't hold")
            .help("truth is recorded when a check of the recorded test reads it"));
    }
    if compiler.reads_messages() {
        return Err(recording.error("a property reads agents' messages, which aren't recorded"));
    }
    let last_step = recording.last_step()?;
    // A violation ends an episode, so each property has one to itself.
    let judge = |property: &Arc<Property>| {
        let Some(last_step) = last_step else {
            return Ok(Err(Finding::new(Reason::EmptyTrace, "the recording has no step")));
        };
        let properties = vec![Arc::clone(property)];
        let plan = Plan { properties, trackers: compiler.trackers(), ..Plan::new(Vec::new()) };
        let mut outcome = playback::offline(recording, last_step, &plan, false)?;
        match outcome.finding.filter(|stop| stop.check.is_none()) {
            Some(stop) if stop.reason.verdict() == Verdict::Inconclusive => Ok(Err(stop)),
            Some(stop) => Err(recording.error(format!("it is corrupt: {}", stop.message))),
            None => Ok(outcome.properties.remove(0).map_err(|mut finding| {
                finding.goals.clear();
                finding
            })),
        }
    };
    let judgements = properties.iter().map(judge).collect::<Result<_>>()?;
    let unchecked = Plan { trackers: compiler.trackers(), ..Plan::new(Vec::new()) };
    let mut measuring = Measuring::of(&unchecked, Detail { fields: false, pictures: true });
    if let Some((measuring, last_step)) = measuring.as_mut().zip(last_step) {
        playback::observed(recording, last_step, &unchecked, false, measuring)?;
    }
    let measured = measuring.map(Measuring::finish).unwrap_or_default();
    let warning = || Diagnostic::warning(cut_short(last_step)).in_path(&recording.path);
    let warnings = recording.ending.is_none().then(warning).into_iter().collect();
    Ok(Judged { judgements, steps: last_step.map_or(0, |it| it + 1), measured, warnings })
}
