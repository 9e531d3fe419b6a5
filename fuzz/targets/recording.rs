//! Recordings, read and drawn. The input is the header, the steps and the ending, parted by `~~~`.
#![no_main]

use playproof_fuzz::{accepted, file};
use playproof_recording::Recording;
use playproof_report::Report;
use playproof_runner::results::TestResult;

fn checksum(bytes: &[u8]) -> [u8; 4] {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum().to_le_bytes()
}

/// A fuzzer would never get past the checksums by itself.
fn packed(mut parts: &[u8]) -> Vec<u8> {
    let mut file = b"\x89PLAYPROOF\r\n\x02\0\0\0".to_vec();
    for kind in [1, 2, 5] {
        let end = parts.windows(3).position(|it| it == b"~~~").unwrap_or(parts.len());
        let chunk = zstd::bulk::compress(&parts[..end], -5).unwrap();
        let [packed, raw] = [chunk.len(), end].map(|it| (it as u32).to_le_bytes());
        let head = [&[kind][..], &packed, &raw, &checksum(&chunk)].concat();
        file.extend([&head[..], &checksum(&head), &chunk].concat());
        parts = parts.get(end + 3..).unwrap_or_default();
    }
    file
}

fn run(bytes: &[u8]) -> Option<()> {
    let path = file("a.rec", &packed(bytes));
    let recording = accepted(Recording::open(&path))?;
    accepted(recording.last_step())?;
    let result = TestResult::new("t".into(), None, "s", recording.finding().cloned().map(Box::new));
    let results = &[TestResult { recording: Some(path), ..result }];
    Report {
        results,
        left_out: Default::default(),
        traces: None,
        is_unjudged: false,
        sections: &[],
        game: &Default::default(),
    }
    .html();
    None
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    run(bytes);
});
