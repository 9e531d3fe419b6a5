//! The rows that people add to a spreadsheet to sum up the others.

use playproof_input::Diagnostic;

fn words(label: &str) -> Vec<String> {
    label.trim().trim_end_matches(':').split_whitespace().map(str::to_lowercase).collect()
}

/// `Total`, `Grand total` or `Ann Total`, which name nobody wherever they stand.
fn is_total(label: &str) -> bool {
    let last = words(label).pop().unwrap_or_default();
    matches!(&*last, "total" | "totals" | "subtotal" | "gesamt" | "summe" | "totaal" | "totale")
}

/// Those, and the labels that say so only below a table: an agent may well be called `average`.
pub(crate) fn is_summary(label: &str) -> bool {
    is_total(label)
        || matches!(&*words(label).concat(), "sum" | "mean" | "average" | "avg" | "median")
}

/// The labels of the further rows that may follow a summary.
pub(crate) fn is_statistic(label: &str) -> bool {
    matches!(&*words(label).concat(), "min" | "max" | "count" | "n" | "sd" | "std" | "stdev")
}

/// Fails if the name of an agent, a player or an event is that of a spreadsheet's total.
pub fn refuse_total(name: &str) -> Result<(), Diagnostic> {
    if is_total(name) { Err(refusal(name)) } else { Ok(()) }
}

pub(crate) fn refusal(label: &str) -> Diagnostic {
    Diagnostic::error(format!("`{label}` is a summary of other rows: remove the row"))
        .help("if it isn't, give it another name")
}
