//! `game pygame("main.py", "argument", python = "venv/bin/python")`.

use std::path::Path;
use std::sync::Arc;

use playproof_engines::pygame::Game;
use playproof_input::{Diagnostic, Source};
use playproof_lang::{GameLine, Script, error_at};
use playproof_recording::GameSpec;
use playproof_remote::Target;
use playproof_runner::Result;
use playproof_runner::games::{Launcher, setting_error};
use playproof_runner::recordings::spelling;

use super::remote::{Supervision, word};

pub fn open(line: &GameLine, folder: &Path, flags: &Supervision) -> Result<Arc<dyn Launcher>> {
    let Some(((script, site), args)) = line.args.split_first() else {
        return Err(error_at(&line.site, "`pygame` needs the file that starts the game")
            .help("write `game pygame(\"main.py\")`"));
    };
    let own = |key| line.settings.iter().find(|setting| setting.key == key);
    if let Some(setting) = own("transport").or(own("listen")) {
        return Err(setting_error(setting, format!("only `exec` has `{}`", setting.key)));
    }
    let game = Game {
        folder: own("folder").map_or(folder.into(), |it| folder.join(word(&it.value))),
        script: word(script),
        args: args.iter().map(|(value, _)| word(value)).collect(),
        python: own("python").map(|setting| word(&setting.value)),
    };
    let path = game.folder.join(&game.script);
    if !path.is_file() {
        return Err(error_at(site, format!("there is no file {}", path.display())));
    }
    let mut line = line.clone();
    line.settings.retain(|setting| setting.key != "python");
    flags.open_target(&line, |options| {
        let launch = game.launch(options).map_err(|why| {
            error_at(&line.site, format!("can't write to the temporary folder: {why}"))
        })?;
        Ok((Target::Exec(launch.exec), Some(launch.scratch)))
    })
}

/// The line that names this script.
pub fn game_line(script: &str) -> String {
    let game = GameSpec { name: "pygame".into(), args: vec![script.into()], ..GameSpec::default() };
    format!("game {}", spelling::game(&game))
}

/// A test file of one `game` line, which stands for `file` if that is a Python program.
pub fn script_for(file: &Path) -> Option<Result<Script>> {
    let extension = file.extension()?.to_ascii_lowercase();
    let name = file.file_name().filter(|_| extension == "py" || extension == "pyw")?;
    let source = Source::new(file.display().to_string(), &game_line(&name.to_string_lossy()));
    Some(match file.metadata() {
        Ok(_) => Script::parse(source, file),
        Err(why) => Err(Diagnostic::error(format!("can't read it: {why}")).in_path(file)),
    })
}
