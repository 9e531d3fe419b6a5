use playproof::{Program, wait};

use super::*;

const PLAYPROOF: &str = env!("CARGO_BIN_EXE_playproof");

fn dungeon() -> Program {
    Program::new(PLAYPROOF).arg("serve").arg("dungeon")
}

#[test]
fn the_command_line_replays_what_a_program_played_from_rust() {
    let out = tempfile::tempdir().unwrap();
    let test = Test::new("t").goal(wait(5)).property("early", "always game.step < 3").seeds(1..=2);
    let results = test.record_failures(out.path()).run_program(&dungeon(), None).unwrap();
    assert_eq!(results.iter().map(|it| it.step()).collect::<Vec<_>>(), [Some(3), Some(3)]);
    assert!(results.write_report(out.path()).unwrap().is_file());

    let mut replay = std::process::Command::new(PLAYPROOF);
    replay
        .args(["replay", "--trust", "--json"])
        .arg(out.path())
        .arg("--out")
        .arg(out.path().join("o"));
    let replayed: serde_json::Value =
        serde_json::from_slice(&replay.output().unwrap().stdout).unwrap();
    assert_eq!(replayed["results"][1]["check"], "early");
}

#[test]
fn a_missing_program_is_an_error_verdict_and_an_unknown_setting_is_bad_input() {
    let test = Test::new("t").goal(wait(1));
    assert_eq!(test.run_program(&Program::new("./no-such-game"), None).unwrap().exit_code(), 3);
    let refused = test.run_program(&dungeon().set("no_such_key", 1), None);
    assert!(refused.is_err_and(|error| error.message().contains("no_such_key")));
}
