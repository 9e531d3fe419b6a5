//! A game's words, cut short and made safe to print.

use playproof_input::printable;

const LONGEST_LINE: usize = 400;
const EXCERPT: usize = 200;

/// The last `most` lines of `text`.
pub fn last_lines(text: &str, most: usize) -> String {
    let mut lines: Vec<String> = text.trim_end().lines().rev().take(most).map(line).collect();
    lines.reverse();
    lines.join("\n")
}

/// `text` as one line. A long one keeps both its ends, since a cause may be at either.
pub fn line(text: &str) -> String {
    if text.len() <= LONGEST_LINE {
        return printable(&text.replace('\t', "    ")).into_owned();
    }
    let start = &text[..text.floor_char_boundary(LONGEST_LINE / 2)];
    let end = &text[text.ceil_char_boundary(text.len() - LONGEST_LINE / 2)..];
    format!("{}...{}", printable(start), printable(end))
}

/// The part of a message around the byte at `offset`.
pub fn excerpt(message: &[u8], offset: usize) -> String {
    let message = message.trim_ascii_end();
    let start = offset.saturating_sub(EXCERPT / 2).min(message.len().saturating_sub(EXCERPT));
    let end = message.len().min(start + EXCERPT);
    let dots = |is_cut| if is_cut { "..." } else { "" };
    let text = String::from_utf8_lossy(&message[start..end]);
    format!("{}{}{}", dots(start > 0), printable(&text), dots(end < message.len()))
}

/// `message`, and under it what the game printed, if anything.
pub fn with_output(message: String, tail: &str) -> String {
    if tail.is_empty() { message } else { format!("{message}\nthe game's last output:\n{tail}") }
}
