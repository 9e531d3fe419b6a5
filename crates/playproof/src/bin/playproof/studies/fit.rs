//! `playproof fit`.

use std::io::Write;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use playproof_experience::persona::WEIGHTS;
use playproof_input::Diagnostic;
use playproof_lang::Script;
use playproof_recording::{Recording, is_recording};
use playproof_runner::results::Status;
use playproof_runner::suite::Suite;
use playproof_runner::{Result, parallel};
use playproof_studies::fit::{Fit, Fitting, POOR_FIT};
use playproof_studies::statistics::brief;
use playproof_traces::find_some;
use serde_json::{Map, json};

use super::Ticker;
use crate::games::{Games, no_game};
use crate::reporting::warn;
use crate::values::parse_seeds;

#[derive(clap::Subcommand)]
enum Other {
    /// Learn affect rules from what players reported, and test them on players left out
    #[command(after_help = crate::EXIT_STATUS)]
    Affect(super::fit_affect::Args),
}

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct Args {
    #[command(subcommand)]
    other: Option<Other>,
    /// The .play file with a test that does what the players were trying to do
    #[arg(required = true)]
    file: Option<PathBuf>,
    /// Their plays: files, folders or patterns
    #[arg(value_name = "RECORDING", required = true)]
    recordings: Vec<PathBuf>,
    /// The test, by a part of its name, if the file has several
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// The seeds that each candidate plays
    #[arg(long, value_name = "A..B", value_parser = parse_seeds, default_value = "1..30")]
    seeds: RangeInclusive<u64>,
    /// Print one JSON document in place of the declaration
    #[arg(long)]
    json: bool,
    /// How many seeds to play at once [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = crate::values::parse_count::<NonZeroUsize>)]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    games: Games,
}

/// The place of the one test that fits. Its versions for several personas count as one.
fn chosen_test(script: &Script, file: &Path, args: &Args) -> Result<usize> {
    let fits = |name: &str| args.filter.as_ref().is_none_or(|filter| name.contains(filter));
    let mut tests: Vec<_> = script.tests().enumerate().filter(|(_, test)| fits(test.0)).collect();
    tests.dedup_by_key(|(_, test)| test.1.span.start);
    match tests[..] {
        [(place, _)] => Ok(place),
        _ => {
            Err(Diagnostic::error(format!("fitting needs one test, and {} fit here", tests.len()))
                .in_path(file)
                .help("choose one with `--filter`"))
        }
    }
}

pub fn execute(args: &Args) -> Result<Status> {
    if let Some(Other::Affect(args)) = &args.other {
        return super::fit_affect::execute(args);
    }
    let file = args.file.as_deref().ok_or_else(|| Diagnostic::error("name a .play file"))?;
    let script = Script::read(file)?;
    let test = chosen_test(&script, file, args)?;
    let files = args
        .recordings
        .iter()
        .map(|path| find_some(path, &is_recording, "recording"))
        .collect::<Result<Vec<_>>>()?
        .concat();
    let recordings = files.iter().map(|path| Recording::open(path)).collect::<Result<Vec<_>>>()?;
    let suite = Suite::prepare(script, &args.games, &args.games.set, &[])?;
    let suite = suite.ok_or_else(|| no_game(file))?;
    let game = match &suite.compiled {
        Ok(compiled) => &compiled.description,
        Err(error) => {
            warn(format!("error: the game didn't start: {error}"));
            return Ok(Status::Error);
        }
    };
    let (threads, ticker) =
        (args.jobs.map_or_else(parallel::default_threads, usize::from), Ticker::new());
    let fitting = Fitting {
        script: &suite.script,
        test,
        launcher: &*suite.launcher,
        game,
        seeds: args.seeds.clone(),
        threads,
    };
    let fit = fitting.fit(&recordings, &|state| ticker.tell("a persona", state))?;
    if fit.misfit > POOR_FIT {
        warn(Diagnostic::warning(
            "no persona plays quite like these recordings; this is only the nearest",
        ));
    }
    let text = if args.json {
        document(&fit, recordings.len())
    } else {
        declaration(&fit, recordings.len())
    };
    _ = writeln!(std::io::stdout(), "{text}");
    Ok(Status::Passed)
}

fn declaration(Fit { persona, ranges, misfit }: &Fit, plays: usize) -> String {
    let range = |(name, range): (&&str, &[f64; 2])| match *range {
        [0.0, 1.0] => format!("# {name}: these plays say nothing of it\n"),
        [low, high] => format!("# {name}: {low} to {high} fits about as well\n"),
    };
    let ranges: String = WEIGHTS.iter().zip(ranges).map(range).collect();
    format!(
        "# Fitted to {plays} recordings, with a misfit of {}.\n{ranges}persona fitted({persona})",
        brief(*misfit)
    )
}

fn document(Fit { persona, ranges, misfit }: &Fit, plays: usize) -> String {
    let each = WEIGHTS.iter().zip(persona.weights()).zip(ranges);
    let weights: Map<_, _> = each
        .map(|((name, value), range)| (name.to_string(), json!({"value": value, "range": range})))
        .collect();
    json!({"version": 1, "recordings": plays, "misfit": misfit, "weights": weights}).to_string()
}
