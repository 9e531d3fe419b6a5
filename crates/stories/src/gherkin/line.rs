//! What one line of a feature file is, seen alone.

use super::Role;
use super::dialect::{Dialect, Heading};

#[derive(Clone, Copy, Debug)]
pub(super) enum Line<'a> {
    Blank,
    Comment(&'a str),
    Tags,
    Heading(Heading, &'a str),
    Step(Role, &'static str, &'a str),
    Row,
    /// The start of a doc string.
    Fence(&'static str),
    Prose,
}

impl<'a> Line<'a> {
    /// `text` has no space at either end.
    pub fn of(text: &'a str, dialect: &Dialect) -> Self {
        match text.as_bytes() {
            [] => return Self::Blank,
            [b'#', ..] => return Self::Comment(&text[1..]),
            [b'@', ..] => return Self::Tags,
            [b'|', ..] => return Self::Row,
            [b'"', b'"', b'"', ..] => return Self::Fence("\"\"\""),
            [b'`', b'`', b'`', ..] => return Self::Fence("```"),
            _ => {}
        }
        let heading = dialect.headings.iter().find_map(|&(word, heading)| {
            Some(Self::Heading(heading, text.strip_prefix(word)?.strip_prefix(':')?.trim()))
        });
        let step = || {
            dialect.steps.iter().find_map(|&(word, role)| {
                // Word processors put a tab or a no-break space after the keyword.
                let rest = text.strip_prefix(word.trim_end())?;
                let is_apart = rest.is_empty() || rest.starts_with(char::is_whitespace);
                (is_apart || !word.ends_with(' ')).then(|| Self::Step(role, word, rest.trim()))
            })
        };
        heading.or_else(step).unwrap_or(Self::Prose)
    }
}

/// The code in a comment that reads `language: CODE`.
pub(super) fn language(comment: &str) -> Option<&str> {
    let code = comment.trim().strip_prefix("language")?.trim_start().strip_prefix(':')?.trim();
    (!code.is_empty() && !code.contains(char::is_whitespace)).then_some(code)
}

/// The tags on a line, or `None` if one holds a space.
pub(super) fn tags(text: &str) -> Option<Vec<String>> {
    let is_comment = |at: &usize| text[..*at].ends_with(char::is_whitespace);
    let end = text.match_indices('#').map(|(at, _)| at).find(is_comment).unwrap_or(text.len());
    let names = text[..end].split('@').map(str::trim_end).filter(|name| !name.is_empty());
    names.map(|name| (!name.contains(char::is_whitespace)).then(|| format!("@{name}"))).collect()
}

/// The cells of a table's row. What follows its last `|` is no cell.
pub(super) fn cells(row: &str) -> Vec<String> {
    let (mut cells, mut cell) = (Vec::new(), String::new());
    let mut chars = row.chars().skip(1);
    while let Some(c) = chars.next() {
        match c {
            '|' => {
                cells.push(cell.trim_matches(|c: char| c.is_whitespace() && c != '\n').to_owned());
                cell.clear();
            }
            '\\' => match chars.next() {
                Some('n') => cell.push('\n'),
                Some(escaped @ ('|' | '\\')) => cell.push(escaped),
                other => cell.extend(['\\'].into_iter().chain(other)),
            },
            _ => cell.push(c),
        }
    }
    cells
}
