//! A feature, its phrases and a tag filter, parted by `~~~`.
#![no_main]

use playproof_fuzz::{accepted, lines, source};
use playproof_lang::Script;
use playproof_stories::gherkin::{self, TagFilter};
use playproof_stories::spec::{Builder, Phrases};

fn run(bytes: &[u8]) -> Option<()> {
    let whole = source("all", bytes)?;
    let mut parts = whole.text.split("~~~").map(|part| source("part", part.as_bytes()));
    let (feature, mut phrases) = (parts.next()??, Phrases::default());
    parts.next().flatten().and_then(|it| accepted(phrases.add(&it)));
    _ = parts.next().flatten().map(|it| it.text.parse::<TagFilter>());
    let script = Script::default();
    let mut builder = Builder::new(&script);
    builder.add(accepted(gherkin::parse(&feature, &phrases))?, &phrases, &|_| true);
    let suite = builder
        .finish()
        .map_err(|errors| errors.iter().map(ToString::to_string).collect::<String>())
        .ok()?;
    let log = lines("log", b"1|0|Resident|1|saw fire\n2|0|Resident|1|believes anxiety=1\n")?;
    let judged = accepted(suite.judge_lines(log, &Default::default()))?;
    suite.unknown_beliefs(&judged.census).iter().for_each(|error| _ = error.to_string());
    None
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    run(bytes);
});
