//! Files that a run writes.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::Path;

use playproof_input::Diagnostic;

use crate::Result;

/// The error for a file that can't be written.
pub fn unwritable(path: &Path, error: impl std::fmt::Display) -> Diagnostic {
    let cause = match path.ancestors().skip(1).find(|above| above.is_file()) {
        Some(file) => format!("`{}` is not a folder", file.display()),
        None => error.to_string(),
    };
    Diagnostic::error(format!("can't write it: {cause}")).in_path(path)
}

/// Creates a file, and the folders above it.
pub fn create_file(path: &Path) -> Result<File> {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    folder.and_then(|()| File::create(path)).map_err(|error| unwritable(path, error))
}

/// Creates a file and has `write` fill it.
pub fn write_file(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> Result<()> {
    let mut file = BufWriter::new(create_file(path)?);
    write(&mut file).and_then(|()| file.flush()).map_err(|error| unwritable(path, error))
}

/// Like [`write_file`], but a reader finds the old file or the whole new one, never a part.
pub fn replace_file(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> Result<()> {
    let draft = path.with_added_extension(format!("{}.part", std::process::id()));
    let written = write_file(&draft, write)
        .and_then(|()| fs::rename(&draft, path).map_err(|error| unwritable(path, error)));
    written.inspect_err(|_| _ = fs::remove_file(&draft))
}

/// Refuses a file that exists, unless it starts as ours do or is what a killed write left of that.
pub fn check_ours(path: &Path, our_start: &[u8]) -> Result<()> {
    let foreign = || unwritable(path, "it exists, and Playproof didn't write it");
    match path.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        Ok(metadata) if !metadata.is_file() => return Err(foreign()),
        _ => {}
    }
    let mut start = Vec::new();
    File::open(path)
        .and_then(|file| file.take(our_start.len() as u64).read_to_end(&mut start))
        .map_err(|error| unwritable(path, error))?;
    if our_start.starts_with(&start) { Ok(()) } else { Err(foreign()) }
}

/// The first bytes of a plain file, which are enough to tell what wrote it.
pub fn start_of(path: &Path) -> Option<String> {
    let mut start = Vec::new();
    path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
    File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start)).ok()?;
    Some(String::from_utf8_lossy(&start).into())
}

/// `stem`, and then the same with `-2`, `-3` and so on.
pub fn numbered(stem: &str) -> impl Iterator<Item = String> {
    (1u64..).map(move |number| if number == 1 { stem.into() } else { format!("{stem}-{number}") })
}

/// A stem like `stem` that no other `owner` has taken in `out`, for files that don't say whose they are.
pub fn claim_stem(out: &Path, stem: &str, owner: &str) -> String {
    let folder = out.join(".names");
    _ = fs::create_dir_all(&folder);
    let is_own = |stem: &String| match File::create_new(folder.join(stem)) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            // Another shard may not have written its name yet.
            fs::read(folder.join(stem)).is_ok_and(|it| it.is_empty() || it == owner.as_bytes())
        }
        created => {
            _ = created.and_then(|mut file| file.write_all(owner.as_bytes()));
            true
        }
    };
    numbered(stem).find(is_own).unwrap_or_default()
}

/// Makes file names of users' text: short, distinct, and harmless in any shell or file system.
#[derive(Debug, Default)]
pub struct Stems(BTreeSet<String>);

impl Stems {
    /// A stem like `text` that this value hasn't given before.
    pub fn unique(&mut self, text: &str) -> String {
        const LONGEST: usize = 48;
        let words =
            text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let mut stem = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
        stem.truncate(LONGEST);
        let stem = Some(stem.trim_end_matches('-')).filter(|it| !it.is_empty()).unwrap_or("test");
        let mut unique = stem.to_owned();
        let mut number = self.0.len();
        while !self.0.insert(unique.clone()) {
            number += 1;
            unique = format!("{stem}-{number}");
        }
        unique
    }
}

/// `text` as a spreadsheet cell that is never taken for a formula.
pub fn spreadsheet_text(text: &str) -> String {
    let is_live =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_live { format!("'{text}") } else { text.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_become_distinct_and_harmless_stems() {
        let mut stems = Stems::default();
        let made = ["../../etc/x", "The Exit!", "the exit", "出口"].map(|name| stems.unique(name));
        assert_eq!(made, ["etc-x", "the-exit", "the-exit-3", "test"]);
    }

    #[test]
    fn a_formula_stays_text() {
        assert_eq!(spreadsheet_text("=1+1"), "'=1+1");
        assert_eq!(spreadsheet_text("door"), "door");
    }
}
