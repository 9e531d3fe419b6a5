//! The measures of some levels: their results, their order, and properties over them.

use std::collections::BTreeSet;
use std::io::{Cursor, Write};
use std::path::Path;

use playproof_core::finding::Finding;
use playproof_runner::Result;
use playproof_runner::console::Group;
use playproof_runner::earlier::make_way;
use playproof_runner::measures::{MOST_PICTURED, Measured};
use playproof_runner::output::{check_ours, replace_file};
use playproof_runner::results::TestResult;
use playproof_runner::traces::Rules;
use playproof_studies::levels::{Entry, table};
use playproof_studies::spread::Spreads;
use playproof_studies::statistics::Estimate;
use playproof_traces::{Lines, Options};
use serde_json::{Value, json};

use super::Columns;
use crate::reporting::{Reporting, warn};

/// Every level with every seed, for one kind of player.
pub struct Series<'a> {
    /// The command, which also starts its measures' names.
    pub command: &'static str,
    pub persona: Option<&'a str>,
    /// Seed by seed, and within a seed in the levels' order.
    pub entries: Vec<Entry<'a>>,
    /// The levels and seeds on which the game broke down.
    pub broken: Vec<(&'a str, u64, Box<Finding>)>,
}

/// Compiles `-e` before any training, so that a slip costs no waiting.
pub fn rules(formulas: &[String], measures: &[&str]) -> Result<Rules> {
    let rules = Rules::compile(&[], formulas, "", Options::default())?;
    let header = ["level", "seed"].iter().chain(measures).copied().collect::<Vec<_>>().join(",");
    rules.judge(Lines::new("the levels' measures", Cursor::new(header), None)?, None)?;
    Ok(rules)
}

impl<'a> Series<'a> {
    /// A result's name, with the persona.
    pub fn name(&self, name: &str) -> String {
        self.persona.map_or(name.to_owned(), |persona| format!("{name} [{persona}]"))
    }

    pub fn result(&self, name: &str, seed: u64, finding: Option<Box<Finding>>) -> TestResult {
        TestResult::new(self.name(name).into(), None, format!("seed {seed}"), finding)
    }

    /// The entries of each seed on which every level was measured.
    pub fn whole_seeds(&self) -> impl Iterator<Item = &[Entry<'a>]> {
        let broken: BTreeSet<_> = self.broken.iter().map(|it| it.1).collect();
        self.entries
            .chunk_by(|a, b| a.seed == b.seed)
            .filter(move |it| !broken.contains(&it[0].seed))
    }

    /// Each level's measures over the seeds, in the levels' order.
    fn levels(&self) -> Vec<(&'a str, Spreads)> {
        let mut levels: Vec<(&str, Spreads)> = Vec::new();
        for Entry { level, measured, .. } in &self.entries {
            let place = levels.iter().position(|it| it.0 == *level).unwrap_or(levels.len());
            levels.resize_with(levels.len().max(place + 1), || (level, Spreads::default()));
            levels[place].1.add(Some(&json!(measured.values)), Some(&json!(measured.intervals)));
        }
        levels
    }

    /// Prints the levels by `key`, the highest first, with these other measures. It gives that order as JSON.
    pub fn rank(&self, key: &str, shown: &[&str], reporting: &Reporting) -> Value {
        let mut levels = self.levels();
        let estimate = |spreads: &Spreads, name: &str| spreads.0.get(name).map(|it| it.estimate());
        let value =
            |level: &(&str, Spreads)| estimate(&level.1, key).map_or(0.0, |it: Estimate| it.value);
        levels.sort_by(|a, b| value(b).total_cmp(&value(a)));
        let rank = |level| 1 + levels.iter().filter(|other| value(other) > value(level)).count();
        let header = shown.iter().map(|name| name.split_once('.').map_or(*name, |it| it.1));
        let mut rows =
            vec![["rank", "level"].into_iter().chain(header).map(String::from).collect()];
        rows.extend(levels.iter().map(|level| {
            let cells = shown
                .iter()
                .map(|name| estimate(&level.1, name).map_or("none".into(), |it| it.to_string()));
            [rank(level).to_string(), level.0.to_owned()].into_iter().chain(cells).collect()
        }));
        reporting.say(format!(
            "{}, by {key} [95% interval]\n{}",
            self.name("Levels"),
            Columns(rows)
        ));
        levels.iter().map(|level| json!({"rank": rank(level), "level": level.0, "persona": self.persona, "value": value(level)})).collect()
    }

    /// The chart of every level's `key`, with one of them picked out.
    pub fn chart(&self, key: &str) -> impl Fn(Option<&str>) -> Value + use<> {
        let row = |(level, spreads): &(&str, Spreads)| {
            spreads.0.get(key).map(|it| json!({"name": level, "value": it.estimate().value, "interval": it.estimate().interval}))
        };
        let chart = json!({"type": "ranking", "measure": key, "rows": self.levels().iter().filter_map(row).collect::<Value>()});
        move |chosen| {
            let mut chart = chart.clone();
            chart["chosen"] = chosen.into();
            chart
        }
    }

    /// One result for each level and seed, in the order of the entries, and then those of broken games.
    pub fn results(&self, key: &str) -> Vec<TestResult> {
        let (chart, first) = (self.chart(key), self.entries.first().map_or(0, |entry| entry.seed));
        let named = |level: &str, seed, finding| {
            self.result(&format!("{} of {level}", self.command), seed, finding)
        };
        let measured = self.entries.iter().map(|Entry { level, seed, measured }| {
            let mut result = named(level, *seed, None);
            let mut pictures = [&[chart(Some(level))], &measured.pictures[..]].concat();
            pictures.retain(|_| seed - first < MOST_PICTURED as u64);
            Measured { pictures, ..measured.clone() }.attach(&mut result);
            result
        });
        measured
            .chain(
                self.broken
                    .iter()
                    .map(|(level, seed, finding)| named(level, *seed, Some(finding.clone()))),
            )
            .collect()
    }

    /// Judges `rules` on each seed's levels as on a trace, one step for each level.
    pub fn judge(&self, rules: &Rules, measures: &[&str]) -> Result<Vec<TestResult>> {
        let mut results = vec![Vec::new(); rules.properties.len()];
        for entries in self.whole_seeds() {
            let lines =
                Lines::new("the levels' measures", Cursor::new(table(entries, measures)), None)?;
            for ((property, judgement), results) in
                rules.properties.iter().zip(rules.judge(lines, None)?.judgements).zip(&mut results)
            {
                let finding = judgement.err().map(|mut finding| {
                    let level = finding.step.and_then(|step| entries.get(step as usize));
                    if let Some((level, line)) = level.zip(finding.line.take()) {
                        finding.message = finding
                            .message
                            .replace(&format!("the levels' measures:{line}"), level.level);
                    }
                    finding
                });
                results.push(self.result(&property.name, entries[0].seed, finding));
            }
        }
        Ok(results.concat())
    }

    /// Writes the table for `playproof check` and spreadsheets. Failing to doesn't change the verdict.
    pub fn keep(&self, measures: &[&str], folder: &Path) {
        let stem = self.persona.map_or(self.command.into(), |it| {
            playproof_runner::output::Stems::default().unique(&format!("{} {it}", self.command))
        });
        let (path, text) = (folder.join(format!("{stem}.csv")), table(&self.entries, measures));
        let start = format!("level,seed,{}.", self.command);
        if let Err(error) = check_ours(&path, start.as_bytes())
            .and_then(|()| make_way(folder, &path, &text))
            .and_then(|()| replace_file(&path, |file| file.write_all(&text)))
        {
            warn(playproof_input::Diagnostic::warning(error.message()).in_path(&path));
        }
    }
}

/// Prints results, those of one name together.
pub fn show(results: &[TestResult], reporting: &Reporting) {
    results.chunk_by(|a, b| a.name == b.name).for_each(|group| reporting.say(Group(group)));
}
