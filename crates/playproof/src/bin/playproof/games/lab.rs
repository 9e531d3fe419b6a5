//! `game lab(level = "...", sight = 10)`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use playproof_input::{Diagnostic, Source, suggestion};
use playproof_lab::{Lab, Level};
use playproof_lang::{GameLine, Setting, error_at};
use playproof_protocol::{Game, GameError, Text};
use playproof_runner::Result;
use playproof_runner::games::{Launcher, setting_error};

const FORM: &str = "write `game lab(level = \"office.csv\")`";

struct LabLauncher {
    level: Level,
    sight: Option<f64>,
}

pub fn open(line: &GameLine, folder: &Path) -> Result<Arc<dyn Launcher>> {
    if let Some((_, site)) = line.args.first() {
        return Err(error_at(site, "`lab` takes only named parameters").help(FORM));
    }
    let (mut level, mut sight) = (None, None);
    for setting in &line.settings {
        match (setting.key.as_str(), setting.value.as_f64()) {
            ("level", _) => level = Some(read_level(setting, folder, Level::read)?),
            ("sight", Some(units)) if units >= 0.0 => sight = Some(units),
            ("sight", _) => return Err(setting_error(setting, "`sight` is a distance, in cells")),
            (other, _) => {
                return Err(setting_error(setting, format!("`lab` has no parameter `{other}`"))
                    .help(suggestion(other, ["level", "sight"])));
            }
        }
    }
    let level = level.ok_or_else(|| error_at(&line.site, "`lab` needs a level").help(FORM))?;
    Ok(Arc::new(LabLauncher { level, sight }))
}

/// A path from the command line is looked for in the working folder first.
pub fn read_level<T>(
    setting: &Setting,
    folder: &Path,
    read: impl Fn(&Path) -> Result<T>,
) -> Result<T> {
    let given = setting
        .value
        .as_str()
        .ok_or_else(|| setting_error(setting, "`level` is a path, in quotes"))?;
    let is_from_here = setting.site.is_none() && Path::new(given).exists();
    let path = if is_from_here { PathBuf::from(given) } else { folder.join(given) };
    read(&path).map_err(|error| match error.line() {
        Some(_) => error,
        None if setting.site.is_none() => error,
        None => setting_error(setting, format!("{}: {}", path.display(), error.message())),
    })
}

impl Launcher for LabLauncher {
    fn launch(&self) -> std::result::Result<Box<dyn Game>, GameError> {
        let lab = Lab::new(self.level.clone());
        Ok(Box::new(match self.sight {
            Some(units) => lab.with_sight(units),
            None => lab,
        }))
    }

    fn warnings(&self) -> &[Diagnostic] {
        self.level.warnings()
    }

    fn files(&self) -> Vec<(Text, Arc<Source>)> {
        vec![("level".into(), Arc::clone(self.level.source()))]
    }
}
