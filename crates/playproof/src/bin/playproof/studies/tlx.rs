//! `playproof tlx`.

use std::path::PathBuf;

use playproof_input::Diagnostic;
use playproof_runner::Result;
use playproof_runner::measures::Measured;
use playproof_runner::results::{Status, TestResult};
use playproof_studies::statistics::{Sample, brief};
use playproof_studies::tlx::{self, Correlation, Measures, SCALES, Workload};
use playproof_traces::{Lines, TimeColumn};
use serde_json::{Value, json};

use super::{Columns, texts, within};
use crate::check::ReadingArgs;
use crate::reporting::{Reporting, warn};

/// How many scatter plots the report gets, and how many points each.
const MOST_PLOTS: usize = 24;
const MOST_POINTS: usize = 1000;

#[derive(clap::Args)]
pub struct Args {
    /// A table with a row for each participant: six ratings, and perhaps six weights or fifteen pairs
    questionnaire: PathBuf,
    /// Correlate the workload with these measures: an output folder, or a table of participants
    #[arg(long, value_name = "MEASURES")]
    with: Option<PathBuf>,
    /// The highest rating; the lowest is 0 [default: 100]
    #[arg(long, value_name = "N", value_parser = within(1.0..=1000.0))]
    scale: Option<f64>,
    #[command(flatten)]
    reading: ReadingArgs,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn execute(args: &Args) -> Result<Status> {
    let Args { reading, reporting, .. } = args;
    // The measures may come from the output folder.
    reporting.forget_junit();
    let (open, options) = (|path| Lines::open(path, reading.encoding), reading.options());
    if options.time != TimeColumn::Usual || options.time_unit.is_some() {
        return Err(Diagnostic::error(
            "`tlx` reads no times, so it takes no --time or --time-unit",
        ));
    }
    let mut workloads = tlx::score(open(&args.questionnaire)?, &options, args.scale)?;
    workloads.retain(|it| {
        reporting.filter.as_ref().is_none_or(|filter| it.participant.contains(filter))
    });
    let both: Vec<_> = workloads.iter().filter_map(|it| Some((it.raw, it.weighted?))).collect();
    let mut correlations: Vec<_> =
        (both.len() > 3).then(|| Correlation::new("tlx.raw", both)).into_iter().collect();
    if let Some(path) = &args.with {
        let is_output = path.is_dir() || path.extension().is_some_and(|it| it == "json");
        let measures = if is_output {
            Measures::of_output(path)
        } else {
            Measures::of_table(open(path)?, &options)
        }?;
        measures.warnings.iter().for_each(warn);
        let (measured, unmatched) = tlx::correlate(&workloads, &measures)?;
        if !unmatched.is_empty() {
            let message = format!(
                "these participants have no measures, and are left out: {}",
                unmatched.join(", ")
            );
            warn(Diagnostic::warning(message).in_path(path));
        }
        correlations.extend(measured);
    }
    let is_weighted = workloads.iter().any(|it| it.weighted.is_some());
    let against = if is_weighted { "tlx.weighted" } else { "tlx.raw" };
    reporting.say(scores(&workloads));
    if !correlations.is_empty() {
        reporting.say(format!("\nCorrelation with {against}\n{}", strengths(&correlations)));
    }
    let mut results: Vec<_> = workloads.iter().map(result).collect();
    let plot = |it: &Correlation| {
        let (r, points) =
            (it.strength?.0.to_string(), &it.pairs[..it.pairs.len().min(MOST_POINTS)]);
        Some(
            json!({"type": "scatter", "across": it.measure, "up": against, "r": r, "points": points}),
        )
    };
    let pictures = correlations.iter().filter_map(plot).take(MOST_PLOTS).collect();
    results
        .first_mut()
        .into_iter()
        .zip([pictures])
        .for_each(|(first, pictures)| Measured { pictures, ..Measured::default() }.attach(first));
    let row = |it: &Correlation| {
        let (r, p) = it.strength.unzip();
        let (count, interval) = (it.pairs.len(), r.and_then(|r| r.interval));
        json!({"measure": it.measure, "with": against, "count": count, "r": r.map(|r| r.value), "interval": interval, "p": p})
    };
    reporting.finish_in_full(
        &results,
        None,
        &[("correlations", correlations.iter().map(row).collect::<Value>())],
    )
}

fn result(workload: &Workload) -> TestResult {
    let mut result = TestResult::new("NASA TLX".into(), None, &*workload.participant, None);
    let values = SCALES
        .into_iter()
        .zip(workload.ratings)
        .chain([("raw", workload.raw)])
        .chain(workload.weighted.map(|it| ("weighted", it)));
    Measured::mean_of([values.map(|(name, value)| (format!("tlx.{name}"), value)).collect()])
        .attach(&mut result);
    result
}

fn scores(workloads: &[Workload]) -> Columns {
    let mean = |sample: Sample| {
        if sample.count > 0 { sample.estimate().to_string() } else { "none".into() }
    };
    let (raw, weighted) = (
        workloads.iter().map(|it| it.raw).collect(),
        workloads.iter().filter_map(|it| it.weighted).collect(),
    );
    let mut rows = vec![texts(["participant", "raw", "weighted"])];
    rows.extend(workloads.iter().map(|it| {
        vec![it.participant.clone(), brief(it.raw), it.weighted.map_or("none".into(), brief)]
    }));
    rows.push(vec!["mean [95% interval]".into(), mean(raw), mean(weighted)]);
    Columns(rows)
}

fn strengths(correlations: &[Correlation]) -> Columns {
    let row = |it: &Correlation| {
        let cells = match it.strength {
            Some((r, p)) => {
                vec![r.to_string(), if p < 0.001 { "< 0.001".into() } else { brief(p) }]
            }
            None if it.pairs.len() < 4 => texts(["none: too few"]),
            None => texts(["none: no variation"]),
        };
        [vec![it.measure.clone(), it.pairs.len().to_string()], cells].concat()
    };
    Columns(
        [texts(["measure", "participants", "Pearson's r [95% interval]", "p"])]
            .into_iter()
            .chain(correlations.iter().map(row))
            .collect(),
    )
}
