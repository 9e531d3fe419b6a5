//! The line in which a benchmark gives a ratio, for `benchmarks/all` to gather.
//!
//! `benchmarks/ratio.py` prints the same line for the benchmarks in Python.

/// What a ratio must keep to.
#[derive(Clone, Copy)]
pub enum Target {
    /// It is a cost.
    AtMost(f64),
    /// It is a gain.
    AtLeast(f64),
    /// It is only for the record.
    None,
}

/// Prints `ours` over a named baseline, both in `unit`, and whether that meets the target.
pub fn ratio(what: &str, ours: f64, (name, baseline): (&str, f64), unit: &str, target: Target) {
    let ratio = ours / baseline;
    let mark = |is_met| if is_met { "ok" } else { "MISSED" };
    let (mark, target) = match target {
        Target::AtMost(most) => (mark(ratio <= most), format!("<= {most}")),
        Target::AtLeast(least) => (mark(ratio >= least), format!(">= {least}")),
        Target::None => ("", String::new()),
    };
    let [ours, baseline] = [ours, baseline].map(brief);
    println!(
        "ratio {ratio:6.2} {target:7} {mark:6} {what}: {ours} {unit}, beside {baseline} for {name}"
    );
}

fn brief(number: f64) -> String {
    format!("{number:.*}", if number < 100.0 { 2 } else { 0 })
}
