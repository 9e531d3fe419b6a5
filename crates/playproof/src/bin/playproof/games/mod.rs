//! The games that a `game` line can name.

mod arcade;
mod dungeon;
mod engine;
mod godot;
mod lab;
mod player;
mod pygame;
mod remote;
mod web;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

pub use engine::game_line;
use playproof_input::{Diagnostic, Source, suggestion};
use playproof_lang::{GameLine, Script, Setting, error_at};
use playproof_runner::Result;
use playproof_runner::games::{Catalog, Launcher, overridden, parse_setting};
use playproof_runner::suite::Suite;

/// The flags of every command that starts a game.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Game")]
pub struct Games {
    /// Set one of the game's parameters, whatever a file says of it
    #[arg(long, value_name = "KEY=VALUE", value_parser = parse_setting)]
    pub set: Vec<Setting>,
    /// Play this game in place of the file's, with the file's parameters: 'attach("7777")'
    #[arg(long = "game", value_name = "GAME")]
    replacement: Option<String>,
    #[command(flatten)]
    pub supervision: remote::Supervision,
}

/// A game as the command line names it: what follows `game` in a file, or just its name.
pub fn parse_game(text: &str) -> Result<GameLine> {
    let line = format!("game {text}{}", if text.contains('(') { "" } else { "()" });
    let script = Script::parse(Source::new("the command line", &line), Path::new(""))?;
    script.game.ok_or_else(|| Diagnostic::error("expected a game"))
}

/// The error for a file that a command needs a game from.
pub fn no_game(file: &Path) -> Diagnostic {
    let help = "start it with a line such as `game lab(level = \"office.csv\")`";
    Diagnostic::error("this file names no game").in_path(file).at_line(1).help(help)
}

/// Refuses a line that names no game that there is.
pub fn check_name(line: &GameLine) -> Result<()> {
    const NAMES: [&str; 9] =
        ["exec", "attach", "pygame", "godot", "web", "lab", "dungeon", "platform", "forage"];
    let name = line.name.as_str();
    match NAMES.contains(&name) {
        true => Ok(()),
        false => Err(error_at(&line.site, format!("there is no game `{name}`"))
            .help(suggestion(name, NAMES))),
    }
}

impl Games {
    /// The file's tests with its game, which it must have. A game's own file has no tests.
    pub fn suite(&self, file: &Path) -> Result<Suite> {
        let script = pygame::script_for(file).or_else(|| godot::script_for(file));
        let script = script.or_else(|| web::script_for(file));
        let script = script.unwrap_or_else(|| Script::read(file))?;
        Suite::prepare(script, self, &self.set, &[])?.ok_or_else(|| no_game(file))
    }

    /// Whether the user has named the game.
    pub fn is_replaced(&self) -> bool {
        self.replacement.is_some()
    }

    /// Whether a setting says how to reach a game, rather than being the game's own.
    pub fn is_about_reaching(key: &str) -> bool {
        remote::OWN_KEYS.contains(&key) || ["python", "godot", "root"].contains(&key)
    }

    /// The same flags, for a line that `--game` and `--set` have been applied to.
    pub fn without_overrides(&self) -> Self {
        Self { set: Vec::new(), replacement: None, ..self.clone() }
    }

    /// The same flags, with these time limits where the user gave none.
    pub fn with_timeouts(&self, timeouts: &BTreeMap<String, f64>) -> Self {
        Self { supervision: self.supervision.with_timeouts(timeouts), ..self.clone() }
    }
}

impl Catalog for Games {
    fn shared(&self) -> Arc<dyn Catalog> {
        Arc::new(self.clone())
    }

    fn resolve(&self, line: GameLine) -> Result<GameLine> {
        let Some(game) = self.replacement.as_deref().map(parse_game).transpose()? else {
            return Ok(line);
        };
        let settings = overridden(&overridden(&line, &game.settings), &self.set).settings;
        Ok(GameLine { settings, ..game })
    }

    fn open(&self, line: &GameLine, folder: &Path) -> Result<Arc<dyn Launcher>> {
        let line = &self.resolve(line.clone())?;
        check_name(line)?;
        match line.name.as_str() {
            "platform" | "forage" => arcade::open(line, folder),
            "dungeon" => dungeon::open(line),
            "pygame" => pygame::open(line, folder, &self.supervision),
            "godot" => godot::open(line, folder, &self.supervision),
            "web" => web::open(line, folder, &self.supervision),
            "lab" => lab::open(line, folder),
            _ => self.supervision.open(line, folder),
        }
    }
}
