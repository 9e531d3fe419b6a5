//! `playproof mutate`.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use playproof_code::mutate::{Commands, Fate, Mutant, Subject, Workshop};
use playproof_code::{percent, shown};
use playproof_core::finding::{Finding, Reason};
use playproof_input::printable;
use playproof_runner::Result;
use playproof_runner::console::Group;
use playproof_runner::parallel::{in_any_order, locked};
use playproof_runner::results::{Status, TestResult};
use playproof_runner::run::Listener;
use serde_json::json;

use crate::reporting::{Reporting, warn};
use crate::values::{parse_percent, parse_seconds};

#[derive(clap::Args)]
#[command(mut_arg("filter", |it| it.hide(true)))]
#[command(mut_arg("jobs", |it| it.help("How many copies of the project to work in at once [default: 1]")))]
pub struct Args {
    /// A source file in C, C++, C#, Java, JavaScript, TypeScript, Rust, Python or GDScript. It is never written
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// Mutate this function [default: the whole file]
    #[arg(long, value_name = "NAME")]
    function: Vec<String>,
    /// Mutate these lines, both ends included
    #[arg(long, value_name = "A..B", value_parser = parse_lines)]
    lines: Vec<RangeInclusive<u64>>,
    /// The shell command that builds the game. A mutant that fails it doesn't count
    #[arg(long, value_name = "COMMAND")]
    build: Option<String>,
    /// The shell command that runs the tests, and fails if one does
    #[arg(long, value_name = "COMMAND", required_unless_present = "list")]
    test: Option<String>,
    /// The project's folder. It is copied, and the commands run in the copy
    #[arg(long, value_name = "DIR", default_value = ".")]
    root: PathBuf,
    /// How long a mutant's tests may take [default: five times the baseline's, and at least 10]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,
    /// Fail if a smaller share of the mutants is killed
    #[arg(long, value_name = "PERCENT", default_value = "100", value_parser = parse_percent)]
    at_least: f64,
    /// Only list the mutants
    #[arg(long, conflicts_with_all = ["json", "junit"])]
    list: bool,
    #[command(flatten)]
    reporting: Reporting,
}

fn parse_lines(text: &str) -> std::result::Result<RangeInclusive<u64>, &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let ends = first.trim().parse().ok().zip(last.trim().parse().ok());
    let range =
        ends.map(|(first, last)| first..=last).filter(|it| *it.start() > 0 && !it.is_empty());
    range.ok_or("expected a line, or a range such as 10..40")
}

pub fn execute(args: &Args) -> Result<Status> {
    let reporting = &args.reporting;
    if !args.list {
        reporting.forget_last_run();
    }
    reporting.refuse_filter("--function and --lines select mutants")?;
    let subject = Subject::read(&args.file)?;
    let mutants = subject.mutants(&args.function, &args.lines)?;
    let file = args.file.to_string_lossy();
    let Some(test) = args.test.as_deref().filter(|_| !args.list) else {
        mutants.iter().for_each(|mutant| reporting.say(format!("{}:{mutant}\n", printable(&file))));
        if mutants.is_empty() {
            warn("There is nothing to mutate here.");
            return Ok(Status::Inconclusive);
        }
        return Ok(Status::Passed);
    };
    let (build, timeout) = (args.build.as_deref(), args.timeout);
    let commands = Commands {
        root: &args.root,
        skipped: &reporting.out,
        build,
        test,
        timeout,
        show: |output| warn(output),
    };
    let fates = try_all(&subject, &mutants, &commands, reporting)?;
    let count = |fate| fates.iter().filter(|it| **it == fate).count();
    let [survived, timed_out, unviable] =
        [Fate::Survived, Fate::TimedOut, Fate::Unviable].map(count);
    let (viable, killed) = (fates.len() - unviable, fates.len() - unviable - survived);
    let score = percent(killed, viable);
    let judged = || mutants.iter().zip(&fates);
    for (mutant, _) in judged().filter(|(_, fate)| **fate == Fate::Survived) {
        reporting.say(format!("SURVIVED  {}:{mutant}\n", printable(&file)));
    }
    let finding = match score {
        None => Some(Finding::new(Reason::EmptyTrace, "there is no mutant that builds")),
        Some(score) => {
            let account = format!("{killed} of {viable} mutants were killed: {}", shown(score));
            reporting.say(format!(
                "{account} ({timed_out} by the timeout; {unviable} more didn't build)\n"
            ));
            let shortfall = format!("{account}, which is under {}%", args.at_least);
            (score < args.at_least).then(|| Finding::new(Reason::Violated, shortfall))
        }
    };
    let listed = judged().map(|(mutant, fate)| {
        let mut entry = json!(mutant);
        entry["fate"] = json!(fate);
        entry
    });
    let section = json!({"killed": killed, "viable": viable, "percent": score, "mutants": listed.collect::<Vec<_>>()});
    let results = [TestResult::new("mutation score".into(), None, &*file, finding)];
    reporting.say(Group(&results));
    reporting.finish_in_full(&results, None, &[("mutation", section)])
}

fn try_all(
    subject: &Subject,
    mutants: &[Mutant],
    commands: &Commands<'_>,
    reporting: &Reporting,
) -> Result<Vec<Fate>> {
    let copies = reporting.jobs.map_or(1, usize::from).min(mutants.len());
    warn(format!("{} mutants. The baseline comes first, in a copy of the project.", mutants.len()));
    let (waiting, fates) =
        (Mutex::new(mutants.iter().enumerate()), Mutex::new(vec![Fate::Unviable; mutants.len()]));
    let progress = Mutex::new(reporting.progress(mutants.len() as u64));
    in_any_order(copies, 0..copies, |(): &mut (), _| {
        let workshop = Workshop::open(subject, commands)?;
        for (place, mutant) in std::iter::from_fn(|| locked(&waiting).next()) {
            let fate = workshop.try_out(mutant)?;
            locked(&fates)[place] = fate;
            locked(&progress).episode();
        }
        workshop.close()
    })?;
    Ok(std::mem::take(&mut locked(&fates)))
}
