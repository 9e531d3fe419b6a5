//! Finding the files that an external game is made of.

use std::collections::BTreeSet;
use std::fs::Metadata;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::recordings::capture::{game_spec, needs_consent};
use crate::recordings::paths::{absolute, portable};
use crate::suite::Suite;
use crate::{earlier, json};

/// The search ends here, since a test file may lie in a folder that has everything below it.
pub const MOST_FILES: usize = 50_000;
const CODE: &str = "c cc cpp cs dll dylib exe gd go h hpp jar java js lua mjs pck py pyd rb rs \
                    sh so ts tscn wasm";
/// Test files are told apart elsewhere, and the others come of playing.
const NOT_OF_A_GAME: &str = "play rec log pyc old part";
/// Files that mark a folder of build caches or of a Python environment, which differ by machine.
const CACHE_MARKS: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];

pub struct GameFile {
    /// The number of the place that it was found in, and its path there. Other machines agree on it.
    pub key: String,
    pub path: PathBuf,
    pub metadata: Metadata,
    pub is_code: bool,
}

/// A file's key as a message has it.
pub fn shown(key: &str) -> String {
    format!("`{}`", key.split_once(':').map_or(key, |(_, path)| path))
}

/// What the `game` lines name, what lies beside that, and what is in the folders that they run in.
pub fn find(suites: &[Suite], out: &Path) -> Vec<GameFile> {
    let (out, mut roots, mut seen) = (absolute(out), BTreeSet::new(), BTreeSet::new());
    let places = suites.iter().flat_map(places).filter(|place| roots.insert(place.clone()));
    let entries = places.enumerate().flat_map(|(number, root)| {
        let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
        let walk = walk.filter_entry(|entry| entry.depth() == 0 || !is_left_out(entry, &out));
        walk.flatten().map(move |entry| (number, entry))
    });
    let file = |(number, entry): (usize, DirEntry)| {
        let metadata = entry.metadata().ok().filter(|it| it.is_file() && !is_our_output(it))?;
        let (depth, path) = (entry.depth().max(1), entry.into_path());
        let within = path.strip_prefix(path.ancestors().nth(depth)?).ok()?;
        let key = format!("{number}:{}", portable(within));
        let is_code = has_extension(&path, CODE) || is_program(&path, &metadata);
        seen.insert(path.clone()).then_some(GameFile { key, path, metadata, is_code })
    };
    entries.filter_map(file).take(MOST_FILES).collect()
}

/// The files and folders to search.
fn places(Suite { script, game, launcher, .. }: &Suite) -> Vec<PathBuf> {
    let game = game_spec(game, &**launcher, &script.folder);
    if !needs_consent(&game) || game.name == "attach" {
        return Vec::new();
    }
    let setting = game.settings.iter().find(|(key, _)| key == "folder");
    let folder = script.folder.join(setting.and_then(|(_, it)| it.as_str()).unwrap_or(""));
    let (mut named, mut around) = (Vec::new(), vec![absolute(&folder)]);
    for (place, word) in game.args.iter().enumerate() {
        let Some(word) = word.as_str().filter(|word| folder.join(word).exists()) else { continue };
        let path = absolute(&folder.join(word));
        // Such as /usr/bin/python3, whose neighbours are no part of the game.
        let is_installed = game.name == "exec" && place == 0 && path.parent().is_some_and(is_bin);
        let home = path.parent().filter(|_| path.is_file() && !is_installed);
        around.extend(home.filter(|home| !home.ancestors().any(is_cache)).map(Path::to_owned));
        if path.is_dir() { around.push(path) } else { named.push(path) }
    }
    let values = game.settings.iter().filter_map(|(_, value)| value.as_str());
    named.extend(values.map(|value| absolute(&folder.join(value))).filter(|it| it.is_file()));
    [named, around].concat()
}

fn is_bin(folder: &Path) -> bool {
    folder.ends_with("bin") && folder.with_file_name("lib").is_dir()
}

fn is_cache(folder: &Path) -> bool {
    CACHE_MARKS.iter().any(|mark| folder.join(mark).exists())
}

fn is_left_out(entry: &DirEntry, out: &Path) -> bool {
    let (name, path) = (entry.file_name().to_string_lossy(), entry.path());
    if name.starts_with('.') {
        return true;
    }
    if !entry.file_type().is_dir() {
        return has_extension(path, NOT_OF_A_GAME)
            || name == json::FILE_NAME
            || (name.ends_with(".jsonl") && super::is_journal(path));
    }
    ["__pycache__", "node_modules", "game-output", earlier::FOLDER].contains(&&*name)
        || path == out
        || json::kept_in(path).is_some()
        || is_cache(path)
}

fn has_extension(path: &Path, list: &str) -> bool {
    path.extension().is_some_and(|own| list.split(' ').any(|it| own.eq_ignore_ascii_case(it)))
}

/// Some file systems mark every file as executable, so one with an extension doesn't count.
#[cfg(unix)]
fn is_program(path: &Path, metadata: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    path.extension().is_none() && metadata.mode() & 0o111 != 0
}

/// Whether this process prints to the file.
#[cfg(unix)]
fn is_our_output(file: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    static STREAMS: std::sync::LazyLock<[Option<(u64, u64)>; 2]> = std::sync::LazyLock::new(|| {
        let identity = |it| std::fs::metadata(it).ok().map(|it| (it.dev(), it.ino()));
        ["/dev/stdout", "/dev/stderr"].map(identity)
    });
    STREAMS.contains(&Some((file.dev(), file.ino())))
}

#[cfg(not(unix))]
fn is_program(_: &Path, _: &Metadata) -> bool {
    false
}

#[cfg(not(unix))]
fn is_our_output(_: &Metadata) -> bool {
    false
}
