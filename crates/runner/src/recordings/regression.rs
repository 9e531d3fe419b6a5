//! Judging a recorded failure on a game that has changed since.
//!
//! A check that holds proves nothing if the commands no longer lead to where it broke. So up to
//! that step the game must still be as recorded, except in what the check itself reads.

use std::collections::BTreeSet;

use playproof_core::episode::{self, Outcome, Plan, Step};
use playproof_core::finding::{Finding, Reason, Verdict};
use playproof_lang::{Compiler, Script};
use playproof_protocol::Game;
use playproof_recording::Recording;

use super::playback::{self, Tolerance};
use super::{origin, replay, start};
use crate::Result;
use crate::results::TestResult;

/// The verdict of the recording's checks on `game`, where the `ignored` fields may differ too.
/// There is none if the recording doesn't hold what failed, as for a goal written in Rust.
pub fn judge(
    recording: &Recording,
    game: &mut dyn Game,
    ignored: &[String],
) -> Result<Option<TestResult>> {
    let script = origin::script(recording)?;
    let mut tolerance = Tolerance { fields: ignored.iter().cloned().collect(), from_step: None };
    let failure = match recording.finding() {
        Some(failure) if follows_from_commands(recording, &script, failure)? => failure,
        _ if recording.ending.is_none() => return Ok(None),
        _ => return afresh(recording, &script, game),
    };
    tolerance.fields.extend(fields_read(failure));
    tolerance.from_step = failure.step;
    let checks = playback::checks_for(failure, &script, game.describe())?;
    let mut result = match playback::live(recording, game, &checks, tolerance)? {
        Ok(outcome) => replay::result(recording, weigh(failure, &checks, &outcome), outcome.steps),
        Err(difference) => replay::diverged(recording, &difference),
    };
    result.notes.push(match result.reason() {
        None => format!("the recorded commands no longer lead to this: {}", failure.message),
        Some(Reason::Diverged) => "that is before the failure, so the commands may no longer test \
                                   it; if it doesn't matter, add `--ignore FIELD`"
            .into(),
        Some(_) => "the game differs from the recording, and was judged anew".into(),
    });
    Ok(Some(result))
}

/// Whether the commands alone bring the failure about, with no need for the test's statements.
pub fn follows_from_commands(
    recording: &Recording,
    script: &Script,
    failure: &Finding,
) -> Result<bool> {
    let last_step = match (failure.reason, recording.last_step()?) {
        (Reason::Crash | Reason::Hang, _) => return Ok(true),
        (Reason::Violated | Reason::Unfinished, Some(step)) => step,
        _ => return Ok(false),
    };
    let checks = playback::checks_for(failure, script, &recording.header.setup.description)?;
    let found = playback::offline(recording, last_step, &checks, true)?.finding;
    Ok(found.is_some_and(|it| {
        (it.reason, &it.check, it.step) == (failure.reason, &failure.check, failure.step)
    }))
}

/// The last names in what the check read: `score` for `prev(me.score)`.
fn fields_read(failure: &Finding) -> BTreeSet<String> {
    let name = |rest: &str| match rest.strip_prefix('`') {
        Some(quoted) => quoted.split('`').next().map(String::from),
        None => rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().map(String::from),
    };
    let names = failure.readings.iter().flat_map(|it| it.name.split('.').skip(1).filter_map(name));
    // Whatever the check reads, an agent that is somewhere else is not on its way to the failure.
    names.filter(|name| !["x", "y", "z"].contains(&name.as_str())).collect()
}

/// The recording stops at the failure, so what other triggers are still owed then is no fault.
fn weigh(failure: &Finding, checks: &Plan, outcome: &Outcome) -> Option<Box<Finding>> {
    let is_decisive =
        |it: &&Finding| it.reason.verdict() >= Verdict::Fail && it.reason != Reason::Unfinished;
    let broken = checks.properties.iter().position(|it| Some(&it.name) == failure.check.as_ref());
    let own = broken.and_then(|place| outcome.properties.get(place)?.as_ref().err());
    let is_later = |it: &Finding| {
        (failure.reason, it.reason) == (Reason::Violated, Reason::Unfinished)
            && it.step > failure.step
    };
    // What stops play and is about no property, such as a game that has lost its clock, counts too.
    let stop = outcome.finding.as_deref().filter(|it| it.check.is_none() || is_decisive(it));
    stop.or(own.map(Box::as_ref).filter(|it| !is_later(it))).cloned().map(Box::new)
}

/// Only the test can tell whether its goals are met, so its agents play it again.
fn afresh(
    recording: &Recording,
    script: &Script,
    game: &mut dyn Game,
) -> Result<Option<TestResult>> {
    let (header, description) = (&recording.header, game.describe().clone());
    let tests = Compiler::for_game(script, &description).tests()?;
    let Some(mut test) = tests.into_iter().find(|test| test.name == header.name && !test.is_empty)
    else {
        return Ok(None);
    };
    start::apply(&mut test, &description, &script.folder)?;
    let outcome = episode::play(game, &test.plan, header.seed, &mut |_: &Step<'_>| {});
    let mut result = replay::result(recording, outcome.finding, outcome.steps);
    result.notes.push("the game differs from the recording, so the test was played afresh".into());
    Ok(Some(result))
}
