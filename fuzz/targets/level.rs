//! Lab levels: loaded, changed and explored.
#![no_main]

use playproof_fuzz::{accepted, exploring, play, source};
use playproof_lab::mutation::{Change, mutants};
use playproof_lab::{Lab, Level};

fn run(bytes: &[u8]) -> Option<()> {
    let level = accepted(Level::from_text("level.csv", &source("level.csv", bytes)?.text))?;
    level.warnings().iter().for_each(|warning| _ = warning.to_string());
    let change = [Change::Move, Change::Walls, Change::Rewire, Change::Cut][bytes.len() % 4];
    for mutant in accepted(mutants(&level, &[change], 1, 1)).into_iter().flatten() {
        let loaded = Level::from_text("mutant.csv", &mutant.text);
        assert!(loaded.is_ok(), "a mutant must load: {:?}", mutant.changes);
    }
    play(&mut Lab::new(level), exploring());
    None
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    run(bytes);
});
