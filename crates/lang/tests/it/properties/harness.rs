//! Checking the one property of a file against rows, or against a game that acts out frames.

use std::path::Path;

use playproof_core::check::{Moment, Watch};
use playproof_core::episode::{Outcome, Step, play};
use playproof_core::expr::{Context, Memory, World};
use playproof_core::finding::Reason;
use playproof_core::goal::Attempt;
use playproof_input::{Diagnostic, Source};
use playproof_lang::{Compiler, Script};
use playproof_protocol::{Command, Description, Frame, Game, GameError, Value};

pub fn parse(text: &str) -> Result<Script, Diagnostic> {
    Script::parse(Source::new("test.play", text), Path::new("test.play"))
}

/// Rows are a time in nanoseconds and a value for each of `names`. The first is on line 2.
pub fn check_file(
    text: &str,
    names: &[&str],
    rows: &[(i64, Vec<Value>)],
) -> Result<Attempt, Diagnostic> {
    let script = parse(text)?;
    let mut compiler = Compiler::for_traces(&script);
    let mut watch = Watch::new(compiler.properties()?.remove(0)).unwrap();
    let mut memory = Memory::new(compiler.trackers());
    let place = |name: &str| names.iter().position(|it| *it == name).unwrap();
    for (line, (nanos, cells)) in (2..).zip(rows) {
        let row: Vec<_> =
            compiler.columns().iter().map(|it| cells[place(&it.name)].clone()).collect();
        let world = World { row: &row, ..World::default() };
        memory.advance(world);
        watch.step(Moment { nanos: *nanos, line: Some(line) }, &Context::new(world, &memory));
    }
    Ok(watch.finish())
}

/// Checks a formula on columns `x`, `c` and `d`, one character a step: a digit, `T`, `F` or `?`.
pub fn check(formula: &str, columns: &[&str]) -> Result<Attempt, Diagnostic> {
    let value = |cell: u8| match cell {
        b'?' => Value::Missing,
        b'T' | b'F' => Value::Bool(cell == b'T'),
        digit => Value::Int((digit - b'0').into()),
    };
    let row = |step: usize| (0, columns.iter().map(|it| value(it.as_bytes()[step])).collect());
    let rows: Vec<_> = (0..columns[0].len()).map(row).collect();
    check_file(&format!("property \"p\": {formula}"), &["x", "c", "d"], &rows)
}

/// The reason and the step, or `None` for a pass.
pub fn gist(result: &Attempt) -> Option<(Reason, Option<u64>)> {
    result.as_ref().err().map(|finding| (finding.reason, finding.step))
}

struct Puppet<F>(Description, F);

impl<F: Fn(&mut Frame)> Game for Puppet<F> {
    fn describe(&self) -> &Description {
        &self.0
    }

    fn reset(&mut self, _: u64, frame: &mut Frame) -> Result<(), GameError> {
        self.step(&[], frame)
    }

    fn step(&mut self, _: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        (self.1)(frame);
        Ok(())
    }
}

/// Waits through `steps` frames that `fill` makes.
pub fn play_file(
    text: &str,
    mut game: Description,
    steps: usize,
    fill: impl Fn(&mut Frame),
) -> Outcome {
    game.add_agent("agent");
    let script =
        parse(&format!("{text}\ntest \"t\" {{ wait until game.step == {} }}", steps - 1)).unwrap();
    let test = Compiler::for_game(&script, &game).tests().unwrap().remove(0);
    play(&mut Puppet(game, fill), &test.plan, 1, &mut |_: &Step<'_>| {})
}
