//! `playproof replay`.

use std::path::PathBuf;

use playproof_core::finding::{Finding, Reason, Verdict};
use playproof_recording::Recording;
use playproof_runner::Result;
use playproof_runner::console::Group;
use playproof_runner::games::Launcher;
use playproof_runner::recordings::{regression, replay};
use playproof_runner::results::{Status, TestResult};
use playproof_runner::suite::find_files;

use crate::recorded::RecordedGame;
use crate::reporting::{Reporting, warn};

#[derive(clap::Args)]
pub struct Args {
    /// Recordings, and folders to search for .rec files
    #[arg(value_name = "RECORDING", required = true)]
    paths: Vec<PathBuf>,
    /// If the game has changed, judge it anew: pass if the recorded failure is gone
    #[arg(long)]
    regression: bool,
    /// Let this coordinate differ from the recording too, such as `me.y`. Repeatable
    #[arg(long, value_name = "FIELD", requires = "regression")]
    ignore: Vec<String>,
    #[command(flatten)]
    game: RecordedGame,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn execute(args: &Args) -> Result<Status> {
    let Args { reporting, .. } = args;
    reporting.forget_junit();
    let files = find_files(&args.paths, playproof_recording::EXTENSION, &reporting.out)?;
    if files.is_empty() {
        warn("There is no recording here.");
    }
    let mut results = Vec::new();
    for path in files {
        let recording = Recording::open(&path)?;
        if reporting.filter.as_ref().is_some_and(|it| !recording.header.name.contains(it)) {
            continue;
        }
        // Damage anywhere is found before a game starts.
        recording.last_step()?;
        let opened = args.game.open(&recording, &reporting.out)?;
        let result = judge(&recording, &*opened.launcher, args)?;
        reporting.say(Group(std::slice::from_ref(&result)));
        results.push(result);
    }
    reporting.finish(&results)
}

fn judge(recording: &Recording, launcher: &dyn Launcher, args: &Args) -> Result<TestResult> {
    let unstarted = |error| replay::result(recording, Some(Finding::of_game(error)), 0);
    let mut result = match launcher.launch() {
        Ok(mut game) => replay::replay(recording, &mut *game)?,
        Err(error) => unstarted(error),
    };
    let had_failed = recording.finding().is_some_and(|it| it.reason.verdict() == Verdict::Fail);
    if result.reason() != Some(Reason::Diverged) || !(args.regression || had_failed) {
        return Ok(result);
    }
    let first_difference = result.finding.as_ref().and_then(|it| it.step);
    let anew = match launcher.launch() {
        Ok(mut game) => regression::judge(recording, &mut *game, first_difference, &args.ignore),
        Err(error) => Ok(Some(unstarted(error))),
    };
    if !args.regression {
        result.notes.extend(anew.ok().flatten().and_then(|anew| match anew.finding {
            None => Some("the recorded failure is gone; with `--regression` that is a pass".into()),
            Some(it) if it.reason == Reason::Diverged => None,
            Some(it) => Some(format!("judged anew, it doesn't pass either: {}", it.message)),
        }));
        return Ok(result);
    }
    Ok(anew?.unwrap_or_else(|| {
        result.notes.push("the recording doesn't hold what it takes to judge it anew".into());
        result
    }))
}
