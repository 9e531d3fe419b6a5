//! What the `game` lines of all engines share.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use playproof_engines::Launch;
use playproof_input::{Diagnostic, Source};
use playproof_lang::{GameLine, Script, error_at};
use playproof_recording::GameSpec;
use playproof_remote::{Options, Target};
use playproof_runner::Result;
use playproof_runner::games::{Launcher, setting_error};
use playproof_runner::recordings::spelling;

use super::remote::{Supervision, word};

/// What the line's paths start from. It refuses the settings that only `exec` has.
pub fn folder_of(line: &GameLine, folder: &Path) -> Result<PathBuf> {
    let own = |key| line.settings.iter().find(|setting| setting.key == key);
    match own("transport").or(own("listen")) {
        Some(setting) => Err(setting_error(setting, format!("only `exec` has `{}`", setting.key))),
        None => Ok(own("folder").map_or(folder.into(), |it| folder.join(word(&it.value)))),
    }
}

/// Opens the game that `launch` prepares. The setting `own_key` is the engine's, so no game gets it.
pub fn open_launched(
    line: &GameLine,
    own_key: &str,
    flags: &Supervision,
    launch: impl FnOnce(&Options) -> io::Result<Launch>,
) -> Result<Arc<dyn Launcher>> {
    let mut line = line.clone();
    line.settings.retain(|setting| setting.key != own_key);
    flags.open_target(&line, |options| {
        let launch = launch(options).map_err(|why| {
            error_at(&line.site, format!("can't write to the temporary folder: {why}"))
        })?;
        Ok((Target::Exec(launch.exec), Some(launch.scratch)))
    })
}

/// The line that has this engine play this game.
pub fn game_line(engine: &str, game: &str) -> String {
    let game = GameSpec { name: engine.into(), args: vec![game.into()], ..GameSpec::default() };
    format!("game {}", spelling::game(&game))
}

/// A test file of just that line, which stands for the game's own `file`.
pub fn script_of(engine: &str, game: &str, file: &Path) -> Result<Script> {
    let unreadable = |why| Diagnostic::error(format!("can't read it: {why}")).in_path(file);
    file.metadata().map_err(unreadable)?;
    Script::parse(Source::new(file.display().to_string(), &game_line(engine, game)), file)
}
