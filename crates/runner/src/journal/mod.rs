//! The journal: a line for each episode, written as it ends. A run resumes from it, shards are
//! merged from it, and a long run reads its results back from it rather than holding them.

mod read;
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
pub use read::{Finished, Reader, Reopening, read_header};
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
}

impl Journal {
    /// Takes the folder's journal for this run alone, and changes nothing in it yet.
    pub fn open(folder: &Path, shard: Option<Shard>, sources: Vec<Arc<Source>>) -> Result<Self> {
        let name = |Shard { number, of }| format!("shard-{number}-of-{of}.jsonl");
        let path = folder.join(shard.map_or("journal.jsonl".to_owned(), name));
        let (file, trouble) = match claim(&path, folder) {
            Ok(file) => (Some(file), None),
            Err(error) if shard.is_some() => return Err(error),
            Err(error) => (None, Some(error)),
        };
        let packer = Packer { sources, folder: folder.into() };
        let is_shard = shard.is_some();
        Ok(Self { path, is_shard, packer, file, length: 0, unwritten: Vec::new(), trouble })
    }

    /// Drops what an earlier run wrote, which must not stand in for this one if it dies.
    pub fn restart(&mut self, header: &Header) -> Result<()> {
        self.keep_only(0)?;
        self.append_line(header)
    }

    /// Hands `take` each episode of the interrupted run that `header` describes, and gives their
    /// places. It gives none if no run was interrupted here.
    pub fn resume(
        &mut self,
        header: &Header,
        mut take: impl FnMut(Entry),
    ) -> Result<Option<Finished>> {
        let Some(file) = &self.file else { return self.trouble.take().map_or(Ok(None), Err) };
        let unreadable = |error| error_in(&self.path, format!("can't read it: {error}"));
        if !read::is_interrupted(file).map_err(unreadable)? {
            return Ok(None);
        }
        let mut reader = Reader::new(BufReader::new(file), &self.path, self.packer.clone())?;
        if (&reader.header.fingerprint, &reader.header.conditions)
            != (&header.fingerprint, &header.conditions)
        {
            let cause = "the interrupted run had other tests, levels, programs, seeds or flags";
            return Err(error_in(&self.path, cause).help("leave out --resume to start again"));
        }
        // Whatever follows a damaged line is played again.
        while let Ok(Some(entry)) = reader.next_written() {
            take(entry);
        }
        let (length, finished) = reader.progress();
        self.keep_only(length).map(|()| Some(finished))
    }

    pub fn append(&mut self, entry: &Entry) -> Result<()> {
        self.append_line(&self.packer.pack_entry(entry))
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
    }
}

/// Whether the file is a run's or a shard's journal, which would otherwise pass for a trace.
pub fn is_journal(path: &Path) -> bool {
    let has_lines = path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
    has_lines && check_ours(path, stored::START).is_ok()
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
