//! Splits any row into cells, quotes and all.

use crate::Quotes;
use crate::record::{Form, Span};

pub(super) struct Splitter {
    pub separator: u8,
    honours_quotes: bool,
    /// The row's cells so far.
    pub spans: Vec<Span>,
    /// Where the quoted cell starts that the last line left open.
    open: Option<usize>,
}

impl Splitter {
    pub fn new(separator: u8, quotes: Option<Quotes>) -> Self {
        let honours_quotes = quotes != Some(Quotes::Text);
        Self { separator, honours_quotes, spans: Vec::new(), open: None }
    }

    /// Begins a row, whose cells will be written to `cells`.
    pub fn start(&mut self, cells: &mut Vec<u8>) {
        self.spans.clear();
        self.open = None;
        cells.clear();
    }

    /// Takes a line. False if it ends inside quotes, so that the row goes on.
    pub fn feed(&mut self, mut line: &[u8], cells: &mut Vec<u8>) -> Result<bool, &'static str> {
        loop {
            if self.open.is_none()
                && self.honours_quotes
                && let [b'"', inside @ ..] = self.unpadded(line)
            {
                (self.open, line) = (Some(cells.len()), inside);
            }
            if let Some(start) = self.open {
                let Some(rest) = copy_to_closing_quote(line, cells) else {
                    cells.push(b'\n');
                    return Ok(false);
                };
                self.spans.push(Span::new(start..cells.len(), Form::Quoted));
                (self.open, line) = (None, self.unpadded(rest));
            } else {
                let end = line.iter().position(|byte| *byte == self.separator);
                let (cell, rest) = line.split_at(end.unwrap_or(line.len()));
                self.spans.push(Span::new(cells.len()..cells.len() + cell.len(), Form::Plain));
                cells.extend_from_slice(cell);
                line = rest;
            }
            match line {
                [] => return Ok(true),
                [first, rest @ ..] if *first == self.separator => line = rest,
                _ => return Err("a stray quote: a quoted cell goes on after its closing quote"),
            }
        }
    }

    fn unpadded<'a>(&self, bytes: &'a [u8]) -> &'a [u8] {
        let is_padding = |byte: &&u8| matches!(byte, b' ' | b'\t') && **byte != self.separator;
        &bytes[bytes.iter().take_while(is_padding).count()..]
    }
}

/// Gives what follows the closing quote, if the line has one.
fn copy_to_closing_quote<'a>(mut line: &'a [u8], cells: &mut Vec<u8>) -> Option<&'a [u8]> {
    loop {
        line = match line {
            [] => return None,
            [b'"', b'"', rest @ ..] => {
                cells.push(b'"');
                rest
            }
            [b'"', rest @ ..] => return Some(rest),
            [byte, rest @ ..] => {
                cells.push(*byte);
                rest
            }
        };
    }
}
