//! A game's files, as a web server sees them.

use std::hash::{DefaultHasher, Hasher};
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
/// A page may lie in a folder of much else, such as a home folder.
const MOST_ENTRIES: usize = 5000;
/// A longer picture or sound counts toward the version by its length alone.
const MOST_HASHED: u64 = 256 << 10;
const CODE: [&str; 5] = ["html", "htm", "js", "mjs", "css"];
const BESIDE_THE_GAME: [&str; 5] = ["play", "rec", "log", "md", "map"];

/// A page, and the folder that is served with it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Site {
    page: PathBuf,
    root: PathBuf,
    /// What follows the file's name in its address, such as `?level=2`.
    query: String,
}

impl Site {
    /// With no `root` it is the page's folder, or as far above that as the game's files name others.
    pub fn new(from: &Path, page: &str, root: Option<&Path>) -> io::Result<Self> {
        let query_start = page.find(['?', '#']).filter(|_| !from.join(page).exists());
        let (page, query) = page.split_at(query_start.unwrap_or(page.len()));
        let page = from.join(page);
        let page = if page.is_dir() { page.join("index.html") } else { page };
        if !page.is_file() {
            return Err(io::Error::other(format!("there is no file {}", page.display())));
        }
        let folder = Path::new(".").join(&page).with_file_name("").canonicalize()?;
        let page = folder.join(page.file_name().unwrap_or_default());
        let root = match root {
            Some(root) => root.canonicalize().unwrap_or_else(|_| root.into()),
            None => {
                let named = files_above(&page, &folder);
                let holds_all = |root: &&Path| named.iter().all(|file| file.starts_with(root));
                folder.ancestors().find(holds_all).unwrap_or(&folder).into()
            }
        };
        match page.starts_with(&root) {
            true => Ok(Self { page, root, query: query.into() }),
            false => Err(io::Error::other("the page is not inside `root`")),
        }
    }

    fn folder(&self) -> &Path {
        self.page.parent().unwrap_or(&self.root)
    }

    /// The page's address, less the origin.
    pub(super) fn address(&self) -> String {
        let parts = self.page.strip_prefix(&self.root).unwrap_or(&self.page).iter();
        let parts =
            parts.map(|it| format!("/{}", utf8_percent_encode(&it.to_string_lossy(), ESCAPED)));
        parts.chain([self.query.clone()]).collect()
    }

    /// The file at an address's path. Hidden ones, such as `.env`, are not served.
    pub(super) fn file(&self, address: &str) -> Option<PathBuf> {
        let path = percent_decode_str(address).decode_utf8().ok()?;
        let path = Path::new(path.trim_start_matches('/'));
        let is_plain = |part| matches!(part, Component::Normal(name) if !is_hidden(name));
        // The way to the page itself may lead through a hidden folder.
        let way = self.folder().strip_prefix(&self.root).ok()?;
        if !path.strip_prefix(way).unwrap_or(path).components().all(is_plain) {
            return None;
        }
        let index = |file: PathBuf| if file.is_dir() { file.join("index.html") } else { file };
        [&self.root, self.folder()]
            .map(|it| index(it.join(path)))
            .into_iter()
            .find(|it| it.is_file())
    }

    /// Whether the address is a folder's, less the `/` that its page's relative addresses depend on.
    pub(super) fn lacks_slash(&self, address: &str) -> bool {
        !address.ends_with('/') && self.file(&format!("{address}/index.html")).is_some()
    }

    /// A hash of the game's files. Those in `out` are Playproof's own.
    pub(super) fn version(&self, out: Option<&Path>) -> String {
        let is_ours = |file: &PathBuf| {
            out.is_some_and(|out| file.starts_with(out) && !self.page.starts_with(out))
                || has_extension(file, &BESIDE_THE_GAME)
        };
        let files = files_in(self.folder()).chain(files_above(&self.page, self.folder()));
        let mut hash = DefaultHasher::new();
        for file in files.filter(|file| !is_ours(file)) {
            let name = file.strip_prefix(&self.root).unwrap_or(&file);
            hash.write(name.to_string_lossy().as_bytes());
            let length = file.metadata().map_or(0, |it| it.len());
            hash.write_u64(length);
            if length <= MOST_HASHED || has_extension(&file, &CODE) {
                hash.write(&fs::read(&file).unwrap_or_default());
            }
        }
        format!("{:016x}", hash.finish())
    }
}

fn is_hidden(name: &std::ffi::OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

fn has_extension(file: &Path, known: &[&str]) -> bool {
    file.extension().is_some_and(|it| known.iter().any(|known| it.eq_ignore_ascii_case(known)))
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_games = |entry: &DirEntry| {
        let is_output =
            || ["report.html", "routes"].iter().any(|it| entry.path().join(it).exists());
        entry.depth() == 0
            || !(is_hidden(entry.file_name())
                || entry.file_name() == "node_modules"
                || entry.file_type().is_dir() && is_output())
    };
    let entries = WalkDir::new(folder).max_depth(6).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(is_games).flatten().take(MOST_ENTRIES);
    entries.map(DirEntry::into_path).filter(|path| path.is_file())
}

/// The files and folders outside `folder` that the page or a script in it names, as in `../lib.js`.
fn files_above(page: &Path, folder: &Path) -> Vec<PathBuf> {
    let is_small = |file: &PathBuf| file.metadata().is_ok_and(|it| it.len() < 500_000);
    let scripts = files_in(folder).filter(|it| has_extension(it, &CODE[2..])).filter(is_small);
    let mut named = Vec::new();
    for file in scripts.take(200).chain([page.into()]) {
        let text = String::from_utf8_lossy(&fs::read(&file).unwrap_or_default()).into_owned();
        let words = text.split(['"', '\'', '`', '(', ')', '?', '#', '=']);
        for word in words.filter(|it| it.starts_with("../") && it.contains(char::is_alphabetic)) {
            let mut path = file.with_file_name("");
            for part in Path::new(word).components() {
                match part {
                    Component::ParentDir => _ = path.pop(),
                    _ => path.push(part),
                }
            }
            named.extend((path.exists() && !path.starts_with(folder)).then_some(path));
        }
    }
    named
}

/// The page that seems to be a game in `folder`, as a path from there. A build comes before its source.
pub fn find_page(folder: &Path) -> Option<String> {
    let has_script = |name: &String| {
        let text = fs::read(folder.join(name)).unwrap_or_default();
        String::from_utf8_lossy(&text).to_lowercase().contains("<script")
    };
    ["dist/", "build/", "", "public/", "www/"]
        .into_iter()
        .map(|inner| format!("{inner}index.html"))
        .find(has_script)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scratch;

    #[test]
    fn only_what_lies_under_the_root_and_is_not_hidden_is_served() {
        let files: crate::Files = &[
            ("site/my game/index.html", b"<script src='../lib.js'></script>"),
            ("site/lib.js", b""),
            ("site/.env", b""),
            ("secret.txt", b""),
        ];
        let scratch = Scratch::with(files).unwrap();
        let site = Site::new(scratch.path(), files[0].0, None).unwrap();
        assert_eq!(site.address(), "/my%20game/index.html");
        for served in ["/lib.js", "/my%20game/", "/my%20game/index.html"] {
            assert!(site.file(served).is_some(), "{served}");
        }
        for kept in ["/.env", "/../secret.txt", "/my%20game/%2e%2e/%2e%2e/secret.txt"] {
            assert_eq!(site.file(kept), None, "{kept}");
        }
    }

    #[test]
    fn the_version_follows_the_game_and_not_its_tests() {
        let scratch = Scratch::with(&[("index.html", b"a"), ("js/game.js", b"1")]).unwrap();
        let site = Site::new(scratch.path(), "index.html", None).unwrap();
        let first = site.version(None);
        fs::write(scratch.path().join("game.play"), "").unwrap();
        assert_eq!(site.version(None), first);
        fs::write(scratch.path().join("js/game.js"), "2").unwrap();
        assert_ne!(site.version(None), first);
    }
}
