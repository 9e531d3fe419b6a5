//! `difficulty` and `collaboration` as commands. The `studies` crate tests what they measure.

use super::{assert_refused, command, measure};
use crate::project::{Project, example};

#[test]
fn levels_are_ranked_checked_and_kept_as_a_table() {
    let project = Project::empty();
    let ran = project.playproof(&[
        "difficulty",
        "platform",
        "--vary",
        "gap=2,10,6",
        "--plays",
        "500",
        "--rising",
        "--json",
        "-e",
        "always difficulty.success > 0.7",
    ]);
    assert_eq!(ran.outcomes(), ["pass", "pass", "pass", "violated", "violated"]);
    assert!(
        ran.stderr.contains("gap=6 is easier than gap=10")
            && ran.stderr.contains("at step 1 (gap=10)"),
        "{}",
        ran.stderr
    );
    let document: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(
        [0, 1, 2].map(|it| document["difficulty"]["ranking"][it]["level"].clone()),
        ["gap=10", "gap=6", "gap=2"]
    );
    assert_eq!(
        project
            .playproof(&[
                "check",
                "-e",
                "always difficulty.success > 0.4",
                "playproof-out/difficulty.csv"
            ])
            .status,
        0
    );
}

#[test]
fn a_game_in_another_process_gets_the_same_measures() {
    let project = Project::empty();
    project.write("hop.txt", "S...F\n###.#\n");
    project.write(
        "t.play",
        format!("game exec({:?}, \"serve\", \"platform\")", env!("CARGO_BIN_EXE_playproof")),
    );
    let [inside, outside] = ["platform", "t.play"]
        .map(|game| command(&project, &format!("difficulty {game} hop.txt --plays 20 --json")));
    assert_eq!(inside.status, 0, "{}", inside.stderr);
    assert_eq!(inside.results()[0]["measures"], outside.results()[0]["measures"]);
}

#[test]
fn unfit_levels_are_named() {
    let project = Project::empty();
    project.write("typo.txt", "S..F\n##?#\n");
    for (line, words) in [
        ("difficulty platform --vary gap=3,12 --plays 9", ["gap=12", "can't be won"]),
        ("difficulty platform --states 50", ["platform", "too large"]),
        ("difficulty platform typo.txt", ["typo.txt:2", "'?'"]),
        ("difficulty typo.txt", ["typo.txt", "the game comes before"]),
        ("difficulty platform --ignore sped", ["no field", "`speed`"]),
        (
            "difficulty platform -e eventually(difficulty.sucess>0)",
            ["sucess", "`difficulty.success`"],
        ),
        ("collaboration platform", ["platform", "two players"]),
    ] {
        assert_refused(&command(&project, line), &words);
    }
}

#[test]
fn recordings_are_classed_and_can_stand_for_behaviours() {
    let project = Project::empty();
    for name in ["shortcut", "apart"] {
        project.write(
            &format!("{name}.csv"),
            std::fs::read(example(&format!("experience/levels/{name}.csv"))).unwrap(),
        );
    }
    project.write(
        "t.play",
        r#"game lab(level = "shortcut.csv")
        test "team" {
          agent "far" { repeat 3 { do move(-1, 0) }; do interact("switch") }
          agent "near" { do move(1, 0); wait 3; interact("target") }
        }
        test "alone" (agent = "near") { interact("target") }"#,
    );
    assert_eq!(project.run(&["--record", "all", "--out", "."]).status, 0);
    let classify = "collaboration t.play --episodes 5000 --json --classify alone-seed1.rec --classify team-seed1.rec";
    for behaviours in ["", " --wanted team-seed1.rec --unwanted alone-seed1.rec"] {
        let ran = command(&project, &format!("{classify} --expect wanted{behaviours}"));
        assert_eq!(ran.outcomes(), ["pass", "violated", "pass"], "{}", ran.stderr);
        assert_eq!([1, 2].map(|it| ran.results()[it]["class"].clone()), ["unwanted", "wanted"]);
        assert!(measure(&ran, "collaboration.score")[0] > 0.03);
    }
    assert_refused(
        &command(&project, "collaboration t.play apart.csv --classify team-seed1.rec"),
        &["team-seed1.rec", "this level"],
    );
}
