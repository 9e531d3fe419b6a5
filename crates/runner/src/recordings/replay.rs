//! Sending a recording's commands to the game again.
//!
//! Agents and checks read nothing but frames. So if every frame is the same the recorded verdict
//! stands, whether a property, an assertion or a goal decided it, and however the commands were found.

use playproof_core::episode::{Outcome, Plan};
use playproof_core::finding::{Finding, Reason, Verdict};
use playproof_protocol::Game;
use playproof_protocol::supervision::output_tail;
use playproof_recording::Recording;

use super::compare::Difference;
use super::playback::{self, Tolerance};
use crate::Result;
use crate::results::TestResult;

/// The recording's result on `game`: the recorded one, or `diverged`.
pub fn replay(recording: &Recording, game: &mut dyn Game) -> Result<TestResult> {
    let played = playback::live(recording, game, &Plan::new(Vec::new()), Tolerance::default())?;
    let mut result = match played {
        Err(difference) => diverged(recording, &difference),
        Ok(outcome) => with_same_frames(recording, outcome),
    };
    if recording.ending.is_none() {
        result.notes.push(cut_short(recording.last_step()?));
    }
    if result.finding.is_some() {
        result.output = output_tail(game);
    }
    Ok(result)
}

/// What to tell the user about a recording that has no ending.
pub fn cut_short(last_step: Option<u64>) -> String {
    let place = last_step.map_or("before step 0".into(), |step| format!("after step {step}"));
    format!("the recording was cut short {place}, as by a kill or a full disk")
}

/// A result for the recording's test and seed.
pub fn result(recording: &Recording, finding: Option<Box<Finding>>, steps: u64) -> TestResult {
    let header = &recording.header;
    let result =
        TestResult::new(header.name.clone(), None, format!("seed {}", header.seed), finding);
    TestResult { steps: Some(steps), recording: Some(recording.path.clone()), ..result }
}

/// The result for a game that differs.
pub fn diverged(recording: &Recording, difference: &Difference) -> TestResult {
    let mut finding = Finding::new(Reason::Diverged, difference.to_string());
    finding.step = Some(difference.step);
    let mut result = result(recording, Some(finding), difference.step);
    let Difference { field, recorded, now, .. } = difference.clone();
    let details = result.details_mut();
    (details.field, details.recorded, details.now) = (Some(field), Some(recorded), Some(now));
    result
}

/// The frames that came were the recorded ones, but the game may break down in another place.
fn with_same_frames(recording: &Recording, Outcome { finding, steps, .. }: Outcome) -> TestResult {
    fn breakdown(finding: Option<&Finding>) -> Option<(Reason, Option<u64>)> {
        let is_breakdown = |it: &&Finding| {
            matches!(it.reason, Reason::Crash | Reason::Hang)
                || it.reason.verdict() == Verdict::Error
        };
        finding.filter(is_breakdown).map(|it| (it.reason, it.step))
    }
    let (was, is) = (breakdown(recording.finding()), breakdown(finding.as_deref()));
    if is.is_some_and(|(reason, _)| reason.verdict() == Verdict::Error) {
        return result(recording, finding, steps);
    }
    if was != is {
        let state = |it: Option<(Reason, _)>| {
            it.map_or("running", |(reason, _)| match reason {
                Reason::Crash => "crashed",
                Reason::Hang => "hung",
                _ => "breaking the protocol",
            })
        };
        let step = is.or(was).and_then(|(_, step)| step).unwrap_or(steps);
        let recorded = state(was.filter(|(_, at)| *at == Some(step))).into();
        let difference =
            Difference { step, field: "the game".into(), recorded, now: state(is).into() };
        let mut result = diverged(recording, &difference);
        result.notes.extend(is.and(finding).map(|finding| finding.message));
        return result;
    }
    let finding = match &recording.ending {
        Some(ending) => ending.finding.clone(),
        None => {
            let message =
                format!("the game is the same up to step {steps}, but no verdict was recorded");
            let mut finding = Finding::new(Reason::MissingValue, message);
            finding.step = Some(steps);
            Some(finding)
        }
    };
    result(recording, finding, steps)
}
