//! The file in which one seed, or one stream of it, keeps its routes.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use playproof_core::finding::{Finding, Reason, reason_named};
use playproof_explore::{Find, Routes};
use playproof_input::{Diagnostic, Source};
use playproof_search::pilot::Segment;
use serde::{Deserialize, Serialize};

use super::reached::Reached;
use crate::Result;
use crate::output::replace_file;

const VERSION: u64 = 1;
const MOST_BYTES: u64 = 256 << 20;
const MOST_STEPS: u64 = 1_000_000;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    playproof_corpus: u64,
    pub segments: Vec<Segment>,
    pub reached: BTreeMap<String, Reached>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    finds: Vec<(usize, Find)>,
    /// What has failed in a stream, or in those that it went on from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failures: Vec<Failed>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Failed {
    reason: String,
    check: Option<String>,
    message: String,
}

#[derive(Deserialize)]
struct Header {
    playproof_corpus: u64,
}

/// How many segments, from the first on, stay within the limit of steps.
fn fitting(segments: &[Segment]) -> usize {
    let totals = segments.iter().scan(0, |total: &mut u64, segment| {
        *total = segment.moves.iter().fold(*total, |sum, hold| sum.saturating_add(hold.steps));
        Some(*total)
    });
    totals.take_while(|total| *total <= MOST_STEPS).count()
}

pub fn read(path: &Path) -> Result<File> {
    let damaged = |why: String| {
        Diagnostic::error(format!("this corpus is damaged: {why}; restore it or delete it"))
            .in_path(path)
    };
    let unparsed = |error: serde_json::Error| {
        damaged(error.to_string()).at_line(error.line().try_into().unwrap_or(1))
    };
    let source = Source::read(path, MOST_BYTES)?;
    let Header { playproof_corpus: version } =
        serde_json::from_str(&source.text).map_err(unparsed)?;
    if version != VERSION {
        let why =
            format!("this corpus is of version {version}, and this Playproof reads {VERSION}");
        return Err(Diagnostic::error(why).in_path(path));
    }
    let file: File = serde_json::from_str(&source.text).map_err(unparsed)?;
    let mut segments = file.segments.iter().enumerate();
    if let Some((place, _)) = segments.find(|(place, it)| it.after >= Some(*place)) {
        return Err(damaged(format!("segment {place} goes on from one that isn't before it")));
    }
    if let Some((place, _)) = file.finds.iter().find(|(place, _)| *place >= file.segments.len()) {
        return Err(damaged(format!(
            "it tells what segment {place} found, but has no such segment"
        )));
    }
    if fitting(&file.segments) < file.segments.len() {
        return Err(damaged(format!("it has more than {MOST_STEPS} steps")));
    }
    Ok(file)
}

impl File {
    /// As much of the `routes` as fits. Only a stream's file says what each of them found.
    pub fn new(routes: Routes, reached: BTreeMap<String, Reached>, is_stream: bool) -> Self {
        let Routes { mut segments, mut finds } = routes;
        segments.truncate(fitting(&segments));
        finds.retain(|(place, _)| is_stream && *place < segments.len());
        Self { playproof_corpus: VERSION, segments, reached, finds, failures: Vec::new() }
    }

    pub fn routes(&self) -> Routes {
        Routes { segments: self.segments.clone(), finds: self.finds.clone() }
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        replace_file(path, |out| {
            serde_json::to_writer(&mut *out, self)?;
            writeln!(out)
        })
    }
}

impl Failed {
    pub fn of(finding: &Finding) -> Self {
        let (reason, message) = (finding.reason.as_str().into(), finding.message.clone());
        Self { reason, check: finding.check.as_ref().map(ToString::to_string), message }
    }

    pub fn finding(&self) -> Box<Finding> {
        let reason = reason_named(&self.reason).unwrap_or(Reason::Violated);
        let mut finding = Finding::new(reason, &self.message);
        finding.check = self.check.as_deref().map(Into::into);
        finding
    }
}
