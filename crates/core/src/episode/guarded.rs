//! Calling a game that may panic or misreport.

use std::panic::{AssertUnwindSafe, catch_unwind};

use playproof_protocol::{Fault, Frame, GameError};

use crate::finding::{Finding, Reason};
use crate::goal::Attempt;

/// The name under which an error that the engine logged fails a test.
pub const ENGINE_CHECK: &str = "no engine error";

/// Makes a call to a game. A panic in it is the game's crash, not ours.
pub fn call_game<T>(call: impl FnOnce() -> Result<T, GameError>) -> Attempt<T> {
    let result = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(GameError::new(Fault::Crash, format!("the game panicked: {text}")))
    });
    result.map_err(Finding::of_game)
}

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
