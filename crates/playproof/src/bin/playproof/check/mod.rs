//! `playproof check`.
//!
//! `inputs` sorts the arguments by kind, each kind of spec gives results for its subjects, and
//! [`execute`] reports them all together.

mod inputs;
mod messages;
mod properties;
mod reading;
mod stories;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use playproof_core::finding::{Reason, Verdict};
use playproof_input::{Diagnostic, printable};
use playproof_lang::Script;
use playproof_runner::Result;
use playproof_runner::console::Group;
use playproof_runner::output::unwritable;
use playproof_runner::recordings::check::Specs;
use playproof_runner::results::{Status, TestResult};

use crate::reporting::{Reporting, warn, warn_of_idle};
use inputs::Inputs;
pub use inputs::has_extension;
pub use reading::ReadingArgs;
pub use stories::LogArgs;

#[derive(clap::Args)]
pub struct Args {
    /// .play files with properties or .feature files with stories, and traces, logs or recordings: files,
    /// folders, patterns, or `-` for standard input
    #[arg(value_name = "SPEC|TRACE")]
    paths: Vec<PathBuf>,
    /// A property, named by its text. Repeatable
    #[arg(short = 'e', long = "formula", value_name = "FORMULA", allow_hyphen_values = true)]
    formulas: Vec<String>,
    /// Only list the traces that satisfy every property. The exit status is 1 if there are none
    #[arg(long, conflicts_with_all = ["json", "junit"])]
    list: bool,
    /// Read a pipe until it closes, even once every property is violated
    #[arg(long)]
    keep_reading: bool,
    #[command(flatten)]
    reading: ReadingArgs,
    #[command(flatten)]
    stories: stories::StoryArgs,
    #[command(flatten)]
    messages: messages::MessageArgs,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn execute(args: &Args) -> Result<Status> {
    const USAGE: &str = "write `playproof check rules.play run.csv`, or `-e FORMULA run.csv`";
    let Args { reporting, formulas, .. } = args;
    if !args.list {
        reporting.forget_last_run();
    }
    let inputs = Inputs::find(&args.paths, &reporting.out, None)?;
    if inputs.scripts.is_empty() && inputs.features.is_empty() && formulas.is_empty() {
        return Err(Diagnostic::error(
            "there is no .play file or formula to check, and no .feature file",
        )
        .help(USAGE));
    }
    if inputs.features.is_empty() && args.stories.has_tags() {
        return Err(Diagnostic::error("--tags selects scenarios, and there is no .feature file"));
    }
    let scripts =
        inputs.scripts.iter().map(|path| Script::read(path)).collect::<Result<Vec<_>>>()?;
    if messages::applies(&inputs, &scripts) {
        let logs =
            Inputs::find(&args.paths, &reporting.out, Some(&["sender".to_owned()]))?.subjects;
        return messages::execute(scripts, &logs, args);
    }
    if !args.messages.mapped.is_empty() {
        return Err(Diagnostic::error(
            "--column is for oracles on a message log, and there are none here",
        ));
    }
    let filter = reporting.filter.as_deref().unwrap_or("");
    let specs = Specs { scripts: &scripts, formulas, filter };
    let mut rules = properties::compile(specs, &inputs.subjects, args)?;
    let suite = stories::compile(&inputs, scripts.first(), args)?;
    let mut columns = rules.column_names();
    columns.extend(suite.iter().flat_map(|_| args.stories.agent_columns(&args.reading)));
    let (named, inputs) = (inputs, Inputs::find(&args.paths, &reporting.out, Some(&columns))?);
    if inputs.subjects != named.subjects {
        rules = properties::compile(specs, &inputs.subjects, args)?;
    }
    if inputs.subjects.is_empty() {
        return Err(
            Diagnostic::error("there is no trace to check; `-` is standard input").help(USAGE)
        );
    }
    let suite = suite.filter(|suite| !suite.criteria.is_empty());
    if rules.properties.is_empty() && suite.is_none() {
        warn(match &reporting.filter {
            _ if !inputs.features.is_empty() => "No scenario fits the filters.".to_owned(),
            Some(filter) => format!("No property has {filter:?} in its name."),
            None => "There is no `property` in these files.".to_owned(),
        });
        return if args.list {
            Ok(Status::Inconclusive)
        } else {
            reporting.finish_with_report(&[], None)
        };
    }
    if inputs.features.is_empty() && reporting.filter.is_none() {
        let has_none = |script: &Script| script.property_texts(|_| true).is_empty();
        // A formula may use its definitions.
        let is_idle =
            |script: &Script| has_none(script) && (formulas.is_empty() || script.is_blank());
        warn_of_idle(&args.paths, &scripts, is_idle, "there is no `property` in this file");
    }
    let has_properties = !rules.properties.is_empty();
    if has_properties
        && suite.is_some()
        && inputs.subjects.iter().any(|it| properties::is_pipe(it) || it == "-")
    {
        return Err(Diagnostic::error(
            "a pipe can be checked against properties or stories, not both",
        ));
    }
    let traces = if has_properties { &inputs.subjects[..] } else { &[] };
    let mut by_property = properties::on_each_trace(&rules, specs, traces, args)?;
    let stories = suite.map(|it| stories::on_each_log(&it, &inputs.subjects, args)).transpose()?;
    if args.list {
        by_property.extend(stories.into_iter().flat_map(|it| it.results));
        return list(&by_property, &inputs.subjects);
    }
    let groups = properties::across_traces(&rules, by_property);
    groups.iter().for_each(|group| reporting.say(Group(group)));
    let traces = has_properties.then(|| args.reading.for_report(rules.column_names()));
    let (mut results, mut sections) = (groups.concat(), Vec::new());
    if let Some(stories) = stories {
        stories.print(reporting);
        results.extend(stories.results.into_iter().flatten());
        sections.push(("stories", stories.summary));
    }
    reporting.finish_in_full(&results, traces.as_ref(), &sections)
}

/// Prints the subjects on which every check passed. Each of `checks` has a result for each subject.
fn list(checks: &[Vec<TestResult>], subjects: &[PathBuf]) -> Result<Status> {
    let (mut listed, mut undecided) = (String::new(), false);
    for (place, path) in subjects.iter().enumerate() {
        let path = printable(&path.to_string_lossy()).into_owned();
        let reasons = || checks.iter().filter_map(|results| results[place].reason());
        let is_ruled_out = |it: Reason| {
            it.verdict() == Verdict::Fail || matches!(it, Reason::NoTrigger | Reason::GivenNotMet)
        };
        match reasons().next() {
            None => listed += &format!("{path}\n"),
            Some(_) if reasons().any(is_ruled_out) => {}
            Some(reason) => {
                warn(Diagnostic::warning(format!("undecided ({})", reason.as_str())).in_file(path));
                undecided = true;
            }
        }
    }
    match io::stdout().write_all(listed.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(unwritable(Path::new("standard output"), error))
        }
        _ if undecided => Ok(Status::Inconclusive),
        _ => Ok(if listed.is_empty() { Status::Failed } else { Status::Passed }),
    }
}
