//! Tests of the studies, on real games.

mod collaboration;
mod difficulty;
mod statistics;

use playproof_studies::learning::{DEFAULT_CELL, DEFAULT_MOST_STATES, Failure, Learnt, Resolution};

fn resolution() -> Resolution {
    Resolution { cell: DEFAULT_CELL, ignored: Vec::new(), most_states: DEFAULT_MOST_STATES }
}

fn refusal<T: std::fmt::Debug>(learnt: Learnt<T>) -> String {
    match learnt {
        Err(Failure::Input(error)) => error.message().to_owned(),
        other => panic!("expected bad input, not {other:?}"),
    }
}

#[track_caller]
fn assert_close(value: f64, expected: f64, within: f64) {
    assert!((value - expected).abs() <= within, "{value} is not within {within} of {expected}");
}
