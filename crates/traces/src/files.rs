//! Turns a file, a folder or a pattern into the files it stands for.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use playproof_input::Diagnostic;
use walkdir::{DirEntry, WalkDir};

/// The files that `argument` stands for, in a fixed order.
///
/// A file, and `-` for standard input, stands for itself. A folder stands for the files at any
/// depth that are `wanted` and not hidden. A pattern that matches nothing is an error.
pub fn find(argument: &Path, wanted: &dyn Fn(&Path) -> bool) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut search = Search { wanted, found: Vec::new(), visited: BTreeSet::new() };
    let name = argument.to_string_lossy();
    if name == "-" {
        return Ok(vec![argument.to_owned()]);
    }
    // A name that exists is never a pattern, as in `run [2].csv`.
    if argument.exists() || !name.contains(['*', '?', '[']) {
        search.add(argument)?;
        return Ok(search.found);
    }
    let refuse = |cause: String| Diagnostic::error(cause).in_file(&*name);
    let options = glob::MatchOptions { require_literal_leading_dot: true, ..Default::default() };
    let options = glob::MatchOptions { case_sensitive: !cfg!(windows), ..options };
    let mut matches = glob::glob_with(&name, options)
        .map_err(|error| refuse(format!("this is neither a file nor a pattern: {}", error.msg)))?
        .map(|path| path.map_err(|error| unreadable(error.path(), error.error())))
        .collect::<Result<Vec<_>, _>>()?;
    if matches.is_empty() {
        return Err(refuse("no file matches this pattern".to_owned()));
    }
    matches.sort_by_cached_key(|path| natural_order(path));
    matches.iter().try_for_each(|path| search.add(path))?;
    Ok(search.found)
}

/// Like [`find`], but it is an error if there is no such `kind` of file.
pub fn find_some(
    argument: &Path,
    wanted: &dyn Fn(&Path) -> bool,
    kind: &str,
) -> Result<Vec<PathBuf>, Diagnostic> {
    let none = || Diagnostic::error(format!("there is no {kind} in this folder")).in_path(argument);
    Some(find(argument, wanted)?).filter(|found| !found.is_empty()).ok_or_else(none)
}

/// Whether a file's name says that it is a trace, as `a.csv` and `a.jsonl.gz` do.
pub fn is_trace_name(path: &Path) -> bool {
    matches!(&*extension(&path.to_string_lossy()), "csv" | "tsv" | "jsonl" | "ndjson")
}

/// The extension in lower case, looking past that of an archive.
pub fn extension(name: &str) -> String {
    let mut endings = name.rsplit('.').take(name.matches('.').count()).map(str::to_lowercase);
    endings.find(|ending| !matches!(&**ending, "gz" | "gzip" | "zst" | "zstd")).unwrap_or_default()
}

struct Search<'a> {
    wanted: &'a dyn Fn(&Path) -> bool,
    found: Vec<PathBuf>,
    /// Several links can lead to one folder.
    visited: BTreeSet<PathBuf>,
}

impl Search<'_> {
    fn add(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let Self { wanted, found, visited } = self;
        let is_entered = |entry: &DirEntry| {
            let is_hidden = entry.depth() > 0 && is_hidden(entry.path());
            let mut is_new = || entry.path().canonicalize().map_or(true, |it| visited.insert(it));
            !is_hidden && (!entry.file_type().is_dir() || is_new())
        };
        let walk = WalkDir::new(path).follow_links(true).sort_by_key(|it| natural_order(it.path()));
        for entry in walk.into_iter().filter_entry(is_entered) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) if entry.depth() > 0 && !wanted(entry.path()) => {}
                Ok(entry) => found.push(entry.into_path()),
                Err(error) => {
                    let place = error.path().unwrap_or(path);
                    let matters = error.depth() == 0
                        || (!is_hidden(place) && (place.is_dir() || wanted(place)));
                    // A link that leads in a circle has no cause, and hides no file.
                    if let Some(cause) = error.io_error().filter(|_| matters) {
                        return Err(unreadable(place, cause));
                    }
                }
            }
        }
        Ok(())
    }
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Puts `run2` before `run10`.
fn natural_order(path: &Path) -> Vec<(usize, Vec<u8>)> {
    let bytes = path.as_os_str().as_encoded_bytes();
    bytes
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
        .map(|run| (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run.to_vec()))
        .collect()
}

fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("can't read it: {error}")).in_path(path)
}
