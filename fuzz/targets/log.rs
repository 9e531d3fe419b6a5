//! Agent logs in every form. A first line that starts with `~` is their pattern.
#![no_main]

use playproof_fuzz::{accepted, lines, source};
use playproof_lang::Script;
use playproof_stories::log::Options;
use playproof_stories::spec::{Builder, Phrases};
use playproof_stories::{Suite, gherkin};

thread_local! {
    static SUITE: Suite = {
        let (script, phrases) = (Script::default(), Phrases::default());
        let text = "Feature: f\nScenario: a\nWhen it sees fire\nThen within 3 steps it believes that x > 1\n\
                    Scenario: b\nGiven agent is type R\nWhen it believes x is 1\nThen it always believes current_plan is P";
        let mut builder = Builder::new(&script);
        let feature = gherkin::parse(&source("f", text.as_bytes()).unwrap(), &phrases).unwrap();
        builder.add(feature, &phrases, &|_| true);
        builder.finish().unwrap()
    };
}

fn run(bytes: &[u8]) -> Option<()> {
    let (layout, log) = match bytes.strip_prefix(b"~") {
        Some(rest) => {
            let (pattern, log) = rest.split_at(rest.iter().position(|byte| *byte == b'\n')?);
            (Some(str::from_utf8(pattern).ok()?.parse().ok()?), log)
        }
        None => (None, bytes),
    };
    SUITE.with(|suite| {
        let judged = accepted(
            suite.judge_lines(lines("log", log)?, &Options { layout, ..Options::default() }),
        )?;
        _ = (suite.doubts(&judged.census), suite.uncovered(&judged.census).to_string());
        None
    })
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    run(bytes);
});
