//! `playproof report`.

use std::io::Write;
use std::path::{Path, PathBuf};

use playproof_engines::godot::Screen;
use playproof_input::{Diagnostic, printable};
use playproof_recording::{Recording, is_recording};
use playproof_report::{GameAccess, MOST_TIMELINES, Report};
use playproof_runner::Result;
use playproof_runner::results::{Status, TestResult};
use playproof_stories::log::is_log_name;
use playproof_traces::{Lines, Reader, find_some, is_trace_name};

use crate::browse;
use crate::check::{LogArgs, ReadingArgs, has_extension};
use crate::recorded::RecordedGame;
use crate::reporting::warn;

#[derive(clap::Args)]
pub struct Args {
    /// Recordings, and CSV or JSON Lines traces: files, folders or patterns. With --serve, agent
    /// logs too
    #[arg(value_name = "RECORDING|TRACE", required_unless_present = "serve")]
    paths: Vec<PathBuf>,
    /// The folder for the report
    #[arg(long, value_name = "DIR", default_value = "playproof-out")]
    out: PathBuf,
    /// Serve the report to this computer alone, with any agent at any step of its logs. With no
    /// files, it is the report that `check` wrote
    #[arg(long)]
    serve: bool,
    /// The port to serve on [default: a free one]
    #[arg(long, value_name = "N", requires = "serve")]
    port: Option<u16>,
    /// Replay the recordings, to show a film of the game's screen. This starts their game
    #[arg(long)]
    film: bool,
    #[command(flatten)]
    reading: ReadingArgs,
    #[command(flatten)]
    log: LogArgs,
    #[command(flatten)]
    game: RecordedGame,
}

pub fn execute(args: &Args) -> Result<Status> {
    let (options, port) = (args.log.options(&args.reading), args.port.unwrap_or(0));
    if let Some(report) = written_report(args) {
        return browse::last_report(&report, &options, port);
    }
    let mut files = Vec::new();
    let is_log = |path: &Path| args.serve && is_log_name(path);
    for path in &args.paths {
        let is_shown = |path: &Path| {
            (is_trace_name(path) && !playproof_runner::is_journal(path))
                || is_recording(path)
                || is_log(path)
        };
        files.extend(find_some(path, &is_shown, "recording or trace")?);
    }
    if !(1..=MOST_TIMELINES).contains(&files.len()) {
        let message =
            format!("a report shows 1 to {MOST_TIMELINES} files, and these are {}", files.len());
        return Err(Diagnostic::error(message));
    }
    let (mut results, mut logs, mut indexes) = (Vec::new(), Vec::new(), Vec::new());
    for file in &files {
        match args.serve.then(|| browse::index(file, &options)) {
            Some(Ok(index)) if !is_recording(file) => {
                indexes.push(index);
                logs.push(named(file));
            }
            // A table need not have agents.
            Some(Err(error)) if !is_trace_name(file) => return Err(error),
            index => {
                indexes.extend(index.and_then(Result::ok));
                results.extend(entry(file, &args.reading)?);
            }
        }
    }
    if results.is_empty() && logs.is_empty() {
        return Err(Diagnostic::error("there is nothing to show"));
    }
    // Without a way to read traces, the report doesn't take agent logs for them.
    let traces = logs.is_empty().then(|| args.reading.for_report(Vec::new()));
    results.extend(logs);
    let recorded = args.game.clone().drawing_on(Screen::Any);
    let open = |recording: &Recording| {
        recorded
            .open(recording, &args.out)
            .map(|opened| Some(opened.launcher))
            .inspect_err(|it| warn(it))
    };
    let game = GameAccess { open: args.film.then(|| Box::new(open) as _), folders: Vec::new() };
    let report = Report {
        results: &results,
        left_out: Default::default(),
        traces: traces.as_ref(),
        is_unjudged: true,
        sections: &[],
        game: &game,
    };
    if args.serve {
        return browse::serve(&report.html(), &indexes, port);
    }
    let path = report.write(&args.out)?;
    _ = writeln!(std::io::stdout(), "Report: {}", printable(&path.to_string_lossy()));
    Ok(Status::Passed)
}

/// What the report lists for a file, which must be sound to its end. An empty one is left out.
fn entry(file: &Path, reading: &ReadingArgs) -> Result<Option<TestResult>> {
    let subject = file.to_string_lossy();
    if is_recording(file) {
        let recording = Recording::open(file)?;
        recording.last_step()?;
        let finding = recording.finding().cloned().map(Box::new);
        let result = TestResult::new(recording.header.name.clone(), None, subject, finding);
        return Ok(Some(TestResult { recording: Some(file.into()), ..result }));
    }
    if !file.is_file() {
        return Err(Diagnostic::error("a report can only be made of a file").in_file(subject));
    }
    if has_extension(file, "play") {
        let help = "`playproof run` plays it, and writes the report";
        return Err(Diagnostic::error("this is a test file").in_file(subject).help(help));
    }
    let mut reader = Reader::new(Lines::open(file, reading.encoding)?, &[], &reading.options())?;
    if reader.next_row()?.is_none() {
        warn(Diagnostic::warning("there is no step in it to show").in_file(subject));
        return Ok(None);
    }
    while reader.next_row()?.is_some() {}
    Ok(Some(named(file)))
}

fn named(file: &Path) -> TestResult {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    TestResult::new(name.into(), None, file.to_string_lossy(), None)
}

/// The report to serve, if the arguments stand for one that is already written.
fn written_report(args: &Args) -> Option<PathBuf> {
    match &args.paths[..] {
        _ if !args.serve => None,
        [] => Some(args.out.join("report.html")),
        [path] if path.extension().is_some_and(|it| it == "html") => Some(path.clone()),
        [folder] => Some(folder.join("report.html")).filter(|report| report.is_file()),
        _ => None,
    }
}
