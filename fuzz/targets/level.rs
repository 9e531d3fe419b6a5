//! Lab levels: loaded and explored.
#![no_main]

use playproof_fuzz::{accepted, exploring, play, source};
use playproof_lab::{Lab, Level};

fn run(bytes: &[u8]) -> Option<()> {
    let level = accepted(Level::parse(&source("level.csv", bytes)?))?;
    level.warnings().iter().for_each(|warning| _ = warning.to_string());
    play(&mut Lab::new(level), exploring());
    None
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    run(bytes);
});
