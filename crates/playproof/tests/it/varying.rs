//! `playproof vary`.

use serde_json::{Value, json};

use crate::project::{Project, Ran};

const SCRIPT: &str =
    r#"test "t" { interact("b1"); interact("b2"); interact("b3"); reach("exit") }"#;

fn vary(tests: &str, flags: &[&str]) -> (Ran, Value) {
    let ran =
        Project::on("office", tests).playproof(&[&["vary", "t.play", "--json"], flags].concat());
    let document = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
    (ran, document)
}

#[test]
fn goals_survive_a_changed_layout_and_recorded_moves_do_not() {
    let flags = ["--changes", "move,walls", "--mutants", "8"];
    let (ran, document) = vary(SCRIPT, &flags);
    assert_eq!((ran.status, &document["robustness"]), (0, &json!({"passed": 8, "mutants": 8})));
    let moves = r#"test "t" {
        repeat 2 { do move(1, 0); do move(0, 1) }; do interact("b1"); assert truth("d1").open }"#;
    let (ran, document) = vary(moves, &flags);
    assert_eq!(ran.status, 1);
    assert!(document["robustness"]["passed"].as_u64().unwrap() < 4, "{document}");
}

#[test]
fn a_cut_link_that_no_test_needs_survives_and_is_named() {
    let (ran, document) =
        vary(r#"test "t" { interact("b1"); reach("b2") }"#, &["--changes", "cut"]);
    assert_eq!((ran.status, &document["mutation_score"]), (1, &json!({"passed": 1, "mutants": 3})));
    assert!(
        ran.stderr.contains("no test fails when `b3` no longer acts on `d3`"),
        "{}",
        ran.stderr
    );
    assert_eq!(vary(SCRIPT, &["--changes", "cut"]).0.status, 0);
}

#[test]
fn tests_that_fail_or_are_absent_on_the_level_itself_get_no_score() {
    for (tests, status) in [(r#"test "t" { reach("exit") }"#, 1), ("", 4)] {
        let (ran, document) = vary(tests, &[]);
        assert_eq!((ran.status, &document["mutation_score"]), (status, &Value::Null));
    }
}

#[test]
fn another_game_is_refused() {
    let project = Project::empty();
    project.write("t.play", "game dungeon()\ntest \"t\" { wait }");
    let ran = project.playproof(&["vary", "t.play"]);
    assert_eq!(ran.status, 2);
    assert!(ran.stderr.contains("t.play:1: only the levels of `lab`"), "{}", ran.stderr);
}
