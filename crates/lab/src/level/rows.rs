//! Splits text into rows of cells, however a spreadsheet saved it.

use std::sync::Arc;

use playproof_input::{Diagnostic, Source, Span};

use super::limits::MOST_LINES;

/// A cell that holds something, without its quotes and padding.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry<'a> {
    pub text: &'a str,
    pub column: u32,
    start: u32,
}

impl Entry<'_> {
    pub fn span(&self) -> Span {
        self.start as usize..self.start as usize + self.text.len()
    }
}

#[derive(Debug, Default)]
pub(super) struct Row<'a> {
    pub entries: Vec<Entry<'a>>,
    /// Where it starts in the text.
    pub start: usize,
    /// Whether a `|` comes just before it.
    pub opens_sheet: bool,
    /// Whether it ends in a separator, as rows do that a spreadsheet filled out to one width.
    pub is_padded: bool,
}

impl Row<'_> {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Whether it lacks even separators.
    pub fn is_blank(&self) -> bool {
        self.is_empty() && !self.is_padded
    }
}

pub(super) fn read(source: &Arc<Source>) -> Result<Vec<Row<'_>>, Diagnostic> {
    let (separator, mut start) = separator(&source.text);
    let mut reader = Reader { source, separator, rows: Vec::new(), row: Row::default(), column: 0 };
    for line in source.text[start..].split_terminator('\n') {
        reader.line(start..start + line.len())?;
        start += line.len() + 1;
    }
    Ok(reader.rows)
}

/// The separator of cells, and the length of the `sep=` line with which Excel may declare it.
fn separator(text: &str) -> (char, usize) {
    if let [b's', b'e', b'p', b'=', declared @ (b',' | b';' | b'\t'), b'\n', ..] = text.as_bytes() {
        return (char::from(*declared), "sep=,\n".len());
    }
    let count = |wanted| text.bytes().filter(|byte| *byte == wanted).count();
    // Tabs also serve as padding, so they need a clear lead. The last of equals wins.
    let counts = [('\t', count(b'\t').div_ceil(4)), (';', count(b';')), (',', count(b','))];
    (counts.into_iter().max_by_key(|(_, count)| *count).map_or(',', |(found, _)| found), 0)
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    separator: char,
    rows: Vec<Row<'a>>,
    row: Row<'a>,
    column: u32,
}

impl Reader<'_> {
    fn line(&mut self, line: Span) -> Result<(), Diagnostic> {
        self.row.start = line.start;
        let mut at = line.start;
        loop {
            let end = self.cell(at..line.end)?;
            if end == line.end {
                break;
            }
            self.column += 1;
            at = end + 1;
        }
        // A `|` that ends a line of cells opens its sheet on the next line.
        let is_bare_bar = self.row.start > line.start && self.row.is_empty() && self.column == 0;
        if is_bare_bar { Ok(()) } else { self.end_row() }
    }

    /// Reads the first cell of `rest`, and gives its end.
    fn cell(&mut self, rest: Span) -> Result<usize, Diagnostic> {
        let (source, separator) = (self.source, self.separator);
        let text = &source.text[rest.clone()];
        let end_from = |at: usize| text[at..].find(separator).map_or(text.len(), |end| at + end);
        let is_lead = |c: char| c != separator && (c == '|' || c.is_whitespace());
        let lead = text.len() - text.trim_start_matches(is_lead).len();
        if !text[lead..].starts_with('"') {
            let end = rest.start + end_from(0);
            self.content(rest.start..end)?;
            return Ok(end);
        }
        let broken = |cause| Diagnostic::error(cause).at(source, rest.start + lead..rest.end);
        let close =
            closing_quote(text, lead + 1).ok_or_else(|| broken("this quote is not closed"))?;
        let end = end_from(close);
        if !text[close + 1..end].chars().all(is_lead) {
            return Err(broken("there is text after this cell's closing quote"));
        }
        for part in [0..lead, lead + 1..close, close + 1..end] {
            self.content(rest.start + part.start..rest.start + part.end)?;
        }
        Ok(rest.start + end)
    }

    /// A spreadsheet takes `|` for part of a cell, so it counts inside quotes too.
    fn content(&mut self, span: Span) -> Result<(), Diagnostic> {
        let mut start = span.start;
        for (index, part) in self.source.text[span].split('|').enumerate() {
            if index > 0 {
                if !self.row.is_empty() || self.column > 0 || self.row.opens_sheet {
                    self.end_row()?;
                    self.row.start = start;
                }
                self.row.opens_sheet = true;
            }
            let text = part.trim();
            if !text.is_empty() {
                let start = (start + part.len() - part.trim_start().len()) as u32;
                self.row.entries.push(Entry { text, column: self.column, start });
            }
            start += part.len() + 1;
        }
        Ok(())
    }

    fn end_row(&mut self) -> Result<(), Diagnostic> {
        let mut row = std::mem::take(&mut self.row);
        if self.rows.len() == MOST_LINES {
            let message = format!("the file has more than the limit of {MOST_LINES} lines");
            return Err(Diagnostic::error(message).at(self.source, row.start..row.start));
        }
        row.is_padded = self.column > row.entries.last().map_or(0, |entry| entry.column);
        self.rows.push(row);
        self.column = 0;
        Ok(())
    }
}

fn closing_quote(text: &str, mut at: usize) -> Option<usize> {
    loop {
        at += text[at..].find('"')?;
        if !text[at + 1..].starts_with('"') {
            return Some(at);
        }
        at += 2;
    }
}
