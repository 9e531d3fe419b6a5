//! `playproof coverage`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use glob::Pattern;
use playproof_code::coverage::{Selection, is_lcov, measure};
use playproof_code::shown;
use playproof_core::finding::{Finding, Reason};
use playproof_runner::Result;
use playproof_runner::console::Group;
use playproof_runner::results::{ALL_SUBJECTS, Status, TestResult};

use crate::reporting::Reporting;
use crate::values::parse_percent;

#[derive(clap::Args)]
#[command(mut_arg("jobs", |it| it.hide(true)), mut_arg("filter", |it| it.hide(true)))]
pub struct Args {
    /// LCOV files, patterns, and folders to search for them. Each folder is also
    /// summed up on its own
    #[arg(value_name = "LCOV", required = true)]
    paths: Vec<PathBuf>,
    /// Count only the source files that match: 'src/*.c'
    #[arg(long, value_name = "PATTERN")]
    only: Vec<Pattern>,
    /// Leave out the source files that match
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<Pattern>,
    /// Fail if all runs together reach fewer of the lines [default: any]
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    at_least: Option<f64>,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn execute(args: &Args) -> Result<Status> {
    args.reporting.forget_last_run();
    args.reporting.refuse_filter("--only and --exclude select source files")?;
    let (mut files, mut seen) = (Vec::new(), BTreeSet::new());
    for path in &args.paths {
        let found = playproof_traces::find_some(path, &is_lcov, "LCOV file")?;
        files.extend(
            found.into_iter().filter(|it| seen.insert(it.canonicalize().unwrap_or(it.clone()))),
        );
    }
    let selection = Selection { only: args.only.clone(), exclude: args.exclude.clone() };
    let coverage = measure(&files, &selection)?;
    args.reporting.say(format!("{coverage}\n"));
    let percent = coverage.merged.lines.percent.unwrap_or(0.0);
    let shortfall = match args.at_least {
        Some(least) if percent < least => {
            Some(format!("{} of the lines ran, which is under {least}%", shown(percent)))
        }
        None if percent == 0.0 => Some("no line ran".to_owned()),
        _ => None,
    };
    let finding = shortfall.map(|message| Finding::new(Reason::Violated, message));
    let results = [TestResult::new("line coverage".into(), None, ALL_SUBJECTS, finding)];
    args.reporting.say(Group(&results));
    let section = ("coverage", serde_json::to_value(&coverage).unwrap_or_default());
    args.reporting.finish_in_full(&results, None, &[section])
}
