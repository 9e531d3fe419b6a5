//! `playproof-nethack lcov`: gcov's counters as an LCOV file.

use std::fmt::Write as _;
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
    let lcov = convert(&String::from_utf8_lossy(&output.stdout));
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

/// Keeps the lines of `src/*.c` from a listing whose rows are `COUNT:LINE:TEXT`.
fn convert(listing: &str) -> String {
    const END: &str = "end_of_record\n";
    let (mut lcov, mut is_open) = (String::new(), false);
    for row in listing.lines() {
        let mut parts = row.splitn(3, ':').map(str::trim);
        let (Some(count), Some(line), Some(text)) = (parts.next(), parts.next(), parts.next())
        else {
            continue;
        };
        if let ("0", Some(path)) = (line, text.strip_prefix("Source:")) {
            lcov.push_str(if is_open { END } else { "" });
            let name = path.strip_prefix("nle/").filter(|it| it.starts_with("src/"));
            is_open = name.inspect(|name| _ = writeln!(lcov, "SF:{name}")).is_some();
        } else if is_open && count != "-" {
            // A star marks a line that ran in part, and `#####` one that never ran.
            _ = writeln!(lcov, "DA:{line},{}", count.trim_end_matches('*').parse().unwrap_or(0u64));
        }
    }
    lcov + if is_open { END } else { "" }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_lines_with_code_in_the_games_sources_are_kept() {
        let listing = "  -:  0:Source:nle/src/a.c\n  -:  1:int a;\n 12*:  2:a ? b : c;\n#####:  3:d();\n\
                       -:  0:Source:nle/include/a.h\n  4:  1:e();\n";
        assert_eq!(super::convert(listing), "SF:src/a.c\nDA:2,12\nDA:3,0\nend_of_record\n");
    }
}
