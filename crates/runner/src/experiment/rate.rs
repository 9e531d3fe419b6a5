//! A statistical verdict: "succeeds in at least 95% of runs".

use std::hash::Hasher;

use playproof_core::finding::{Finding, Reason, Verdict};
use playproof_mas::generate::cases::Cases;
use playproof_mas::statistics::{Claim, Showing};
use serde_json::json;

use super::{Run, Runs};
use crate::Result;
use crate::run::episode::Played;
use crate::shrink::write::is_assertion;

/// How many runs may be drawn for each that counts, where a precondition or the game refuses some.
const DRAWS_PER_RUN: u64 = 10;

/// Plays runs until the claim is decided.
pub fn judge(runs: &mut Runs<'_, '_>, cases: Cases<'_>, claim: Claim) -> Result<Played> {
    let (mut successes, mut failures, mut refusal) = (0, 0, String::new());
    let (mut first_success, mut first_failure, mut inapplicable) = (None, None, None);
    let (mut showing, mut first_course) = (None, None);
    for case in cases.take((claim.runs * DRAWS_PER_RUN) as usize) {
        let seed = runs.draw_seed();
        let run = match runs.play(&case, seed, None)? {
            Ok(run) => run,
            Err(why) => {
                refusal = why;
                continue;
            }
        };
        let (count, slot) = match run.played.result.finding.as_deref() {
            None => (Some(&mut successes), &mut first_success),
            Some(finding) if finding.reason == Reason::GivenNotMet => (None, &mut inapplicable),
            Some(finding) if is_mere_failure(finding, &run.played) => {
                (Some(&mut failures), &mut first_failure)
            }
            Some(_) => {
                [first_success, first_failure, inapplicable]
                    .into_iter()
                    .flatten()
                    .for_each(Run::discard);
                let note = format!("this was {}; no rate of success excuses it", run.label());
                let mut played = run.played;
                played.result.notes.push(note);
                return Ok(played);
            }
        };
        if let Some(course) = runs.watch.course.as_ref().filter(|_| count.is_some()) {
            let course = (course.finish(), run.json()["settings"].take());
            if *first_course.get_or_insert_with(|| course.clone()) != course {
                runs.watch.course = None;
            }
        }
        count.into_iter().for_each(|count| *count += 1);
        if slot.is_some() {
            run.discard()
        } else {
            *slot = Some(run)
        }
        showing = claim.showing(successes, failures);
        if showing.is_some() {
            break;
        }
    }
    let mut candidates = match showing {
        Some(Showing::Holds) => [first_success, first_failure, inapplicable],
        Some(_) => [first_failure, first_success, inapplicable],
        None => [inapplicable, first_failure, first_success],
    }
    .into_iter()
    .flatten();
    let Some(run) = candidates.next() else { return Ok(runs.refused(&refusal)) };
    candidates.for_each(Run::discard);
    let are_alike = runs.watch.course.is_some() && successes + failures > 1;
    Ok(conclude(run, claim, showing, (successes, failures), are_alike))
}

/// A goal or an assertion that fails counts against the rate. A property must hold in every run.
fn is_mere_failure(finding: &Finding, run: &Played) -> bool {
    let is_own = finding.check.as_deref().is_none_or(is_assertion)
        && !run.properties.iter().any(|it| it.as_ref().is_err_and(|it| it.check == finding.check));
    finding.reason.verdict() == Verdict::Fail
        && is_own
        && !matches!(finding.reason, Reason::Crash | Reason::Hang)
}

fn conclude(
    run: Run,
    claim: Claim,
    showing: Option<Showing>,
    (successes, failures): (u64, u64),
    are_alike: bool,
) -> Played {
    let percent = |share: f64| (share * 1e8).round() / 1e6;
    let (rate, confidence) = (percent(claim.rate), percent(claim.confidence));
    let counted = format!("{successes} of {} runs succeeded", successes + failures);
    let (label, shown, mut played) = (run.label(), run.json(), run.played);
    let result = &mut played.result;
    match (showing, &mut result.finding) {
        (Some(_), Some(finding)) if are_alike => {
            finding.message =
                format!("{counted}, and all went the same way. In {label}: {}", finding.message);
        }
        (Some(_), None) if are_alike => {
            let message = format!(
                "{counted}, but all went exactly the same way, so they show no rate: seed the game's chance, `vary` a setting, or drop `succeeds`"
            );
            result.finding = Some(Finding::new(Reason::NothingChecked, message));
        }
        (Some(Showing::Holds), _) => {
            result.notes.push(format!(
                "{counted}: the rate is at least {rate}%, with {confidence}% confidence"
            ));
        }
        (Some(Showing::False), Some(finding)) => {
            finding.message = format!(
                "{counted}: the rate is below {rate}%, with {confidence}% confidence. In {label}: {}",
                finding.message
            );
        }
        (Some(_), _) => {
            let message = format!(
                "{counted}, which is too near {rate}% to tell with {confidence}% confidence; give the test more than {} `runs`",
                claim.runs
            );
            result.finding = Some(Finding::new(Reason::MissingValue, message));
        }
        (None, _) => {
            let message =
                format!("{counted}, but the test applied in too few of those drawn to show a rate");
            result.finding = Some(Finding::new(Reason::GivenNotMet, message));
        }
    }
    let Claim { rate, confidence, runs, tolerated, .. } = claim;
    let figures = json!({
        "rate": rate, "confidence": confidence, "most_runs": runs, "tolerated": tolerated,
        "successes": successes, "failures": failures, "run": shown,
    });
    result.details_mut().statistics = Some(figures);
    played
}
