//! Finding out which body is the player, in a game whose test file doesn't say.

use std::io::Write;
use std::path::{Path, PathBuf};

use playproof_core::episode::{Plan, Step, play};
use playproof_protocol::{Description, Game};
use playproof_runner::output::write_file;
use playproof_search::key::digest;
use playproof_search::pilot::{Body, find_body};

/// The watch that names the body.
pub const WATCH: &str = "player";

/// Whether this game leaves it to the tester to say which body is the player.
pub fn is_open(game: &Description) -> bool {
    game.controls.is_some_and(|it| !it.xr)
        && game.body_comes_and_goes
        && game.movement.action().is_none()
}

/// Finding the body takes some play, so the answer is kept for as long as the game is the same.
pub struct Memory(Option<PathBuf>);

impl Memory {
    /// For a game that `launch` describes, with `out` as the output folder.
    pub fn new(launch: &str, out: Option<&Path>) -> Self {
        let name = format!("player-{:016x}.txt", digest((env!("CARGO_PKG_VERSION"), launch)));
        Self(out.map(|out| out.join("routes").join(name)))
    }

    /// The version of the game that was last looked at, and its watch, if it had a body.
    pub fn recall(&self) -> Option<(String, Option<String>)> {
        let text = std::fs::read_to_string(self.0.as_ref()?).ok()?;
        let (version, watch) = text.rsplit_once('\n')?;
        Some((version.into(), Some(watch.to_owned()).filter(|it| !it.is_empty())))
    }

    /// The `player` watch, if a body follows the inputs.
    pub fn find(&self, game: &mut dyn Game) -> Option<String> {
        let outcome = play(game, &Plan::solo(0, find_body()), 1, &mut |_: &Step<'_>| {});
        let (watch, version) = (outcome.notes.get().map(Body::watch), &game.describe().version);
        let is_settled = watch.is_some() || outcome.finding.is_none();
        if let Some(path) = self.0.as_ref().filter(|_| is_settled && !version.is_empty()) {
            // Failing to keep it only costs the next run the same time.
            _ = write_file(path, |file| {
                write!(file, "{version}\n{}", watch.as_deref().unwrap_or(""))
            });
        }
        watch
    }
}
