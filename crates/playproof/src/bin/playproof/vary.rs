//! `playproof vary`.

use std::io::Write;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use playproof_core::finding::{Finding, Reason, Verdict};
use playproof_input::printable;
use playproof_lab::Level;
use playproof_lab::mutation::{Change, Mutant, mutants};
use playproof_lang::{Setting, error_at};
use playproof_runner::Result;
use playproof_runner::console::Group;
use playproof_runner::output::{Stems, write_file};
use playproof_runner::recordings::capture::Policy;
use playproof_runner::results::{Excused, Status, TestResult};
use playproof_runner::run::{Listener, Options, Run};
use playproof_runner::suite::Suite;
use serde_json::json;

use crate::games::Games;
use crate::reporting::{Reporting, warn};
use crate::values::parse_seeds;

#[derive(clap::Args)]
pub struct Args {
    /// A test file whose game is `lab`
    file: PathBuf,
    /// What to change. The tests should pass the first two, and catch the others
    #[arg(
        long,
        value_name = "WHAT",
        value_delimiter = ',',
        default_value = "move,walls,rewire,cut"
    )]
    changes: Vec<Kind>,
    /// How many mutants to make of the layout, and at most how many of the logic
    #[arg(long, value_name = "N", default_value = "50", value_parser = crate::values::parse_count::<NonZeroUsize>)]
    mutants: NonZeroUsize,
    /// The seed that picks the mutants
    #[arg(long, value_name = "N", default_value = "1")]
    mutant_seed: u64,
    /// Play these seeds, both ends included, in place of each test's own
    #[arg(long, value_name = "A..B", value_parser = parse_seeds)]
    seeds: Option<RangeInclusive<u64>>,
    #[command(flatten)]
    games: Games,
    #[command(flatten)]
    reporting: Reporting,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Kind {
    /// Move objects within their rooms, and doors along their walls
    Move,
    /// Add and remove walls, with the same rooms joined
    Walls,
    /// Give a link another door or another button
    Rewire,
    /// Remove a link
    Cut,
}

/// One of the two things that are measured.
struct Measure {
    /// What its mutants are called.
    stem: &'static str,
    /// The name of its results.
    name: &'static str,
    /// Its field in the JSON document, and its word in the summary.
    key: &'static str,
    title: &'static str,
    changes: [(Kind, Change); 2],
    wants_failure: bool,
}

const MEASURES: [Measure; 2] = [
    Measure {
        stem: "layout",
        name: "the tests pass on a changed layout",
        key: "robustness",
        title: "Robustness",
        changes: [(Kind::Move, Change::Move), (Kind::Walls, Change::Walls)],
        wants_failure: false,
    },
    Measure {
        stem: "logic",
        name: "the tests catch changed logic",
        key: "mutation_score",
        title: "Mutation score",
        changes: [(Kind::Rewire, Change::Rewire), (Kind::Cut, Change::Cut)],
        wants_failure: true,
    },
];

pub fn execute(args: &Args) -> Result<Status> {
    let reporting = &args.reporting;
    reporting.forget_last_run();
    let original = prepare(args, None)?;
    original.launcher.warnings().iter().for_each(warn);
    let level = match original.launcher.files().pop().filter(|_| original.game.name == "lab") {
        Some((_, source)) => Level::from_text(&source.name, &source.text)?,
        None => {
            return Err(error_at(&original.game.site, "only the levels of `lab` can be varied"));
        }
    };
    let baseline = play(args, original, &folder(args).join("baseline"), Policy::Failures)?;
    if Status::of(&baseline) != Status::Passed {
        baseline
            .chunk_by(|a, b| a.identity() == b.identity())
            .for_each(|it| reporting.say(Group(it)));
        warn(match &baseline[..] {
            [] => "There is no test to play here, or none that --filter lets through.",
            _ => "The tests must pass on the level as it is, before any mutant can be judged.",
        });
        return reporting.finish_with_report(&baseline, None);
    }
    let (mut results, mut sections, mut summary) = (Vec::new(), Vec::new(), String::new());
    for measure in &MEASURES {
        let chosen = measure.changes.iter().filter(|it| args.changes.contains(&it.0));
        let changes: Vec<Change> = chosen.map(|it| it.1).collect();
        if changes.is_empty() {
            continue;
        }
        let made = mutants(&level, &changes, args.mutants.get(), args.mutant_seed)?;
        if made.is_empty() {
            warn(format!("The level allows no such change of its {}.", measure.stem));
            continue;
        }
        let judged = judge_all(args, measure, &made)?;
        let (passed, all) = (judged.iter().filter(|it| it.finding.is_none()).count(), judged.len());
        summary +=
            &format!("{}: {passed} of {all} mutants ({}%)\n", measure.title, 100 * passed / all);
        sections.push((measure.key, json!({"passed": passed, "mutants": all})));
        results.extend(judged);
    }
    reporting.say(format_args!("\n{summary}"));
    reporting.finish_in_full(&results, None, &sections)
}

fn folder(args: &Args) -> PathBuf {
    let stem = args.file.file_stem().unwrap_or_default().to_string_lossy();
    args.reporting.out.join("mutants").join(Stems::default().unique(&stem))
}

/// The file's tests, on this level or else on their own.
fn prepare(args: &Args, level: Option<&Path>) -> Result<Suite> {
    let mut games = args.games.clone();
    let value = level.map(|path| path.to_string_lossy().as_ref().into());
    games.set.extend(value.map(|value| Setting { key: "level".into(), value, site: None }));
    games.suite(&args.file)
}

fn play(args: &Args, suite: Suite, out: &Path, record: Policy) -> Result<Vec<TestResult>> {
    let options = Options {
        seeds: args.seeds.clone(),
        filter: args.reporting.filter.clone(),
        threads: args.reporting.threads(),
        out: out.to_owned(),
        decisions: false,
        resume: false,
        record,
    };
    Run::new(&[suite], &options).play_quietly()
}

fn judge_all(args: &Args, measure: &Measure, mutants: &[Mutant]) -> Result<Vec<TestResult>> {
    let mut progress = args.reporting.progress(mutants.len() as u64);
    let mut results = Vec::new();
    for (number, mutant) in (1..).zip(mutants) {
        let out = folder(args).join(format!("{}-{number}", measure.stem));
        let path = out.with_extension("csv");
        write_file(&path, |file| file.write_all(mutant.text.as_bytes()))?;
        let record = if measure.wants_failure { Policy::None } else { Policy::Failures };
        let played = play(args, prepare(args, Some(&path))?, &out, record)?;
        results.push(judge(measure, mutant, &path, &played));
        progress.episode();
    }
    progress.group(&Group(&results));
    Ok(results)
}

/// The result for one mutant, of the results of its tests.
fn judge(measure: &Measure, mutant: &Mutant, path: &Path, played: &[TestResult]) -> TestResult {
    let excused = Excused::new(played);
    let faults = played.iter().filter(|it| it.finding.is_some() && !excused.contains(it));
    let worst = faults.rev().max_by_key(|it| it.verdict());
    let mut result = TestResult::new(measure.name.into(), None, path.to_string_lossy(), None);
    let changes = mutant.changes.join(", ");
    match worst {
        None if !measure.wants_failure => {}
        Some(worst) if !measure.wants_failure => {
            let TestResult { name, subject, finding, recording, replay, .. } = worst.clone();
            result = TestResult { finding, recording, replay, ..result };
            result.notes.push(format!("in \"{name}\" ({subject})"));
            result.notes.push(format!("changes: {changes}"));
        }
        Some(worst) if worst.verdict() == Verdict::Fail => {
            result.details_mut().caught_by = Some(worst.name.to_string());
        }
        _ => {
            let message = format!("no test fails when {}", printable(&changes));
            result.finding = Some(Finding::new(Reason::Violated, message));
        }
    }
    result.details_mut().changes = Some(mutant.changes.clone());
    result
}
