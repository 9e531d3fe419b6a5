//! How well tests reach into a game's source: the lines that they run, and the mutants that they kill.
//!
//! Internal to Playproof: use the `playproof` crate. `docs/how-to/coverage.md` and
//! `docs/how-to/mutation.md` are the manual.

pub mod coverage;
pub mod mutate;

type Result<T> = std::result::Result<T, playproof_input::Diagnostic>;

/// `part` of `whole` in percent, or none of nothing.
pub fn percent(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| 100.0 * part as f64 / whole as f64)
}

/// A percentage to one decimal, which is 100 only if it is.
pub fn shown(percent: f64) -> String {
    format!("{:.1}%", if percent < 100.0 { percent.min(99.9) } else { percent })
}
