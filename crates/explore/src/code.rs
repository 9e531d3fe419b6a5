//! Which lines of the game's own code have run, on all branches together.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use playproof_protocol::{Insight, Text};

/// For each file, each line that could run and whether it has.
#[derive(Clone, Debug, Default)]
pub struct CodeCoverage(BTreeMap<Text, BTreeMap<u32, bool>>);

/// The coverage of one file.
#[derive(Clone, Debug, PartialEq)]
pub struct FileCoverage<'a> {
    /// Its path from the game's folder.
    pub path: &'a Text,
    /// How many lines ran.
    pub run: usize,
    /// How many could have.
    pub all: usize,
    /// The stretches in which none ran.
    pub unreached: Vec<RangeInclusive<u32>>,
}

impl CodeCoverage {
    /// Gives the lines that have run for the first time.
    pub(crate) fn add(&mut self, insight: &Insight) -> BTreeMap<String, Vec<u32>> {
        let mut new: BTreeMap<String, Vec<u32>> = BTreeMap::new();
        for (listed, has_run) in [(&insight.code, false), (&insight.lines, true)] {
            for (path, lines) in listed {
                let file = self.0.entry(path.clone()).or_default();
                for line in lines {
                    let known = file.entry(*line).or_default();
                    if has_run && !*known {
                        new.entry(path.to_string()).or_default().push(*line);
                    }
                    *known |= has_run;
                }
            }
        }
        new
    }

    /// The lines of a file that ran.
    pub fn lines_run(&self, path: &Text) -> impl Iterator<Item = u32> {
        self.0
            .get(path)
            .into_iter()
            .flatten()
            .filter(|(_, has_run)| **has_run)
            .map(|(line, _)| *line)
    }

    /// Whether a line may be code. Any may be in a file that the game never listed.
    pub fn could_run(&self, path: &str, line: u32) -> bool {
        self.0.get(&Text::from(path)).is_none_or(|lines| lines.contains_key(&line))
    }

    /// The lines that ran and all that could, unless the game told of none.
    pub fn totals(&self) -> Option<(usize, usize)> {
        let sum = self.files().fold((0, 0), |(run, all), file| (run + file.run, all + file.all));
        Some(sum).filter(|(_, all)| *all > 0)
    }

    /// Each file, in the order of their paths.
    pub fn files(&self) -> impl Iterator<Item = FileCoverage<'_>> {
        self.0.iter().map(|(path, lines)| {
            let lines: Vec<(u32, bool)> = lines.iter().map(|(line, it)| (*line, *it)).collect();
            let stretches = lines.chunk_by(|a, b| a.1 == b.1).filter(|stretch| !stretch[0].1);
            FileCoverage {
                path,
                run: lines.iter().filter(|(_, has_run)| *has_run).count(),
                all: lines.len(),
                unreached: stretches.map(|it| it[0].0..=it[it.len() - 1].0).collect(),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_add_up_over_branches_and_processes() {
        let mut coverage = CodeCoverage::default();
        for run in [vec![1, 2], vec![2, 9]] {
            let mut insight = Insight::default();
            insight.code = vec![("game.py".into(), vec![1, 2, 4, 7, 9, 12])];
            insight.lines = vec![("game.py".into(), run)];
            coverage.add(&insight);
        }
        assert_eq!(coverage.totals(), Some((3, 6)));
        assert_eq!(coverage.files().next().unwrap().unreached, [4..=7, 12..=12]);
    }
}
