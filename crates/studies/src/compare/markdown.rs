//! A comparison as a comment for a pull request.

use std::fmt::{self, Write};

use playproof_input::printable;

use super::{Comparison, Pair, Shift, Side, Trend};

/// With these, the three tables stay within the 65,536 characters of a comment on GitHub.
const MOST_BYTES_A_TABLE: usize = 20_000;
const LONGEST_TEXT: usize = 200;
const VERDICTS: [&str; 4] = ["pass", "inconclusive", "fail", "error"];
const LEGEND: &str = "Values are means over seeds or traces, with 95% intervals in brackets. \
A change is bold if its interval leaves out zero; among many measures, one in twenty may be bold by chance.";

/// Shows a comparison as Markdown.
pub struct Markdown<'a>(pub &'a Comparison);

/// Users' text as a code span, where nothing is markup, a link or a mention.
fn code(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut text: String = printable(&line).chars().take(LONGEST_TEXT).collect();
    text.extend((line.chars().count() > LONGEST_TEXT).then_some('…'));
    let fence = "`".repeat(1 + text.split(|it| it != '`').map(str::len).max().unwrap_or(0));
    let pad = if fence.len() > 1 || text.is_empty() { " " } else { "" };
    // In a table a bar needs one backslash, and one before that would undo it.
    format!("{fence}{pad}{}{pad}{fence}", text.replace("\\|", "\\ |").replace('|', "\\|"))
}

fn counts(counts: [u64; 4]) -> String {
    let each = counts
        .iter()
        .zip(VERDICTS)
        .filter(|it| *it.0 > 0)
        .map(|(count, word)| format!("{count} {word}"));
    each.reduce(|a, b| format!("{a}, {b}")).unwrap_or_else(|| "none".into())
}

fn table<const N: usize>(
    f: &mut fmt::Formatter<'_>,
    header: [&str; N],
    mut rows: impl Iterator<Item = [String; N]>,
) -> fmt::Result {
    let mut text = format!("\n| {} |\n{}|\n", header.join(" | "), "|---".repeat(N));
    while text.len() < MOST_BYTES_A_TABLE
        && let Some(row) = rows.next()
    {
        writeln!(text, "| {} |", row.join(" | "))?;
    }
    match rows.count() {
        0 => f.write_str(&text),
        left => writeln!(f, "{text}\n{left} more rows are left out; `--json` has them all."),
    }
}

fn verdict_row(pair: &Pair) -> [String; 5] {
    let trend = pair.trend();
    let word =
        if trend <= Trend::Removed { format!("**{}**", trend.word()) } else { trend.word().into() };
    let first = Pair::setbacks(&pair.old, &pair.new).next();
    let first = first.or(pair.new.failing.iter().next().map(|(subject, it)| (subject, &it.1)));
    let dropped = pair.dropped().next().filter(|_| trend == Trend::Removed);
    let dropped = dropped.map(|subject| format!("{} didn't pass, and is gone", code(subject)));
    let cause = dropped.or(first.map(|(subject, cause)| code(&format!("{subject}, {cause}"))));
    let cause = cause.unwrap_or_default();
    [code(&pair.name), counts(pair.old.counts), counts(pair.new.counts), word, cause]
}

fn measure_row((pair, shift): &(&Pair, Shift<'_>)) -> [String; 5] {
    let [old, new] =
        shift.sides.map(|side| side.map_or("none".into(), |it| it.estimate().to_string()));
    let change = shift.change.map_or("not measured in both".into(), |change| {
        let text = format!("{}{change}", if change.value > 0.0 { "+" } else { "" });
        match change.interval {
            _ if shift.is_clear() => format!("**{text}**"),
            None if change.value != 0.0 => format!("{text} (one value, so no interval)"),
            _ => text,
        }
    });
    [code(&pair.name), code(shift.measure), old, new, change]
}

impl fmt::Display for Markdown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs = &self.0.0;
        let shifts = pairs.iter().flat_map(|pair| pair.shifts().map(move |shift| (pair, shift)));
        let (still, mut moved): (Vec<_>, Vec<_>) = shifts.partition(|it| it.1.is_unchanged());
        moved.sort_by_key(|it| !it.1.is_clear());

        let changes = [Trend::Worse, Trend::Removed, Trend::Better, Trend::Added]
            .map(|trend| (pairs.iter().filter(|pair| pair.trend() == trend).count(), trend.word()));
        let changes =
            changes.iter().filter(|it| it.0 > 0).map(|(count, word)| format!("{count} {word}"));
        let headline = changes
            .reduce(|a, b| format!("{a}, {b}"))
            .unwrap_or_else(|| "no verdict changed".into());
        let total = |side: fn(&Pair) -> &Side| {
            counts([0, 1, 2, 3].map(|it| pairs.iter().map(|pair| side(pair).counts[it]).sum()))
        };
        writeln!(f, "## Playproof: {headline}\n")?;
        writeln!(f, "Old: {}. New: {}.", total(|pair| &pair.old), total(|pair| &pair.new))?;

        let mut notable = pairs
            .iter()
            .filter(|it| it.trend() != Trend::Same || !it.new.failing.is_empty())
            .peekable();
        if notable.peek().is_some() {
            writeln!(f, "\n### Verdicts")?;
            table(f, ["Test", "Old", "New", "Change", "First cause"], notable.map(verdict_row))?;
        }
        if moved.is_empty() && still.is_empty() {
            return Ok(());
        }
        let (header, clear) = (
            ["Test", "Measure", "Old", "New", "Change"],
            moved.iter().filter(|it| it.1.is_clear()),
        );
        writeln!(
            f,
            "\n### Measures: {} of {} clearly changed",
            clear.count(),
            moved.len() + still.len()
        )?;
        if !moved.is_empty() {
            table(f, header, moved.iter().map(measure_row))?;
        }
        if !still.is_empty() {
            writeln!(f, "\n<details><summary>{} unchanged</summary>", still.len())?;
            table(f, header, still.iter().map(measure_row))?;
            writeln!(f, "\n</details>")?;
        }
        writeln!(f, "\n{LEGEND}")
    }
}
