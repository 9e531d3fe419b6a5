//! The games that a `game` line can name.

mod lab;

use std::path::Path;
use std::sync::Arc;

use playproof_input::suggestion;
use playproof_lang::{GameLine, Setting, error_at};
use playproof_runner::Result;
use playproof_runner::games::{Catalog, Launcher, parse_setting};

/// The flags of every command that starts a game.
#[derive(clap::Args)]
#[command(next_help_heading = "Game")]
pub struct Games {
    /// Set one of the game's parameters, in place of the file's value
    #[arg(long, value_name = "KEY=VALUE", value_parser = parse_setting)]
    pub set: Vec<Setting>,
}

impl Catalog for Games {
    fn open(&self, line: &GameLine, folder: &Path) -> Result<Arc<dyn Launcher>> {
        match line.name.as_str() {
            "lab" => lab::open(line, folder),
            other => Err(error_at(&line.site, format!("there is no game `{other}`"))
                .help(suggestion(other, ["lab"]))),
        }
    }
}
