//! What a frame may misreport.

use playproof_protocol::Frame;

use crate::finding::{Finding, Reason};
use crate::goal::Attempt;

/// The name under which an error that the engine logged fails a test.
pub const ENGINE_CHECK: &str = "no engine error";

/// The frame's time in nanoseconds, which may not be less than `before`.
pub(super) fn nanos_of(frame: &Frame, before: Option<i64>) -> Attempt<Option<i64>> {
    let Some(seconds) = frame.time else { return Ok(None) };
    let nanos = (seconds * 1e9).round();
    if nanos.abs() < i64::MAX as f64 && before.is_none_or(|before| nanos as i64 >= before) {
        return Ok(Some(nanos as i64));
    }
    let message = format!(
        "at step {}, the game's time of {seconds} s runs backwards or is no time",
        frame.step
    );
    Err(Finding::new(Reason::Protocol, message))
}

pub(super) fn engine_errors(frame: &Frame) -> Attempt {
    if frame.errors.is_empty() {
        return Ok(());
    }
    engine_failure(format!("the engine reported an error: {}", frame.errors.join("\n")))
}

pub(super) fn refusals(frame: &Frame) -> Attempt {
    if frame.refused.is_empty() {
        return Ok(());
    }
    let causes: Vec<&str> = frame.refused.iter().map(|it| it.why.as_str()).collect();
    engine_failure(format!("the game refused a command: {}", causes.join("\n")))
}

fn engine_failure(mut message: String) -> Attempt {
    // A message goes into every form of the results. The recording has all of it.
    const LONGEST: usize = 8000;
    if message.len() > LONGEST {
        message.replace_range(message.floor_char_boundary(LONGEST).., "...");
    }
    let mut finding = Finding::new(Reason::Violated, message);
    finding.check = Some(ENGINE_CHECK.into());
    Err(finding)
}
