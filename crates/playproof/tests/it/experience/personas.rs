use playproof_core::random::Random;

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

/// Forty people walk to the end of a corridor of 32-pixel cells and back, six times. They are logged
/// ten times a second, and take half a second for a cell. Those named `c...` often dither.
fn playtest() -> String {
    let mut text = "Time,Player,X,Y\n".to_owned();
    for number in 0..40 {
        let (random, is_clumsy) = (&mut Random::new(number, 0), number % 2 == 1);
        let mut cells = vec![1];
        for goal in [9, 1].repeat(6) {
            while let Some(at) = cells.last().copied().filter(|it| *it != goal) {
                let way: i32 = if goal > at { 1 } else { -1 };
                let slips = is_clumsy && random.fraction() < 0.3;
                cells.push((at + if slips { [0, -way][random.below(2)] } else { way }).clamp(0, 9));
            }
        }
        for row in 0..cells.len() * 5 {
            let x = cells[row / 5] * 32 + random.below(9) as i32 - 4;
            let name = if is_clumsy { 'c' } else { 's' };
            text += &format!("{}.{},{name}{number},{x},0\n", row / 10, row % 10);
        }
    }
    text
}

fn errand() -> Project {
    corridor(".@........b", "", r#"test "t" { repeat 6 { reach("b"); reach(1, 0, 0) } }"#)
}

#[test]
fn people_in_a_csv_are_grouped_into_kinds_and_each_kind_gets_a_persona() {
    let project = errand();
    project.write("people.csv", playtest());
    let ran = command(&project, "fit t.play people.csv --unit 32 --seeds 1..4 --json");
    assert!(ran.stderr.contains("a step is taken to last 0.5"), "{}", ran.stderr);
    let document = serde_json::from_str::<serde_json::Value>(&ran.stdout).expect(&ran.stderr);
    let mut kinds = Vec::from_iter(document["kinds"].as_array().unwrap());
    kinds.sort_by_key(|it| it["habits"]["steps"].as_f64() < Some(0.0));
    let [clumsy, steady] = kinds[..] else { panic!("{document}") };
    let skill = |kind: &serde_json::Value| kind["weights"]["skill"]["value"].as_f64().unwrap();
    for (kind, start) in [(clumsy, 'c'), (steady, 's')] {
        let names = kind["players"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
        assert!(names.filter(|it| it.starts_with(start)).count() >= 18, "{document}");
    }
    assert!(skill(clumsy) <= 0.3 && skill(steady) >= 0.9, "{document}");

    let printed = command(&project, "fit t.play people.csv --unit 32 --seeds 1..1").stdout;
    let test = "test \"t\" as kind1, kind2 { reach(\"b\") }";
    assert_eq!(corridor(".@b", "", &format!("{printed}\n{test}")).run(&[]).status, 0);
}

#[test]
fn traces_that_cannot_be_compared_with_a_persona_are_refused() {
    for (trace, cause) in [
        ("step,x,z\n0,0,0\n1,32,0\n2,64,0\n", "--unit"),
        ("step,hp\n0,100\n", "position"),
        ("step,x,z\n0,1,0\n1,1,0\n", "nobody moves"),
        ("step,x,z\n0,1,0\n1,2,0\n0,1,0\n", "people.csv:4"),
        ("level,x,z\na,1,0\nb,2,0\n", "two levels"),
    ] {
        let project = errand();
        project.write("people.csv", trace);
        assert_refused(&command(&project, "fit t.play people.csv"), &[cause]);
    }
}
