//! Judging a recorded failure on a game that has changed since.
//!
//! A check that holds proves nothing if the commands no longer lead to where it broke. A fix may
//! change any field on the way, so it is the route that must be as recorded: where the agents are,
//! and that their commands are taken. Where it isn't, only the test itself can tell.

use playproof_core::episode::{self, Outcome, Plan, Step};
use playproof_core::finding::{Finding, Reason, Verdict};
use playproof_lang::{Compiler, Script};
use playproof_protocol::{Game, supervision};
use playproof_recording::Recording;

use super::playback::{self, Tolerance};
use super::{origin, replay, start};
use crate::Result;
use crate::results::TestResult;
use crate::shrink::is_same;

/// The verdict of the recording's checks on `game`, which differs from the step `first_difference`
/// on. The `ignored` coordinates may differ too.
/// There is none if the recording doesn't hold what failed, as for a goal written in Rust.
pub fn judge(
    recording: &Recording,
    game: &mut dyn Game,
    first_difference: Option<u64>,
    ignored: &[String],
) -> Result<Option<TestResult>> {
    let script = origin::script(recording)?;
    let failure = match recording.finding() {
        Some(failure) if follows_from_commands(recording, &script, failure)? => failure,
        _ if recording.ending.is_none() => return Ok(None),
        _ => return afresh(recording, &script, game),
    };
    let fields = ignored.iter().cloned().collect();
    let from_step = failure.step;
    let tolerance = Tolerance { fields, all_but_the_route: true, from_step };
    let checks = playback::checks_for(failure, &script, game.describe())?;
    let mut result = match playback::live(recording, game, &checks, tolerance)? {
        Ok(outcome) => replay::result(recording, weigh(failure, &checks, &outcome), outcome.steps),
        Err(difference) => replay::diverged(recording, &difference),
    };
    if result.finding.is_none()
        && let Err(error) = supervision::finish(game)
    {
        result.finding = Some(Finding::of_game(error));
    }
    if matches!(result.reason(), Some(Reason::Diverged | Reason::GameOver))
        && let Some(anew) = afresh(recording, &script, game)?.filter(|it| it.finding.is_none())
    {
        return Ok(Some(anew));
    }
    // The commands may only have missed a failure that the test's agents still find.
    if result.finding.is_none() && first_difference < failure.step {
        let is_back = |it: &TestResult| it.finding.as_ref().is_some_and(|it| is_same(it, failure));
        if let Some(anew) = afresh(recording, &script, game)?.filter(is_back) {
            return Ok(Some(anew));
        }
    }
    result.notes.push(match result.reason() {
        None => format!("the recorded commands no longer lead to this: {}", failure.message),
        Some(Reason::Diverged) => "that is before the failure, so the commands no longer test it, \
                                   and no recorded test passes in their place"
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
