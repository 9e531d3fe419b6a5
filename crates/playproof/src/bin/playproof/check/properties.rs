//! `.play` properties over many traces.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use playproof_core::finding::{Finding, Reason};
use playproof_input::Diagnostic;
use playproof_recording::Recording;
use playproof_runner::measures::MOST_PICTURED;
use playproof_runner::recordings::check::{self, Specs};
use playproof_runner::results::TestResult;
use playproof_runner::run::Listener;
use playproof_runner::tally::Tally;
use playproof_runner::traces::{Judged, Live, Rules};
use playproof_runner::{Result, parallel};
use playproof_traces::Lines;

use super::Args;
use super::inputs::is_recording;
use crate::reporting::warn;

/// Past this many, one more damaged file or one more warning tells the user nothing new.
const MOST_COMPLAINTS: usize = 10;

/// The rules for these subjects.
pub fn compile(specs: Specs<'_>, subjects: &[PathBuf], args: &Args) -> Result<Rules> {
    match subjects.first().filter(|_| subjects.iter().all(|path| is_recording(path))) {
        Some(first) => check::listing(&Recording::open(first)?, specs),
        None => Rules::compile(specs.scripts, specs.formulas, specs.filter, args.reading.options()),
    }
}

/// For each property, its result on each trace. Fails if any trace is bad.
pub fn on_each_trace(
    rules: &Rules,
    specs: Specs<'_>,
    traces: &[PathBuf],
    args: &Args,
) -> Result<Vec<Vec<TestResult>>> {
    let mut results = vec![Vec::new(); rules.properties.len()];
    let (mut errors, mut warnings) = (Vec::new(), Vec::new());
    // A bar would be drawn over the reports of a live pipe.
    let mut progress = (traces.len() > 1).then(|| args.reporting.progress(traces.len() as u64));
    let work = |(): &mut (), path| (path, judge(rules, specs, path, args));
    _ = parallel::in_order(
        args.reporting.threads(),
        traces.iter().map(PathBuf::as_path),
        work,
        |(path, judged)| {
            progress.iter_mut().for_each(Listener::episode);
            match judged {
                Err(error) => errors.push(error),
                Ok(mut judged) => {
                    warnings.extend(judged.warnings);
                    let recording = is_recording(path).then(|| path.to_owned());
                    let each = rules.properties.iter().zip(judged.judgements).zip(&mut results);
                    for ((property, judgement), results) in each {
                        let (name, site) = (property.name.clone(), Some(property.site.clone()));
                        let result =
                            TestResult::new(name, site, path.to_string_lossy(), judgement.err());
                        let (steps, recording) = (Some(judged.steps), recording.clone());
                        let mut result = TestResult { steps, recording, ..result };
                        // One property of each trace carries its measures, so they count once.
                        let mut measured = std::mem::take(&mut judged.measured);
                        if results.len() >= MOST_PICTURED {
                            measured.pictures.clear();
                        }
                        measured.attach(&mut result);
                        results.push(result);
                    }
                }
            }
            if errors.len() < MOST_COMPLAINTS {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        },
    );
    drop(progress);
    warnings.iter().take(MOST_COMPLAINTS).for_each(warn);
    if warnings.len() > MOST_COMPLAINTS {
        warn(format!("and {} more warnings", warnings.len() - MOST_COMPLAINTS));
    }
    let last = errors.pop();
    errors.iter().for_each(warn);
    last.map_or(Ok(results), Err)
}

/// Replaces the results of each `sometimes` with one for all the traces.
pub fn across_traces(rules: &Rules, mut results: Vec<Vec<TestResult>>) -> Vec<Vec<TestResult>> {
    for (property, results) in rules.properties.iter().zip(&mut results) {
        if property.is_sometimes {
            let mut tally = Tally::new(property.clone());
            let empty = results.iter().filter(|it| it.reason() == Some(Reason::EmptyTrace));
            for result in empty.take(MOST_COMPLAINTS) {
                warn(Diagnostic::warning("there is no step in it").in_file(&*result.subject));
            }
            results.drain(..).for_each(|result| tally.add(&result.finding.map_or(Ok(()), Err)));
            results.extend(tally.result());
        }
    }
    results
}

fn judge(rules: &Rules, specs: Specs<'_>, path: &Path, args: &Args) -> Result<Judged> {
    if is_recording(path) {
        return check::judge(&Recording::open(path)?, specs);
    }
    let report = |finding: &Finding| warn(format!("violated: {finding}"));
    let live = Live { report: &report, may_stop: !args.keep_reading };
    let is_live = is_pipe(path) && !args.list;
    rules.judge(Lines::open(path, args.reading.encoding)?, is_live.then_some(&live))
}

/// Standard input that was redirected from a file is no pipe, where the system tells them apart.
pub fn is_pipe(path: &Path) -> bool {
    !(if path == "-" { Path::new("/dev/stdin") } else { path }).is_file()
}
