//! A step of `lab` lasts 0.5 s, so the usual fall of 0.4 comes every 20 steps.

use std::path::{Path, PathBuf};

use super::{assert_refused, command, corridor, measure};
use crate::project::Project;

fn paper_map(number: u8) -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus/affect-maps");
    let folder =
        folder.canonicalize().inspect_err(|_| eprintln!("skipped: the corpus is absent")).ok()?;
    Some(folder.join(format!("emotionalTest_{}.csv", [4, 3, 5, 6][usize::from(number) - 1])))
}

fn passes_on_map(number: u8, body: &str) {
    let Some(level) = paper_map(number) else { return };
    let project = Project::empty();
    project.write(
        "t.play",
        format!("game lab(level = {level:?})\ntest \"t\" (seeds = 1..3) {{ {body} }}"),
    );
    let ran = project.run(&[]);
    assert_eq!(ran.status, 0, "map {number}: {}", ran.stderr);
}

#[test]
fn the_three_mazes_have_the_papers_signs() {
    for (number, pleasure, arousal) in [(1, '<', '<'), (2, '<', '>'), (3, '>', '>')] {
        let signs =
            format!("mean(affect.pleasure) {pleasure} 0 and mean(affect.arousal) {arousal} 0");
        passes_on_map(number, &format!("solve count(entities(\"chair\")) > 0; assert {signs}"));
    }
}

#[test]
fn the_room_of_doors_ends_as_in_the_paper() {
    let wrong: String = (1..55).step_by(2).map(|it| format!("interact(\"but{it}\"); ")).collect();
    let right =
        "assert count(entities(door)) == 28; interact(\"but55\"); solve count(entities(chair)) > 0";
    passes_on_map(4, &format!("{wrong}{right}; assert affect.pleasure > 0 and affect.arousal < 0"));
    passes_on_map(4, &format!("{right}; assert affect.pleasure > 0 and affect.arousal == 0"));
}

#[test]
fn the_usual_rules_need_no_set_up() {
    let test = r#"test "t" {
        assert affect.pleasure == 0 and affect.arousal == 0
        wait 19; assert affect.pleasure == 0
        wait; assert affect.pleasure == -0.4 and affect.arousal == -0.4
        wait 40; assert affect.pleasure == -1.2
        wait 10; do interact("b"); assert affect.pleasure == -0.2 and affect.arousal == -0.2
        wait 19; assert affect.pleasure == -0.2 and affect.arousal == -0.2
        wait; assert affect.pleasure == -0.6
        reach("Finish"); assert affect.pleasure == 0.4
    }"#;
    // `b` and `d` are in sight from the start, and `c` is found when `d` opens.
    let ran = corridor("b@dcF", "", test).run(&[]);
    assert_eq!(ran.status, 0, "{}", ran.stderr);
}

#[test]
fn declared_rules_replace_them_and_stay_within_the_scale() {
    let file = r#"
        affect {
          when happened("hurt"): pleasure - 3, dominance - 1
          every 1s: arousal + 2
        }
        test "t" { repeat 3 { do move(1, 0) }; wait 3 }"#;
    let ran = corridor("@***", "", file).run(&[]);
    let ends = ["pleasure", "arousal", "dominance"]
        .map(|it| measure(&ran, &format!("affect.{it}.final"))[0]);
    assert_eq!(ends, [-5.0, 5.0, -3.0]);
    assert_eq!(measure(&ran, "affect.pleasure.mean"), [(-3.0 - 5.0 * 5.0) / 7.0]);
}

#[test]
fn a_test_that_does_not_read_it_measures_nothing() {
    let ran = corridor("@.F", "", "test \"t\" { reach(\"Finish\") }").run(&[]);
    assert!(ran.status == 0 && !ran.stdout.contains("measures"), "{}", ran.stdout);
}

/// If affect didn't go back, the points of abandoned branches would count.
#[test]
fn it_goes_back_with_a_search() {
    let file = r#"
        affect { when happened("scored"): pleasure + 0.01; every 0.5s: arousal + 0.001 }
        property "in step": always abs(affect.arousal - game.step / 1000) < 0.000001
        test "t" { first_of { solve me.score > 1000; succeed }; assert affect.pleasure == 0 and game.step == 0 }"#;
    let ran = corridor("b.@.dc", "", file).run(&[]);
    assert_eq!(ran.outcomes(), ["pass"], "{}", ran.stderr);
    assert!(ran.results()[0]["steps"].as_u64() > Some(5));
    assert_eq!(measure(&ran, "affect.arousal.mean"), [0.0]);
}

#[test]
fn a_failure_replays_and_shrinks_with_its_rules() {
    let file = r#"
        let burnt = happened("hurt")
        affect { when burnt: pleasure - 2 }
        property "bearable": always affect.pleasure > -3
        test "t" { wait 9; reach(0, 0, 0); reach("Finish") }"#;
    let project = corridor("..@*.*F", "", file);
    assert_eq!(project.run(&[]).results()[0]["values"]["affect.pleasure"], -4.0);
    assert_eq!(
        command(&project, "replay playproof-out/t-seed1.rec --json").results()[0]["step"],
        16
    );
    let shrunk = command(&project, "shrink playproof-out/t-seed1.rec --out small");
    let again = command(&project, "run small --json --out again");
    assert_eq!(
        (again.outcomes(), &again.results()[0]["step"]),
        (vec!["violated".into()], &3.into()),
        "{}",
        shrunk.stderr
    );
}

#[test]
fn a_trace_and_a_recording_give_what_play_gave() {
    let file = r#"
        affect { defaults; when happened("hurt"): arousal + 0.5 }
        property "p": always affect.pleasure < 5
        test "t" { wait 25; interact("b"); reach("Finish") }"#;
    let project = corridor("@.b*d.cF", "", file);
    let played = project.run(&["--trace", "all", "--record", "all"]);
    for subject in ["traces/t-seed1.csv", "t-seed1.rec"] {
        let checked = command(
            &project,
            &format!("check t.play playproof-out/{subject} --json --out checked"),
        );
        for name in ["affect.pleasure.mean", "affect.arousal.mean"] {
            assert_eq!(measure(&checked, name), measure(&played, name), "{subject}");
        }
        assert_eq!(measure(&checked, "affect.arousal.final"), [1.1]);
    }
}

#[test]
fn a_sparse_trace_falls_for_all_the_time_between_its_rows() {
    let project = Project::empty();
    project.write("rules.play", "affect { when hit: pleasure + 1; idle 10s: pleasure - 0.4 }\nproperty \"p\": always affect.pleasure < 9");
    project.write("run.csv", "time,hit\n100,0\n135,1\n145,1\n155,0\n");
    assert_eq!(
        measure(&command(&project, "check rules.play run.csv --json"), "affect.pleasure.final"),
        [0.4]
    );
    project.write("run.csv", "time,hit\n100,0\n135,\n145,1\n");
    let ran = command(&project, "check rules.play run.csv --json");
    assert_eq!(
        (ran.outcomes(), measure(&ran, "affect.pleasure.final")),
        (vec!["missing_value".into()], vec![])
    );
}

#[test]
fn slips_in_the_rules_are_refused() {
    for (file, cause) in [
        ("test \"t\" { assert affect.plesure > 0 }", "did you mean `pleasure`"),
        ("test \"t\" { assert affect.dominance > 0 }", "no rule moves `dominance`"),
        ("affect { when affect.arousal > 1: pleasure + 1 }", "in terms of itself"),
        ("affect { when truth(\"d\").open: pleasure + 1 }", "truth"),
        ("affect { when \"hurt\": pleasure + 1 }", "happened"),
        ("affect { every 0s: pleasure + 1 }", "above 0"),
        ("affect { every 1s: pleasure += 1 }", "write `pleasure + 1`"),
        ("affect { }", "no rules"),
        ("affect { defaults }; affect { defaults }", "twice"),
    ] {
        assert_refused(&corridor("@bd", "", file).run(&[]), &["t.play:2", cause]);
    }
}

#[test]
fn a_mean_weighs_each_level_by_how_long_it_lasted() {
    let mean = |rules: &str, rows: &str, check: &str| {
        let project = Project::empty();
        project.write("t.csv", format!("time,joy,harm\n{rows}"));
        project.write(
            "r.play",
            format!("affect {{ {rules} }}\nproperty \"p\": eventually always {check}"),
        );
        let ran = project.playproof(&["check", "r.play", "t.csv", "--json"]);
        assert_eq!(ran.outcomes(), ["pass"]);
        measure(&ran, "affect.pleasure.mean")
    };
    // At 2 for the three seconds that have most of the rows, then at -1 for 97.
    let (rules, rows) =
        ("when joy: pleasure + 2; when harm: pleasure - 3", "0,1,0\n1,0,0\n2,0,0\n3,0,1\n99,0,0\n");
    assert_eq!(mean(rules, rows, "mean(affect.pleasure) < 0"), [-0.91]);
    // Between the last two rows it falls by 1 every ten seconds: 0, -1, -2 and -3 for ten each.
    let rows = "0,0,0\n1,0,0\n39,0,0\n";
    assert_eq!(mean("idle 10s: pleasure - 1", rows, "mean(affect.pleasure) == -1.5"), [-1.5]);
    // While `harm` holds it is 1 for a second and 2 for three seconds.
    let rows = "0,1,1\n1,1,1\n4,1,0\n5,0,0\n";
    let check = "mean(affect.pleasure where harm) == 1.75";
    assert_eq!(mean("when joy: pleasure + 1", rows, check), [13.0 / 6.0]);
}
