//! Opening the game that a recording names, which takes the user's consent if it is a program.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use playproof_engines::godot::Screen;
use playproof_input::printable;
use playproof_lang::GameLine;
use playproof_recording::{GameSpec, Key, Recording};
use playproof_runner::Result;
use playproof_runner::games::{Catalog, Launcher, overridden};
use playproof_runner::recordings::capture::needs_consent;
use playproof_runner::recordings::{origin, spelling};

use crate::games::Games;
use crate::reporting::warn;

/// The flags of the commands that start a recording's game.
#[derive(clap::Args, Clone)]
pub struct RecordedGame {
    #[command(flatten)]
    games: Games,
    /// Start the program that the recording names, though someone else made the recording
    #[arg(long)]
    trust: bool,
}

pub struct Opened {
    pub line: GameLine,
    /// What the line's paths are relative to.
    pub folder: PathBuf,
    pub launcher: Arc<dyn Launcher>,
}

impl RecordedGame {
    /// For recordings that were just made with `games`. A user with no key can't seal those.
    pub fn without_asking(games: &Games) -> Self {
        Self { games: games.without_overrides(), trust: Key::of_user().is_none() }
    }

    /// The same, for a game that is to be filmed.
    pub fn drawing_on(mut self, screen: Screen) -> Self {
        self.games.supervision.screen = screen;
        self
    }

    /// Whether the recording's program may be started without asking.
    pub fn may_start(&self, recording: &Recording) -> bool {
        self.trust || origin::is_own(recording, &origin::folder(recording).unwrap_or_default())
    }

    /// What opens games with the recording's time limits.
    pub fn catalog(&self, recording: &Recording) -> Games {
        let game = recording.header.setup.game.as_ref();
        game.map_or_else(|| self.games.clone(), |game| self.games.with_timeouts(&game.timeouts))
    }

    pub fn open(&self, recording: &Recording, out: &Path) -> Result<Opened> {
        let is_named = self.games.is_replaced();
        let mut game = match recording.header.setup.game.clone() {
            Some(game) => game,
            None if is_named => GameSpec::default(),
            None => {
                return Err(recording
                    .error("a Rust program made this game, so the recording can't start it")
                    .help("name it with `--game`, or call `playproof::replay` from Rust"));
            }
        };
        let found = origin::folder(recording);
        for file in
            game.files.iter().filter(|it| self.games.set.iter().all(|set| set.key != it.key))
        {
            let (path, warning) = origin::game_file(file, found.as_deref(), out)?;
            warning.into_iter().for_each(warn);
            let settings = game.settings.iter_mut().filter(|(key, _)| *key == file.key);
            settings.for_each(|(_, value)| *value = (*path.to_string_lossy()).into());
        }
        // A game that the user names is the user's to place and reach, whatever the recording says.
        let folder = found.filter(|_| !is_named).unwrap_or_default();
        if is_named {
            game.settings.retain(|(key, _)| !Games::is_about_reaching(key));
        } else if needs_consent(&game) && !self.may_start(recording) {
            ask_consent(recording, &game, &folder)?;
        }
        let games = self.catalog(recording);
        let line = games.resolve(overridden(&origin::game_line(recording, &game), &games.set))?;
        let launcher = games.open(&line, &folder)?;
        Ok(Opened { line, folder, launcher })
    }
}

fn ask_consent(recording: &Recording, game: &GameSpec, folder: &Path) -> Result<()> {
    let place = if folder == "" { "this folder".into() } else { folder.to_string_lossy() };
    let wish = format!("game {}, in {place}", spelling::game(game));
    if io::stdin().is_terminal() && io::stderr().is_terminal() {
        warn(format!("This recording wasn't made here by you. It names:\n  {}", printable(&wish)));
        _ = write!(io::stderr(), "Start that? [y/N] ");
        let mut answer = String::new();
        _ = io::stdin().read_line(&mut answer);
        if matches!(answer.trim().to_lowercase().as_str(), "y" | "yes") {
            return Ok(());
        }
    } else {
        // An error would shorten a long command, and the user must see all that they agree to.
        warn(format!("The recording names: {}", printable(&wish)));
    }
    Err(recording
        .error("nothing was started, since this recording wasn't made here by you")
        .help("add `--trust` to start what it names, or name the game yourself with `--game`"))
}
