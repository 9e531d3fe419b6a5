//! `game godot("my_project", "argument", godot = "bin/godot")`.

use std::path::Path;
use std::sync::Arc;

use playproof_engines::godot::{Game, PROJECT_FILE, is_game, is_pack};
use playproof_lang::{GameLine, Script, error_at};
use playproof_protocol::{Fault, GameError};
use playproof_runner::Result;
use playproof_runner::games::Launcher;

use super::engine::{folder_of, open_launched, script_of};
use super::remote::{Supervision, word};

pub fn open(line: &GameLine, folder: &Path, flags: &Supervision) -> Result<Arc<dyn Launcher>> {
    let Some(((project, site), args)) = line.args.split_first() else {
        return Err(error_at(&line.site, "`godot` needs the project's folder")
            .help("write `game godot(\".\")` in a test file beside project.godot"));
    };
    let own = |key| line.settings.iter().find(|setting| setting.key == key);
    let folder = Path::new(".").join(folder_of(line, folder)?);
    let mut path = folder.join(word(project));
    if path.ends_with(PROJECT_FILE) {
        path.pop();
    }
    if !is_game(&path) {
        let lack = if is_pack(&path) { "there is no file" } else { "there is no project.godot in" };
        let shown = path.strip_prefix(".").ok().filter(|it| *it != Path::new("")).unwrap_or(&path);
        return Err(error_at(site, format!("{lack} {}", shown.display())));
    }
    let program = own("godot").map(|setting| word(&setting.value)).map(|program| {
        let is_path = Path::new(&program).components().count() > 1;
        if is_path { folder.join(program) } else { program.into() }
    });
    let args = args.iter().map(|(value, _)| word(value)).collect();
    let (out, screen) = (flags.out().map(Into::into), flags.screen);
    let launch = match (Game { path, args, program, out, screen }).launch() {
        Ok(launch) => launch,
        Err(why) => {
            return Ok(Arc::new(Unstartable(GameError::new(Fault::Start, why.to_string()))));
        }
    };
    open_launched(line, "godot", flags, |_| Ok(launch))
}

/// A game whose every test ends in this error.
struct Unstartable(GameError);

impl Launcher for Unstartable {
    fn launch(&self) -> std::result::Result<Box<dyn playproof_protocol::Game>, GameError> {
        Err(self.0.clone())
    }
}

/// A test file of one `game` line, which stands for `file` if that is a project or a pack.
pub fn script_for(file: &Path) -> Option<Result<Script>> {
    let (file, name) = match file.file_name() {
        _ if file.join(PROJECT_FILE).is_file() => (file.join(PROJECT_FILE), ".".into()),
        Some(name) if name == PROJECT_FILE => (file.into(), ".".into()),
        Some(name) if is_pack(file) => (file.into(), name.to_string_lossy()),
        _ => return None,
    };
    Some(script_of("godot", &name, &file))
}
