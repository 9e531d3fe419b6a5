//! `playproof doctor`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use playproof_core::finding::Finding;
use playproof_input::printable;
use playproof_protocol::Description;
use playproof_remote::doctor::{Health, Outcome, examine};
use playproof_runner::Result;
use playproof_runner::results::{Status, TestResult};

use crate::games::Games;
use crate::reporting::{Reporting, warn};
use crate::values::parse_seeds;

#[derive(clap::Args)]
#[command(mut_arg("filter", |arg| arg.hide(true)), mut_arg("jobs", |arg| arg.hide(true)))]
pub struct Args {
    /// A test file. A `game` line is all it needs
    file: PathBuf,
    /// The seeds to try, both ends included
    #[arg(long, value_name = "A..B", value_parser = parse_seeds, default_value = "1..2")]
    seeds: RangeInclusive<u64>,
    /// The most random steps to play on each seed
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    steps: u32,
    #[command(flatten)]
    games: Games,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn execute(args: &Args) -> Result<Status> {
    let Args { file, games, reporting, .. } = args;
    let subject = file.display().to_string();
    reporting.forget_junit();
    reporting.refuse_filter("every stage is examined")?;
    let suite = games.suite(file)?;
    suite.launcher.warnings().iter().for_each(warn);
    let mut results = Vec::new();
    let mut report = |stage: &'static str, outcome: Outcome| {
        let (word, message) = match &outcome {
            Ok((Health::Ok, message)) => ("ok", message),
            Ok((Health::Skipped, message)) => ("skipped", message),
            Ok((Health::Warning, message)) => ("WARNING", message),
            Err(finding) => ("FAILED", &finding.message),
        };
        let lines: Vec<_> = message.lines().map(printable).collect();
        reporting.say(format_args!("{word:8} {stage}: {}\n", lines.join("\n         ")));
        let mut result = TestResult::new(stage.into(), None, &*subject, None);
        match outcome {
            Ok((Health::Skipped, _)) => return,
            Ok((Health::Warning, message)) => result.details_mut().warning = Some(message),
            outcome => result.finding = outcome.err(),
        }
        results.push(result);
    };
    match &suite.compiled {
        Err(error) => report("start", Err(Finding::of_game(error.clone()))),
        Ok(compiled) => {
            report("start", Ok((Health::Ok, summary(&compiled.description))));
            report(
                "tests",
                Ok(match compiled.tests.len() {
                    0 => (Health::Skipped, "the file has none".into()),
                    count => (
                        Health::Ok,
                        format!("{count} test(s) use only names that the game declares"),
                    ),
                }),
            );
            examine(
                &mut || suite.launcher.launch(),
                args.seeds.clone(),
                args.steps as usize,
                &mut report,
            );
        }
    }
    reporting.finish(&results)
}

fn summary(game: &Description) -> String {
    let (agents, actions, kinds) = (game.agents.len(), game.actions.len(), game.kinds.len());
    format!(
        "`{}` has {agents} agent(s), {actions} action(s) and {kinds} kind(s) of entity",
        game.name
    )
}
