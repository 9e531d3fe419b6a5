//! `playproof compare`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use playproof_runner::Result;
use playproof_runner::output::unwritable;
use playproof_runner::results::Status;
use playproof_studies::compare::{Comparison, Markdown};
use playproof_studies::output;

use crate::reporting::warn;

pub const EXIT_STATUS: &str = "\
Exit status:
  0  nothing got worse
  1  a verdict got worse, or something that didn't pass is gone
  2  bad usage or input
  4  the new run has no result";

#[derive(clap::Args)]
pub struct Args {
    /// The output folder from before the change, or its results.json
    old: PathBuf,
    /// The same from after it
    new: PathBuf,
    /// Print one JSON document in place of Markdown
    #[arg(long)]
    json: bool,
    /// Also exit with status 1 if a test that passed is gone
    #[arg(long)]
    strict: bool,
}

pub fn execute(args: &Args) -> Result<Status> {
    let comparison = Comparison::new(output::read(&args.old)?, output::read(&args.new)?);
    if comparison.is_empty() {
        warn("Neither run has a result, so nothing was compared.");
        return Ok(Status::Inconclusive);
    }
    let text = if args.json {
        format!("{}\n", comparison.json())
    } else {
        Markdown(&comparison).to_string()
    };
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(unwritable(Path::new("standard output"), error))
        }
        _ if comparison.has_setback() => Ok(Status::Failed),
        _ if args.strict && comparison.has_removal() => Ok(Status::Failed),
        _ if comparison.checks_nothing() => Ok(Status::Inconclusive),
        _ => Ok(Status::Passed),
    }
}
