//! The CSV trace of chosen values, which `playproof check` can read back.

use std::fs::File;
use std::path::PathBuf;

use playproof_core::check::Probe;
use playproof_core::episode::{Agent, Observer, Step};
use playproof_core::expr::Context;
use playproof_input::Source;
use playproof_lang::{Compiler, Script};
use playproof_protocol::{Description, Value};
use playproof_recording::Branching;
use playproof_traces::text_cell;

use super::decisions::goal_path;
use crate::Result;
use crate::output::{create_file, spreadsheet_text, unwritable};

/// What `--trace` takes for every field of `me` and `game`, and all that the properties read.
const EVERYTHING: &str = "all";

/// Compiles what `--trace` asks for.
pub fn columns(
    asked: &[String],
    script: &Script,
    game: &Description,
    compiler: &mut Compiler<'_>,
) -> Result<Vec<Probe>> {
    let mut columns: Vec<Probe> = Vec::new();
    for text in asked {
        let mut compile = |text: &str| compiler.probe(&Source::new("--trace", text));
        let probes = match text.as_str() {
            // A column that is spelt with a definition's parameter means nothing on its own.
            EVERYTHING => {
                everything(script, game).iter().filter_map(|it| compile(it).ok()).collect()
            }
            _ => vec![compile(text)?],
        };
        for probe in probes {
            if columns.iter().all(|column| column.name != probe.name) {
                columns.push(probe);
            }
        }
    }
    Ok(columns)
}

fn everything(script: &Script, game: &Description) -> Vec<String> {
    let mut all: Vec<_> = ["me.x", "me.y", "me.z"].map(String::from).into();
    all.extend(game.agent_fields.iter().map(|field| format!("me.`{}`", field.name)));
    all.extend(["game.over", "game.won"].map(String::from));
    all.extend(game.game_fields.iter().map(|field| format!("game.`{}`", field.name)));
    let mut offline = Compiler::for_traces(script);
    // Properties over entities can't be checked on a table; those before them still count.
    _ = offline.properties();
    all.extend(offline.columns().iter().map(|column| column.name.to_string()));
    all
}

/// Writes one row for each step and agent of the final branch.
pub struct Trace<'a> {
    path: PathBuf,
    columns: &'a [Probe],
    writer: csv::Writer<File>,
    /// The cells of the rows that aren't written yet.
    rows: Branching<Vec<String>>,
    has_time: Option<bool>,
    error: Option<csv::Error>,
}

impl<'a> Trace<'a> {
    /// Creates the file.
    pub fn create(path: PathBuf, columns: &'a [Probe]) -> Result<Self> {
        let writer = csv::Writer::from_writer(create_file(&path)?);
        Ok(Self { path, columns, writer, rows: Branching::default(), has_time: None, error: None })
    }

    fn write(&mut self, step: &Step<'_>, agent: &Agent) -> csv::Result<()> {
        let has_time = self.has_time.unwrap_or(step.frame.time.is_some());
        if self.has_time.replace(has_time).is_none() {
            let fixed = ["step"].into_iter().chain(has_time.then_some("time")).chain(["agent"]);
            let names = fixed.chain(self.columns.iter().map(|column| column.name.as_str()));
            self.writer.write_record(names.chain(["goal", "action"]).map(spreadsheet_text))?;
        }
        let context = Context::of_check(agent.belief(), step.frame);
        let values = [step.frame.step.into()]
            .into_iter()
            .chain(has_time.then(|| step.frame.time.into()))
            .chain([agent.belief().id().clone().into()])
            .chain(self.columns.iter().map(|column| column.expr.value(&context)))
            .chain([goal_path(agent).into(), agent.decision().map(|it| it.action.clone()).into()]);
        let cells = values.map(|value: Value| match value {
            Value::Missing => String::new(),
            Value::Text(text) => text_cell(&text),
            other => other.to_string(),
        });
        self.rows.end().push(cells.collect());
        self.flush()
    }

    fn flush(&mut self) -> csv::Result<()> {
        self.rows.settled().drain(..).try_for_each(|row| self.writer.write_record(row))
    }

    /// Closes the file and gives its path, or says why it is incomplete.
    pub fn finish(mut self) -> Result<PathBuf> {
        self.rows.settle();
        let flushed = self.flush().and_then(|()| Ok(self.writer.flush()?));
        match self.error.or(flushed.err()) {
            Some(error) => Err(unwritable(&self.path, error)),
            None => Ok(self.path),
        }
    }
}

impl Observer for Trace<'_> {
    fn step(&mut self, step: &Step<'_>) {
        if self.error.is_none() {
            self.error = step.agents.iter().try_for_each(|agent| self.write(step, agent)).err();
        }
    }

    fn saved(&mut self, id: u64) {
        self.rows.saved(id);
    }

    fn restored(&mut self, id: u64) {
        self.rows.restored(id);
    }

    fn forgotten(&mut self, id: u64) {
        self.rows.forgotten(id);
    }
}
