//! Logs of any kind, as one stream of records.

mod damage;
mod details;
mod layout;
mod lines;
mod recording;
mod rows;

use std::ops::ControlFlow;
use std::path::Path;

use playproof_input::Diagnostic;
use playproof_recording::is_recording;
use playproof_traces::{Encoding, Lines, TimeColumn};
use serde_json::{Value as Json, json};

use crate::Result;
pub(crate) use details::event;
pub use layout::Layout;

/// One thing that a record says about its agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event<'a> {
    /// A percept.
    Saw(&'a str),
    /// A belief's name and new value.
    Believes(&'a str, &'a str),
    /// The goal and the plan that become current.
    Will(&'a str, &'a str),
    /// A goal, a plan, and whether that was found applicable.
    Thinks(&'a str, &'a str, bool),
}

/// One record. Its events happen at once, and free prose has none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Record<'a> {
    /// Its place in the log, counted from 1.
    pub line: u64,
    /// The log's own step number.
    pub step: i64,
    /// The time as written, or nothing.
    pub time: &'a str,
    /// The agent's type, or nothing.
    pub kind: &'a str,
    /// The agent's id.
    pub agent: &'a str,
    /// The details as written, where the log has such a field.
    pub text: &'a str,
    /// What it says.
    pub events: &'a [Event<'a>],
    /// Whether a point in its numbers is known to be a decimal one.
    pub has_plain_numbers: bool,
}

/// Takes the records of a log in order.
pub trait Sink {
    /// Whether this agent's records are of any use.
    fn wants(&self, _agent: &str) -> bool {
        true
    }

    /// Whether it reads a belief of this name, which a log may offer as a second name for another.
    fn reads(&self, _belief: &str) -> bool {
        false
    }

    /// Takes one record, and may stop the reading.
    fn record(&mut self, record: &Record) -> Result<ControlFlow<()>>;
}

/// How to read logs.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The layout of a line, if it isn't `step|time|type|id|details`.
    pub layout: Option<Layout>,
    /// The text encoding, if it can't be told from the file.
    pub encoding: Option<Encoding>,
    /// How to read a table. `by` is its agent column.
    pub table: playproof_traces::Options,
    /// A table's step column, if it has an unusual name.
    pub step_column: Option<String>,
    /// The same for the agent's type.
    pub type_column: Option<String>,
    /// The same for details such as `saw fire`.
    pub details_column: Option<String>,
}

impl Options {
    /// The options that decide what a record says, to keep with results.
    pub fn to_json(&self) -> Json {
        let time = if let TimeColumn::Named(name) = &self.table.time { Some(name) } else { None };
        json!({
            "pattern": self.layout.as_ref().map(Layout::as_str),
            "by": self.table.by,
            "step_column": self.step_column,
            "type_column": self.type_column,
            "details_column": self.details_column,
            "time": time,
            "hold": self.table.hold,
        })
    }

    /// Takes what isn't set from what [`to_json`](Self::to_json) gave.
    pub fn or_saved(mut self, saved: &Json) -> Self {
        let text = |key: &str| saved[key].as_str().map(str::to_owned);
        self.layout = self.layout.or_else(|| text("pattern")?.parse().ok());
        self.table.by = self.table.by.or_else(|| text("by"));
        self.step_column = self.step_column.or_else(|| text("step_column"));
        self.type_column = self.type_column.or_else(|| text("type_column"));
        self.details_column = self.details_column.or_else(|| text("details_column"));
        if let (TimeColumn::Usual, Some(name)) = (&self.table.time, text("time")) {
            self.table.time = TimeColumn::Named(name);
        }
        self.table.hold |= saved["hold"] == true;
        self
    }
}

/// What reading a log came to.
#[derive(Debug, Default)]
pub struct Reading {
    /// How many records it has.
    pub records: u64,
    /// How many lines are neither blank nor records.
    pub skipped: u64,
    /// What was odd about it.
    pub warnings: Vec<Diagnostic>,
}

/// Reads a file, or standard input for `-`.
pub fn read(path: &Path, options: &Options, sink: &mut impl Sink) -> Result<Reading> {
    if path != "-" && is_recording(path) {
        let reading = recording::read(path, sink)?;
        let empty = || Diagnostic::error("the recording has no steps").in_path(path);
        return if reading.records > 0 { Ok(reading) } else { Err(empty()) };
    }
    read_lines(Lines::open(path, options.encoding)?, options, sink)
}

/// Reads any stream of lines. A log without records is an error.
pub fn read_lines(mut lines: Lines, options: &Options, sink: &mut impl Sink) -> Result<Reading> {
    let name = lines.name().to_owned();
    let reading = if options.layout.is_none() && rows::is_table(&mut lines, options)? {
        rows::read(lines, options, sink)?
    } else {
        lines::read(lines, options.layout.as_ref(), sink)?
    };
    if reading.records > 0 {
        return Ok(reading);
    }
    let error = Diagnostic::error("the log has no records").in_file(name).at_line(1);
    Err(match (reading.skipped, &options.layout) {
        (0, _) => error,
        (count, Some(_)) => error.help(format!("none of its {count} lines fits `--pattern`")),
        (count, None) => error
            .help(format!("none of its {count} lines reads `step|time|type|id|details`"))
            .help("for another layout, pass it as in `--pattern '{step} {agent}: {details}'`"),
    })
}

/// Whether a file's name says that it is an agent log, as `a.out`, `a.log.gz` and `a.rec` do.
pub fn is_log_name(path: &Path) -> bool {
    matches!(
        &*playproof_traces::extension(&path.to_string_lossy()),
        "log" | "out" | playproof_recording::EXTENSION
    )
}

/// A whole number, perhaps with zeros before it or a fraction of zeros after it.
#[inline]
fn step_number(text: &str) -> Option<i64> {
    text.parse().ok().or_else(|| {
        let (whole, fraction) = text.trim().split_once('.').unwrap_or((text.trim(), ""));
        whole.parse().ok().filter(|_| fraction.bytes().all(|digit| digit == b'0'))
    })
}
