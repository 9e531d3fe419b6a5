//! Shards' journals, merged.
#![no_main]

use playproof_fuzz::{accepted, file};
use playproof_runner::shard::merge;

fn run(bytes: &[u8]) -> Option<()> {
    let folder = file("shard-1-of-1.jsonl", bytes).parent()?.to_owned();
    let merged = accepted(merge(&[folder], &mut |account| _ = account.to_string()))?;
    playproof_runner::json::write_with(merged.results(), &[], std::io::sink()).ok()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    run(bytes);
});
