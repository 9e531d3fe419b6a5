//! The commands that measure player experience, and `compare`.

mod collaboration;
mod compare;
mod difficulty;
mod fit;
mod fit_affect;
mod levels;
mod load;
mod ranking;
mod tlx;

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use playproof_input::{Diagnostic, printable};
use playproof_runner::Result;
use playproof_runner::results::Status;

use crate::EXIT_STATUS;
use crate::reporting::warn;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Set two output folders side by side, as Markdown for a pull request
    #[command(after_help = compare::EXIT_STATUS)]
    Compare(compare::Args),
    /// Learn to win levels, replay them with an unsteady hand, and rank them
    #[command(after_help = EXIT_STATUS)]
    Difficulty(difficulty::Args),
    /// Score how well two-player levels tell teamwork from solo play
    #[command(after_help = EXIT_STATUS)]
    Collaboration(collaboration::Args),
    /// Work out cognitive load from a table of attention-grabbing events
    #[command(after_help = EXIT_STATUS)]
    Load(load::Args),
    /// Score a NASA TLX questionnaire, and correlate it with measures
    #[command(after_help = EXIT_STATUS)]
    Tlx(tlx::Args),
    /// Find the persona that plays a test most like some recordings, or fit affect to players' reports
    #[command(after_help = EXIT_STATUS)]
    Fit(Box<fit::Args>),
}

impl Command {
    pub fn execute(&self) -> Result<Status> {
        match self {
            Self::Compare(args) => compare::execute(args),
            Self::Difficulty(args) => difficulty::execute(args),
            Self::Collaboration(args) => collaboration::execute(args),
            Self::Load(args) => load::execute(args),
            Self::Tlx(args) => tlx::execute(args),
            Self::Fit(args) => fit::execute(args),
        }
    }
}

/// Tells how long work is going, a line at a time, so that it shows in a CI log too.
struct Ticker(Mutex<Instant>);

impl Ticker {
    const FIRST: Duration = Duration::from_secs(1);
    const THEN_EVERY: Duration = Duration::from_secs(3);

    fn new() -> Self {
        Self(Mutex::new(Instant::now() + Self::FIRST))
    }

    fn tell(&self, work: &str, state: fmt::Arguments<'_>) {
        let mut due = playproof_runner::parallel::locked(&self.0);
        if Instant::now() >= *due {
            *due = Instant::now() + Self::THEN_EVERY;
            warn(format!("training {}: {state}", printable(work)));
        }
    }
}

/// Parses a number within `range`.
pub fn within(
    range: RangeInclusive<f64>,
) -> impl Fn(&str) -> std::result::Result<f64, String> + Clone {
    move |text| {
        let refusal = || format!("expected a number from {} to {}", range.start(), range.end());
        text.parse().ok().filter(|number| range.contains(number)).ok_or_else(refusal)
    }
}

/// Rows of text in aligned columns.
struct Columns(Vec<Vec<String>>);

impl Display for Columns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = |column: usize| {
            self.0.iter().filter_map(|row| row.get(column)).map(|it| it.chars().count()).max()
        };
        let widths: Vec<_> = (0..).map_while(width).collect();
        self.0.iter().try_for_each(|row| {
            let cells = row
                .iter()
                .zip(&widths)
                .map(|(cell, width)| format!("  {:width$}", printable(cell)));
            writeln!(f, "{}", cells.collect::<String>().trim_end())
        })
    }
}

fn texts<const N: usize>(texts: [&str; N]) -> Vec<String> {
    texts.map(String::from).into()
}

/// The files to fit to. One that was named twice would count twice, or be learnt from and left out.
fn distinct_files(
    paths: &[PathBuf],
    find: impl Fn(&Path) -> Result<Vec<PathBuf>>,
) -> Result<Vec<PathBuf>> {
    let (mut files, mut seen) = (Vec::new(), BTreeSet::new());
    for path in paths {
        files.extend(find(path)?);
    }
    if let Some(pipe) = files.iter().find(|it| *it == "-" || (it.exists() && !it.is_file())) {
        let cause = "fitting reads its traces twice, so it needs files";
        return Err(Diagnostic::error(cause).in_path(pipe));
    }
    files.retain(|path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())));
    files.sort();
    Ok(files)
}
