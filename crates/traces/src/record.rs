//! One row as a format found it: where each asked-for cell lies, with nothing parsed yet.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use playproof_input::{Diagnostic, composed, suggestion};

use crate::Lines;

/// How a cell was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u32)] // Leaves no padding in a `Span`, which would be copied byte by byte.
pub(crate) enum Form {
    /// The row has no such cell.
    #[default]
    Absent,
    /// A table's cell without quotes.
    Plain,
    /// A table's cell, with its quotes removed.
    Quoted,
    /// JSON's `true` or `false`.
    Flag,
    /// A JSON number or `null`.
    Literal,
    /// The inside of a JSON string, escapes and all.
    String,
    /// A JSON object or array.
    Nested,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Span {
    start: u32,
    length: u32,
    pub form: Form,
}

impl Span {
    /// Offsets fit, as rows are limited to [`crate::LONGEST_LINE`].
    #[inline]
    pub fn new(range: Range<usize>, form: Form) -> Self {
        Self { start: range.start as u32, length: (range.end - range.start) as u32, form }
    }

    #[inline]
    pub fn of(self, row: &[u8]) -> Cell<'_> {
        let start = self.start as usize;
        Cell { bytes: &row[start..start + self.length as usize], form: self.form }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Cell<'a> {
    pub bytes: &'a [u8],
    pub form: Form,
}

impl Cell<'_> {
    /// Whether nothing was written, as opposed to a word for "no value".
    pub fn is_empty(self) -> bool {
        match self.form {
            Form::Absent | Form::Plain | Form::Quoted => self.bytes.trim_ascii().is_empty(),
            _ => false,
        }
    }
}

#[derive(Default)]
pub(crate) struct Record {
    /// The row's first line.
    pub line: u64,
    /// One for each of the [`Names`].
    pub spans: Vec<Span>,
    /// The cells of a row that had to be rewritten. If empty, spans point into the line.
    pub rewritten: Vec<u8>,
}

impl Record {
    #[inline]
    pub fn bytes<'a>(&'a self, lines: &'a Lines) -> &'a [u8] {
        if self.rewritten.is_empty() { lines.bytes() } else { &self.rewritten }
    }
}

/// The distinct names that a reader looks for. A name's place in the list is its slot.
#[derive(Default)]
pub(crate) struct Names {
    pub all: Vec<String>,
    /// The trace must have the first so many. The rest are candidates for the time column.
    pub required: usize,
    /// Whether a header must have one of the rest.
    pub needs_any: bool,
    slots: HashMap<Vec<u8>, usize>,
}

impl Names {
    pub fn slot(&self, name: &[u8]) -> Option<usize> {
        // Hashing costs more than looking through a few.
        if self.all.len() <= 16 {
            return self.all.iter().position(|known| known.as_bytes() == name);
        }
        self.slots.get(name).copied()
    }

    /// The slots of the fields that lie inside the object called `parent`.
    pub fn inside<'a>(&'a self, parent: &'a [u8]) -> impl Iterator<Item = usize> + 'a {
        let is_inside =
            move |name: &String| matches!(name.as_bytes().strip_prefix(parent), Some([b'.', ..]));
        self.all.iter().enumerate().filter(move |(_, name)| is_inside(name)).map(|(slot, _)| slot)
    }

    pub fn optional(&mut self, name: &str) -> usize {
        let name = composed(name);
        *self.slots.entry(name.as_bytes().to_vec()).or_insert_with(|| {
            self.all.push(name.into_owned());
            self.all.len() - 1
        })
    }

    /// Call this for every required name before any optional one.
    pub fn require(&mut self, name: &str) -> usize {
        let slot = self.optional(name);
        self.required = self.all.len();
        slot
    }

    /// Fails on the first required name that isn't `present`, a list of `noun`s.
    pub fn check(&self, noun: &str, present: &[&str]) -> Result<(), Diagnostic> {
        let known: HashSet<&str> = present.iter().copied().collect();
        match self.all[..self.required].iter().find(|name| !known.contains(name.as_str())) {
            None => Ok(()),
            Some(name) => Err(Diagnostic::error(absent(noun, name))
                .help(suggestion(name, present.iter().copied()))),
        }
    }
}

/// Whether `error` says that the trace has no column or field called `name`.
pub fn is_about_absent(error: &Diagnostic, name: &str) -> bool {
    ["column", "field"].iter().any(|noun| error.message() == absent(noun, name))
}

fn absent(noun: &str, name: &str) -> String {
    format!("the trace has no {noun} `{name}`")
}
