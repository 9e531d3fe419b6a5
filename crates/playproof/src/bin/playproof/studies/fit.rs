//! `playproof fit`.

use std::io::Write;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use playproof_experience::persona::WEIGHTS;
use playproof_input::{Diagnostic, printable};
use playproof_lang::Script;
use playproof_recording::is_recording;
use playproof_runner::results::Status;
use playproof_runner::suite::Suite;
use playproof_runner::{Result, parallel};
use playproof_studies::fit::{Fit, Fitting, Kind, Reading};
use playproof_studies::statistics::brief;
use playproof_traces::{find_some, is_trace_name};
use serde_json::{Map, Value, json};

use super::{Ticker, distinct_files, within};
use crate::check::ReadingArgs;
use crate::games::{Games, no_game};
use crate::reporting::warn;
use crate::values::parse_seeds;

const MOST_MARKS: usize = 4;

#[derive(clap::Subcommand)]
enum Other {
    /// Learn affect rules from what players reported, and test them on players left out
    #[command(after_help = crate::EXIT_STATUS)]
    Affect(super::fit_affect::Args),
}

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(mut_arg("by", |it| it.help("The column that names the player [default: player, or one for each file]")))]
pub struct Args {
    #[command(subcommand)]
    other: Option<Other>,
    /// The .play file with a test that does what the players were trying to do
    #[arg(required = true)]
    file: Option<PathBuf>,
    /// Their recordings, or traces of their positions: files, folders or patterns
    #[arg(value_name = "PLAY", required = true)]
    plays: Vec<PathBuf>,
    /// How many kinds to group the players into [default: as many as traces show; 1 for recordings]
    #[arg(long, value_name = "N", value_parser = crate::values::parse_count::<usize>)]
    kinds: Option<usize>,
    /// How many of the traces' units of length, such as pixels, are one of the game's
    #[arg(long, value_name = "LENGTH", default_value = "1", value_parser = within(0.000001..=1e9))]
    unit: f64,
    /// How long a step lasts in the traces' time [default: a `step` column, or the players' pace]
    #[arg(long, value_name = "SECONDS", value_parser = within(0.0001..=3600.0))]
    step_length: Option<f64>,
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
    reading: ReadingArgs,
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

/// The files, and whether they are recordings. A folder stands for its recordings if it has any.
fn plays(paths: &[PathBuf]) -> Result<(Vec<PathBuf>, bool)> {
    let files = distinct_files(paths, |path| {
        find_some(path, &is_recording, "recording")
            .or_else(|_| find_some(path, &is_trace_name, "recording or trace"))
    })?;
    match (files.iter().any(|it| is_recording(it)), files.iter().find(|it| !is_recording(it))) {
        (true, Some(trace)) => Err(Diagnostic::error("this is no recording, and the others are")
            .in_path(trace)
            .help("fit recordings and traces apart")),
        (are_recordings, _) => Ok((files, are_recordings)),
    }
}

pub fn execute(args: &Args) -> Result<Status> {
    if let Some(Other::Affect(args)) = &args.other {
        return super::fit_affect::execute(args);
    }
    let file = args.file.as_deref().ok_or_else(|| Diagnostic::error("name a .play file"))?;
    let script = Script::read(file)?;
    let test = chosen_test(&script, file, args)?;
    let (files, are_recordings) = plays(&args.plays)?;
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
    let (plays, count) = if are_recordings {
        (fitting.recorded(&files)?, args.kinds.or(Some(1)))
    } else {
        let (options, encoding) = (args.reading.options(), args.reading.encoding);
        let reading = Reading { options, encoding, unit: args.unit, step_length: args.step_length };
        (reading.read(&files, game)?, args.kinds)
    };
    plays.warnings.iter().for_each(warn);
    let kinds = fitting.fit(&plays, count, &|state| ticker.tell("a persona", state))?;
    let name =
        |place| if kinds.len() == 1 { "fitted".into() } else { format!("kind{}", place + 1) };
    let named: Vec<(String, _)> = kinds.iter().enumerate().map(|it| (name(it.0), it.1)).collect();
    for (name, _) in named.iter().filter(|it| it.1.fit.is_poor) {
        let doubt =
            format!("no persona plays quite like these plays; `{name}` is only the nearest");
        warn(Diagnostic::warning(doubt));
    }
    let text = if args.json {
        document(&named, are_recordings).to_string()
    } else {
        named.iter().map(|(name, kind)| declaration(name, kind)).collect::<Vec<_>>().join("\n\n")
    };
    _ = writeln!(std::io::stdout(), "{text}");
    Ok(Status::Passed)
}

fn declaration(name: &str, Kind { players, plays, marks, fit }: &Kind) -> String {
    let (players, misfit) = (players.len(), brief(fit.misfit));
    let mut text =
        format!("# Fitted to {plays} play(s) of {players} player(s), with a misfit of {misfit}.\n");
    let mark = |(habit, score): &(String, f64)| {
        format!("{} {}", if *score > 0.0 { "more" } else { "less" }, printable(habit))
    };
    if !marks.is_empty() {
        let marks: Vec<_> = marks.iter().take(MOST_MARKS).map(mark).collect();
        text += &format!("# Beside all players: {}.\n", marks.join(", "));
    }
    if fit.is_poor {
        text += "# No persona plays quite like them. This is only the nearest.\n";
    }
    let range = |(name, range): (&&str, &[f64; 2])| match *range {
        [0.0, 1.0] => format!("# {name}: these plays say nothing of it\n"),
        [low, high] => format!("# {name}: {low} to {high} fits about as well\n"),
    };
    text.extend(WEIGHTS.iter().zip(&fit.ranges).map(range));
    format!("{text}persona {name}({})", fit.persona)
}

fn weights(Fit { persona, ranges, .. }: &Fit) -> Map<String, Value> {
    let each = WEIGHTS.iter().zip(persona.weights()).zip(ranges);
    each.map(|((name, value), range)| (name.to_string(), json!({"value": value, "range": range})))
        .collect()
}

fn document(kinds: &[(String, &Kind)], are_recordings: bool) -> Value {
    let entry = |(name, Kind { players, plays, marks, fit }): &(String, &Kind)| {
        json!({
            "name": name,
            "players": players,
            "plays": plays,
            "habits": marks.iter().cloned().collect::<Value>(),
            "misfit": fit.misfit,
            "poor": fit.is_poor,
            "weights": weights(fit),
        })
    };
    let mut document = json!({"version": 1, "kinds": kinds.iter().map(entry).collect::<Value>()});
    if are_recordings {
        document["recordings"] = kinds.iter().map(|it| it.1.plays).sum::<usize>().into();
    }
    if let [(_, only)] = kinds {
        document["misfit"] = only.fit.misfit.into();
        document["weights"] = weights(&only.fit).into();
    }
    document
}
