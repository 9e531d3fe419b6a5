//! Importing the copy. That takes Godot seconds or minutes, so what it makes is kept.

use std::ffi::OsString;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::WalkDir;

use super::copy::{IMPORTED, Tree, has_extension};
use super::program::Program;

/// In the folder for results. Godot's editor passes over it, as it does over any hidden folder.
const KEPT: &str = ".godot-imports";
/// Files that can name other files.
const TEXTS: [&str; 5] = ["gd", "tscn", "tres", "godot", "gdshader"];
/// Other files that are never imported.
const PLAIN: [&str; 12] =
    ["uid", "play", "md", "txt", "json", "cfg", "sh", "py", "log", "xml", "html", "rec"];

pub fn ensure(
    tree: &Tree,
    program: &Program,
    preload: &[(String, OsString)],
    out: Option<&Path>,
) -> io::Result<()> {
    if !is_needed(tree) {
        return Ok(());
    }
    let Some(shelf) = out.map(|out| out.join(KEPT).join(name_for(&tree.source))) else {
        return import(tree, program, preload);
    };
    let kept = shelf.join(name_for((tree.version, &program.version)));
    if kept.is_dir() && copy_from(&kept, &tree.folder, |_| true).is_ok() {
        return Ok(());
    }
    let entries = fs::read_dir(&shelf).into_iter().flatten().flatten();
    let older: Vec<PathBuf> =
        entries.map(|it| it.path()).filter(|it| it.extension().is_none()).collect();
    for folder in &older {
        // Godot then imports only the assets that have changed.
        _ = copy_from(folder, &tree.folder, |name| name.starts_with(IMPORTED));
    }
    import(tree, program, preload)?;
    // Failing to keep it only costs the next run the same time.
    _ = keep(tree, &shelf, &kept);
    older.iter().filter(|it| **it != kept).for_each(|folder| _ = fs::remove_dir_all(folder));
    Ok(())
}

fn name_for(what: impl Hash) -> String {
    format!("{:016x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(what))
}

/// The editor also lists the named classes and the files' ids.
fn is_needed(tree: &Tree) -> bool {
    let is_asset = |name: &PathBuf| {
        name.extension().is_some() && !has_extension(name, &TEXTS) && !has_extension(name, &PLAIN)
    };
    tree.files.iter().any(is_asset)
        || tree.mentions(&["gd"], "class_name")
        || tree.mentions(&TEXTS, "uid://")
}

fn import(tree: &Tree, program: &Program, preload: &[(String, OsString)]) -> io::Result<()> {
    let run = || {
        let mut command = program.command(&tree.folder);
        command.envs(preload.iter().cloned()).env("PLAYPROOF_OFFLINE", "1");
        command.args(["--headless", "--xr-mode", "off", "--import"]).output()
    };
    // The editor is apt to crash as it ends a first import.
    let output = run().and_then(|first| if first.status.success() { Ok(first) } else { run() })?;
    let printed = String::from_utf8_lossy(&output.stderr);
    let errors = || printed.lines().filter(|line| line.contains("ERROR"));
    // An asset that nothing uses does no harm.
    let is_used = |line: &&str| {
        let path =
            line.split_once("Error importing '").and_then(|(_, rest)| rest.rsplit_once('\''));
        path.is_some_and(|(path, _)| tree.mentions(&TEXTS, path))
    };
    let causes: Vec<&str> = match output.status.success() {
        true => errors().filter(is_used).take(5).collect(),
        false => errors().take(5).collect(),
    };
    if output.status.success() && causes.is_empty() {
        return Ok(());
    }
    let cause = if causes.is_empty() { output.status.to_string() } else { causes.join("\n") };
    Err(io::Error::other(format!("Godot can't import the project: {cause}")))
}

/// Another run may be reading the shelf, so the folder gets its name only once it is whole.
fn keep(tree: &Tree, shelf: &Path, kept: &Path) -> io::Result<()> {
    fs::create_dir_all(shelf)?;
    let part = tempfile::Builder::new().suffix(".part").tempdir_in(shelf)?;
    let is_made = |name: &Path| {
        name.starts_with(IMPORTED)
            || has_extension(name, &["import", "translation"])
            || !tree.source.join(name).exists()
    };
    copy_from(&tree.folder, part.path(), is_made)?;
    fs::rename(part.path(), kept)
}

fn copy_from(source: &Path, target: &Path, is_wanted: impl Fn(&Path) -> bool) -> io::Result<()> {
    for entry in WalkDir::new(source) {
        let entry = entry?;
        let name = entry.path().strip_prefix(source).map_err(io::Error::other)?;
        if entry.file_type().is_file() && is_wanted(name) {
            let copy = target.join(name);
            fs::create_dir_all(copy.parent().unwrap_or(target))?;
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}
