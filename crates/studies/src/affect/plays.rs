//! The traces of a playtest, in memory and cut into windows.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use playproof_experience::{NANOS_A_SECOND, seconds};
use playproof_input::{Diagnostic, suggestion};
use playproof_protocol::Value;
use playproof_traces::{
    Column, Encoding, Lines, Options, Reader, TimeColumn, USUAL_TIME_NAMES, Want,
};
use serde_json::json;

use crate::Result;
use crate::columns::names_in;

/// A value takes 32 bytes.
const MOST_VALUES: usize = 50_000_000;
/// Columns that tell when, where or who, and not what happened. Rules on them wouldn't carry over.
const BOOKKEEPING: [&str; 13] = [
    "step",
    "frame",
    "tick",
    "seed",
    "agent",
    "player",
    "level",
    "id",
    "x",
    "y",
    "z",
    "time",
    "timestamp",
];
/// Columns that start so are other reports or a model's output, which would give the answer away.
const ANSWERS: [&str; 3] = ["report", "affect.", "load."];

/// How to read a playtest.
pub struct Reading<'a> {
    /// How to read each trace. Its `by` is the player.
    pub options: Options,
    /// The traces' encoding.
    pub encoding: Option<Encoding>,
    /// The columns that rules must not read.
    pub ignored: &'a [String],
    /// The length of a window, in nanoseconds.
    pub window: i64,
}

/// The plays in which one report moves.
pub struct Playtest {
    pub(super) plays: Vec<Play>,
    /// The columns that all the traces have.
    pub(super) columns: Vec<String>,
    /// The places of those that rules may read.
    pub(super) usable: Vec<usize>,
    pub(super) window: i64,
    /// What was odd, or left out.
    pub warnings: Vec<Diagnostic>,
}

/// One player's rows of one trace.
#[derive(Default)]
pub(super) struct Play {
    pub file: String,
    pub player: String,
    /// Nanoseconds since its first row.
    pub times: Vec<i64>,
    pub rows: Vec<Vec<Value>>,
    /// The latest report at each row, or NaN before the first.
    pub reported: Vec<f64>,
    /// The rows at which one window ends and the next begins.
    edges: Vec<usize>,
}

impl Play {
    /// The row before each window, and its last row.
    pub fn windows(&self) -> impl Iterator<Item = (usize, usize)> {
        self.edges.windows(2).map(|pair| (pair[0], pair[1]))
    }

    /// How much something that has a level at each row changes in each window.
    pub fn changes(&self, levels: &[f64]) -> Vec<f64> {
        self.windows().map(|(before, last)| levels[last] - levels[before]).collect()
    }

    pub fn picture(&self, predicted: &[f64]) -> serde_json::Value {
        const MOST_POINTS: usize = 200;
        let rows = self.edges[0]..self.rows.len();
        let stride = rows.len().div_ceil(MOST_POINTS);
        let drawn = |value: &dyn Fn(usize) -> f64| {
            rows.clone().step_by(stride).map(value).collect::<Vec<_>>()
        };
        let file = Path::new(&self.file).file_name().unwrap_or_default().to_string_lossy();
        json!({
            "name": if self.player == self.file { file.to_string() } else { format!("{} in {file}", self.player) },
            "seconds": drawn(&|row| seconds(self.times[row])),
            "reported": drawn(&|row| self.reported[row]),
            "predicted": drawn(&|row| predicted[row]),
        })
    }

    /// A last window that is cut short is left out.
    fn cut(&mut self, window: i64) {
        let origin = self.times[0];
        self.times.iter_mut().for_each(|time| *time = time.saturating_sub(origin));
        let number = |time: i64| time.unsigned_abs().div_ceil(window.unsigned_abs());
        let is_edge = |row: &usize| match self.times.get(row + 1) {
            Some(next) => number(*next) != number(self.times[*row]),
            None => self.times[*row] % window == 0,
        };
        self.edges = (0..self.times.len())
            .filter(is_edge)
            .filter(|row| !self.reported[*row].is_nan())
            .collect();
    }
}

impl Playtest {
    /// Reads those of `files` that have the column `report`.
    pub fn read(files: &[PathBuf], report: &str, reading: &Reading<'_>) -> Result<Self> {
        let names =
            files.iter().map(|it| names_in(it, &[report], &reading.options, reading.encoding));
        let names = names.collect::<Result<Vec<_>>>()?;
        let all: BTreeSet<&str> = names.iter().flatten().map(String::as_str).collect();
        let mut wanted = std::iter::once(report).chain(reading.ignored.iter().map(String::as_str));
        if let Some(absent) = wanted.find(|name| !all.contains(name)) {
            return Err(Diagnostic::error(format!("no trace has a column `{absent}`"))
                .help(suggestion(absent, all.iter().copied())));
        }
        let own: Vec<_> =
            files.iter().zip(&names).filter(|(_, names)| names.contains(report)).collect();
        let any: BTreeSet<&String> = own.iter().flat_map(|(_, names)| *names).collect();
        let (columns, partial): (Vec<_>, Vec<_>) = any
            .into_iter()
            .cloned()
            .partition(|name| own.iter().all(|(_, names)| names.contains(name)));
        let is_usable =
            |place: &usize| columns[*place] != report && reading.allows(&columns[*place]);
        let usable = (0..columns.len()).filter(is_usable).collect();
        let mut playtest = Self {
            plays: Vec::new(),
            columns,
            usable,
            window: reading.window,
            warnings: Vec::new(),
        };
        for (file, _) in &own {
            playtest.add(file, report, reading)?;
        }
        let read = playtest.plays.len();
        playtest.plays.retain(|play| play.changes(&play.reported).iter().any(|it| *it != 0.0));
        let mut warn = |count: usize, what: String| {
            let warning = Diagnostic::warning(format!("left out: {count} {what}"));
            playtest.warnings.extend((count > 0).then_some(warning));
        };
        warn(files.len() - own.len(), format!("trace(s) without `{report}`"));
        warn(partial.len(), format!("column(s) that some traces lack: {}", partial.join(", ")));
        warn(
            read - playtest.plays.len(),
            format!("of {read} plays, in which `{report}` never moves"),
        );
        playtest.drop_texts();
        Ok(playtest)
    }

    pub(super) fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|it| it == name)
    }

    pub(super) fn values(&self, column: usize) -> impl Iterator<Item = &Value> {
        self.plays.iter().flat_map(|play| &play.rows).map(move |row| &row[column])
    }

    /// Rules read a column only if it is all numbers or all flags.
    fn drop_texts(&mut self) {
        for column in std::mem::take(&mut self.usable) {
            let known = || self.values(column).filter(|it| !it.is_missing());
            let is_number = |it: &Value| matches!(it, Value::Int(_) | Value::Float(_));
            if known().all(is_number) || known().all(|it| matches!(it, Value::Bool(_))) {
                self.usable.push(column);
            } else if known().any(is_number) {
                let odd = known().find(|it| !is_number(it)).cloned().unwrap_or_default();
                let message = format!(
                    "left out: the column `{}`, which has {odd} among its numbers",
                    self.columns[column]
                );
                self.warnings.push(Diagnostic::warning(message));
            }
        }
    }

    fn add(&mut self, path: &Path, report: &str, reading: &Reading<'_>) -> Result<()> {
        let columns = self.columns.iter().map(|name| Column::new(name, Want::Any));
        let columns: Vec<_> = columns.chain([Column::new(report, Want::Number)]).collect();
        let needs_time = reading.options.time != TimeColumn::None;
        // Taking each file for a player would test the rules on people they were learnt from.
        let player = self.columns.iter().find(|it| it.eq_ignore_ascii_case("player"));
        let by = reading.options.by.as_ref().or(player).cloned();
        let options =
            Options { by, needs_time, splits_own_traces: true, ..reading.options.clone() };
        let mut reader = Reader::new(Lines::open(path, reading.encoding)?, &columns, &options)?;
        let mut rows: usize = self.plays.iter().map(|it| it.rows.len()).sum();
        let mut plays: Vec<Play> = Vec::new();
        while let Some(row) = reader.next_row()? {
            rows += 1;
            if rows * columns.len() > MOST_VALUES {
                let message = format!(
                    "with this trace, the playtest passes the limit of {MOST_VALUES} values"
                );
                return Err(Diagnostic::error(message).in_path(path));
            }
            plays.resize_with(plays.len().max(row.group + 1), Play::default);
            let (play, (values, report)) =
                (&mut plays[row.group], row.values.split_at(self.columns.len()));
            play.times.push(row.time.unwrap_or(play.rows.len() as i64 * NANOS_A_SECOND));
            play.reported
                .push(report[0].as_f64().or(play.reported.last().copied()).unwrap_or(f64::NAN));
            play.rows.push(values.to_vec());
        }
        self.warnings.extend(reader.warnings());
        for (group, mut play) in plays.into_iter().enumerate().filter(|(_, it)| !it.rows.is_empty())
        {
            play.file = path.to_string_lossy().into_owned();
            play.player = if options.by.is_some() {
                reader.group_name(group).into()
            } else {
                play.file.clone()
            };
            play.cut(self.window);
            self.plays.push(play);
        }
        Ok(())
    }
}

impl Reading<'_> {
    fn allows(&self, column: &str) -> bool {
        let plain = column.to_lowercase();
        let is_time = matches!(&self.options.time, TimeColumn::Named(name) if name == column)
            || USUAL_TIME_NAMES.contains(&plain.as_str())
            || ["time_", "time (", "timestamp_"].iter().any(|start| {
                plain.strip_prefix(start).is_some_and(|unit| unit.trim_end_matches(')').len() <= 2)
            });
        !(is_time
            || self.ignored.iter().chain(&self.options.by).any(|it| it == column)
            || plain.rsplit('.').next().is_some_and(|last| BOOKKEEPING.contains(&last))
            || ANSWERS.iter().any(|start| plain.starts_with(start)))
    }
}
