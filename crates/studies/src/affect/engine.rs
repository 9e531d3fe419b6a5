//! Written rules, played over a trace by the same model that `check` uses.

use std::path::Path;

use playproof_core::expr::{Context, Memory, World};
use playproof_input::{Diagnostic, Source, suggestion};
use playproof_lang::{Compiler, Script, Wanted, error_at};
use playproof_protocol::Value;

use super::plays::{Play, Playtest};
use crate::Result;

/// The `affect` block with these lines.
pub fn block(lines: &[String]) -> String {
    format!("affect {{\n  {}\n}}\n", lines.join("\n  "))
}

pub fn script_of(lines: &[String]) -> Result<Script> {
    Script::parse(Source::new("the fitted rules", &block(lines)), Path::new(""))
}

/// How a rule reads a column. It is bare where it can be, so that `me.health` works in play too.
pub fn spelling(column: &str) -> Option<String> {
    let reads_it = |text: &String| {
        let nothing = Script::default();
        let mut compiler = Compiler::for_traces(&nothing);
        compiler.probe(&Source::new("a column", text)).is_ok()
            && matches!(compiler.columns(), [only] if only.name == column)
    };
    [column.to_owned(), format!("`{column}`")].into_iter().find(reads_it)
}

/// The default rules for a dimension, as far as the traces have the columns that they read.
pub fn defaults(playtest: &Playtest, dimension: &str) -> Result<Option<Script>> {
    let has = |name: &&str| {
        playtest.column(name).is_some_and(|it| !playtest.values(it).any(Value::is_missing))
    };
    let (count, won) = match dimension {
        "pleasure" => ("opened()", ["game.won", "won"].into_iter().find(has)),
        "arousal" => ("found()", None),
        _ => return Ok(None),
    };
    let counted = has(&count).then(|| format!("when `{count}`: {dimension} + 1"));
    let won = won.map(|won| format!("when {won} and not prev({won}): {dimension} + 1"));
    let lines = counted.into_iter().chain(won).chain([format!("idle 10s: {dimension} - 0.4")]);
    script_of(&lines.collect::<Vec<_>>()).map(Some)
}

/// The level of a dimension at each row.
pub fn levels(
    script: &Script,
    dimension: &str,
    playtest: &Playtest,
    play: &Play,
) -> Result<Vec<f64>> {
    let mut compiler = Compiler::for_traces(script);
    let level = compiler.probe(&Source::new("--report", &format!("affect.{dimension}")))?.expr;
    if !compiler.has_models() {
        let file = script.sources.first().map_or("", |it| it.name.as_str());
        return Err(Diagnostic::error("there is no `affect` block in this file").in_file(file));
    }
    let mut columns = Vec::new();
    for column in compiler.columns() {
        let place = playtest.column(&column.name).ok_or_else(|| {
            error_at(&column.site, format!("not every trace has a column `{}`", column.name))
                .help(suggestion(&column.name, playtest.columns.iter().map(String::as_str)))
        })?;
        columns.push((place, column.wanted));
    }
    let (mut memory, mut levels) = (Memory::new(compiler.trackers()), Vec::new());
    for (values, time) in play.rows.iter().zip(&play.times) {
        let value = |(place, wanted): &(usize, Wanted)| match (&values[*place], wanted) {
            (Value::Int(digit @ 0..=1), Wanted::Bool) => Value::Bool(*digit == 1),
            (value, _) => value.clone(),
        };
        let row: Vec<_> = columns.iter().map(value).collect();
        let world = World { row: &row, row_stamp: (Some(*time), None), ..World::default() };
        memory.advance(world);
        levels.push(level.value(&Context::new(world, &memory)).as_f64().unwrap_or(f64::NAN));
    }
    let fault = memory.models().find_map(|model| model.fault());
    fault.map_or(Ok(levels), |fault| Err(Diagnostic::error(fault.message).in_file(&play.file)))
}
