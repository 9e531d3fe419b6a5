//! What a report may take from the game itself: films of its failures, and its source.

use std::path::{Path, PathBuf};

use playproof_engines::godot::Screen;
use playproof_recording::Recording;
use playproof_report::GameAccess;
use playproof_runner::suite::Suite;

use crate::games::Games;
use crate::recorded::RecordedGame;

/// The flag of the commands that film the failures they find.
#[derive(clap::Args)]
#[command(next_help_heading = "Results")]
pub struct Filming {
    /// Don't replay failures to put a film of the game's screen in the report
    #[arg(long)]
    no_film: bool,
}

impl Filming {
    /// For the recordings that this command has just made with `games`.
    pub fn access<'a>(&self, games: &Games, out: &'a Path) -> GameAccess<'a> {
        let game = RecordedGame::without_asking(games).drawing_on(Screen::Hidden);
        let open = move |recording: &Recording| {
            // A game that was attached to is someone's running session, or else is gone.
            let spec = recording.header.setup.game.as_ref();
            if spec.is_none_or(|it| it.name == "attach") || !game.may_start(recording) {
                return Ok(None);
            }
            game.open(recording, out).map(|opened| Some(opened.launcher))
        };
        GameAccess { open: (!self.no_film).then(|| Box::new(open) as _), folders: Vec::new() }
    }
}

/// Where the game's source may be: with what its line first names, or where that is looked for.
pub fn source_folders(Suite { script, game, .. }: &Suite) -> Vec<PathBuf> {
    let setting = game.settings.iter().find(|setting| setting.key == "folder");
    let own = setting.and_then(|setting| setting.value.as_str()).unwrap_or(".");
    let folder = script.folder.join(own);
    let named = game.args.first().and_then(|(value, _)| Some(folder.join(value.as_str()?)));
    let beside = named.filter(|path| path.exists()).and_then(|path| match path.is_dir() {
        true => Some(path),
        false => path.parent().map(PathBuf::from),
    });
    beside.into_iter().chain([folder]).collect()
}
