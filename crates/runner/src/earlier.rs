//! Setting aside what earlier commands left in an output folder, so that it is neither lost nor
//! taken for new.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::output::unwritable;
use crate::{Result, journal, json};

/// The folder, in an output folder, that has a numbered one for each time something was set aside.
pub const FOLDER: &str = "earlier";
/// How many of those keep their results.
const MOST_KEPT: u64 = 50;

/// Files that were set aside, each with the place that it had.
#[derive(Debug, Default)]
pub struct SetAside(Vec<(PathBuf, PathBuf)>);

impl SetAside {
    /// The folder that they are in, if there were any.
    pub fn folder(&self) -> Option<&Path> {
        self.0.first()?.0.parent()
    }

    /// Puts back those whose places are still free, and tells whether there were any.
    pub fn restore(self) -> bool {
        let free = self.0.iter().filter(|(_, place)| place.symlink_metadata().is_err());
        let restored = free.filter(|(file, place)| fs::rename(file, place).is_ok()).count();
        _ = self.folder().map(fs::remove_dir);
        restored > 0
    }
}

/// Moves `files` of the output folder `out` to a new folder under [`FOLDER`].
pub fn set_aside(out: &Path, files: impl IntoIterator<Item = PathBuf>) -> Result<SetAside> {
    let files: Vec<_> = files.into_iter().collect();
    if files.is_empty() {
        return Ok(SetAside::default());
    }
    let folder = new_folder(out)?;
    let put = |place: PathBuf| {
        let file = folder.join(place.file_name().unwrap_or_default());
        fs::rename(&place, &file).map_err(|error| unwritable(&file, error))?;
        Ok((file, place))
    };
    files.into_iter().map(put).collect::<Result<_>>().map(SetAside)
}

/// Sets aside a file of the output folder that is about to be replaced by other `content`.
pub fn make_way(out: &Path, file: &Path, content: &[u8]) -> Result<()> {
    let differs = fs::read(file).is_ok_and(|old| old != content);
    set_aside(out, differs.then(|| file.to_owned())).map(drop)
}

/// Keeps other commands from changing the folder's results until it is dropped, where the file
/// system has locks.
pub fn lock(out: &Path) -> Option<File> {
    File::open(out).ok().filter(|folder| folder.lock().is_ok())
}

/// Creates the next numbered folder, and thins out the oldest.
pub(crate) fn new_folder(out: &Path) -> Result<PathBuf> {
    let (home, folders) = (out.join(FOLDER), folders(out));
    fs::create_dir_all(&home).map_err(|error| unwritable(&home, error))?;
    let mut number = folders.last().map_or(0, |(number, _)| u64::from(*number));
    for (_, folder) in folders.iter().filter(|(own, _)| u64::from(*own) + MOST_KEPT <= number + 1) {
        _ = thin_out(folder);
    }
    loop {
        number += 1;
        let folder = home.join(number.to_string());
        match fs::create_dir(&folder) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            Err(error) => return Err(unwritable(&folder, error)),
            Ok(()) => return Ok(folder),
        }
    }
}

/// The numbered folders, the oldest first.
pub(crate) fn folders(out: &Path) -> Vec<(u32, PathBuf)> {
    let entries = fs::read_dir(out.join(FOLDER)).into_iter().flatten().flatten();
    let numbered = |it: fs::DirEntry| Some((it.file_name().to_str()?.parse().ok()?, it.path()));
    let mut folders: Vec<_> = entries.filter_map(numbered).collect();
    folders.sort();
    folders
}

/// Removes results, but no run that can still be resumed and nothing that the user put there.
fn thin_out(folder: &Path) -> io::Result<()> {
    if let Some(results) = json::kept_in(folder) {
        fs::remove_file(results)?;
    }
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if is_report(&path) || journal::is_finished(&path) {
            fs::remove_file(path)?;
        }
    }
    fs::remove_dir(folder)
}

/// Whether the file is a report that Playproof wrote.
pub fn is_report(path: &Path) -> bool {
    let is_named = path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"report"));
    is_named && crate::output::start_of(path).is_some_and(|it| it.contains(REPORT_SIGNATURE))
}

/// What marks a file as a report of ours.
pub const REPORT_SIGNATURE: &str = r#"<meta name="generator" content="Playproof">"#;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_oldest_results_give_way() {
        let out = tempfile::tempdir().unwrap();
        let report = out.path().join("report.html");
        for round in 0..MOST_KEPT + 2 {
            fs::write(&report, REPORT_SIGNATURE).unwrap();
            let moved = set_aside(out.path(), [report.clone()]).unwrap();
            if round == 0 {
                fs::write(moved.folder().unwrap().join("report.txt"), "mine").unwrap();
            }
        }
        let has = |name| out.path().join(FOLDER).join(name).exists();
        let kept = ["1/report.txt", "1/report.html", "2", "3/report.html"].map(has);
        assert_eq!(kept, [true, false, false, true]);
    }
}
