use std::path::Path;

use super::Folder;

#[test]
fn seventy_five_emotion_traces_show_fear_rising_and_then_hope() {
    let runs =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus/emotion-traces/runs");
    if !runs.is_dir() {
        return eprintln!("skipped: {} is absent", runs.display());
    }
    let spec = "let scared = fear > prev(fear) and x >= 41 and x < 48 and y >= 51 and y < 58
        let hopeful = hope > prev(hope) and x >= 21 and x < 29 and y >= 49 and y < 58
        property \"fear, then hope\": eventually (scared and next eventually hopeful)";
    let (folder, runs) = (Folder::with(&[("a.play", spec)]), runs.to_str().unwrap());
    let outcomes = folder.check(&["a.play", runs]).outcomes();
    assert_eq!((outcomes.iter().filter(|it| *it == "pass").count(), outcomes.len()), (75, 125));
    let listed = folder.run(&[
        "check",
        "--list",
        "--filter=sequence",
        "a.play",
        "-e",
        "sequence(scared, hopeful)",
        runs,
    ]);
    assert_eq!(listed.out.lines().count(), 75, "{}", listed.err);
}
