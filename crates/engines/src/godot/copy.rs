//! The scratch copy of a project, which may be imported and rewritten.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::about;

/// Where Godot keeps what it has imported.
pub const IMPORTED: &str = ".godot";
/// Files that tests write or read, and the game doesn't.
const OF_TESTS: [&str; 5] = ["play", "rec", "log", "md", "uid"];

pub struct Tree {
    pub source: PathBuf,
    pub folder: PathBuf,
    /// The project's own files, as paths from either folder, in a fixed order.
    pub files: Vec<PathBuf>,
    /// A hash of those that can affect play.
    pub version: u64,
}

impl Tree {
    /// Copies what links lead to, since writing through a link would change the original.
    pub fn copy(source: &Path, folder: &Path, out: Option<&Path>) -> io::Result<Self> {
        let source = source.canonicalize().map_err(about(source))?;
        fs::create_dir_all(folder)?;
        let ours = [out, folder.parent()].map(|it| it?.canonicalize().ok());
        let is_wanted = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_hidden = name.starts_with('.') && name != IMPORTED;
            let is_ours = || ours.iter().flatten().any(|it| it == entry.path());
            let is_junk = is_hidden || name == "playproof-out" || name == "shader_cache";
            entry.depth() == 0 || !(entry.file_type().is_dir() && (is_junk || is_ours()))
        };
        let (mut files, mut version) = (Vec::new(), DefaultHasher::new());
        let walk = WalkDir::new(&source).follow_links(true).sort_by_file_name();
        // A link that is broken or goes round in a circle leads Godot nowhere either.
        for entry in walk.into_iter().filter_entry(is_wanted).flatten() {
            let Ok(name) = entry.path().strip_prefix(&source) else { continue };
            if entry.file_type().is_dir() {
                fs::create_dir_all(folder.join(name))?;
            } else if entry.file_type().is_file() {
                let hash = copy_file(entry.path(), &folder.join(name))?;
                if name.starts_with(IMPORTED) {
                    continue;
                }
                if name.extension().is_some() && !has_extension(name, &OF_TESTS) {
                    (name, hash).hash(&mut version);
                }
                files.push(name.to_owned());
            }
        }
        Ok(Self { source, folder: folder.into(), files, version: version.finish() })
    }

    pub fn with_extension(&self, extensions: &[&str]) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().filter(|name| has_extension(name, extensions))
    }

    /// Whether a file with one of these extensions holds `text`.
    pub fn mentions(&self, extensions: &[&str], text: &str) -> bool {
        let read = |name| super::read_text(&self.folder.join(name)).ok();
        self.with_extension(extensions).filter_map(read).any(|content| content.contains(text))
    }
}

pub fn has_extension(name: &Path, extensions: &[&str]) -> bool {
    name.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// Copies a pack that Godot 4 can read, and gives its hash.
pub fn pack(source: &Path, copy: &Path) -> io::Result<u64> {
    // The mark, the format's version, and Godot's major version.
    let mut header = [0; 12];
    _ = File::open(source).map_err(about(source))?.read_exact(&mut header);
    let fault = match (&header[..4], header[8]) {
        (b"GDPC", 4..) => return copy_file(source, copy),
        (b"GDPC", _) => "is for Godot 3, and Playproof needs Godot 4.5 or later",
        _ => "is not a Godot pack",
    };
    Err(io::Error::other(format!("{} {fault}", source.display())))
}

/// Gives a hash of the content. The copy can be written to, even if the original can't.
fn copy_file(source: &Path, copy: &Path) -> io::Result<u64> {
    let mut reader = BufReader::with_capacity(1 << 16, File::open(source).map_err(about(source))?);
    let (mut writer, mut hasher) = (File::create(copy).map_err(about(copy))?, DefaultHasher::new());
    loop {
        let bytes = reader.fill_buf().map_err(about(source))?;
        if bytes.is_empty() {
            return Ok(hasher.finish());
        }
        hasher.write(bytes);
        writer.write_all(bytes).map_err(about(copy))?;
        let length = bytes.len();
        reader.consume(length);
    }
}
