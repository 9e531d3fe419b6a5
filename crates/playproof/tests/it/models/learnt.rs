//! Models that are learnt from play.

use serde_json::{Value, json};

use super::{check, edit, model};
use crate::project::Project;

const VERSION_1: &str = include_str!("../../fixtures/model-1.json");

fn office(tests: &str) -> Project {
    let project = Project::on("office", tests);
    project.write("m.json", VERSION_1);
    project
}

fn on_level(csv: &str) -> Project {
    let project = Project::on("office", "");
    project.write("level.csv", csv);
    project
}

fn flips(project: &Project, file: &str) -> Value {
    let model: Value = serde_json::from_str(&project.read(file)).unwrap();
    let switches = model["switches"].as_array().unwrap().iter();
    switches.map(|it| (it["id"].as_str().unwrap().to_owned(), it["flips"].clone())).collect()
}

#[test]
fn learning_finds_the_link_table_and_dot_shows_it() {
    let project = office("");
    assert_eq!(model(&project, &["learn", "t.play", "-o", "new.json"]).status, 0);
    assert_eq!(flips(&project, "new.json"), json!({"b1": ["d1"], "b2": ["d2"], "b3": ["d3"]}));
    let dot = model(&project, &["draw", "new.json"]).stdout;
    assert!(dot.contains(r#""switch b2" -> "blocker d2""#), "{dot}");
}

#[test]
fn a_later_solve_repairs_the_model_where_the_level_has_changed() {
    let project = office("test \"t\" { solve near(\"exit\") }");
    assert_eq!(project.run(&[]).results()[0]["model"], "playproof-out/models/t-seed1.json");
    assert_eq!(
        project.run(&["--model", "playproof-out/models"]).results()[0]["notes"],
        Value::Null
    );
    edit(&project, "level.csv", "b2,d2\nb3,d3", "b2,d3\nb3,d2");
    let results = project.run(&["--model", "m.json"]).results();
    assert_eq!(results[0]["verdict"], "pass");
    let note = results[0]["notes"][0].as_str().unwrap();
    assert!(note.contains("`b2` flips `d3`, `b2` doesn't flip `d2`"), "{note}");
    assert_eq!(flips(&project, "playproof-out/models/t-seed1.json")["b2"], json!(["d3"]));
    assert_eq!(project.read("m.json"), VERSION_1);
}

#[test]
fn a_model_that_promises_a_way_passes_no_level_that_has_none() {
    let project = office("test \"t\" { solve near(\"exit\") }");
    edit(&project, "level.csv", "b3,d3", "b3");
    assert_eq!(project.run(&["--model", "m.json"]).outcomes(), ["unreachable"]);
}

#[test]
fn a_damaged_model_is_refused_with_its_line() {
    for (old, new, cause) in [
        ("\"version\": 1", "\"version\": 2", "m.json:1: the model is of version 2"),
        ("\"start\": \"z1\"", "\"start\": \"z0\"", "m.json:5: `z0` is not among the model's zones"),
        ("\"complete\": true", "\"complete\": 1", "m.json:4: this is not a model"),
    ] {
        let project = office("test \"t\" { solve game.won }");
        edit(&project, "m.json", old, new);
        let ran = project.run(&["--model", "m.json"]);
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{}", ran.stderr);
    }
}

#[test]
fn files_of_the_user_are_never_replaced() {
    let project = office("");
    let before = project.read("t.play");
    for command in ["learn", "tests"] {
        assert_eq!(model(&project, &[command, "t.play", "-o", "t.play"]).status, 2);
    }
    assert_eq!(model(&project, &["learn", "t.play", "-o", "m.json", "--budget", "20"]).status, 1);
    assert_eq!((project.read("t.play"), project.read("m.json")), (before, VERSION_1.into()));
}

#[test]
fn generated_suites_pass_on_the_level_and_fail_once_a_link_is_cut() {
    // Four rooms; three doors to pass both ways, and three buttons; 2*2 + 4*4 + 2*2 + 1*1 pairs.
    for (cover, all) in [("states", 4), ("transitions", 9), ("pairs", 25)] {
        let project = office("");
        let ran = model(
            &project,
            &["tests", "t.play", "--model", "m.json", "--cover", cover, "-o", "s/s.play"],
        );
        assert!(ran.stdout.contains(&format!("covers {all} of {all} {cover}")), "{}", ran.stdout);
        assert_eq!(project.playproof(&["run", "s"]).status, 0);
        edit(&project, "level.csv", "b3,d3", "b3");
        assert_eq!(project.playproof(&["run", "s"]).status, 1);
    }
}

#[test]
fn a_witness_is_the_shortest_and_counts_only_if_the_game_follows_it() {
    let project = office("");
    let formulas = ["sometimes near(\"b2\")", "always not entity(\"d2\").open"];
    let ran = check(&project, &formulas, &["--model", "m.json"]);
    assert_eq!(ran.outcomes(), ["pass", "violated"]);
    for result in ran.results() {
        assert_eq!(result["witness"], json!(["operate b1", "pass d1", "operate b2"]));
        assert_eq!(result["confirmed"], true);
    }
    edit(&project, "level.csv", "b1,d1", "b1");
    let ran = check(&project, &formulas[..1], &["--model", "m.json"]);
    assert_eq!((ran.status, &ran.results()[0]["confirmed"]), (1, &json!(false)));
}

#[test]
fn a_flag_right_behind_a_door_is_won_only_if_the_door_opens() {
    for (links, outcome) in [("b,d\n", "pass"), ("b\n", "unreachable")] {
        let project = on_level(&format!("{links}|f:a^me,f:b^b,f,f:d^d,f:g^Finish"));
        assert_eq!(check(&project, &["sometimes game.won"], &[]).outcomes(), [outcome]);
    }
}

#[test]
fn what_could_not_be_seen_proves_nothing() {
    // From the west end the door is out of sight, and `trap` flips it along with the way back.
    let row = format!("f:b^trap,f,f:od^back,{}f:a^me,f:d^far,f", "f,".repeat(12));
    let project = on_level(&format!("trap,back,far\n|{row}"));
    let formula = ["always not truth(\"far\").open"];
    assert_eq!(check(&project, &formula, &[]).outcomes(), ["missing_value"]);

    let project = office("");
    edit(&project, "m.json", "\"complete\": true", "\"complete\": false");
    let formula = ["always (entity(\"d2\").open implies once entity(\"d1\").open)"];
    assert_eq!(check(&project, &formula, &["--model", "m.json"]).outcomes(), ["missing_value"]);
}

#[test]
fn what_a_learnt_model_cannot_know_is_no_pass() {
    let project = on_level("b,d\n|f:dhf,f:a^me,f:b^b,f:b^c,f:d^d,f,f,f:g^flag");
    let formulas = [
        "always not (near('b') and near('c'))",
        "always not game.over",
        "always (near('flag') implies once near('d'))",
    ];
    assert_eq!(check(&project, &formulas, &[]).outcomes(), ["missing_value"; 3]);
}

#[test]
fn a_suite_is_cut_into_tests_that_outlive_the_level_s_hazards() {
    // Each walk between the door and `b1` costs 25 of 100 health.
    let (wall, fire) = (["w"; 15].join(","), "f:dhf,".repeat(5));
    let row = format!("w,f,f,f:d>e^d1,f:a^a1,f:b^b2,f:b^b3,{fire}f,f:b^b1,w");
    let project = on_level(&format!("b1,d1\nb2,d1\nb3,d1\n|{wall}\n{row}\n{wall}\n"));
    let ran = model(&project, &["tests", "t.play", "--cover", "pairs", "-o", "s.play"]);
    assert!(ran.status == 0 && ran.stdout.contains("died on their way"), "{}", ran.stdout);
    let ran = project.playproof(&["run", "s.play"]);
    assert_eq!(ran.status, 0, "{}", ran.stdout);
}
