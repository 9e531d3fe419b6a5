//! The lines of a journal. Every later release must read them.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use playproof_core::finding::{Finding, Reading, Site, reason_named};
use playproof_input::Source;
use playproof_protocol::{Text, Value};
use playproof_recording::TextFile;
use serde::{Deserialize, Serialize};

use super::{Build, Entry};
use crate::recordings::paths::{portable, shell_word};
use crate::results::{Details, TestResult};
use crate::tally::{Standing, Tally};

/// Version 2 added the header's `build` and the lines of [`Written`].
pub const VERSION: u32 = 2;
/// How every journal starts.
pub const START: &[u8] = b"{\"playproof_journal\":";
/// The last line of a journal whose results have been given out.
pub const REPORTED: &[u8] = b"{\"reported\":true}\n";
const TRUST: &str = " --trust";

type Unpacked<T> = Result<T, String>;

/// The first line.
#[derive(Clone, Serialize, Deserialize)]
pub struct Header {
    /// The format's version. It comes first, and marks the file as ours.
    pub playproof_journal: u32,
    pub shard: (u64, u64),
    /// Equal for the shards of one run.
    pub fingerprint: String,
    /// What may differ between shards, but not between a run and its resumption.
    pub conditions: String,
    /// The episodes of the whole run.
    pub episodes: u64,
    pub sources: Vec<TextFile>,
    #[serde(default)]
    pub build: Option<Build>,
}

impl Header {
    pub fn without_sources(&self) -> Self {
        Self { sources: Vec::new(), ..self.clone() }
    }
}

/// A line that names files of the build which changed while the game played.
#[derive(Serialize, Deserialize)]
pub struct Written {
    pub written: Vec<String>,
}

/// How such a line starts.
pub const WRITTEN: &[u8] = b"{\"written\":";

/// The line of one episode.
#[derive(Serialize, Deserialize)]
pub struct StoredEntry {
    episode: u64,
    result: StoredResult,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    others: Vec<StoredResult>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    standings: Vec<StoredStanding>,
}

/// A source's place, and the start and end of a span in it.
type StoredSite = (usize, usize, usize);

#[derive(Serialize, Deserialize)]
struct StoredStanding {
    place: (usize, usize),
    is_sometimes: bool,
    result: StoredResult,
}

#[derive(Serialize, Deserialize)]
struct StoredResult {
    name: Text,
    site: Option<StoredSite>,
    subject: Text,
    /// Required even if null, so that damage can't make a failure a pass.
    #[serde(deserialize_with = "Option::deserialize")]
    finding: Option<StoredFinding>,
    steps: Option<u64>,
    /// Paths are relative to the output folder, which may be moved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    trace: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    recording: Option<String>,
    /// If the recording can be replayed, whether that needs `--trust`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    needs_trust: Option<bool>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    decisions: Vec<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    output: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    extra: Vec<(String, serde_json::Value)>,
}

#[derive(Serialize, Deserialize)]
struct StoredFinding {
    reason: String,
    message: String,
    step: Option<u64>,
    decided_at: Option<u64>,
    check: Option<Text>,
    site: Option<StoredSite>,
    readings: Vec<(Text, Option<StoredSite>, Value)>,
    agent: Option<Text>,
    goals: Vec<Text>,
}

/// Turns places in sources and paths in the output folder into what a file can hold, and back.
#[derive(Clone)]
pub struct Packer {
    pub sources: Vec<Arc<Source>>,
    pub folder: PathBuf,
}

impl Packer {
    pub fn pack_entry(&self, Entry { episode, result, others, standings }: &Entry) -> StoredEntry {
        let standing = |Standing { place, tally, .. }: &Standing| StoredStanding {
            place: *place,
            is_sometimes: tally.is_sometimes,
            result: self.pack(&tally.standing),
        };
        let standings = standings.iter().map(standing).collect();
        let others = others.iter().map(|result| self.pack(result)).collect();
        StoredEntry { episode: *episode, result: self.pack(result), others, standings }
    }

    pub fn unpack_entry(&self, stored: StoredEntry) -> Unpacked<Entry> {
        let episode = stored.episode;
        let standing = |StoredStanding { place, is_sometimes, result }| {
            let tally = Tally { standing: self.unpack(result)?, is_sometimes };
            Ok(Standing { place, episode, tally })
        };
        let standings = stored.standings.into_iter().map(standing).collect::<Unpacked<_>>()?;
        let others =
            stored.others.into_iter().map(|it| self.unpack(it)).collect::<Unpacked<_>>()?;
        Ok(Entry { episode, result: self.unpack(stored.result)?, others, standings })
    }

    fn pack(&self, result: &TestResult) -> StoredResult {
        let site = |site: &Option<Site>| {
            let Site { source, span } = site.as_ref()?;
            Some((
                self.sources.iter().position(|it| Arc::ptr_eq(it, source))?,
                span.start,
                span.end,
            ))
        };
        let path = |path: &Option<PathBuf>| {
            Some(portable(path.as_ref()?.strip_prefix(&self.folder).ok()?))
        };
        StoredResult {
            name: result.name.clone(),
            site: site(&result.site),
            subject: result.subject.clone(),
            finding: result.finding.as_ref().map(|finding| StoredFinding {
                reason: finding.reason.as_str().to_owned(),
                message: finding.message.clone(),
                step: finding.step,
                decided_at: finding.decided_at,
                check: finding.check.clone(),
                site: site(&finding.site),
                readings: finding
                    .readings
                    .iter()
                    .map(|it| (it.name.clone(), site(&it.site), it.value.clone()))
                    .collect(),
                agent: finding.agent.clone(),
                goals: finding.goals.clone(),
            }),
            steps: result.steps,
            trace: path(&result.trace),
            recording: path(&result.recording),
            needs_trust: result.replay.as_ref().map(|command| command.ends_with(TRUST)),
            decisions: result.decisions.clone(),
            output: result.output.clone(),
            notes: result.notes.clone(),
            extra: result.details.iter().flat_map(|details| details.to_fields()).collect(),
        }
    }

    fn unpack(&self, stored: StoredResult) -> Unpacked<TestResult> {
        let finding = stored.finding.map(|finding| self.finding(finding)).transpose()?;
        let recording = self.path(stored.recording)?;
        let replay = recording.as_ref().zip(stored.needs_trust).map(|(path, needs_trust)| {
            format!("playproof replay {}{}", shell_word(path), if needs_trust { TRUST } else { "" })
        });
        let lines: Vec<_> = stored.output.lines().map(playproof_input::printable).collect();
        Ok(TestResult {
            steps: stored.steps,
            trace: self.path(stored.trace)?,
            replay,
            recording,
            decisions: stored.decisions,
            output: lines.join("\n"),
            notes: stored.notes,
            details: Details::from_fields(stored.extra),
            ..TestResult::new(stored.name, self.site(stored.site)?, stored.subject, finding)
        })
    }

    fn finding(&self, stored: StoredFinding) -> Unpacked<Box<Finding>> {
        let reason = reason_named(&stored.reason)
            .ok_or(format!("there is no reason `{}`", stored.reason))?;
        let reading = |(name, site, value)| Ok(Reading { name, site: self.site(site)?, value });
        Ok(Box::new(Finding {
            step: stored.step,
            decided_at: stored.decided_at,
            check: stored.check,
            site: self.site(stored.site)?,
            readings: stored.readings.into_iter().map(reading).collect::<Unpacked<_>>()?,
            agent: stored.agent,
            goals: stored.goals,
            ..*Finding::new(reason, stored.message)
        }))
    }

    fn site(&self, stored: Option<StoredSite>) -> Unpacked<Option<Site>> {
        let Some((source, start, end)) = stored else { return Ok(None) };
        let source =
            self.sources.get(source).filter(|source| source.text.get(start..end).is_some());
        let source = source.ok_or("it points outside its test files")?;
        Ok(Some(Site { source: Arc::clone(source), span: start..end }))
    }

    fn path(&self, stored: Option<String>) -> Unpacked<Option<PathBuf>> {
        let is_inside = |path: &String| {
            Path::new(path).components().all(|it| matches!(it, Component::Normal(_)))
        };
        match stored {
            Some(path) if !is_inside(&path) => Err(format!("`{path}` is outside its folder")),
            stored => Ok(stored.map(|path| self.folder.join(path))),
        }
    }
}
