//! Oracles over logs of agents' messages.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use playproof_experience::NANOS_A_SECOND;
use playproof_input::{Diagnostic, suggestion};
use playproof_lang::{Compiler, LogOracle, Script};
use playproof_runner::console::Group;
use playproof_runner::messages::{self, KEYS, Layout};
use playproof_runner::recordings::check::Specs;
use playproof_runner::results::{Status, TestResult};
use playproof_runner::{Result, parallel};
use playproof_traces::Lines;

use super::inputs::{Inputs, is_recording};
use super::{Args, properties};
use crate::reporting::warn;

#[derive(clap::Args)]
#[command(next_help_heading = "Reading message logs")]
pub struct MessageArgs {
    /// The column that has a part of each message, as in sender=from. Repeatable
    #[arg(long = "column", value_name = "KEY=COLUMN", value_parser = mapping)]
    pub mapped: Vec<(String, String)>,
    /// How long a step lasts, in a log that has times and no steps
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = crate::studies::within(1e-6..=1e6))]
    step_length: f64,
}

fn mapping(text: &str) -> std::result::Result<(String, String), String> {
    let (key, column) = text.split_once('=').ok_or("expected a pair such as sender=from")?;
    if !KEYS.contains(&key) {
        return Err(format!("a message has no `{key}`; {}", suggestion(key, KEYS)));
    }
    Ok((key.into(), column.into()))
}

/// Whether the subjects are to be read as message logs.
pub fn applies(inputs: &Inputs, scripts: &[Script]) -> bool {
    inputs.features.is_empty()
        && scripts.iter().any(|it| it.system.has_oracles())
        && !inputs.subjects.iter().any(|it| is_recording(it))
}

/// Judges the oracles, and the other properties as on any trace.
pub fn execute(mut scripts: Vec<Script>, logs: &[PathBuf], args: &Args) -> Result<Status> {
    const NO_GAME: &str = "a message log has no game: keep the oracles in a file of their own, or choose with --filter";
    if logs.is_empty() {
        return Err(Diagnostic::error("there is no log to check; `-` is standard input"));
    }
    let filter = args.reporting.filter.as_deref().unwrap_or("");
    let (mut oracles, mut acts) = (Vec::new(), BTreeSet::new());
    for script in &mut scripts {
        oracles.extend(Compiler::for_traces(script).log_oracles(|name| name.contains(filter))?);
        acts.extend(script.system.performatives().cloned());
        script.system.drop_oracles();
    }
    let mut groups = Vec::new();
    let has_properties =
        |script: &Script| !script.property_texts(|name| name.contains(filter)).is_empty();
    if !args.formulas.is_empty() || scripts.iter().any(has_properties) {
        if !oracles.is_empty()
            && logs.iter().any(|it| properties::is_pipe(it) && (it == "-" || it.exists()))
        {
            return Err(Diagnostic::error(
                "a pipe can be checked against properties or oracles, not both",
            ));
        }
        let specs = Specs { scripts: &scripts, formulas: &args.formulas, filter };
        let rules = properties::compile(specs, logs, args).map_err(|it| it.help(NO_GAME))?;
        groups = properties::on_each_trace(&rules, specs, logs, args)?;
        if !args.list {
            groups = properties::across_traces(&rules, groups);
        }
    }
    if !oracles.is_empty() {
        groups.extend(on_each_log(&oracles, &acts, logs, args)?);
    }
    if groups.is_empty() {
        warn(format!("No property has {filter:?} in its name."));
    }
    if args.list {
        return if groups.is_empty() {
            Ok(Status::Inconclusive)
        } else {
            super::list(&groups, logs)
        };
    }
    groups.iter().for_each(|group| args.reporting.say(Group(group)));
    args.reporting.finish_with_report(&groups.concat(), None)
}

/// For each oracle, its result on each log.
fn on_each_log(
    oracles: &[LogOracle],
    acts: &BTreeSet<playproof_protocol::Text>,
    logs: &[PathBuf],
    args: &Args,
) -> Result<Vec<Vec<TestResult>>> {
    let layout = Layout {
        mapped: args.messages.mapped.clone(),
        step_length: (args.messages.step_length * NANOS_A_SECOND as f64).round() as i64,
        options: args.reading.options(),
    };
    if layout.options.by.is_some() || layout.options.hold {
        return Err(Diagnostic::error(
            "oracles read a log whole and as it is, so without --by and --fill",
        ));
    }
    let work = |(): &mut (), path: &Path| {
        messages::judge(oracles, acts, Lines::open(path, args.reading.encoding)?, &layout)
    };
    let (mut groups, mut failure) = (vec![Vec::new(); oracles.len()], None);
    _ = parallel::in_order(
        args.reporting.threads(),
        logs.iter().map(PathBuf::as_path),
        work,
        |judged| {
            let Ok(judged) = judged.map_err(|error| failure = Some(error)) else {
                return ControlFlow::Break(());
            };
            judged.warnings.iter().for_each(warn);
            for ((mut result, excerpt), group) in judged.results.into_iter().zip(&mut groups) {
                if let Some(picture) =
                    playproof_report::sequence_picture(excerpt, result.finding.as_deref())
                {
                    result.details_mut().pictures = Some(vec![picture]);
                }
                group.push(result);
            }
            ControlFlow::Continue(())
        },
    );
    failure.map_or(Ok(groups), Err)
}
