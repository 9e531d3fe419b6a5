use serde_json::{Value, json};

use super::{assert_refused, command, corridor};
use crate::project::Project;

fn result(name: &str, seed: u64, verdict: &str, measures: Value) -> Value {
    json!({"name": name, "subject": format!("seed {seed}"), "verdict": verdict, "reason": null, "measures": measures})
}

fn runs(old: Vec<Value>, new: Vec<Value>) -> Project {
    let project = Project::empty();
    for (folder, results) in [("old", old), ("new", new)] {
        project.write(
            &format!("{folder}/results.json"),
            json!({"version": 1, "results": results}).to_string(),
        );
    }
    project
}

#[test]
fn a_duller_level_shows_in_verdicts_and_measures() {
    let file = r#"test "fun" (seeds = 1..3) { interact("b"); reach("Finish"); assert affect.pleasure > 1 }"#;
    let project = corridor("@bdF", "", file);
    project.run(&["--out", "old"]);
    project.write("level.csv", "f:a^me,f:b^b,f,f:g^Finish\n");
    project.run(&["--out", "new"]);
    let ran = command(&project, "compare old new");
    assert_eq!(ran.status, 1);
    for line in [
        "## Playproof: 1 worse",
        "| `fun` | 3 pass | 3 fail | **worse** |",
        "| `fun` | `affect.pleasure.final` | 2 | 1 | **-1** |",
    ] {
        assert!(ran.stdout.contains(line), "{line} in {}", ran.stdout);
    }
    let statuses = ["old new", "new old", "new new"]
        .map(|it| command(&project, &format!("compare {it} --strict")).status);
    assert_eq!(statuses, [1, 0, 0]);
}

/// Both runs have a standard error of 1/√3, and t is 2.776 with 4 degrees of freedom.
#[test]
fn only_a_change_beyond_its_interval_is_bold() {
    let run = |near: u64, far: u64| {
        (1..=3)
            .map(|it| result("t", it, "pass", json!({"near": it + near, "far": it + far})))
            .collect()
    };
    let said = command(&runs(run(0, 0), run(1, 10)), "compare old new").stdout;
    assert!(
        said.contains("| +1 [-1.27, 3.27] |") && said.contains("| **+10 [7.73, 12.3]** |"),
        "{said}"
    );
}

#[test]
fn a_new_failure_is_not_hidden_by_a_mended_one_or_by_a_removed_test() {
    let run = |verdicts: [&str; 2]| {
        (1..).zip(verdicts).map(|(seed, it)| result("t", seed, it, Value::Null)).collect::<Vec<_>>()
    };
    let old = [run(["fail", "pass"]), vec![result("gone", 1, "pass", Value::Null)]].concat();
    assert!(
        command(&runs(old, run(["pass", "fail"])), "compare old new")
            .stdout
            .contains("1 worse, 1 removed")
    );
}

#[test]
fn users_text_stays_text() {
    let name = "a|b `c` <img src=x>\n@all";
    let said =
        command(&runs(vec![], vec![result(name, 1, "pass", Value::Null)]), "compare old new")
            .stdout;
    assert!(
        said.contains("| `` a\\|b `c` <img src=x> @all `` | none | 1 pass | added |"),
        "{said}"
    );
}

#[test]
fn a_folder_without_whole_results_is_refused() {
    let project = runs(vec![], vec![]);
    assert_eq!(command(&project, "compare old new").status, 4);
    assert_refused(&command(&project, "compare old nowhere"), &["nowhere", "can't read"]);
    project.write("new/results.json", "{\"version\": 1, \"results\": [\n{\"name\": \"t\"");
    assert_refused(
        &command(&project, "compare old new"),
        &["results.json:2", "not Playproof's results"],
    );
}
