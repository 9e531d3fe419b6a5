//! A result as documents have it: `--json`, `results.json`, the report, and whatever reads those.
//! `docs/results.schema.json` is generated from it.

use playproof_core::finding::Verdict;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use super::{Details, TestResult};
use crate::json;

/// The results of one command.
#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(title = "Playproof's results")]
pub struct Document {
    /// The format's version, which is 1. Later releases may add fields, here and in each result.
    pub version: u32,
    /// One for each test and seed, or for each property or scenario and trace.
    pub results: Vec<Record>,
}

/// One result.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Record {
    /// The test, property or scenario.
    pub name: String,
    /// `seed N`, a trace's path as given, or `all`.
    pub subject: String,
    /// How it ended.
    #[serde(with = "VerdictWord")]
    pub verdict: Verdict,
    /// Why it didn't pass, in a word, or null on a pass.
    pub reason: Option<String>,
    /// The step concerned, counted from 0. For a story it is the log's own number.
    #[serde(default)]
    pub step: Option<serde_json::Number>,
    /// The cause in a line. It is empty on a pass.
    #[serde(default)]
    pub message: String,
    /// The property or assertion that decided it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<String>,
    /// The step's line, in a trace.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
    /// For a response that never came, the later step at which that became certain.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decided_at: Option<u64>,
    /// What the check read at that step.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub values: Map<String, Value>,
    /// Who was concerned.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// Its goals at the time, outermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub goals: Vec<String>,
    /// Where the test is written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The last lines that the game printed.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
    /// How many steps were played or read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub steps: Option<u64>,
    /// The file that `--trace` asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trace: Option<String>,
    /// The episode's recording.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recording: Option<String>,
    /// The shell command that replays it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<String>,
    /// What else there is to know, a line each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// The lines that `--decisions` asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub decisions: Vec<String>,
    /// The fields that only some commands give.
    #[serde(flatten, deserialize_with = "read_details")]
    #[schemars(with = "Details")]
    details: Option<Box<Details>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Verdict", rename_all = "lowercase")]
enum VerdictWord {
    Pass,
    Inconclusive,
    Fail,
    Error,
}

fn read_details<'de, D: Deserializer<'de>>(fields: D) -> Result<Option<Box<Details>>, D::Error> {
    Map::deserialize(fields).map(Details::from_fields)
}

impl Record {
    /// The fields that only some commands give.
    pub fn details(&self) -> &Details {
        Details::or_none(&self.details)
    }

    /// The same with at most so many failing and blocked agents listed.
    pub fn with_first_agents(mut self, most: usize) -> Self {
        if let Some(details) = &mut self.details {
            details.failures.iter_mut().for_each(|list| list.truncate(most));
            details.blocked.iter_mut().for_each(|list| list.truncate(most));
        }
        self
    }

    /// Whether every result may have a field of this name.
    pub fn has_field(name: &str) -> bool {
        const FIELDS: &str = "name subject verdict reason step message check line decided_at \
            values agent goals file output steps trace recording replay notes decisions";
        FIELDS.split(' ').any(|field| field == name)
    }
}

impl From<&TestResult> for Record {
    fn from(result: &TestResult) -> Self {
        let finding = result.finding.as_deref();
        let path = |path: &std::path::PathBuf| path.to_string_lossy().into_owned();
        let readings = finding.iter().flat_map(|finding| &finding.readings);
        let mut details = result.details.clone();
        details.iter_mut().for_each(|details| details.pictures = None);
        Self {
            name: result.name.to_string(),
            subject: result.subject.to_string(),
            verdict: result.verdict(),
            reason: result.reason().map(|reason| reason.as_str().into()),
            step: result.log_step.map(Into::into).or_else(|| finding?.step.map(Into::into)),
            message: finding.map(|finding| finding.summary()).unwrap_or_default(),
            check: finding.and_then(|finding| finding.check.as_deref()).map(Into::into),
            line: finding.and_then(|finding| finding.line),
            decided_at: finding.and_then(|finding| finding.decided_at),
            values: readings.map(|it| (it.name.to_string(), json::value(&it.value))).collect(),
            agent: finding.and_then(|finding| finding.agent.as_deref()).map(Into::into),
            goals: finding.iter().flat_map(|it| &it.goals).map(ToString::to_string).collect(),
            file: result.file().map(Into::into),
            output: result.output.clone(),
            steps: result.steps,
            trace: result.trace.as_ref().map(path),
            recording: result.recording.as_ref().map(path),
            replay: result.replay.clone(),
            notes: result.notes.clone(),
            decisions: result.decisions.clone(),
            details,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_published_schema_is_the_generated_one() {
        let generated = schemars::schema_for!(Document).to_value();
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/results.schema.json");
        if std::env::var_os("UPDATE_SCHEMA").is_some() {
            std::fs::write(path, format!("{generated:#}\n")).unwrap();
        }
        let published: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        assert!(published == generated, "run `UPDATE_SCHEMA=1 cargo test -p playproof-runner`");
    }

    #[test]
    fn results_of_version_1_are_read_and_written_whole() {
        let text = include_str!("../../tests/fixtures/results-1.json");
        let document: Document = serde_json::from_str(text).unwrap();
        let stored: Value = serde_json::from_str(text).unwrap();
        assert_eq!(serde_json::to_value(&document.results).unwrap(), stored["results"]);
        assert!(document.results.iter().all(|result| result.details().measured.is_empty()));
    }

    #[test]
    fn a_measure_may_have_the_name_of_another_commands_field() {
        let text = r#"{"name": "t", "subject": "seed 1", "verdict": "pass", "model": 3, "x": 1}"#;
        let record: Record = serde_json::from_str(text).unwrap();
        assert_eq!(
            Value::from(record.details().measured.clone()).to_string(),
            r#"{"model":3,"x":1}"#
        );
    }
}
