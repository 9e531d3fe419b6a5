//! `game platform(gap = 4, rise = 0)`, `game platform(level = "...")` and `game forage(level = "...")`.

use std::path::Path;
use std::sync::Arc;

use playproof_arcade::{Forage, MOST_BYTES, Platform};
use playproof_input::{Source, suggestion};
use playproof_lang::{GameLine, error_at};
use playproof_protocol::{Game, GameError, Text};
use playproof_runner::Result;
use playproof_runner::games::{Launcher, setting_error};

use super::lab::read_level;

struct Cloning<G>(G, Option<Arc<Source>>);

pub fn open(line: &GameLine, folder: &Path) -> Result<Arc<dyn Launcher>> {
    let (name, is_platform) = (&line.name, line.name == "platform");
    let form = format!("write `game {name}(level = \"level.txt\")`");
    if let Some((_, site)) = line.args.first() {
        return Err(error_at(site, format!("`{name}` takes only named parameters")).help(form));
    }
    let usual = Platform::obstacle(0, 0);
    let declared = &usual.describe().parameters[..if is_platform { 3 } else { 1 }];
    let mut values: Vec<_> = declared.iter().map(|it| it.default.as_i64().unwrap_or(0)).collect();
    let mut level = None;
    for setting in &line.settings {
        let Some(place) = declared.iter().position(|it| it.param.name == setting.key) else {
            return Err(setting_error(
                setting,
                format!("`{name}` has no parameter `{}`", setting.key),
            )
            .help(suggestion(&setting.key, declared.iter().map(|it| it.param.name.as_str()))));
        };
        declared[place].param.check(&setting.value).map_err(|why| setting_error(setting, why))?;
        match setting.key.as_str() {
            "level" => {
                level = Some(read_level(setting, folder, |path| Source::read(path, MOST_BYTES))?)
            }
            _ if line.settings.iter().any(|it| it.key == "level") => {
                return Err(setting_error(
                    setting,
                    format!(
                        "`{}` makes a level of its own, so it can't go with `level`",
                        setting.key
                    ),
                ));
            }
            _ => values[place] = setting.value.as_i64().unwrap_or(0),
        }
    }
    Ok(match (&level, &values[..]) {
        (Some(source), _) if is_platform => Arc::new(Cloning(Platform::parse(source)?, level)),
        (Some(source), _) => Arc::new(Cloning(Forage::parse(source)?, level)),
        (None, &[_, gap, rise]) => {
            Arc::new(Cloning(Platform::obstacle(gap as u8, rise as i8), None))
        }
        (None, _) => return Err(error_at(&line.site, format!("`{name}` needs a level")).help(form)),
    })
}

impl<G: Game + Clone + Send + Sync + 'static> Launcher for Cloning<G> {
    fn launch(&self) -> std::result::Result<Box<dyn Game>, GameError> {
        Ok(Box::new(self.0.clone()))
    }

    fn files(&self) -> Vec<(Text, Arc<Source>)> {
        self.1.iter().map(|source| ("level".into(), Arc::clone(source))).collect()
    }
}
