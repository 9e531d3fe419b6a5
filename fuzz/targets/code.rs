//! LCOV files, and source to mutate.
#![no_main]

use playproof_code::coverage::lcov;
use playproof_code::mutate::Subject;
use playproof_fuzz::{accepted, lines};

fn run(bytes: &[u8]) -> Option<()> {
    lines("a.info", bytes).and_then(|mut lines| accepted(lcov::read(&mut lines, drop)));
    let name = ["a.c", "a.rs", "a.py", "a.gd"][bytes.len() % 4];
    let subject = accepted(Subject::new(name.as_ref(), bytes.into()))?;
    let mutant = accepted(subject.mutants(&[], &[]))?.pop()?;
    assert_ne!(subject.mutated(&mutant), bytes, "{mutant}");
    None
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    run(bytes);
});
