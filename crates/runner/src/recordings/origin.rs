//! Finding again the game and the checks that a recording was made with.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use playproof_core::finding::Site;
use playproof_input::{Diagnostic, Source};
use playproof_lang::{GameLine, Script, Setting};
use playproof_recording::{GameFile, GameSpec, Key, Recording, TextFile};

use super::paths::absolute;
use super::spelling;
use crate::Result;
use crate::output::{Stems, write_file};

/// The folder that the recording's test file is in today.
///
/// A project that was moved or copied along with its recordings is found where it is now.
pub fn folder(recording: &Recording) -> Option<PathBuf> {
    let setup = &recording.header.setup;
    let place = setup.place.as_ref()?;
    let folders = [
        absolute(&recording.path).parent().unwrap_or(Path::new("")).join(&place.from_recording),
        place.absolute.clone(),
        place.from_working_folder.clone(),
    ];
    let test_file = setup.sources.first().and_then(|file| file.name.rsplit(['/', '\\']).next());
    let game_files = setup.game.iter().flat_map(|game| &game.files).map(|it| it.file.name.as_str());
    let mut landmarks = test_file.into_iter().chain(game_files);
    landmarks
        .find_map(|name| folders.iter().find(|folder| folder.join(name).is_file()))
        .or_else(|| folders[1..].iter().find(|folder| absolute(folder).is_dir()))
        .map(|folder| absolute(folder))
}

/// Whether this user's Playproof made the recording, and its game would start in the same folder.
/// The same command in another folder is another program.
pub fn is_own(recording: &Recording, folder: &Path) -> bool {
    recording.header.setup.place.as_ref().is_some_and(|place| place.absolute == folder)
        && Key::of_user().is_some_and(|key| recording.is_sealed_by(key))
}

/// The test file and its imports, as they were.
pub fn script(recording: &Recording) -> Result<Script> {
    let sources = recording.header.setup.sources.iter().map(TextFile::source);
    Script::of_sources(sources, folder(recording).unwrap_or_default()).map(Script::recorded)
}

/// The `game` line for `game`, which errors attribute to the recording.
pub fn game_line(recording: &Recording, game: &GameSpec) -> GameLine {
    let text = format!("game {}", spelling::game(game));
    let source = Source::new(recording.path.display().to_string(), &text);
    let site = Site { span: 0..source.text.len(), source: Arc::clone(&source) };
    let setting = |(key, value): &(_, _)| Setting {
        key: Clone::clone(key),
        value: Clone::clone(value),
        site: Some(site.clone()),
    };
    GameLine {
        name: game.name.clone(),
        args: game.args.iter().map(|value| (value.clone(), site.clone())).collect(),
        settings: game.settings.iter().map(setting).collect(),
        site,
    }
}

/// Today's version of one of the game's files. If it is gone, the recording's copy is written to
/// `out`, with a warning.
pub fn game_file(
    GameFile { key, file }: &GameFile,
    folder: Option<&Path>,
    out: &Path,
) -> Result<(PathBuf, Option<Diagnostic>)> {
    let path = folder.unwrap_or(Path::new("")).join(&file.name);
    if path.is_file() && (folder.is_some() || path.is_absolute()) {
        return Ok((absolute(&path), None));
    }
    let (mut stems, name) = (Stems::default(), file.name.rsplit(['/', '\\']).next().unwrap_or(""));
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, "txt"));
    let extension = Stems::default().unique(extension);
    let copy = loop {
        let copy = out.join("recorded-files").join(format!("{}.{extension}", stems.unique(stem)));
        if copy.symlink_metadata().is_err() {
            write_file(&copy, |out| out.write_all(file.text.as_bytes()))?;
        }
        if copy.is_file() && std::fs::read(&copy).is_ok_and(|it| it == file.text.as_bytes()) {
            break copy;
        }
    };
    let warning = Diagnostic::warning(format!(
        "the {key} `{}` is not to be found, so the recording's own copy is played",
        file.name
    ));
    Ok((absolute(&copy), Some(warning.help(format!("to play today's, add `--set {key}=PATH`")))))
}
