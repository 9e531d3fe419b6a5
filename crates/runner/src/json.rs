//! Results as one JSON document.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use playproof_protocol::Value;
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::output;
use crate::results::TestResult;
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
        Ok(serde_json::to_writer(&mut out, &Json(result))?)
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

/// The fields that any result may have. A further one must be called something else.
pub const OWN_FIELDS: [&str; 20] = [
    "name",
    "subject",
    "verdict",
    "reason",
    "step",
    "message",
    "check",
    "line",
    "decided_at",
    "values",
    "agent",
    "goals",
    "file",
    "output",
    "steps",
    "trace",
    "recording",
    "replay",
    "notes",
    "decisions",
];

/// One result in its JSON form.
pub struct Json<'a>(pub &'a TestResult);

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (result, finding) = (self.0, self.0.finding.as_deref());
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", result.name.as_str())?;
        map.serialize_entry("subject", result.subject.as_str())?;
        map.serialize_entry("verdict", result.verdict().as_str())?;
        map.serialize_entry("reason", &result.reason().map(|reason| reason.as_str()))?;
        match result.log_step {
            Some(step) => map.serialize_entry("step", &step)?,
            None => map.serialize_entry("step", &finding.and_then(|finding| finding.step))?,
        }
        map.serialize_entry("message", &finding.map(|it| it.summary()).unwrap_or_default())?;
        macro_rules! if_given {
            ($($key:literal: $value:expr),+ $(,)?) => {$(
                if let Some(value) = $value {
                    map.serialize_entry($key, &value)?;
                }
            )+};
        }
        if let Some(finding) = finding {
            let values = finding.readings.iter().map(|it| (it.name.to_string(), value(&it.value)));
            let values: serde_json::Map<_, _> = values.collect();
            let goals: Vec<&str> = finding.goals.iter().map(|goal| goal.as_str()).collect();
            if_given! {
                "check": finding.check.as_deref(),
                "line": finding.line,
                "decided_at": finding.decided_at,
                "values": Some(values).filter(|it| !it.is_empty()),
                "agent": finding.agent.as_deref(),
                "goals": Some(goals).filter(|it| !it.is_empty()),
            }
        }
        if_given! {
            "file": result.file(),
            "output": Some(&result.output).filter(|it| !it.is_empty()),
            "steps": result.steps,
            "trace": result.trace.as_ref().map(|path| path.to_string_lossy()),
            "recording": result.recording.as_ref().map(|path| path.to_string_lossy()),
            "replay": result.replay.as_ref(),
            "notes": Some(&result.notes).filter(|it| !it.is_empty()),
            "decisions": Some(&result.decisions).filter(|it| !it.is_empty()),
        }
        let mut extra = result.extra.iter().filter(|(key, _)| *key != crate::measures::PICTURES);
        extra.try_for_each(|(key, value)| map.serialize_entry(key, value))?;
        map.end()
    }
}
