//! Finding out which body is the player, in a game whose test file doesn't say.

use std::io::Write;
use std::path::Path;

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

/// The `player` watch, if a body follows the inputs. That takes some play, so the answer is kept in
/// `out` for as long as the game's version and `launch` are the same.
pub fn find(game: &mut dyn Game, launch: &str, out: Option<&Path>) -> Option<String> {
    let version = &game.describe().version;
    let name = format!("player-{:016x}.txt", digest((env!("CARGO_PKG_VERSION"), version, launch)));
    let kept = out.filter(|_| !version.is_empty()).map(|out| out.join("routes").join(name));
    let known = kept.as_ref().and_then(|path| std::fs::read_to_string(path).ok());
    let watch = known.unwrap_or_else(|| {
        let outcome = play(game, &Plan::solo(0, find_body()), 1, &mut |_: &Step<'_>| {});
        let watch = outcome.notes.get().map(Body::watch).unwrap_or_default();
        if let Some(path) = kept.filter(|_| !watch.is_empty() || outcome.finding.is_none()) {
            // Failing to keep it only costs the next run the same time.
            _ = write_file(&path, |file| file.write_all(watch.as_bytes()));
        }
        watch
    });
    Some(watch).filter(|watch| !watch.is_empty())
}
