//! `playproof load`.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use playproof_experience::NANOS_A_SECOND;
use playproof_experience::load::Span;
use playproof_input::Diagnostic;
use playproof_runner::Result;
use playproof_runner::measures::MOST_PICTURED;
use playproof_runner::results::{Status, TestResult};
use playproof_studies::events;
use playproof_traces::{Lines, find_some, holds_trace, is_trace_name};

use super::{ranking, within};
use crate::check::ReadingArgs;
use crate::reporting::{Reporting, warn};

#[derive(clap::Args)]
pub struct Args {
    /// Tables with the columns `event`, `start`, and `end` or `duration`: files, folders or patterns
    #[arg(value_name = "EVENTS", required = true)]
    paths: Vec<PathBuf>,
    /// When the task starts and ends, in place of a row for the event `task`
    #[arg(long, value_name = "START..END", value_parser = parse_task, allow_hyphen_values = true)]
    task: Option<(f64, f64)>,
    /// Which event holds attention when several overlap, the strongest first [default: as they appear]
    #[arg(long, value_name = "A,B,...", value_delimiter = ',')]
    priority: Vec<String>,
    /// The length of the sliding window
    #[arg(long, value_name = "SECONDS", default_value_t = 10.0, value_parser = within(1e-6..=1e9))]
    window: f64,
    /// Check that the load over the task is in this range, both ends included
    #[arg(long, value_name = "LOW..HIGH", value_parser = parse_range)]
    range: Option<RangeInclusive<f64>>,
    /// Check the same of the busiest window
    #[arg(long, value_name = "LOW..HIGH", value_parser = parse_range)]
    peak: Option<RangeInclusive<f64>>,
    #[command(flatten)]
    reading: ReadingArgs,
    #[command(flatten)]
    reporting: Reporting,
}

fn parse_ends(text: &str) -> std::result::Result<(f64, f64), &'static str> {
    let number = |text: &str| text.trim().parse().ok().filter(|it: &f64| it.is_finite());
    match text.split_once("..").and_then(|(low, high)| number(low).zip(number(high))) {
        None => Err("expected two numbers with `..` between them"),
        Some((low, high)) if high < low => Err("it ends before it starts"),
        Some(ends) => Ok(ends),
    }
}

fn parse_task(text: &str) -> std::result::Result<(f64, f64), &'static str> {
    Some(parse_ends(text)?).filter(|(start, end)| start < end).ok_or("the task has zero length")
}

fn parse_range(text: &str) -> std::result::Result<RangeInclusive<f64>, &'static str> {
    let (low, high) = parse_ends(text)?;
    (low >= 0.0 && high <= 1.0).then_some(low..=high).ok_or("a load is a share, from 0 to 1")
}

pub fn execute(args: &Args) -> Result<Status> {
    let (mut tasks, Args { reading, reporting, .. }) = (Vec::new(), args);
    reporting.forget_last_run();
    let start = [events::start_column(&reading.options())?.to_owned()];
    let is_table = |path: &Path| is_trace_name(path) || holds_trace(path, &start);
    for path in &args.paths {
        for file in find_some(path, &is_table, "table of events")? {
            let (read, warnings) =
                events::read(Lines::open(&file, reading.encoding)?, &reading.options(), args.task)?;
            warnings.iter().for_each(warn);
            tasks.extend(read);
        }
    }
    if tasks.is_empty() {
        return Err(Diagnostic::error("there is no table of events here"));
    }
    let (kinds, window) = (
        events::kinds(&tasks, &args.priority)?,
        (args.window * NANOS_A_SECOND as f64).round() as i64,
    );
    let mut results = Vec::new();
    for task in tasks
        .iter()
        .filter(|task| reporting.filter.as_ref().is_none_or(|it| task.subject.contains(it)))
    {
        let (ledger, mut measured) = task.account(&kinds, window);
        let checks = [(Span::Task, &args.range), (Span::Peak, &args.peak)];
        let finding = checks
            .into_iter()
            .find_map(|(span, range)| events::out_of_range(&ledger, span, range.as_ref()?));
        let mut result = TestResult::new("cognitive load".into(), None, &*task.subject, finding);
        measured.pictures.retain(|_| results.len() < MOST_PICTURED || result.finding.is_some());
        measured.attach(&mut result);
        results.push(result);
    }
    ranking::show(&results, reporting);
    reporting.finish_with_report(&results, None)
}
