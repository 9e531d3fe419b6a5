//! `game dungeon(monsters = 6, fault = 0)`.

use std::sync::Arc;

use playproof_dungeon::{Dungeon, parameters};
use playproof_input::suggestion;
use playproof_lang::{GameLine, error_at};
use playproof_protocol::{Game, GameError, Settings};
use playproof_runner::Result;
use playproof_runner::games::{Launcher, setting_error};

struct DungeonLauncher(Dungeon);

pub fn open(line: &GameLine) -> Result<Arc<dyn Launcher>> {
    if let Some((_, site)) = line.args.first() {
        return Err(error_at(site, "`dungeon` takes only named parameters")
            .help("write `game dungeon(monsters = 6)`"));
    }
    let (declared, mut settings) = (parameters(), Settings::new());
    for setting in &line.settings {
        let key = &setting.key;
        let Some(parameter) = declared.iter().find(|it| it.param.name == *key) else {
            return Err(setting_error(setting, format!("`dungeon` has no parameter `{key}`"))
                .help(suggestion(key, declared.iter().map(|it| it.param.name.as_str()))));
        };
        parameter.param.check(&setting.value).map_err(|why| setting_error(setting, why))?;
        settings.insert(key.clone(), setting.value.clone());
    }
    let dungeon = Dungeon::new(&settings).map_err(|why| error_at(&line.site, why))?;
    Ok(Arc::new(DungeonLauncher(dungeon)))
}

impl Launcher for DungeonLauncher {
    fn launch(&self) -> std::result::Result<Box<dyn Game>, GameError> {
        Ok(Box::new(self.0.clone()))
    }
}
