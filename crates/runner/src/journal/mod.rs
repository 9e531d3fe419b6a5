//! The journal: a line for each episode, written as it ends. A run resumes from it, shards are
//! merged from it, and a long run reads its results back from it rather than holding them.

mod build;
mod game_files;
mod read;
mod resume;
mod stored;

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use playproof_input::{Diagnostic, Source};

use crate::Result;
use crate::output::{check_ours, unwritable};
use crate::results::TestResult;
use crate::sample::{Store, Visitor};
use crate::shard::Shard;
use crate::tally::Standing;
pub use build::{Build, BuildHints, Differences, Watch};
pub use read::{Finished, Reader, Reopening, read_header, written_in};
pub use stored::{Header, Packer, VERSION};

/// What one episode adds to a run.
pub struct Entry {
    /// Its place in the whole run.
    pub episode: u64,
    pub result: TestResult,
    /// Exploring has several results for one seed.
    pub others: Vec<TestResult>,
    /// Its judgements of the properties for which it spoke, when it ended.
    pub standings: Vec<Standing>,
}

/// A journal that is being written. What the disk won't take stays in memory, so that a full or
/// read-only folder costs no verdict. A shard is of no use without its file, and stops instead.
pub struct Journal {
    path: PathBuf,
    is_shard: bool,
    packer: Packer,
    file: Option<File>,
    /// How much of the file is whole lines.
    length: u64,
    /// The lines after those.
    unwritten: Vec<u8>,
    /// Why there are unwritten lines, until the user has been told.
    trouble: Option<Diagnostic>,
    /// What run it is, once that has begun.
    header: Option<Header>,
    watch: Watch,
    /// How many episodes this process has added.
    added: u64,
}

impl Journal {
    /// Takes the folder's journal for this run alone, and changes nothing in it yet.
    pub fn open(
        folder: &Path,
        shard: Option<Shard>,
        sources: Vec<Arc<Source>>,
        watch: Watch,
    ) -> Result<Self> {
        let path = path_in(folder, shard);
        let (file, trouble) = match claim(&path, folder) {
            Ok(file) => (Some(file), None),
            Err(error) if shard.is_some() => return Err(error),
            Err(error) => (None, Some(error)),
        };
        let packer = Packer { sources, folder: folder.into() };
        let is_shard = shard.is_some();
        Ok(Self {
            path,
            is_shard,
            packer,
            file,
            length: 0,
            unwritten: Vec::new(),
            trouble,
            header: None,
            watch,
            added: 0,
        })
    }

    /// Begins a new run. It gives where an interrupted one has been set aside.
    pub fn restart(&mut self, header: &Header) -> Result<Option<PathBuf>> {
        let earlier = self.keep_interrupted()?;
        self.keep_only(0)?;
        self.header = Some(header.without_sources());
        self.append_line(header).map(|()| earlier)
    }

    pub fn append(&mut self, entry: &Entry) -> Result<()> {
        self.added += 1;
        // A game that writes files does so soon, and looking must cost a long run little.
        if self.added.is_power_of_two() {
            self.note_written()?;
        }
        self.append_line(&self.packer.pack_entry(entry))
    }

    /// Notes which of the game's files have changed as it played: its saves, and not its build.
    pub fn note_written(&mut self) -> Result<()> {
        let written = self.watch.take_written();
        if written.is_empty() { Ok(()) } else { self.append_line(&stored::Written { written }) }
    }

    /// Why the run can't be resumed from here on. It is given once.
    pub fn take_trouble(&mut self) -> Option<Diagnostic> {
        let trouble = self.trouble.take()?;
        let message = format!("{}; results are held in memory from here on", trouble.message());
        Some(Diagnostic::warning(message).in_path(&self.path))
    }

    fn keep_only(&mut self, length: u64) -> Result<()> {
        self.length = length;
        let Some(file) = &mut self.file else { return Ok(()) };
        let cut = file.set_len(length).and_then(|()| file.seek(SeekFrom::Start(length)));
        cut.map(drop).map_err(|error| unwritable(&self.path, error))
    }

    fn append_line(&mut self, value: &impl serde::Serialize) -> Result<()> {
        let is_behind = !self.unwritten.is_empty();
        serde_json::to_writer(&mut self.unwritten, value)
            .map_err(|it| unwritable(&self.path, it))?;
        self.unwritten.push(b'\n');
        let Some(file) = self.file.as_mut().filter(|_| !is_behind) else { return Ok(()) };
        match file.write_all(&self.unwritten) {
            Ok(()) => self.length += self.unwritten.drain(..).len() as u64,
            Err(error) if self.is_shard => {
                let help = "finished episodes are kept: make room, and run again with --resume";
                return Err(unwritable(&self.path, error).help(help));
            }
            Err(error) => self.trouble = Some(unwritable(&self.path, error)),
        }
        Ok(())
    }

    fn lines(&self) -> io::Result<Box<dyn BufRead + '_>> {
        let Some(mut file) = self.file.as_ref() else { return Ok(Box::new(&self.unwritten[..])) };
        file.rewind()?;
        Ok(Box::new(BufReader::new(file.take(self.length)).chain(&self.unwritten[..])))
    }
}

impl Store for Journal {
    fn try_each(&self, visit: Visitor<'_>) -> io::Result<()> {
        let mut reader = Reader::new(self.lines()?, &self.path, self.packer.clone())
            .map_err(io::Error::other)?;
        let (shard, episodes) = (reader.shard, reader.header.episodes);
        (0..shard.share(episodes)).try_for_each(|own| {
            visit(&reader.take(shard.episode(own)).map_err(io::Error::other)?.result)
        })
    }

    fn mark_reported(&self) {
        if let Some(mut file) = self.file.as_ref().filter(|_| self.unwritten.is_empty()) {
            _ = file.seek(SeekFrom::End(0)).and_then(|_| file.write_all(stored::REPORTED));
        }
        self.close_earlier_tries();
    }
}

/// Whether the file is a run's or a shard's journal, which would otherwise pass for a trace.
pub fn is_journal(path: &Path) -> bool {
    let has_lines = path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
    has_lines && check_ours(path, stored::START).is_ok()
}

/// Whether the file is a journal whose results have been given out.
pub fn is_finished(path: &Path) -> bool {
    is_journal(path)
        && File::open(path).and_then(|it| read::is_interrupted(&it)).is_ok_and(|it| !it)
}

pub fn path_in(folder: &Path, shard: Option<Shard>) -> PathBuf {
    let name = |Shard { number, of }| format!("shard-{number}-of-{of}.jsonl");
    folder.join(shard.map_or("journal.jsonl".to_owned(), name))
}

fn claim(path: &Path, folder: &Path) -> Result<File> {
    fs::create_dir_all(folder).map_err(|error| unwritable(path, error))?;
    check_ours(path, stored::START)?;
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
    let file = file.map_err(|error| unwritable(path, error))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(unwritable(path, "another run is writing it")),
        // Some network file systems have no locks.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}

pub fn error_in(path: &Path, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message).in_path(path)
}
