//! `playproof fit affect`.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;

use playproof_core::finding::{Finding, Reason};
use playproof_experience::NANOS_A_SECOND;
use playproof_experience::affect::DIMENSIONS;
use playproof_input::{Diagnostic, suggestion};
use playproof_lang::Script;
use playproof_runner::Result;
use playproof_runner::console::Group;
use playproof_runner::results::{ALL_SUBJECTS, Status, TestResult};
use playproof_studies::affect::{self, Fit, LEAST_PLAYERS, Playtest, Reading, SHIFTS};
use playproof_studies::statistics::{Estimate, brief};
use playproof_traces::{find_some, is_trace_name};
use serde_json::json;

use super::{distinct_files, within};
use crate::check::ReadingArgs;
use crate::reporting::{Reporting, warn};

#[derive(clap::Args)]
#[command(mut_arg("by", |it| it.help("The column that names the player [default: player, or one for each file]")))]
#[command(mut_arg("filter", |it| it.hide(true)), mut_arg("jobs", |it| it.hide(true)))]
pub struct Args {
    /// The players' traces: files, folders or patterns
    #[arg(value_name = "TRACE", required = true)]
    traces: Vec<PathBuf>,
    /// A dimension, and the column in which players reported it. Repeatable
    #[arg(long = "report", value_name = "DIMENSION=COLUMN", required = true, value_parser = report)]
    reports: Vec<(String, String)>,
    /// A column that rules must not read. Repeatable
    #[arg(long, value_name = "FIELD")]
    ignore: Vec<String>,
    /// A .play file with an `affect` block, to compare with in place of the default rules
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// The length of the windows in which a rise is predicted
    #[arg(long, value_name = "SECONDS", default_value = "3", value_parser = within(0.1..=600.0))]
    window: f64,
    /// The side of the map's squares [default: a tenth of the map]
    #[arg(long, value_name = "SIZE", value_parser = within(0.001..=1e9))]
    square: Option<f64>,
    #[command(flatten)]
    reading: ReadingArgs,
    #[command(flatten)]
    reporting: Reporting,
}

fn report(text: &str) -> std::result::Result<(String, String), String> {
    let (dimension, column) =
        text.split_once('=').ok_or("expected a pair such as arousal=reported_arousal")?;
    if !DIMENSIONS.contains(&dimension) {
        return Err(format!(
            "there is no dimension `{dimension}`; {}",
            suggestion(dimension, DIMENSIONS)
        ));
    }
    Ok((dimension.into(), column.into()))
}

pub fn execute(args: &Args) -> Result<Status> {
    let reporting = Reporting { keeps_stdout: true, ..args.reporting.clone() };
    reporting.refuse_filter("choose dimensions with --report")?;
    reporting.forget_last_run();
    if args.reports.iter().map(|it| &it.0).collect::<BTreeSet<_>>().len() < args.reports.len() {
        return Err(Diagnostic::error("--report names a dimension twice"));
    }
    let files = distinct_files(&args.traces, |path| find_some(path, &is_trace_name, "trace"))?;
    let baseline = args.baseline.as_deref().map(Script::read).transpose()?;
    let reports = args.reports.iter().map(|(_, column)| column);
    let ignored: Vec<_> = args.ignore.iter().chain(reports).cloned().collect();
    let reading = Reading {
        options: args.reading.options(),
        encoding: args.reading.encoding,
        ignored: &ignored,
        window: (args.window * NANOS_A_SECOND as f64).round() as i64,
    };
    let (mut results, mut lines) = (Vec::new(), Vec::new());
    for (dimension, column) in &args.reports {
        let playtest = Playtest::read(&files, column, &reading)?;
        playtest.warnings.iter().for_each(warn);
        let mut result = TestResult::new(dimension.as_str().into(), None, ALL_SUBJECTS, None);
        match affect::fit(&playtest, dimension, baseline.as_ref(), args.square)? {
            Some(fit) => lines.extend(judge(&fit, &mut result, baseline.is_some())),
            None => {
                let message = format!(
                    "fitting needs {LEAST_PLAYERS} or more players whose `{column}` moves, and windows with and without a rise"
                );
                result.finding = Some(Finding::new(Reason::NothingChecked, message));
                result
                    .details_mut()
                    .measured
                    .extend(["score", "chance"].map(|it| (it.into(), json!(null))));
            }
        }
        reporting.say(Group(std::slice::from_ref(&result)));
        results.push(result);
    }
    if !lines.is_empty() && !reporting.json {
        _ = std::io::stdout().write_all(affect::block(&lines).as_bytes());
    }
    reporting.finish_with_report(&results, None)
}

/// Fills in `result`, and gives the lines to print: none unless the fit is better than chance.
fn judge(fit: &Fit, result: &mut TestResult, has_baseline: bool) -> Vec<String> {
    let Fit { score, chance, luckiest, players, windows, .. } = *fit;
    let other = if has_baseline { "baseline rules" } else { "default rules" };
    let summary =
        format!("balanced accuracy {score} on players left out; chance is {}", brief(chance));
    result.notes = vec![
        summary.clone(),
        format!(
            "{players} players, {windows} windows; the best of {SHIFTS} fits to shifted reports scores {}",
            brief(luckiest)
        ),
    ];
    result.notes.extend(fit.baseline.map(|it| match it.interval {
        Some([low, high]) if low == high && it.value == 0.5 => {
            format!("the {other} score 0.5: they tell no windows apart here")
        }
        _ => format!("the {other} score {it}"),
    }));
    result.notes.extend(fit.by_place.map(|it| format!("the correlation by place is {it}")));
    let mut lines = Vec::new();
    if fit.beats_chance() {
        lines.push(format!("# {}: {summary}", result.name));
        lines.extend_from_slice(&fit.rules);
    } else {
        let message = "the fit is not clearly better than chance, so there are no rules";
        result.finding = Some(Finding::new(Reason::NothingChecked, message));
    }
    let rules = (!lines.is_empty()).then(|| affect::block(&lines));
    let row = |name: &str, it: Estimate| json!({"name": name, "value": it.value, "interval": it.interval});
    let scores =
        [row("fitted rules", score), row("chance", Estimate { value: chance, interval: None })];
    let mut picture = fit.picture.clone();
    picture["scores"] = scores.into_iter().chain(fit.baseline.map(|it| row(other, it))).collect();
    picture["rules"] = json!(rules);
    let details = result.details_mut();
    details.pictures = Some(vec![picture]);
    let fields = [
        ("score", json!(score.value)),
        ("interval", json!(score.interval)),
        ("chance", json!(chance)),
        ("baseline", json!(fit.baseline.map(|it| it.value))),
        ("by_place", json!(fit.by_place.map(|it| it.value))),
        ("players", json!(players)),
        ("windows", json!(windows)),
    ];
    let fields = fields.into_iter().chain(rules.map(|it| ("rules", json!(it))));
    details.measured.extend(fields.map(|(name, value)| (name.to_owned(), value)));
    lines
}
