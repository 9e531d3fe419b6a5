//! `playproof run`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use playproof_input::printable;
use playproof_lang::Script;
use playproof_runner::Result;
use playproof_runner::models::Priors;
use playproof_runner::recordings::capture::Policy;
use playproof_runner::results::Status;
use playproof_runner::run::{Options, Run};
use playproof_runner::suite::{Suite, find_files};

use crate::film::Filming;
use crate::games::Games;
use crate::reporting::{Reporting, warn, warn_of_idle};
use crate::sharding::Sharding;
use crate::values::{parse_seeds, parse_workers};

#[derive(clap::Args)]
pub struct Args {
    /// Test files, and folders to search for .play files
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Play these seeds, both ends included, in place of each test's own
    #[arg(long, value_name = "A..B", value_parser = parse_seeds)]
    seeds: Option<RangeInclusive<u64>>,
    /// Write this value at each step to a CSV file in the output folder. `all` stands for every
    /// field of `me` and `game`, and all that the properties read
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    trace: Vec<String>,
    /// Show each decision: the step, the agent, its action and its goals
    #[arg(long)]
    decisions: bool,
    /// Which episodes leave a recording in the output folder
    #[arg(long, value_name = "WHICH", default_value = "failures")]
    record: Record,
    #[command(flatten)]
    sharding: Sharding,
    /// Go on with the interrupted run in the output folder, if there is one
    #[arg(long)]
    resume: bool,
    /// Only list the tests and their seeds. No game starts
    #[arg(long, conflicts_with_all = ["json", "junit"])]
    list: bool,
    /// Let `solve` start from this learnt model, or from each test's own in this folder
    #[arg(long, value_name = "PATH")]
    model: Option<PathBuf>,
    /// Copies of the game that share a long search in a game with only inputs [default: 4 in pygame, Godot and on the web]
    #[arg(long, value_name = "N", value_parser = parse_workers)]
    workers: Option<usize>,
    #[command(flatten)]
    games: Games,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    filming: Filming,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Record {
    Failures,
    All,
    None,
}

impl From<Record> for Policy {
    fn from(record: Record) -> Self {
        match record {
            Record::Failures => Self::Failures,
            Record::All => Self::All,
            Record::None => Self::None,
        }
    }
}

pub fn execute(args: &Args) -> Result<Status> {
    let Args { reporting, games, sharding, .. } = args;
    let build = (!args.list).then(|| sharding.begin(reporting)).transpose()?;
    // Every file is parsed before any game starts, so a slip in the last one costs no waiting.
    let files = find_files(&args.paths, "play", &reporting.out)?;
    let scripts = files.iter().map(|path| Script::read(path)).collect::<Result<Vec<_>>>()?;
    let Some(build) = build else { return Ok(list(&scripts, args)) };
    let has_none = |script: &Script| script.tests().next().is_none();
    if !scripts.iter().all(has_none) {
        warn_of_idle(&args.paths, &scripts, has_none, "there is no `test` in this file");
    }
    let priors = args.model.as_deref().map(Priors::read).transpose()?.unwrap_or_default();
    let mut suites = Vec::new();
    let mut warned = std::collections::BTreeSet::new();
    for script in scripts {
        for case in &script.system.manual {
            warn(format!("MANUAL  {}: waits for a person's verdict", printable(&case.name)));
        }
        let Some(suite) = Suite::prepare(script, games, &games.set, &args.trace)? else { continue };
        let warnings = suite.launcher.warnings().iter().map(ToString::to_string);
        warnings.filter(|warning| warned.insert(warning.clone())).for_each(warn);
        suites.push(suite);
    }
    let options = Options {
        seeds: args.seeds.clone(),
        filter: reporting.filter.clone(),
        threads: reporting.threads(),
        out: reporting.out.clone(),
        decisions: args.decisions,
        record: args.record.into(),
        resume: args.resume,
    };
    let run = Run::new(&suites, &options).only(sharding.shard).of_build(build);
    let run = run.knowing(priors).with_workers(args.workers);
    match (run.episodes(), &options.filter) {
        (0, _) if files.is_empty() => {
            warn("There is no .play file here; `playproof init` writes one.")
        }
        (0, _) if sharding.shard.is_some() => warn("No episode falls to this shard."),
        (0, Some(filter)) => warn(format!("No test has {filter:?} in its name.")),
        (0, None) => warn("There is no `test` in these files."),
        _ => {}
    }
    let mut progress = reporting.progress(run.episodes());
    let concluded = run.play(&mut progress)?;
    let open = progress.finish();
    let game = args.filming.access(games, &reporting.out);
    Ok(sharding.conclude(reporting.finish_run(concluded, &game)?, &open))
}

fn list(scripts: &[Script], Args { reporting, seeds, .. }: &Args) -> Status {
    let mut status = Status::Inconclusive;
    for (name, site, own_seeds) in scripts.iter().flat_map(Script::tests) {
        if reporting.filter.as_ref().is_none_or(|filter| name.contains(filter)) {
            let (line, _) = site.source.position(site.span.start);
            let (first, last) = seeds.clone().unwrap_or(own_seeds).into_inner();
            let entry = format!("{}:{line}: {name} (seeds {first}..{last})", site.source.name);
            reporting.say(format!("{}\n", printable(&entry)));
            status = Status::Passed;
        }
    }
    if status != Status::Passed {
        warn("There is no test here, or none that --filter lets through.");
    }
    status
}
