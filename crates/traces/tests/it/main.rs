//! Tests of the trace readers.

mod files;
mod json;
mod oracles;
mod streams;
mod tables;
mod times;
mod values;

use std::io::{Cursor, Read};

use playproof_input::Diagnostic;
use playproof_protocol::Value;
use playproof_traces::{Column, Lines, Options, Reader, Want};

#[derive(Debug, PartialEq)]
struct Step {
    line: u64,
    time: Option<i64>,
    group: usize,
    values: Vec<Value>,
}

/// `"hp:n alive:f name:t x:a"` asks for a number, a flag, text and anything.
fn columns(list: &str) -> Vec<Column> {
    let column = |item: &str| match item.rsplit_once(':').unwrap() {
        (name, "n") => Column::new(name, Want::Number),
        (name, "f") => Column::new(name, Want::Flag),
        (name, "t") => Column::new(name, Want::Text),
        (name, _) => Column::new(name, Want::Any),
    };
    list.split_whitespace().map(column).collect()
}

fn open(stream: impl Read + 'static, list: &str, options: &Options) -> Result<Reader, Diagnostic> {
    Reader::new(Lines::new("f", stream, None)?, &columns(list), options)
}

fn drain(reader: &mut Reader) -> Result<Vec<Step>, Diagnostic> {
    let mut steps = Vec::new();
    while let Some(row) = reader.next_row()? {
        let values = row.values.to_vec();
        steps.push(Step { line: row.line, time: row.time, group: row.group, values });
    }
    Ok(steps)
}

/// Arrives a byte at a time, which keeps the readers off their fast paths.
struct Trickle(Cursor<Vec<u8>>);

impl Read for Trickle {
    fn read(&mut self, into: &mut [u8]) -> std::io::Result<usize> {
        let count = into.len().min(1);
        self.0.read(&mut into[..count])
    }
}

/// Reads `bytes` both at once and as a trickle, which must agree.
fn read_with(bytes: impl AsRef<[u8]>, list: &str, options: &Options) -> Result<Vec<Step>, String> {
    let stream = || Cursor::new(bytes.as_ref().to_vec());
    let [whole, trickled] = [open(stream(), list, options), open(Trickle(stream()), list, options)]
        .map(|reader| drain(&mut reader.map_err(|e| e.to_string())?).map_err(|e| e.to_string()));
    assert_eq!(whole, trickled, "{:?}", String::from_utf8_lossy(bytes.as_ref()));
    whole
}

/// The values as `1 true | 2 false`, or the error.
fn shown_with(bytes: impl AsRef<[u8]>, list: &str, options: &Options) -> String {
    let row = |step: &Step| step.values.iter().map(Value::to_string).collect::<Vec<_>>().join(" ");
    read_with(bytes, list, options)
        .map_or_else(|error| error, |steps| steps.iter().map(row).collect::<Vec<_>>().join(" | "))
}

fn shown(bytes: impl AsRef<[u8]>, list: &str) -> String {
    shown_with(bytes, list, &Options::default())
}

#[track_caller]
fn assert_refused(shown: String, line: u64, words: &[&str]) {
    assert!(shown.starts_with(&format!("error: f:{line}: ")), "{shown}");
    for word in words {
        assert!(shown.contains(word), "no {word:?} in {shown}");
    }
}
