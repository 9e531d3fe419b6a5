//! The figures, for JSON and for a terminal.

use std::fmt;

use playproof_input::printable;
use serde::Serialize;

use super::lcov::Item;
use super::{File, Gathered, Reached};
use crate::{percent, shown};

/// Past this many runs times files, each run's lines by file are left out.
const MOST_CELLS: usize = 500_000;

/// All figures. Each share is of what any run lists, so a run that leaves a file out gains nothing.
#[derive(Serialize)]
pub struct Coverage {
    /// All runs together.
    pub merged: Shares,
    /// The lines of single runs.
    per_run: Spread,
    groups: Vec<Group>,
    runs: Vec<Run>,
    files: Vec<SourceFile>,
}

/// How much was reached.
#[derive(Clone, Copy, Serialize)]
pub struct Share {
    /// How many were.
    pub reached: usize,
    /// How many there are.
    pub of: usize,
    /// None if there are none.
    pub percent: Option<f64>,
}

#[derive(Serialize)]
pub struct Shares {
    pub lines: Share,
    functions: Share,
    branches: Share,
}

/// Percentages over runs. The deviation is that of a sample, and needs two.
#[derive(Serialize)]
struct Spread {
    runs: usize,
    mean: f64,
    deviation: Option<f64>,
    least: f64,
    most: f64,
}

#[derive(Serialize)]
struct Group {
    name: String,
    merged: Shares,
    per_run: Spread,
}

#[derive(Serialize)]
struct Run {
    name: String,
    group: String,
    #[serde(flatten)]
    shares: Shares,
    /// The lines that no other run reached.
    own_lines: usize,
    /// In the order of `files`.
    #[serde(skip_serializing_if = "Option::is_none")]
    lines_by_file: Option<Vec<usize>>,
}

#[derive(Serialize)]
struct SourceFile {
    path: String,
    merged: Shares,
    per_run: Spread,
    /// The first and last line of each stretch that no run reached.
    missed: Vec<(u32, u32)>,
}

impl Shares {
    fn new(Reached(reached): Reached, Reached(all): Reached) -> Self {
        let [lines, functions, branches] = [0, 1, 2].map(|it| Share {
            reached: reached[it],
            of: all[it],
            percent: percent(reached[it], all[it]),
        });
        Self { lines, functions, branches }
    }
}

impl Spread {
    fn new(reached: impl Iterator<Item = usize>, of: usize) -> Self {
        let percents: Vec<f64> = reached.map(|it| percent(it, of).unwrap_or(0.0)).collect();
        let runs = percents.len();
        let mean = percents.iter().sum::<f64>() / runs as f64;
        let squares: f64 = percents.iter().map(|it| (it - mean).powi(2)).sum();
        Self {
            runs,
            mean,
            deviation: (runs > 1).then(|| (squares / (runs - 1) as f64).sqrt()),
            least: percents.iter().copied().fold(100.0, f64::min),
            most: percents.iter().copied().fold(0.0, f64::max),
        }
    }
}

/// What was reached of these files, and all that they have.
fn totals<'a>(files: impl IntoIterator<Item = &'a File>) -> (Reached, Reached) {
    let (mut reached, mut all) = (Reached::default(), Reached::default());
    for mark in files.into_iter().flat_map(|file| &file.marks) {
        all.add(&mark.item);
        if mark.runs > 0 {
            reached.add(&mark.item);
        }
    }
    (reached, all)
}

impl File {
    fn lines_of(&self, run: usize) -> usize {
        self.lines_by_run.get(&run).copied().unwrap_or(0)
    }

    fn summary(&self, path: &str, runs: usize) -> SourceFile {
        let line = |mark: &super::Mark| match mark.item {
            Item::Line(number) => Some((number, mark.runs > 0)),
            _ => None,
        };
        let mut lines: Vec<_> = self.marks.iter().filter_map(line).collect();
        lines.sort_unstable();
        let stretches = lines.chunk_by(|a, b| a.1 == b.1).filter(|stretch| !stretch[0].1);
        let (reached, all) = totals([self]);
        SourceFile {
            path: path.into(),
            merged: Shares::new(reached, all),
            per_run: Spread::new((0..runs).map(|run| self.lines_of(run)), lines.len()),
            missed: stretches.map(|it| (it[0].0, it[it.len() - 1].0)).collect(),
        }
    }
}

impl Coverage {
    pub(super) fn of(Gathered { files, runs, groups }: &Gathered) -> Self {
        let (reached, all) = totals(files.values());
        let spread = |group: Option<usize>| {
            let runs = runs.iter().filter(|run| group.is_none_or(|group| run.group == group));
            Spread::new(runs.map(|run| run.reached.0[0]), all.0[0])
        };
        let mut own_lines = vec![0; runs.len()];
        for mark in files.values().flat_map(|file| &file.marks) {
            if let (Item::Line(_), 1, Some(run)) = (&mark.item, mark.runs, mark.last_run) {
                own_lines[run] += 1;
            }
        }
        let group = |(place, (name, reached)): (usize, &(String, Reached))| Group {
            name: name.clone(),
            merged: Shares::new(*reached, all),
            per_run: spread(Some(place)),
        };
        let run = |(place, run): (usize, &super::Run)| Run {
            name: run.name.clone(),
            group: groups[run.group].0.clone(),
            shares: Shares::new(run.reached, all),
            own_lines: own_lines[place],
            lines_by_file: (runs.len() * files.len() <= MOST_CELLS)
                .then(|| files.values().map(|file| file.lines_of(place)).collect()),
        };
        Self {
            merged: Shares::new(reached, all),
            per_run: spread(None),
            groups: groups.iter().enumerate().map(group).collect(),
            runs: runs.iter().enumerate().map(run).collect(),
            files: files.iter().map(|(path, file)| file.summary(path, runs.len())).collect(),
        }
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} lines in {} files", self.merged.lines.of, self.files.len())?;
        writeln!(f, "       Lines of one run                Merged")?;
        writeln!(f, " Runs    Mean      SD   Least    Most   Lines  Functions  Branches")?;
        let groups = self.groups.iter().map(|it| (it.name.as_str(), &it.merged, &it.per_run));
        let all = (self.groups.len() > 1).then_some(("all", &self.merged, &self.per_run));
        for (name, Shares { lines, functions, branches }, spread) in groups.chain(all) {
            let Spread { runs, mean, deviation, least, most } = *spread;
            write!(f, "{runs:>5}")?;
            let figures = [Some(mean), deviation, Some(least), Some(most)];
            let figures =
                figures.into_iter().chain([lines, functions, branches].map(|it| it.percent));
            for (figure, width) in figures.zip([8, 8, 8, 8, 8, 11, 10]) {
                write!(f, "{:>width$}", figure.map_or("-".into(), shown))?;
            }
            writeln!(f, "  {}", printable(name))?;
        }
        Ok(())
    }
}
