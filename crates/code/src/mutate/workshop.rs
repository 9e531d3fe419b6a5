//! Building and testing mutants in a copy of the project. The user's source is never written.

use std::cell::Cell;
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use playproof_input::Diagnostic;
use playproof_remote::shell::{self, Ran};
use regex::Regex;
use serde::Serialize;
use tempfile::TempDir;
use walkdir::{DirEntry, WalkDir};

use super::{Mutant, Subject};
use crate::Result;

/// No language accepts this.
const NONSENSE: &[u8] = b") ] } playproof checks that this file is built ( [ {\n";
/// A mutant gets this many times as long as the sound code took, and at least [`LEAST_LIMIT`].
const PATIENCE: u32 = 5;
const LEAST_LIMIT: Duration = Duration::from_secs(10);
const SECOND: Duration = Duration::from_secs(1);

/// How to build and test a project.
pub struct Commands<'a> {
    /// The folder to copy. The commands run in the copy.
    pub root: &'a Path,
    /// A folder in it that isn't copied.
    pub skipped: &'a Path,
    /// The shell command that builds it, if it needs one.
    pub build: Option<&'a str>,
    /// The shell command that fails if a test does.
    pub test: &'a str,
    /// How long a mutant's tests may take.
    pub timeout: Option<Duration>,
    /// Shows the end of what a command printed, if it fails on the sound code.
    pub show: fn(&str),
}

/// What became of a mutant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    /// The tests passed.
    Survived,
    /// They failed.
    Killed,
    /// They ran out of time, which kills it too.
    TimedOut,
    /// It didn't compile, and so counts for nothing.
    Unviable,
}

/// A copy of the project in which the sound code passes, and in which changes take effect.
pub struct Workshop<'a> {
    subject: &'a Subject,
    commands: &'a Commands<'a>,
    _scratch: TempDir,
    root: PathBuf,
    file: PathBuf,
    /// For a build, and for tests.
    limits: [Duration; 2],
    permissions: Permissions,
    /// The time that the file was last given.
    modified: Cell<SystemTime>,
    /// How the tests' output shows that a mutant didn't compile, unless the build has shown that it does.
    compile_error: Option<Regex>,
    /// Whether a mutant that doesn't parse can be left untried.
    is_parsed_first: bool,
}

impl<'a> Workshop<'a> {
    /// Copies the project and runs the baseline.
    pub fn open(subject: &'a Subject, commands: &'a Commands<'a>) -> Result<Self> {
        let real = |path: &Path| path.canonicalize().map_err(|error| failure("find", path, &error));
        let (original, file) = (real(commands.root)?, real(&subject.path)?);
        let within = file.strip_prefix(&original).map_err(|_| {
            subject
                .error(format!("it is outside the project's folder, {}", original.display()))
                .help("--root names the folder to copy")
        })?;
        let scratch = TempDir::with_prefix("playproof-mutants-")
            .map_err(|error| failure("make a folder in", &std::env::temp_dir(), &error))?;
        let root = real(scratch.path())?.join(original.file_name().unwrap_or("project".as_ref()));
        let skipped = [real(scratch.path())?, real(commands.skipped).unwrap_or_default()];
        Copying { original: &original, copy: &root, skipped }.all()?;
        let (file, limits) = (root.join(within), [Duration::MAX; 2]);
        let metadata = file.metadata().map_err(|error| failure("copy", &subject.path, &error))?;
        let mut workshop = Self {
            subject,
            commands,
            _scratch: scratch,
            root,
            file,
            limits,
            permissions: metadata.permissions(),
            modified: metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH).into(),
            compile_error: Regex::new(subject.language.compile_error()).ok(),
            is_parsed_first: subject.language.runs_unchecked() && subject.parses(&subject.bytes),
        };
        let took = workshop.pass_sound_code("before any mutation")?;
        let [build, test] = took.map(|took| (took * PATIENCE).max(LEAST_LIMIT));
        workshop.limits = [build * PATIENCE, commands.timeout.unwrap_or(test)];
        if took[1] > workshop.limits[1] {
            let cause =
                format!("the tests need {:.1?} without a mutant, which is past --timeout", took[1]);
            return Err(Diagnostic::error(cause));
        }
        workshop.try_nonsense().map(|()| workshop)
    }

    /// Checks that the commands use the file, and that one that doesn't compile can be told.
    fn try_nonsense(&mut self) -> Result<()> {
        let subject = self.subject;
        self.put(&[&subject.bytes, NONSENSE].join(&b'\n'))?;
        if !self.builds()? {
            self.compile_error = None;
            return Ok(());
        }
        match self.test()? {
            Fate::Survived => Err(subject
                .error("the build and the tests pass with this file broken, so they don't use it")
                .help("they run in a copy of the project: use paths from its root, or $PLAYPROOF_MUTANT")),
            Fate::Killed | Fate::TimedOut if !subject.language.runs_unchecked() => Err(subject
                .error("a mutant that doesn't compile can't be told from one that a test kills")
                .help("compile this file in --build, or let --test print the compiler's errors")),
            _ => Ok(()),
        }
    }

    /// Builds and tests one mutant.
    pub fn try_out(&self, mutant: &Mutant) -> Result<Fate> {
        let source = self.subject.mutated(mutant);
        if self.is_parsed_first && !self.subject.parses(&source) {
            return Ok(Fate::Unviable);
        }
        self.put(&source)?;
        if self.builds()? { self.test() } else { Ok(Fate::Unviable) }
    }

    /// Checks that the sound code still passes. If not, mutants may have died of something else.
    pub fn close(self) -> Result<()> {
        self.pass_sound_code("with the mutants taken out again, so no score can be trusted")
            .map(drop)
    }

    fn pass_sound_code(&self, when: &str) -> Result<[Duration; 2]> {
        self.put(&self.subject.bytes)?;
        let mut took = [Duration::ZERO; 2];
        for (stage, what) in ["the build fails", "the tests fail"].into_iter().enumerate() {
            let Some(ran) = self.run(stage)? else { continue };
            if ran.succeeded != Some(true) {
                (self.commands.show)(&ran.output);
                return Err(Diagnostic::error(format!("{what} {when}")));
            }
            took[stage] = ran.took;
        }
        Ok(took)
    }

    fn builds(&self) -> Result<bool> {
        Ok(self.run(0)?.is_none_or(|build| build.succeeded == Some(true)))
    }

    fn test(&self) -> Result<Fate> {
        let Some(tests) = self.run(1)? else { return Ok(Fate::Survived) };
        let is_refused = |it: &Regex| it.is_match(&without_colours(&tests.long_output));
        Ok(match tests.succeeded {
            Some(true) => Fate::Survived,
            _ if self.compile_error.as_ref().is_some_and(is_refused) => Fate::Unviable,
            Some(false) => Fate::Killed,
            None => Fate::TimedOut,
        })
    }

    /// Runs the build, which is stage 0, or the tests.
    fn run(&self, stage: usize) -> Result<Option<Ran>> {
        // A build may copy the file, and then its time no longer tells one mutant from the next.
        let variables =
            [("PLAYPROOF_MUTANT", &*self.file), ("PYTHONDONTWRITEBYTECODE", "1".as_ref())];
        let run = |line| shell::run(line, &self.root, &variables, self.limits[stage]);
        let ran = [self.commands.build, Some(self.commands.test)][stage].map(run).transpose();
        ran.map_err(|error| failure("start a shell in", &self.root, &error))
    }

    fn put(&self, source: &[u8]) -> Result<()> {
        // A new file, since the old one may be read-only.
        _ = fs::remove_file(&self.file);
        // Builds and Python's bytecode go by whole seconds, so no two contents may share one.
        let modified = (SystemTime::now() + SECOND * 2).max(self.modified.get() + SECOND);
        self.modified.set(modified);
        let written = File::create_new(&self.file).and_then(|mut file| {
            file.write_all(source)?;
            file.set_modified(modified)?;
            file.set_permissions(self.permissions.clone())
        });
        written.map_err(|error| failure("write", &self.file, &error))
    }
}

fn without_colours(output: &str) -> String {
    let mut parts = output.split('\x1b');
    let first = parts.next().into_iter();
    first.chain(parts.map(|it| it.split_once(char::is_alphabetic).map_or("", |it| it.1))).collect()
}

fn failure(verb: &str, path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("can't {verb} it: {error}")).in_path(path)
}

struct Copying<'a> {
    original: &'a Path,
    copy: &'a Path,
    skipped: [PathBuf; 2],
}

impl Copying<'_> {
    fn all(&self) -> Result<()> {
        let is_copied = |entry: &DirEntry| {
            let is_skipped = self.skipped.iter().any(|it| it == entry.path());
            entry.depth() == 0 || (entry.file_name() != ".git" && !is_skipped)
        };
        for entry in WalkDir::new(self.original).into_iter().filter_entry(is_copied) {
            let entry = entry.map_err(|error| failure("copy", self.original, &error.into()))?;
            let from = entry.path();
            let to = self.copy.join(from.strip_prefix(self.original).unwrap_or(from));
            let copied = match entry.file_type().is_dir() {
                true => fs::create_dir(to),
                false => from.symlink_metadata().and_then(|it| self.file(from, &to, &it)),
            };
            copied.map_err(|error| failure("copy", from, &error))?;
        }
        Ok(())
    }

    fn file(&self, from: &Path, to: &Path, metadata: &fs::Metadata) -> io::Result<()> {
        if metadata.is_symlink() {
            // What led into the project must lead into the copy, and what led out must still do so.
            let target = from.canonicalize().or_else(|_| from.read_link())?;
            let inside = target.strip_prefix(self.original).map(|it| self.copy.join(it));
            return playproof_remote::link(&inside.unwrap_or(target), to, from.is_dir());
        }
        if metadata.is_file() {
            let mut copy = File::create_new(to)?;
            io::copy(&mut File::open(from)?, &mut copy)?;
            // With the same times, a build has only the mutated file to do.
            copy.set_modified(metadata.modified()?)?;
            copy.set_permissions(metadata.permissions())?;
        }
        Ok(())
    }
}
