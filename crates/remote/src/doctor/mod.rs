//! Checks an adapter stage by stage, by playing it at random.

mod difference;
mod play;
mod repeat;
mod sense;

use playproof_protocol::{Description, Game, GameError};

use play::Run;

/// Starts the game anew, in a process or connection of its own.
pub type Start<'a> = &'a mut dyn FnMut() -> Result<Box<dyn Game>, GameError>;

/// How a stage went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Health {
    /// Nothing is wrong.
    Ok,
    /// The stage doesn't apply to this game.
    Skipped,
    /// Something looks wrong, but may be meant.
    Warning,
    /// Something has to be fixed.
    Failed,
}

/// What one stage found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stage {
    /// What was checked.
    pub name: &'static str,
    /// How it went.
    pub health: Health,
    /// What was seen, and what to do about it.
    pub message: String,
}

type Finding = (Health, String);

/// Plays up to `steps` random steps on each of `seeds`, and hands over each stage as it ends.
///
/// Only one game is open at a time, since one that is attached to serves one tester at a time.
pub fn examine(start: Start<'_>, seeds: &[u64], steps: usize, report: &mut dyn FnMut(Stage)) {
    let mut stage = |name, (health, message): Finding| report(Stage { name, health, message });
    let mut runs = Vec::new();
    let mut description = None;
    for &seed in seeds {
        let run = start().map_err(|error| error.message).and_then(|mut game| {
            description = Some(game.describe().clone());
            Run::record(&mut *game, seed, steps)
        });
        match run {
            Ok(run) => runs.push(run),
            Err(why) => return stage("play", (Health::Failed, why)),
        }
    }
    let Some(game) = description else { return };
    let played: usize = runs.iter().map(|run| run.commands.len()).sum();
    stage(
        "play",
        match played {
            0 => (
                Health::Failed,
                "the game is over in its first frame: `reset` has to clear `over`".into(),
            ),
            _ => (Health::Ok, format!("{played} random steps on {} seed(s)", runs.len())),
        },
    );
    stage("fields", sense::fields(&game, &runs));
    stage("movement", sense::movement(&game, &runs));
    stage("truth", sense::truth(&game, &runs));

    let failed = |why| (Health::Failed, why);
    let determinism =
        unless_real_time(&game, || repeat::across_runs(start, &runs)).unwrap_or_else(failed);
    let repeats = determinism.0 == Health::Ok;
    stage("determinism", determinism);
    let mut if_declared =
        |key: &str, is_declared: bool, check: repeat::Check| match (is_declared, repeats) {
            (false, _) => (Health::Skipped, format!("the game doesn't declare `{key}`")),
            (true, false) => (Health::Skipped, "it needs runs that repeat".into()),
            (true, true) => {
                let game = start().map_err(|error| error.message);
                game.and_then(|mut game| check(&mut *game, &runs)).unwrap_or_else(failed)
            }
        };
    stage("reuse", if_declared("reusable", game.reusable, repeat::across_resets));
    stage("save and restore", if_declared("saves", game.saves, repeat::across_restores));
    stage("screenshots", if_declared("screenshots", game.screenshots, repeat::across_screenshots));
}

fn unless_real_time(
    game: &Description,
    check: impl FnOnce() -> Result<Finding, String>,
) -> Result<Finding, String> {
    if game.real_time {
        return Ok((
            Health::Skipped,
            "a real-time game doesn't repeat, so replays may drift".into(),
        ));
    }
    check()
}
