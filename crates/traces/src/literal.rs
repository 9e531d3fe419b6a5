//! Text in the traces that `run` writes, where an apostrophe before a cell says: take it as it is.
//!
//! That keeps a spreadsheet from running it as a formula, and a reader from trimming it or taking
//! it for a number or a missing value.

use crate::cell::means_no_value;

/// Characters that wouldn't come through a line reader, and the symbols that Unicode has for them.
const STAND_INS: [(&str, &str); 2] = [("\r", "\u{240d}"), ("\0", "\u{2400}")];

/// The cell that is read back as exactly `text`.
pub fn text_cell(text: &str) -> String {
    if !needs_mark(text) {
        return text.to_owned();
    }
    STAND_INS.iter().fold(format!("'{text}"), |cell, (own, symbol)| cell.replace(own, symbol))
}

/// The text of a cell that [`text_cell`] marked.
pub(crate) fn marked_text(cell: &str) -> Option<String> {
    let marked = cell.strip_prefix('\'')?.to_owned();
    let text = STAND_INS.iter().fold(marked, |text, (own, symbol)| text.replace(symbol, own));
    needs_mark(&text).then_some(text)
}

fn needs_mark(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    let is_like_number = text.parse::<f64>().is_ok()
        || text.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || ".,'’−".contains(c));
    // An id such as `7` is equal to the same ids whether it is read as text or as a number.
    let is_id = text.parse::<u64>().is_ok_and(|number| number.to_string() == text);
    text.starts_with(['=', '+', '-', '@'])
        || text.trim().len() < text.len()
        || text.contains(['\r', '\0'])
        || means_no_value(text)
        || ["true", "false"].iter().any(|flag| text.eq_ignore_ascii_case(flag))
        || (is_like_number && !is_id)
}

/// The place of the `agent` column, if these are the columns of a trace that `run` wrote.
pub(crate) fn agent_column(header: &[String]) -> Option<usize> {
    match header.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["step", "agent", .., "goal", "action"] => Some(1),
        ["step", "time", "agent", .., "goal", "action"] => Some(2),
        _ => None,
    }
}
