//! Stories, from feature text and log text to outcomes.

mod between;
mod corpus;
mod evacuation;
mod model;
#[path = "../../examples/evacuation/person.rs"]
mod person;
mod readers;
mod refusals;
mod semantics;
mod spellings;
#[path = "../../examples/evacuation/town.rs"]
mod town;

use std::io::Cursor;

use playproof_input::{Diagnostic, Source};
use playproof_lang::Script;
use playproof_stories::judge::{Judged, Outcome};
use playproof_stories::log::Options;
use playproof_stories::spec::{Builder, Phrases};
use playproof_stories::{Suite, gherkin};
use playproof_traces::Lines;

fn compile_with(features: &[&str], phrases: &Phrases) -> Result<Suite, Vec<Diagnostic>> {
    let script = Script::default();
    let mut builder = Builder::new(&script);
    for text in features {
        let feature = gherkin::parse(&Source::new("a.feature", text), phrases);
        builder.add(feature.map_err(|error| vec![error])?, phrases, &|_| true);
    }
    builder.finish()
}

fn compile(feature: &str) -> Result<Suite, Vec<Diagnostic>> {
    compile_with(&[feature], &Phrases::default())
}

/// A feature of one scenario, whose steps start on line 3 and are parted by `;`.
fn feature(steps: &str) -> String {
    format!("Feature: f\nScenario: s\n{}\n", steps.replace(';', "\n"))
}

fn read(suite: &Suite, name: &str, log: &str, options: &Options) -> Result<Judged, Diagnostic> {
    suite.judge_lines(Lines::new(name, Cursor::new(log.to_owned()), None)?, options)
}

/// `STEP DETAILS; ...` as a log of agent 1, or of the agent that follows `STEP/`.
fn log(records: &str) -> String {
    let line = |record: &str| {
        let (step, details) = record.trim().split_once(' ').unwrap();
        let (step, agent) = step.split_once('/').unwrap_or((step, "1"));
        format!("{step}|00:00:00|Resident|{agent}|{details} @@\n")
    };
    records.split(';').map(line).collect()
}

fn judged(steps: &str, records: &str) -> Judged {
    read(&compile(&feature(steps)).unwrap(), "log", &log(records), &Options::default()).unwrap()
}

/// The reason or `pass`, then `@step` for a failure, then `xN` for the triggered instances.
fn brief(outcome: &Outcome) -> String {
    let step = outcome.failures.first().map(|failure| format!("@{}", failure.instance.step));
    let word = outcome.reason().map_or("pass", |reason| reason.as_str());
    format!("{word}{} x{}", step.unwrap_or_default(), outcome.triggered)
}

fn verdict(steps: &str, records: &str) -> String {
    brief(&judged(steps, records).outcomes[0])
}
