//! Holds a table's last row against those above it: it may be cut off, or sum them up.

use playproof_input::Diagnostic;

use super::header::is_number;
use crate::summary::{self, is_statistic, is_summary};

/// A table's last rows, the very last first.
pub(super) struct Ending(pub Vec<Vec<String>>);

impl Ending {
    /// For a last row without a line end, which many programs leave out of a whole file too.
    pub fn refuse_cut_cell(&self, is_read: impl Fn(usize) -> bool) -> Result<(), Diagnostic> {
        let Some((last, above)) = self.0.split_first() else { return Ok(()) };
        let (column, cell) = (last.len() - 1, &last[last.len() - 1]);
        let above: Vec<&str> = above.iter().filter_map(|row| Some(&**row.get(column)?)).collect();
        if !is_read(column) || !looks_cut(cell, &above) {
            return Ok(());
        }
        let cause = format!("the file ends in `{cell}`, which looks cut off beside `{}`", above[0]);
        Err(Diagnostic::error(cause).help("if the cell is whole, add a line end after it"))
    }

    /// A label that a formula reads is that formula's to judge.
    pub fn refuse_summary(&self, is_judged: impl Fn(usize) -> bool) -> Result<(), Diagnostic> {
        let mut labels = self.0.iter().map(|row| label(row)).enumerate();
        let last = labels.find(|(_, label)| !label.is_some_and(|(_, word)| is_statistic(word)));
        let Some((place, Some((column, word)))) = last else { return Ok(()) };
        let above = &self.0[place + 1..];
        let is_new = !above.is_empty() && above.iter().all(|row| row.get(column) != Some(word));
        if is_new && is_summary(word) && !is_judged(column) {
            return Err(summary::refusal(word));
        }
        Ok(())
    }
}

/// The one word in a row of numbers, and its column.
fn label(row: &[String]) -> Option<(usize, &String)> {
    let is_word = |cell: &str| cell.contains(char::is_alphabetic) && cell.parse::<f64>().is_err();
    let mut words = row.iter().enumerate().filter(|(_, cell)| is_word(cell));
    words.next().filter(|_| words.next().is_none() && row.len() > 1)
}

/// Whether `cell` is unlike all the cells `above` it, the nearest first, as the start of one is.
fn looks_cut(cell: &str, above: &[&str]) -> bool {
    /// So many cells with a trait show that all have it.
    const MANY: usize = 10;
    if above.len() < 2 || above.contains(&cell) {
        return false;
    }
    if cell.is_empty() {
        return above.len() >= MANY;
    }
    if !is_number(cell.as_bytes()) {
        return above.iter().any(|whole| whole.starts_with(cell));
    }
    let decimals = |cell: &str| cell.rsplit_once(['.', ',']).map_or(0, |(_, digits)| digits.len());
    let usual = decimals(above[0]);
    let has_fixed_decimals = above.len() >= MANY && above.iter().all(|it| decimals(it) == usual);
    let is_shortest = above.iter().all(|whole| whole.len() > cell.len());
    (is_shortest && above[0].starts_with(cell)) || (has_fixed_decimals && decimals(cell) < usual)
}
