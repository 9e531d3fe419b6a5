//! CSV and JSON Lines traces, checked. The first byte chooses the flags.
#![no_main]

use std::sync::LazyLock;

use playproof_fuzz::{accepted, lines};
use playproof_runner::traces::Rules;
use playproof_traces::Options;

static RULES: LazyLock<Vec<Rules>> = LazyLock::new(|| {
    let formulas = [
        "always (p implies eventually[0s, 2s] x > mean(x))",
        "always (id != \"b\" or x >= prev(x))",
    ];
    let rules = |flags: usize| {
        let options = Options {
            hold: flags & 2 != 0,
            by: (flags & 4 != 0).then(|| "id".into()),
            ..Options::default()
        };
        Rules::compile(&[], &[formulas[flags & 1].into()], "", options).unwrap()
    };
    (0..8).map(rules).collect()
});

fn run(bytes: &[u8]) -> Option<()> {
    let (flags, trace) = bytes.split_first()?;
    let judged = accepted(RULES[usize::from(flags % 8)].judge(lines("trace", trace)?, None))?;
    judged.judgements.into_iter().for_each(|it| _ = it.map_err(|finding| finding.to_string()));
    None
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    run(bytes);
});
