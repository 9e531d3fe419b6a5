//! `game pygame("main.py", "argument", python = "venv/bin/python")`.

use std::path::Path;
use std::sync::Arc;

use playproof_engines::pygame::Game;
use playproof_lang::{GameLine, Script, error_at};
use playproof_runner::Result;
use playproof_runner::games::Launcher;

use super::engine::{folder_of, open_launched, script_of};
use super::remote::{Supervision, word};

pub fn open(line: &GameLine, folder: &Path, flags: &Supervision) -> Result<Arc<dyn Launcher>> {
    let Some(((script, site), args)) = line.args.split_first() else {
        return Err(error_at(&line.site, "`pygame` needs the file that starts the game")
            .help("write `game pygame(\"main.py\")`"));
    };
    let own = |key| line.settings.iter().find(|setting| setting.key == key);
    let game = Game {
        folder: folder_of(line, folder)?,
        script: word(script),
        args: args.iter().map(|(value, _)| word(value)).collect(),
        python: own("python").map(|setting| word(&setting.value)),
    };
    let path = game.folder.join(&game.script);
    if !path.is_file() {
        return Err(error_at(site, format!("there is no file {}", path.display())));
    }
    open_launched(line, "python", flags, |options| game.launch(options))
}

/// A test file of one `game` line, which stands for `file` if that is a Python program.
pub fn script_for(file: &Path) -> Option<Result<Script>> {
    let extension = file.extension()?.to_ascii_lowercase();
    let name = file.file_name().filter(|_| extension == "py" || extension == "pyw")?;
    Some(script_of("pygame", &name.to_string_lossy(), file))
}
