//! Checks an adapter stage by stage, by playing it at random.

mod difference;
mod play;
mod repeat;
mod sense;

use playproof_core::finding::Finding;
use playproof_protocol::{Game, GameError};

use play::Run;

/// Starts the game anew, in a process or connection of its own.
pub type Start<'a> = &'a mut dyn FnMut() -> Result<Box<dyn Game>, GameError>;

/// What a stage found, or what has to be fixed.
pub type Outcome = Checked<(Health, String)>;

type Checked<T> = Result<T, Box<Finding>>;

/// How a stage went that found nothing to fix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Health {
    /// Nothing is wrong.
    Ok,
    /// The stage doesn't apply to this game.
    Skipped,
    /// Something looks wrong, but may be meant.
    Warning,
}

/// Plays up to `steps` random steps on each of `seeds`, and reports each stage as it ends.
///
/// Only one game is open at a time, since one that is attached to serves one tester at a time.
pub fn examine(
    start: Start<'_>,
    seeds: impl Iterator<Item = u64>,
    steps: usize,
    report: &mut dyn FnMut(&'static str, Outcome),
) {
    let mut description = None;
    let runs = seeds.map(|seed| {
        let mut game = start().map_err(Finding::of_game)?;
        description = Some(game.describe().clone());
        Run::record(&mut *game, seed, steps)
    });
    let runs: Vec<Run> = match runs.collect() {
        Ok(runs) => runs,
        Err(finding) => return report("play", Err(finding)),
    };
    let Some(game) = description else { return };
    let played: usize = runs.iter().map(|run| run.commands.len()).sum();
    report("play", Ok((Health::Ok, format!("{played} random steps on {} seed(s)", runs.len()))));
    report("fields", Ok(sense::fields(&game, &runs)));
    report("movement", Ok(sense::movement(&game, &runs)));
    report("truth", Ok(sense::truth(&game, &runs)));

    let skipped = |why: &str| Ok((Health::Skipped, why.to_owned()));
    let determinism = match game.real_time {
        true => skipped("a real-time game doesn't repeat, so replays may drift"),
        false => repeat::across_runs(start, &runs),
    };
    let repeats = matches!(determinism, Ok((Health::Ok, _)));
    report("determinism", determinism);
    let mut if_declared =
        |key: &str, is_declared, check: repeat::Check| match (is_declared, repeats) {
            (false, _) => skipped(&format!("the game doesn't declare `{key}`")),
            (true, false) => skipped("it needs runs that repeat"),
            (true, true) => {
                let mut game = start().map_err(Finding::of_game)?;
                let health = check(&mut *game, &runs)?;
                let closed = playproof_protocol::supervision::finish(&mut *game);
                closed.map(|()| health).map_err(Finding::of_game)
            }
        };
    report("reuse", if_declared("reusable", game.reusable, repeat::across_resets));
    report("save and restore", if_declared("saves", game.saves, repeat::across_restores));
    report("screenshots", if_declared("screenshots", game.screenshots, repeat::across_screenshots));
}
