//! `playproof report`.

use std::io::Write;
use std::path::{Path, PathBuf};

use playproof_input::{Diagnostic, printable};
use playproof_recording::{Recording, is_recording};
use playproof_report::{MOST_TIMELINES, Report};
use playproof_runner::Result;
use playproof_runner::results::{Status, TestResult};
use playproof_traces::{Lines, Reader, find, is_trace_name};

use crate::check::ReadingArgs;

#[derive(clap::Args)]
pub struct Args {
    /// Recordings, and CSV or JSON Lines traces: files, folders or patterns
    #[arg(value_name = "RECORDING|TRACE", required = true)]
    paths: Vec<PathBuf>,
    /// The folder for the report
    #[arg(long, value_name = "DIR", default_value = "playproof-out")]
    out: PathBuf,
    #[command(flatten)]
    reading: ReadingArgs,
}

pub fn execute(args: &Args) -> Result<Status> {
    let mut files = Vec::new();
    for path in &args.paths {
        files.extend(find(path, &|path| is_trace_name(path) || is_recording(path))?);
    }
    if !(1..=MOST_TIMELINES).contains(&files.len()) {
        let message =
            format!("a report shows 1 to {MOST_TIMELINES} files, and these are {}", files.len());
        return Err(Diagnostic::error(message));
    }
    let results =
        files.iter().map(|file| entry(file, &args.reading)).collect::<Result<Vec<_>>>()?;
    let traces = args.reading.for_report(Vec::new());
    let path =
        Report { results: &results, traces: Some(&traces), is_unjudged: true }.write(&args.out)?;
    _ = writeln!(std::io::stdout(), "Report: {}", printable(&path.to_string_lossy()));
    Ok(Status::Passed)
}

/// What the report lists for a file, which must be sound to its end.
fn entry(file: &Path, reading: &ReadingArgs) -> Result<TestResult> {
    let subject = file.to_string_lossy();
    if is_recording(file) {
        let recording = Recording::open(file)?;
        recording.last_step()?;
        let finding = recording.finding().cloned().map(Box::new);
        return Ok(TestResult::new(recording.header.name.clone(), None, subject, finding));
    }
    if !file.is_file() {
        return Err(Diagnostic::error("a report can only be made of a file").in_file(subject));
    }
    let mut reader = Reader::new(Lines::open(file, reading.encoding)?, &[], &reading.options())?;
    while reader.next_row()?.is_some() {}
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    Ok(TestResult::new(name.into(), None, subject, None))
}
