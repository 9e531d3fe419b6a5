//! `playproof explore`.

use std::num::{NonZeroU16, NonZeroU64};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::NonEmptyStringValueParser;
use playproof_runner::Result;
use playproof_runner::explore::{Coverages, Expedition, Options, Part};
use playproof_runner::results::Status;

use crate::film::{Filming, source_folders};
use crate::games::Games;
use crate::reporting::{Reporting, warn};
use crate::sharding::Sharding;
use crate::values::{parse_allowance, parse_seeds, parse_time, parse_workers};

const DEFAULT_BUDGET: u64 = 50_000;

#[derive(clap::Args)]
pub struct Args {
    /// A pygame game's .py file, a Godot project's folder or .pck, a web game's .html file or URL, or a .play file: its game, set-up and properties, but not its tests
    file: PathBuf,
    /// Explore with each of these seeds, both ends included
    #[arg(long, value_name = "A..B", value_parser = parse_seeds, default_value = "1")]
    seeds: RangeInclusive<u64>,
    /// The game steps for each seed, on all branches together [default: 50000, or no limit with --time]
    #[arg(long, visible_alias = "steps", value_name = "STEPS", value_parser = crate::values::parse_count::<NonZeroU64>)]
    budget: Option<NonZeroU64>,
    /// How long to explore for, with all seeds together, such as 90s, 10m or 2h
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    time: Option<Duration>,
    /// Replay the routes in this folder first, and keep this run's there for the next
    #[arg(long, value_name = "FOLDER", conflicts_with = "random")]
    corpus: Option<PathBuf>,
    /// Search with this random stream of each seed, while other machines take other numbers
    #[arg(long, value_name = "K", requires = "corpus", value_parser = crate::values::parse_count::<NonZeroU16>)]
    stream: Option<NonZeroU16>,
    /// Don't search: replay the corpus with the files of all its streams, and report on that
    #[arg(long, requires = "corpus", conflicts_with_all = ["stream", "budget", "time"])]
    join: bool,
    /// Copies of the game that share each seed's search [default: up to 4 in pygame, Godot and on the web, or with --time enough for every core]
    #[arg(long, value_name = "N", value_parser = parse_workers)]
    workers: Option<usize>,
    /// Who plays [default: the game's first agent]
    #[arg(long, value_name = "ID")]
    agent: Option<String>,
    /// Also look for a softlock: a state from which this, such as `game.won`, can no longer be met
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    goal: Option<String>,
    /// The further steps for each seed's search for a softlock
    #[arg(long, value_name = "STEPS", default_value = "500000", requires = "goal", value_parser = crate::values::parse_count::<NonZeroU64>)]
    goal_budget: NonZeroU64,
    /// A hint: a number or a condition of which more is progress, such as `me.score`. Repeatable
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    progress: Vec<String>,
    /// Choose every action at random instead, as a baseline
    #[arg(long, conflicts_with_all = ["progress", "goal"])]
    random: bool,
    /// Leave out the properties and checks on movement whose name contains this. Repeatable
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new())]
    skip: Vec<String>,
    /// How long to shrink each failure for, at most
    #[arg(long, value_name = "SECONDS", default_value = "15", value_parser = parse_allowance)]
    shrink_time: Duration,
    #[command(flatten)]
    sharding: Sharding,
    #[command(flatten)]
    games: Games,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    filming: Filming,
}

pub fn execute(args: &Args) -> Result<Status> {
    let Args { reporting, games, file, sharding, .. } = args;
    let build = sharding.begin(reporting)?;
    let suite = games.suite(file)?;
    suite.launcher.warnings().iter().for_each(warn);
    let has_no_end = args.time.is_none() && !args.join;
    let whole = if args.join { Part::Join } else { Part::Whole };
    let options = Options {
        seeds: args.seeds.clone(),
        budget: args.budget.map(NonZeroU64::get).or(has_no_end.then_some(DEFAULT_BUDGET)),
        may_end_early: has_no_end && args.budget.is_none(),
        time: args.time,
        corpus: args.corpus.clone(),
        part: args.stream.map_or(whole, |it| Part::Stream(it.get())),
        sources: source_folders(&suite),
        agent: args.agent.clone(),
        progress: args.progress.clone(),
        is_random: args.random,
        goal: args.goal.clone(),
        goal_budget: args.goal_budget.get(),
        skipped: args.skip.clone(),
        shard: sharding.shard,
        build,
        filter: reporting.filter.clone(),
        shrink_time: args.shrink_time,
        threads: reporting.threads(),
        workers: args.workers,
        out: reporting.out.clone(),
    };
    let expedition = Expedition::new(&suite, &options)?;
    let seeds = expedition.seeds();
    match sharding.shard {
        Some(_) if seeds == 0 => warn("No seed falls to this shard."),
        None if seeds == 0 => warn("No check has a name that --filter and --skip let through."),
        _ => {}
    }
    let mut progress = reporting.progress(seeds);
    crate::signals::stop_gently();
    let results = expedition.announcing(progress.remarks()).play(&mut progress)?;
    let open = progress.finish();
    reporting.say(Coverages(&results));
    let mut game = args.filming.access(games, &reporting.out);
    game.folders = source_folders(&suite);
    Ok(sharding.conclude(reporting.finish_with_game(&results, None, &[], &game)?, &open))
}
