//! Tables of events, questionnaires, stored results, and the levels of the small games.
#![no_main]

use playproof_arcade::{Forage, Platform};
use playproof_fuzz::{accepted, exploring, file, lines, play, source};
use playproof_studies::compare::{Comparison, Markdown};
use playproof_studies::{events, output, tlx};

fn run(bytes: &[u8]) -> Option<()> {
    let options = &Default::default();
    accepted(tlx::score(lines("tlx.csv", bytes)?, options, None));
    if let Some((tasks, _)) = accepted(events::read(lines("events.csv", bytes)?, options, None)) {
        let kinds = accepted(events::kinds(&tasks, &[]))?;
        tasks.iter().for_each(|task| _ = task.account(&kinds, 1_000_000_000));
    }
    if bytes.starts_with(b"{") {
        let read = || accepted(output::read(&file("results.json", bytes)));
        _ = Markdown(&Comparison::new(read()?, read()?)).to_string();
    }
    let level = source("level.txt", bytes)?;
    accepted(Platform::parse(&level)).into_iter().for_each(|mut it| play(&mut it, exploring()));
    accepted(Forage::parse(&level)).into_iter().for_each(|mut it| play(&mut it, exploring()));
    None
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    run(bytes);
});
