//! `.feature` stories over many logs.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use playproof_input::{Diagnostic, Source, suggestion};
use playproof_lang::Script;
use playproof_runner::console::Group;
use playproof_runner::results::TestResult;
use playproof_runner::{Result, parallel};
use playproof_stories::Suite;
use playproof_stories::gherkin::{self, Scenario, TagFilter};
use playproof_stories::judge::Census;
use playproof_stories::log::{Layout, Options};
use playproof_stories::results::blocked_note;
use playproof_stories::spec::{Builder, Phrases};
use serde_json::{Value as Json, json};

use super::Args;
use super::inputs::{Inputs, has_extension};
use super::reading::ReadingArgs;
use crate::reporting::{Reporting, warn};

const FILE_BYTES: u64 = 16 << 20;
/// Past this many, one more damaged file or one more warning tells the user nothing new.
const MOST_COMPLAINTS: usize = 20;

#[derive(clap::Args)]
#[command(next_help_heading = "Stories")]
pub struct StoryArgs {
    /// Only the scenarios whose tags satisfy this, as in '@smoke and not @slow'
    #[arg(long, value_name = "TAGS")]
    tags: Vec<TagFilter>,
    /// How many agents that a `Given` blocked are listed for each result
    #[arg(long, value_name = "N", default_value = "1000")]
    max_blocked: usize,
    #[command(flatten)]
    log: LogArgs,
}

impl StoryArgs {
    pub fn has_tags(&self) -> bool {
        !self.tags.is_empty()
    }

    /// The columns, one of which a log that is a table has.
    pub fn agent_columns(&self, reading: &ReadingArgs) -> Vec<String> {
        let usual = || ["agent", "agent_id", "agentid"].map(String::from).into();
        self.log.options(reading).table.by.map_or_else(usual, |by| vec![by])
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading agent logs")]
pub struct LogArgs {
    /// The layout of a log's lines, as in '{step} {type} {agent}: {details}', or a regular
    /// expression with groups of those names
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true)]
    pattern: Option<Layout>,
    /// A table's step column [default: step, tick, frame or turn]. --by names its agent column
    #[arg(long, value_name = "COLUMN")]
    step_column: Option<String>,
    /// Its column for the agent's type [default: agent_type or type]
    #[arg(long, value_name = "COLUMN")]
    type_column: Option<String>,
    /// Its column for details such as `saw fire` [default: details, message or event]
    #[arg(long, value_name = "COLUMN")]
    details_column: Option<String>,
}

impl LogArgs {
    pub fn options(&self, reading: &ReadingArgs) -> Options {
        Options {
            layout: self.pattern.clone(),
            encoding: reading.encoding,
            table: reading.options(),
            step_column: self.step_column.clone(),
            type_column: self.type_column.clone(),
            details_column: self.details_column.clone(),
        }
    }
}

/// What the stories came to on all logs.
pub struct Checked {
    /// For each scenario, its result on each log.
    pub results: Vec<Vec<TestResult>>,
    /// For each scenario, what was blocked on the logs where its result doesn't say so.
    notes: Vec<Vec<String>>,
    uncovered: String,
    /// What belongs to no one result.
    pub summary: Json,
}

/// The chosen scenarios of all features, unless there are no features.
pub fn compile(inputs: &Inputs, script: Option<&Script>, args: &Args) -> Result<Option<Suite>> {
    if inputs.features.is_empty() {
        return Ok(None);
    }
    let (filter, filters) = (args.reporting.filter.as_deref().unwrap_or(""), &args.stories.tags);
    let chosen = |scenario: &Scenario| {
        scenario.name.contains(filter) && filters.iter().all(|it| it.admits(&scenario.tags))
    };
    let none = Script::default();
    let mut builder = Builder::new(script.unwrap_or(&none));
    let (mut errors, mut tags) = (Vec::new(), BTreeSet::new());
    for path in &inputs.features {
        let phrases = phrases_for(path, &inputs.phrases)?;
        match Source::read(path, FILE_BYTES).and_then(|source| gherkin::parse(&source, &phrases)) {
            Ok(feature) => {
                tags.extend(feature.scenarios.iter().flat_map(|it| &it.tags).cloned());
                builder.add(feature, &phrases, &chosen);
            }
            Err(error) => errors.push(error),
        }
    }
    let suite = builder.finish().map_err(|more| errors.extend(more));
    refuse(errors)?;
    for tag in filters.iter().flat_map(TagFilter::tags).filter(|tag| !tags.contains(*tag)) {
        let hint = suggestion(tag, tags.iter().map(String::as_str));
        warn(Diagnostic::warning(format!("no scenario has the tag `{tag}`")).help(hint));
    }
    Ok(suite.ok())
}

/// Those that were named, and those in the feature's own folder.
fn phrases_for(feature: &Path, named: &[PathBuf]) -> Result<Phrases> {
    let folder = feature.parent().filter(|it| *it != "").unwrap_or(Path::new("."));
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let beside: BTreeSet<_> =
        visible.map(|it| it.path()).filter(|it| has_extension(it, "phrases")).collect();
    let (mut phrases, mut seen) = (Phrases::default(), BTreeSet::new());
    for path in named.iter().chain(&beside).filter(|path| seen.insert(path.canonicalize().ok())) {
        phrases.add(&Source::read(path, FILE_BYTES)?)?;
    }
    Ok(phrases)
}

/// Fails if any log is bad, or if a scenario reads a belief that none holds.
pub fn on_each_log(suite: &Suite, logs: &[PathBuf], args: &Args) -> Result<Checked> {
    let options = args.stories.log.options(&args.reading);
    let mut results = vec![Vec::new(); suite.criteria.len()];
    let mut notes = vec![Vec::new(); suite.criteria.len()];
    let (mut census, mut entries) = (Census::new(suite), Vec::new());
    let (mut errors, mut warnings) = (Vec::new(), Vec::new());
    let work = |(): &mut (), path| -> Result<_> {
        let judged = suite.judge(path, &options)?;
        Ok((path, suite.results(&judged, path, &options, args.stories.max_blocked)?, judged))
    };
    _ = parallel::in_order(
        args.reporting.threads(),
        logs.iter().map(PathBuf::as_path),
        work,
        |done| {
            match done {
                Err(error) => errors.push(error),
                Ok((path, found, judged)) => {
                    for (place, result) in found.into_iter().enumerate() {
                        let outcome = &judged.outcomes[place];
                        let note = blocked_note(&suite.criteria[place], outcome)
                            .filter(|_| outcome.triggered > 0);
                        notes[place].extend(note.map(|note| format!("{}: {note}", result.subject)));
                        results[place].push(result);
                    }
                    census.add(&judged.census);
                    entries.push(judged.to_json(path));
                    warnings.extend(judged.reading.warnings);
                }
            }
            if errors.len() < MOST_COMPLAINTS {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        },
    );
    warn_of(&warnings);
    refuse(errors)?;
    refuse(suite.unknown_beliefs(&census))?;
    warn_of(&suite.doubts(&census));
    let uncovered = suite.uncovered(&census);
    let summary =
        json!({"logs": entries, "options": options.to_json(), "uncovered": uncovered.to_json()});
    Ok(Checked { results, notes, uncovered: uncovered.to_string(), summary })
}

impl Checked {
    pub fn print(&self, reporting: &Reporting) {
        const MOST_NOTES: usize = 3;
        for (results, notes) in self.results.iter().zip(&self.notes) {
            reporting.say(Group(results));
            for note in notes.iter().take(MOST_NOTES) {
                reporting.say(format_args!("  in {}\n", playproof_input::printable(note)));
            }
            if notes.len() > MOST_NOTES {
                reporting
                    .say(format_args!("  and blocked in {} more logs\n", notes.len() - MOST_NOTES));
            }
        }
        reporting.say(&self.uncovered);
    }
}

fn warn_of(warnings: &[Diagnostic]) {
    warnings.iter().take(MOST_COMPLAINTS).for_each(warn);
    if warnings.len() > MOST_COMPLAINTS {
        warn(format!("and {} more warnings", warnings.len() - MOST_COMPLAINTS));
    }
}

/// Prints all errors but the last, and fails with that.
fn refuse(mut errors: Vec<Diagnostic>) -> Result<()> {
    errors.truncate(MOST_COMPLAINTS);
    let last = errors.pop();
    errors.iter().for_each(warn);
    last.map_or(Ok(()), Err)
}
