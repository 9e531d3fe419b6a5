//! Reading a journal, in the order that it was written or in the order of the run.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use playproof_input::Diagnostic;
use serde::Deserialize;

use super::stored::{Header, Packer, REPORTED, VERSION, WRITTEN, Written};
use super::{Entry, error_in};
use crate::Result;
use crate::shard::Shard;

/// Room for the largest test files, and for every decision of a long episode.
const LONGEST_LINE: u64 = 1 << 30;

/// A set of one shard's episodes. It stays small, since episodes end roughly in order.
pub struct Finished {
    shard: Shard,
    /// How many of the shard's first episodes are all in it.
    leading: u64,
    others: BTreeSet<u64>,
}

impl Finished {
    pub fn none(shard: Shard) -> Self {
        Self { shard, leading: 0, others: BTreeSet::new() }
    }

    pub fn contains(&self, episode: u64) -> bool {
        episode < self.shard.episode(self.leading) || self.others.contains(&episode)
    }

    pub fn count(&self) -> u64 {
        self.leading + self.others.len() as u64
    }

    fn insert(&mut self, episode: u64) {
        self.others.insert(episode);
        while self.others.remove(&self.shard.episode(self.leading)) {
            self.leading += 1;
        }
    }
}

pub struct Reader<R> {
    pub header: Header,
    pub shard: Shard,
    lines: R,
    path: PathBuf,
    packer: Packer,
    /// The length of the good lines so far.
    length: u64,
    /// How many of them are no episodes.
    notes: u64,
    finished: Finished,
    /// Entries that were written before the one last asked for, and come after it.
    early: BTreeMap<u64, Entry>,
}

impl<R: BufRead> Reader<R> {
    pub fn new(mut lines: R, path: &Path, packer: Packer) -> Result<Self> {
        let line = read_line(&mut lines, path)?;
        let (header, shard) = read_header(&mut &line[..], path)?;
        Ok(Self {
            header: Header { sources: Vec::new(), build: None, ..header },
            shard,
            lines,
            path: path.into(),
            packer,
            length: line.len() as u64,
            notes: 1,
            finished: Finished::none(shard),
            early: BTreeMap::new(),
        })
    }

    /// The next entry, or none after the last whole one.
    pub fn next_written(&mut self) -> Result<Option<Entry>> {
        let mut line = read_line(&mut self.lines, &self.path)?;
        while line.starts_with(WRITTEN) && line.ends_with(b"\n") {
            (self.length, self.notes) = (self.length + line.len() as u64, self.notes + 1);
            line = read_line(&mut self.lines, &self.path)?;
        }
        if line == REPORTED || !line.ends_with(b"\n") {
            return Ok(None);
        }
        let stored = serde_json::from_slice(&line).map_err(|error| self.damaged(error))?;
        let entry = self.packer.unpack_entry(stored).map_err(|why| self.damaged(why))?;
        let episode = entry.episode;
        if episode >= self.header.episodes || !self.shard.has(episode) {
            return Err(self.damaged(format!("episode {episode} doesn't belong in it")));
        }
        if self.finished.contains(episode) {
            return Err(self.damaged(format!("episode {episode} is in it twice")));
        }
        self.finished.insert(episode);
        self.length += line.len() as u64;
        Ok(Some(entry))
    }

    /// The entry of one episode. Ask for them in order.
    pub fn take(&mut self, episode: u64) -> Result<Entry> {
        if let Some(entry) = self.early.remove(&episode) {
            return Ok(entry);
        }
        while let Some(entry) = self.next_written()? {
            if entry.episode == episode {
                return Ok(entry);
            }
            self.early.insert(entry.episode, entry);
        }
        let (found, due) = (self.finished.count(), self.shard.share(self.header.episodes));
        let cause = format!("it is unfinished or cut short: it has {found} of {due} episodes");
        Err(error_in(&self.path, cause)
            .help("play that shard to its end; `run` goes on with --resume"))
    }

    /// The length and the episodes of the good lines that were read.
    pub fn progress(self) -> (u64, Finished) {
        (self.length, self.finished)
    }

    fn damaged(&self, why: impl std::fmt::Display) -> Diagnostic {
        error_in(&self.path, format!("it is damaged: {why}"))
            .at_line(self.finished.count() + self.notes + 1)
    }
}

fn read_line(lines: &mut impl BufRead, path: &Path) -> Result<Vec<u8>> {
    let mut line = Vec::new();
    let read = lines.take(LONGEST_LINE).read_until(b'\n', &mut line);
    read.map(|_| line).map_err(|error| error_in(path, format!("can't read it: {error}")))
}

pub fn read_header(lines: &mut impl BufRead, path: &Path) -> Result<(Header, Shard)> {
    #[derive(Deserialize)]
    struct Version {
        playproof_journal: u32,
    }
    let line = read_line(lines, path)?;
    let refusal = |cause: String| error_in(path, cause).at_line(1);
    let damaged =
        |error: serde_json::Error| refusal(format!("it is damaged or cut short: {error}"));
    let Version { playproof_journal: version } = serde_json::from_slice(&line).map_err(damaged)?;
    if !(1..=VERSION).contains(&version) {
        return Err(refusal(format!(
            "its format is version {version}, and this Playproof reads up to {VERSION}"
        )));
    }
    let header: Header = serde_json::from_slice(&line).map_err(damaged)?;
    let shard = Shard::new(header.shard.0, header.shard.1);
    Ok((header, shard.ok_or_else(|| refusal("it names no shard".into()))?))
}

/// The files that changed while the games of a journal played.
pub fn written_in(lines: impl BufRead) -> BTreeSet<String> {
    let lines = lines.split(b'\n').map_while(io::Result::ok).filter(|it| it.starts_with(WRITTEN));
    let notes = lines.filter_map(|line| serde_json::from_slice::<Written>(&line).ok());
    notes.flat_map(|note| note.written).collect()
}

/// Whether the file has a whole header and its results were never given out. Rewinds it.
pub fn is_interrupted(mut file: &File) -> io::Result<bool> {
    let mut header = Vec::new();
    file.rewind()?;
    BufReader::new(file.take(LONGEST_LINE)).read_until(b'\n', &mut header)?;
    let mut end = Vec::new();
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(REPORTED.len() as u64)))?;
    file.read_to_end(&mut end)?;
    file.rewind()?;
    Ok(header.ends_with(b"\n") && end != REPORTED)
}

/// A file that is open only during each read, since a run may have more shards than a process may
/// have open files.
pub struct Reopening {
    path: PathBuf,
    offset: u64,
}

impl Reopening {
    pub fn buffered(path: &Path) -> BufReader<Self> {
        BufReader::new(Self { path: path.into(), offset: 0 })
    }
}

impl Read for Reopening {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.offset))?;
        file.read(buffer).inspect(|length| self.offset += *length as u64)
    }
}
