//! The text of the game's files that have lines which exploring never reached.

use std::collections::BTreeMap;
use std::path::PathBuf;

use playproof_input::Source;
use playproof_runner::results::TestResult;

use crate::page::json_text;

/// Each such file's text by its path, for as many as fit in `bytes`.
pub fn texts<'a>(
    results: &'a [TestResult],
    folders: &[PathBuf],
    mut bytes: usize,
) -> BTreeMap<&'a str, String> {
    let folders: Vec<_> = folders.iter().filter_map(|it| it.canonicalize().ok()).collect();
    let paths = (results.iter())
        .filter_map(|result| result.details().coverage.as_ref()?["files"].as_array())
        .flatten()
        .filter(|file| file["lines"] != file["of"])
        .filter_map(|file| file["path"].as_str());
    let mut texts = BTreeMap::new();
    for path in paths {
        texts.entry(path).or_insert_with(|| {
            let text = read(path, &folders, bytes)?;
            bytes = bytes.checked_sub(json_text(&(path, &text)).len())?;
            Some(text)
        });
    }
    texts.into_iter().filter_map(|(path, text)| Some((path, text?))).collect()
}

/// The game gave the path and reports are passed on, so nothing outside `folders` is read.
fn read(path: &str, folders: &[PathBuf], bytes: usize) -> Option<String> {
    let mut files = folders.iter().filter_map(|folder| folder.join(path).canonicalize().ok());
    let file =
        files.find(|file| file.is_file() && folders.iter().any(|it| file.starts_with(it)))?;
    Some(Source::read(&file, bytes as u64).ok()?.text.clone())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_file_inside_the_games_folder_is_read() {
        let folders =
            [PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("src").canonicalize().unwrap()];
        assert!(read("source.rs", &folders, 1 << 20).is_some());
        assert!(read("source.rs", &folders, 10).is_none());
        assert!(read("../Cargo.toml", &folders, 1 << 20).is_none());
    }
}
