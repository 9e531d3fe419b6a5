//! Results as one JSON document.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use playproof_protocol::Value;

use crate::output;
use crate::results::{Record, TestResult};
use crate::sample::Results;

/// The version of the document. Fields may be added without changing it.
pub const VERSION: u32 = 1;

/// Writes the document, one result a line.
pub fn write(results: &[TestResult], out: impl Write) -> io::Result<()> {
    write_with(results.into(), &[], out)
}

/// A field of the document that belongs to no one result.
pub type Section = (&'static str, serde_json::Value);

/// Writes the document with further fields after the results.
pub fn write_with(
    results: Results<'_>,
    sections: &[Section],
    mut out: impl Write,
) -> io::Result<()> {
    out.write_all(start().as_bytes())?;
    let mut separator = "\n";
    results.try_each(&mut |result| {
        out.write_all(std::mem::replace(&mut separator, ",\n").as_bytes())?;
        Ok(serde_json::to_writer(&mut out, &Record::from(result))?)
    })?;
    out.write_all(b"\n]")?;
    sections.iter().try_for_each(|(key, value)| write!(out, ",\n\"{key}\": {value}"))?;
    writeln!(out, "}}")?;
    out.flush()
}

/// The document's name in an output folder.
pub const FILE_NAME: &str = "results.json";

/// Writes the document into an output folder, whole or not at all. Someone else's file stays.
pub fn keep(results: Results<'_>, sections: &[Section], folder: &Path) -> crate::Result<()> {
    let path = folder.join(FILE_NAME);
    output::check_ours(&path, start().as_bytes())?;
    output::replace_file(&path, |file| write_with(results, sections, file))
}

/// The document that [`keep`] wrote.
pub fn kept_in(folder: &Path) -> Option<PathBuf> {
    let path = folder.join(FILE_NAME);
    output::start_of(&path)?.starts_with(&start()).then_some(path)
}

fn start() -> String {
    format!("{{\"version\": {VERSION}, \"results\": [")
}

/// A value as JSON has it. What JSON can't hold as a number becomes text.
pub fn value(value: &Value) -> serde_json::Value {
    let number = match value {
        Value::Missing => return serde_json::Value::Null,
        Value::Bool(flag) => return (*flag).into(),
        Value::Text(text) => return text.as_str().into(),
        Value::Int(whole) => serde_json::Number::from_i128(*whole),
        _ => value.as_f64().and_then(serde_json::Number::from_f64),
    };
    number.map_or_else(|| value.to_string().into(), Into::into)
}
