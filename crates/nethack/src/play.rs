//! `playproof-nethack play`.

use std::io::Write;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use playproof::{Belief, InputError, Program, Results, Slot, Test, Text};

use crate::adapter::schema;
use crate::agent::{self, Fields, Notes};
use crate::home::Home;
use crate::lore::Lore;
use crate::nle;

const INVARIANTS: &str = include_str!("../play/invariants.play");
const MOST_SEEDS: u64 = 1_000_000;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub games: Games,
    /// Print the results as one JSON document, and all else on standard error
    #[arg(long)]
    json: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// The folder for the report, and for a recording of every game
    #[arg(long, value_name = "DIR", default_value = "playproof-out")]
    out: PathBuf,
    /// How many games to play at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Show each decision: the step, the action and its goals
    #[arg(long)]
    decisions: bool,
}

/// Which games to play.
#[derive(clap::Args)]
pub struct Games {
    /// Play these seeds, both ends included
    #[arg(long, value_name = "A..B", default_value = "1", value_parser = parse_seeds)]
    pub seeds: RangeInclusive<u64>,
    /// End a game after this many turns, if the hero lives so long
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = clap::value_parser!(u32).range(2..))]
    turns: u32,
    /// In place of the agent, press this many keys at random
    #[arg(long, value_name = "N", conflicts_with = "turns", value_parser = clap::value_parser!(u32).range(1..))]
    random_keys: Option<u32>,
    /// Set one of the game's parameters: role, wizard, spawn, layout, options or transcript
    #[arg(long, value_name = "KEY=VALUE", value_parser = parse_setting)]
    set: Vec<(String, playproof::Value)>,
}

fn parse_seeds(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match (first.trim().parse::<u64>(), last.trim().parse::<u64>()) {
        (Ok(first), Ok(last)) if first > last => Err("the first seed is past the last".into()),
        (Ok(first), Ok(last)) if last - first < MOST_SEEDS => Ok(first..=last),
        (Ok(_), Ok(_)) => Err(format!("one run plays at most {MOST_SEEDS} seeds")),
        _ => Err("expected a seed, or a range such as 1..20".into()),
    }
}

fn parse_setting(text: &str) -> Result<(String, playproof::Value), &'static str> {
    let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE")?;
    let typed =
        value.parse::<bool>().map(Into::into).or_else(|_| value.parse::<i64>().map(Into::into));
    Ok((key.trim().into(), typed.unwrap_or_else(|_| value.into())))
}

impl Games {
    pub fn settings(&self) -> playproof::game::Settings {
        // The agent must never lift so much that it slows down.
        let own = self
            .random_keys
            .is_none()
            .then(|| ("options".into(), "pickup_burden:unencumbered".into()));
        own.into_iter()
            .chain(self.set.iter().map(|(key, value)| (Text::from(key), value.clone())))
            .collect()
    }

    pub fn program(&self) -> Result<Program, InputError> {
        let path = std::env::current_exe().map_err(|why| InputError::error(why.to_string()))?;
        let program = Program::new(path.to_string_lossy()).arg("serve");
        Ok(self.settings().into_iter().fold(program, |it, (key, value)| it.set(key, value)))
    }

    pub fn test(&self) -> Result<Test, InputError> {
        let game = schema::describe();
        // Without the game there is no lore, and each seed's result will say why.
        let lore = Home::installed().and_then(|home| nle::read_lore(&home));
        let notes =
            Notes::new(Arc::new(lore.unwrap_or_else(|_| Lore::default())), Fields::of(&game)?);
        let (name, goal) = match self.random_keys {
            Some(keys) => ("random keys", agent::random::play(keys.into())),
            None => ("the agent plays NetHack", agent::play(self.turns.into())),
        };
        let (turn, score) =
            (Slot::<i64>::of_me(&game, "turn")?, Slot::<i64>::of_me(&game, "score")?);
        let fate = Slot::<Text>::of_me(&game, "fate")?;
        Ok(Test::new(name)
            .goal(goal)
            .notebook(notes)
            .properties("invariants.play", INVARIANTS)
            // Waiting any longer could let a death hide the stall.
            .patience(1)
            .seeds(self.seeds.clone())
            .budget(self.random_keys.map_or(20 * u64::from(self.turns) + 1000, u64::from))
            .measure("depth", |belief: &Belief| Notes::of(belief).map(|notes| notes.deepest))
            .measure("turns", move |belief| belief.me().get(turn))
            .measure("score", move |belief| belief.me().get(score))
            .measure("fate", move |belief| belief.me().get(fate).filter(|it| !it.is_empty())))
    }
}

pub fn execute(args: &Args) -> Result<u8, InputError> {
    let test = args.games.test()?.record_all(&args.out);
    let test = if args.decisions { test.log_decisions() } else { test };
    let results = test.run_program(&args.games.program()?, args.jobs)?;
    let report = match results.write_report(&args.out) {
        Ok(path) => format!("Report: {}", path.display()),
        Err(error) => format!("No report was written: {}", error.message()),
    };
    let account = format!("{}{results}{report}\n", table(&results));
    // A reader that has gone away doesn't change the verdict.
    if args.json {
        _ = std::io::stderr().write_all(account.as_bytes());
        _ = std::io::stdout().write_all(results.to_json().as_bytes());
    } else {
        _ = std::io::stdout().write_all(account.as_bytes());
    }
    args.junit.iter().try_for_each(|file| results.write_junit(file))?;
    Ok(results.exit_code())
}

fn table(results: &Results) -> String {
    let row = |result: playproof::TestResult<'_>| {
        let [depth, turns, score, fate] =
            ["depth", "turns", "score", "fate"].map(|it| result.measured(it));
        let (depth, turns, score) = (depth.as_i64()?, turns.as_i64()?, score.as_i64()?);
        let (seed, fate) = (result.subject(), fate.as_str().unwrap_or("alive"));
        Some(format!("{seed:<10} depth {depth:>2}  {turns:>6} turns  score {score:>6}  {fate}\n"))
    };
    results.iter().filter_map(row).collect()
}
