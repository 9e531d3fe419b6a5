use super::{assert_refused, command, corridor, measure};
use crate::project::{Project, Ran};

const ERRANDS: &str = r#"{ interact("b1"); interact("b2"); interact("b3"); reach("exit") }"#;

/// The mean of a measure for each test, which must all pass.
fn means(ran: &Ran, name: &str, seeds: usize) -> Vec<f64> {
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    measure(ran, name).chunks(seeds).map(|it| it.iter().sum::<f64>() / seeds as f64).collect()
}

#[test]
fn curiosity_forgetting_and_clumsiness_each_cost_steps() {
    let file = format!(
        "persona nosy(curiosity = 1); persona forgetful(memory = 0); persona clumsy(skill = 0)
         test \"t\" (seeds = 1..5) as expert, nosy, forgetful, clumsy {ERRANDS}
         test \"plain\" {ERRANDS}"
    );
    let ran = Project::on("office", &file).run(&[]);
    let steps = means(&ran, "game.step", 5);
    assert_eq!(ran.results()[20]["steps"].as_f64(), Some(steps[0]));
    assert!(steps[1..].iter().all(|it| *it > steps[0] + 1.0), "{steps:?}");
    assert_eq!(ran.results()[5]["name"], "t [nosy]");
    assert!(
        ran.stderr.contains("Measures of t [clumsy] (mean [95% interval] of 5)"),
        "{}",
        ran.stderr
    );
}

#[test]
fn a_player_with_no_caution_walks_through_fire() {
    let project = corridor(
        "",
        "",
        "persona rash(caution = 0)\ntest \"t\" as expert, rash { reach(2, 0, 0) }",
    );
    project.write("level.csv", "f:a^me,f:dhf,f\nf,f,f\n");
    assert_eq!(means(&project.run(&[]), "me.health", 1), [100.0, 95.0]);
}

#[test]
fn an_aggressive_player_fights() {
    let project = Project::empty();
    let test = "test \"t\" (seeds = 1..4) as expert, fighter { first_of { within 60 { explore() }; succeed } }";
    project.write("t.play", format!("game dungeon()\n{test}"));
    let kills = means(&project.run(&[]), "me.kills", 4);
    assert!(kills[0] == 0.0 && kills[1] > 0.5, "{kills:?}");
}

#[test]
fn weights_are_fitted_to_recorded_play() {
    let walk = r#"{ repeat 2 { reach("b"); reach(1, 0, 0) } }"#;
    let file =
        format!("persona clumsy(skill = 0.3)\ntest \"t\" (seeds = 101..112) as clumsy {walk}");
    let project = corridor(".@........b", "", &file);
    assert_eq!(project.run(&["--record", "all"]).status, 0);
    let ran = command(&project, "fit t.play playproof-out --seeds 1..8 --json");
    let weights =
        &serde_json::from_str::<serde_json::Value>(&ran.stdout).expect(&ran.stderr)["weights"];
    assert!((0.1..=0.5).contains(&weights["skill"]["value"].as_f64().unwrap()), "{weights}");
    assert_eq!(weights["aggression"], serde_json::json!({"value": 0.0, "range": [0.0, 1.0]}));
}

#[test]
fn slips_in_personas_are_refused() {
    for (file, cause) in [
        ("test \"t\" as explorre { wait }", "did you mean `explorer`"),
        ("persona p(curiosty = 1)", "did you mean `curiosity`"),
        ("persona p(skill = 2)", "from 0 to 1"),
        ("test \"t\" as novice, novice { wait }", "twice"),
    ] {
        assert_refused(&corridor("@bd", "", file).run(&[]), &["t.play:2", cause]);
    }
}
