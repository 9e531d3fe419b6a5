//! `playproof-nethack lcov`: gcov's counters as an LCOV file.

use std::fs;
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::home::Home;
use crate::install::about;

#[derive(clap::Args)]
pub struct Args {
    /// A folder that PLAYPROOF_NETHACK_COUNTERS named
    counters: PathBuf,
}

pub fn execute(Args { counters }: &Args) -> Result<(), String> {
    let notes = Home::installed()?.instrumented().join("counted");
    let mut gcov = Command::new("gcov");
    // gcov wants the compiler's notes beside the counters, and prints no line without its source.
    gcov.arg("--stdout").current_dir(notes.join(".."));
    let mut has_counts = false;
    for path in with_extension(&notes, "gcno")? {
        let beside = counters.join(path.file_name().unwrap_or_default());
        _ = fs::remove_file(&beside);
        fs::hard_link(&path, &beside)
            .or_else(|_| fs::copy(&path, &beside).map(drop))
            .map_err(about(counters))?;
        has_counts |= beside.with_extension("gcda").is_file();
        gcov.arg(std::path::absolute(&beside).map_err(about(&beside))?);
    }
    if !has_counts {
        return Err(format!("{}: no game has written counters here", counters.display()));
    }
    let output = gcov.output().map_err(|why| format!("can't start gcov: {why}"))?;
    let complaints = String::from_utf8_lossy(&output.stderr);
    if !output.status.success() || complaints.contains("stamp mismatch") {
        return Err(format!("{}: gcov failed: {complaints}", counters.display()));
    }
    let lcov = crate::gcov::as_lcov(&String::from_utf8_lossy(&output.stdout));
    std::io::stdout().write_all(lcov.as_bytes()).map_err(|why| why.to_string())
}

fn with_extension(folder: &Path, extension: &str) -> Result<Vec<PathBuf>, String> {
    let hint =
        |why| format!("{}: {why}; run `playproof-nethack install --coverage`", folder.display());
    let paths = fs::read_dir(folder).map_err(hint)?.flatten().map(|entry| entry.path());
    let mut paths: Vec<_> = paths.filter(|it| it.extension() == Some(extension.as_ref())).collect();
    paths.sort();
    Ok(paths)
}
