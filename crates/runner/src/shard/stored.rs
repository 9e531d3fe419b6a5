//! The file that a shard leaves in its output folder. Every later release must read it.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use playproof_core::finding::{Finding, Reading, Site, reason_named};
use playproof_input::Source;
use playproof_protocol::{Text, Value};
use playproof_recording::TextFile;
use serde::{Deserialize, Serialize};

use super::{Finished, Shard, Standing};
use crate::recordings::paths::{portable, shell_word};
use crate::results::TestResult;
use crate::tally::Tally;

pub const VERSION: u32 = 1;
const START: &[u8] = b"{\"playproof_shard\":";

type Unpacked<T> = Result<T, String>;

#[derive(Serialize, Deserialize)]
pub struct ShardFile {
    /// The format's version. It comes first, and marks the file as ours.
    pub playproof_shard: u32,
    pub shard: (u64, u64),
    pub fingerprint: String,
    pub episodes: u64,
    sources: Vec<TextFile>,
    results: Vec<StoredResult>,
    standings: Vec<StoredStanding>,
}

/// A source's place, and the start and end of a span in it.
type StoredSite = (usize, usize, usize);

#[derive(Serialize, Deserialize)]
struct StoredStanding {
    place: (usize, usize),
    episode: u64,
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
    trace: Option<String>,
    recording: Option<String>,
    can_replay: bool,
    decisions: Vec<String>,
    output: String,
    notes: Vec<String>,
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

/// Whether the file starts as a shard's does, or is what a killed write left of that.
pub fn is_shard_file(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    File::open(path)?.take(START.len() as u64).read_to_end(&mut start)?;
    Ok(START.starts_with(&start))
}

impl ShardFile {
    pub fn new(shard: Shard, finished: &Finished<'_>, packer: &Packer<'_>) -> Self {
        let standing = |Standing { place, episode, tally }: &Standing| StoredStanding {
            place: *place,
            episode: *episode,
            is_sometimes: tally.is_sometimes,
            result: packer.pack(&tally.standing),
        };
        Self {
            playproof_shard: VERSION,
            shard: (shard.number, shard.of),
            fingerprint: finished.fingerprint.clone(),
            episodes: finished.episodes,
            sources: finished.sources.iter().map(|source| TextFile::from(&**source)).collect(),
            results: finished.results.iter().map(|result| packer.pack(result)).collect(),
            standings: finished.standings.iter().map(standing).collect(),
        }
    }

    /// The results and standings, for a file that is now in `folder`.
    pub fn unpack(self, folder: &Path) -> Unpacked<(Vec<TestResult>, Vec<Standing>)> {
        let sources: Vec<_> = self.sources.iter().map(TextFile::source).collect();
        let packer = Packer { sources: &sources, folder };
        let standing = |StoredStanding { place, episode, is_sometimes, result }| {
            Ok(Standing {
                place,
                episode,
                tally: Tally { standing: packer.unpack(result)?, is_sometimes },
            })
        };
        Ok((
            self.results
                .into_iter()
                .map(|result| packer.unpack(result))
                .collect::<Unpacked<_>>()?,
            self.standings.into_iter().map(standing).collect::<Unpacked<_>>()?,
        ))
    }
}

/// Turns places in sources and paths in the output folder into what a file can hold, and back.
pub struct Packer<'a> {
    pub sources: &'a [Arc<Source>],
    pub folder: &'a Path,
}

impl Packer<'_> {
    fn pack(&self, result: &TestResult) -> StoredResult {
        let site = |site: &Option<Site>| {
            let Site { source, span } = site.as_ref()?;
            Some((
                self.sources.iter().position(|it| Arc::ptr_eq(it, source))?,
                span.start,
                span.end,
            ))
        };
        let path =
            |path: &Option<PathBuf>| Some(portable(path.as_ref()?.strip_prefix(self.folder).ok()?));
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
            can_replay: result.replay.is_some(),
            decisions: result.decisions.clone(),
            output: result.output.clone(),
            notes: result.notes.clone(),
            extra: result
                .extra
                .iter()
                .map(|(key, value)| (key.to_string(), value.clone()))
                .collect(),
        }
    }

    fn unpack(&self, stored: StoredResult) -> Unpacked<TestResult> {
        let finding = stored.finding.map(|finding| self.finding(finding)).transpose()?;
        let recording = self.path(stored.recording)?;
        let replay = recording.as_ref().filter(|_| stored.can_replay);
        let lines: Vec<_> = stored.output.lines().map(playproof_input::printable).collect();
        Ok(TestResult {
            steps: stored.steps,
            trace: self.path(stored.trace)?,
            replay: replay.map(|path| format!("playproof replay {}", shell_word(path))),
            recording,
            decisions: stored.decisions,
            output: lines.join("\n"),
            notes: stored.notes,
            // The names of fields are fixed in the program, and a merge reads each file once.
            extra: stored.extra.into_iter().map(|(key, value)| (&*key.leak(), value)).collect(),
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
