//! Test files: parsed, compiled for traces and for a game, and played.
#![no_main]

use std::sync::LazyLock;

use playproof_fuzz::{accepted, play, self_contained, source};
use playproof_lab::{Lab, Level};
use playproof_lang::{Compiler, Script};
use playproof_protocol::Game;

static LEVEL: LazyLock<Level> = LazyLock::new(|| {
    let text = include_bytes!("../../examples/levels/two-players.csv");
    Level::from_text("level.csv", &source("level.csv", text).unwrap().text).unwrap()
});

fn run(bytes: &[u8]) -> Option<()> {
    let script = accepted(Script::parse(self_contained(bytes)?, "".as_ref()))?;
    accepted(Compiler::for_traces(&script).properties());
    let mut lab = Lab::new(LEVEL.clone());
    let tests = accepted(Compiler::for_game(&script, &lab.describe().clone()).tests())?;
    tests.into_iter().take(2).for_each(|test| play(&mut lab, test.plan));
    None
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    run(bytes);
});
