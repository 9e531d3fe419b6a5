//! Going on with an interrupted run, and keeping one that another run takes the place of.

use std::cell::OnceCell;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::{Path, PathBuf};

use super::read::{is_interrupted, written_in};
use super::stored::REPORTED;
use super::{Entry, Finished, Header, Journal, Reader, Reopening, error_in, read_header};
use crate::output::unwritable;
use crate::{Result, earlier};

impl Journal {
    /// Hands `take` each episode of the interrupted run that `header` describes, and gives their
    /// places. It gives none if no run was interrupted here.
    pub fn resume(
        &mut self,
        header: &Header,
        mut take: impl FnMut(Entry),
    ) -> Result<Option<Finished>> {
        let Some(file) = &self.file else { return self.trouble.take().map_or(Ok(None), Err) };
        let unreadable = |error| error_in(&self.path, format!("can't read it: {error}"));
        let is_unfinished = is_interrupted(file).map_err(unreadable)?;
        let own = is_unfinished.then(|| check_resumable(|| from_start(file), &self.path, header));
        let size = |path: &Path| path.metadata().map_or(0, |it| it.len());
        let to_beat = if matches!(own, Some(Ok(()))) { size(&self.path) } else { 0 };
        let longest = self.earlier_tries(header).max_by_key(|path| size(path));
        match (longest.filter(|path| size(path) > to_beat), own) {
            (Some(path), _) => self.take_back(&path)?,
            (None, Some(own)) => own?,
            (None, None) => return Ok(None),
        }
        let lines = self.file.as_ref().map(from_start).expect("it was there above");
        let mut reader = Reader::new(lines, &self.path, self.packer.clone())?;
        // Whatever follows a damaged line is played again.
        while let Ok(Some(entry)) = reader.next_written() {
            take(entry);
        }
        let (length, finished) = reader.progress();
        self.header = Some(header.without_sources());
        self.keep_only(length).map(|()| Some(finished))
    }

    /// Copies an interrupted run that has played something to a new folder of earlier files.
    pub(super) fn keep_interrupted(&self) -> Result<Option<PathBuf>> {
        let Some(file) = self.file.as_ref().filter(|it| is_interrupted(it).unwrap_or(true)) else {
            return Ok(None);
        };
        if from_start(file).split(b'\n').nth(1).is_none() {
            return Ok(None);
        }
        let copy = earlier::new_folder(&self.packer.folder)?.join(self.name());
        let copied =
            File::create(&copy).and_then(|mut it| io::copy(&mut from_start(file), &mut it));
        copied.map_err(|error| unwritable(&copy, error)).map(|_| Some(copy))
    }

    /// Once a run has given its results, its earlier tries must not stand in for a later one.
    pub(super) fn close_earlier_tries(&self) {
        for path in self.header.iter().flat_map(|header| self.earlier_tries(header)) {
            let file = File::options().append(true).open(path);
            _ = file.and_then(|mut file| file.write_all(&[b"\n", REPORTED].concat()));
        }
    }

    /// The interrupted journals of this run that were set aside.
    fn earlier_tries<'a>(&'a self, header: &'a Header) -> impl Iterator<Item = PathBuf> + 'a {
        let folders = earlier::folders(&self.packer.folder).into_iter();
        folders.map(|(_, folder)| folder.join(self.name())).filter(move |path| {
            File::open(path).and_then(|file| is_interrupted(&file)).unwrap_or(false)
                && check_resumable(|| Reopening::buffered(path), path, header).is_ok()
        })
    }

    fn take_back(&mut self, path: &Path) -> Result<()> {
        self.keep_interrupted()?;
        self.keep_only(0)?;
        let Some(file) = &mut self.file else { return Ok(()) };
        let copied = File::open(path).and_then(|mut earlier| io::copy(&mut earlier, file));
        copied.and_then(|_| fs::remove_file(path)).map_err(|error| unwritable(&self.path, error))
    }

    fn name(&self) -> &std::ffi::OsStr {
        self.path.file_name().unwrap_or_default()
    }
}

fn from_start(mut file: &File) -> BufReader<&File> {
    _ = file.rewind();
    BufReader::new(file)
}

fn check_resumable<R: BufRead>(lines: impl Fn() -> R, path: &Path, new: &Header) -> Result<()> {
    let (old, _) = read_header(&mut lines(), path)?;
    let written = OnceCell::new();
    let differences = old.build.as_ref().zip(new.build.as_ref()).map(|(a, b)| a.differences(b));
    let cause =
        match differences.and_then(|it| it.first(|| written.get_or_init(|| written_in(lines())))) {
            Some(part) => format!("another build of the game: {part} has changed"),
            None if (&old.fingerprint, &old.conditions) == (&new.fingerprint, &new.conditions) => {
                return Ok(());
            }
            None => "other tests, levels, programs, models, seeds or flags".into(),
        };
    Err(error_in(path, format!("the interrupted run had {cause}"))
        .help("leave out --resume to start again"))
}
