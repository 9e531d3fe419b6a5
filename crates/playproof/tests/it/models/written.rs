//! Machines that are written in a test file.

use std::collections::BTreeSet;

use serde_json::json;

use super::{check, edit, model};
use crate::project::{Project, example};

/// A machine for tickets, which jams for good on a third coin.
const TICKETS: &str = r#"machine {
  var coins = 0
  state idle { assert coins >= 0 }
  state printing
  state jammed
  state lost
  transition pay from idle when coins < 2 then coins = coins + 1 { wait }
  transition overpay from idle to jammed when coins == 2 { wait }
  transition print from idle to printing when coins == 2 then coins = 0 { wait }
  transition tear from printing to idle { wait }
  transition vanish from idle to lost when coins > 2 { wait }
}"#;

#[test]
fn the_example_s_properties_hold_and_its_suite_catches_a_cut_link() {
    let project = Project::on("office", "");
    let text = std::fs::read_to_string(example("machine.play")).unwrap();
    project.write("t.play", text.replace("levels/office.csv", "level.csv"));
    assert_eq!(check(&project, &[], &[]).outcomes(), ["pass", "pass"]);
    assert_eq!(model(&project, &["tests", "t.play", "-o", "s.play"]).status, 0);
    assert_eq!(project.playproof(&["run", "s.play"]).status, 0);
    edit(&project, "level.csv", "b1,d1", "b1");
    let ran = project.playproof(&["run", "s.play"]);
    assert!(ran.status == 1 && ran.stdout.contains("t.play:10"), "{}", ran.stdout);
}

#[test]
fn a_suite_takes_every_pair_that_the_guards_allow_and_names_the_rest() {
    let project = Project::on("office", TICKETS);
    let ran =
        model(&project, &["tests", "t.play", "--cover", "pairs", "--length", "5", "-o", "s.play"]);
    assert!(ran.stdout.contains("covers 5 of 9 pairs"), "{}", ran.stdout);
    assert!(ran.stdout.contains("`pay` then `vanish`"), "{}", ran.stdout);
    let (text, mut pairs) = (project.read("s.play"), BTreeSet::new());
    for test in text.split("\ntest ").skip(1) {
        let taken: Vec<_> =
            test.split("`take ").skip(1).map(|it| it.split('`').next().unwrap()).collect();
        assert!(taken.len() <= 5);
        pairs.extend(taken.windows(2).map(|pair| pair.join(" ")));
    }
    let expected = ["pay overpay", "pay pay", "pay print", "print tear", "tear pay"];
    assert_eq!(Vec::from_iter(pairs), expected);
    assert_eq!(project.playproof(&["run", "s.play"]).status, 0);
}

#[test]
fn properties_are_judged_over_all_runs() {
    let cases = [
        ("always coins <= 2", "pass", json!(null)),
        ("always coins >= prev(coins)", "violated", json!(["pay", "pay", "print"])),
        ("sometimes state == 'lost'", "unreachable", json!(null)),
        ("sometimes (coins == 2 and next coins == 0)", "pass", json!(["pay", "pay", "print"])),
        ("eventually state == 'printing'", "violated", json!(["pay", "pay", "overpay"])),
        ("always (transition == 'print' implies next state == 'idle')", "pass", json!(null)),
        (
            "always (transition == 'pay' implies eventually[0, 1] coins == 0)",
            "violated",
            json!(["pay"]),
        ),
        ("always (state == 'lost' implies coins == 0)", "no_trigger", json!(null)),
        ("always 2 / coins > 0", "missing_value", json!(null)),
    ];
    let formulas: Vec<_> = cases.iter().map(|case| case.0).collect();
    let ran = check(&Project::on("office", TICKETS), &formulas, &[]);
    for ((formula, outcome, witness), (result, found)) in
        cases.iter().zip(ran.results().iter().zip(ran.outcomes()))
    {
        assert_eq!((&*found, &result["witness"]), (*outcome, witness), "{formula}");
    }
    assert_eq!(ran.results().len(), cases.len());
}

#[test]
fn a_machine_without_end_is_never_passed() {
    let variables: String = (0..400).map(|it| format!("var spare{it} = false\n")).collect();
    let machine = format!(
        "machine {{ {variables} var n = 0; state s; transition up from s then n = n + 1 }}"
    );
    let formulas = ["always n >= 0", "always n < 3"];
    assert_eq!(
        check(&Project::on("office", &machine), &formulas, &[]).outcomes(),
        ["budget", "violated"]
    );
}

#[test]
fn slips_are_refused_with_their_line() {
    for (old, new, cause) in [
        ("to jammed", "to jamed", "t.play:9: the machine has no state `jamed`"),
        ("when coins < 2", "when coin < 2", "t.play:8: the model has no `coin`"),
        ("when coins < 2", "when coins", "t.play:8: `coins` is a number, not true or false"),
        ("when coins < 2", "when prev(coins) < 2", "t.play:8: a transition can't read earlier"),
        ("when coins < 2", "when 1 / coins < 2", "t.play:8: this is missing"),
        ("when coins < 2", "when state == 'idel'", "t.play:8: the model has no state `idel`"),
        ("then coins = 0", "then coins = true", "t.play:10: "),
        ("state lost", "state jammed", "t.play:7: state `jammed` is defined twice"),
        ("state lost", "sate lost", "t.play:7: expected `var`, `state`"),
        ("assert coins", "assert me.coins", "t.play:4: `me` has no field `coins`"),
        ("{ wait }\n}", "{ wait }\n", "t.play:2: this `{` is not closed"),
    ] {
        let project = Project::on("office", TICKETS);
        edit(&project, "t.play", old, new);
        let ran = model(&project, &["tests", "t.play", "-o", "s.play"]);
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{new}: {}", ran.stderr);
        assert!(!project.path("s.play").exists());
    }
}

#[test]
fn formulas_that_a_model_cannot_judge_are_refused() {
    let project = Project::on("office", TICKETS);
    for formula in [
        "always state != 'jamed'",
        "always me.health > 0",
        "eventually[0s, 2s] coins == 1",
        "always once eventually coins == 1",
        "always sum(coins) < 9",
        "always prev(transition) != 'pay'",
    ] {
        assert_eq!(check(&project, &[formula], &[]).status, 2, "{formula}");
    }
    assert_eq!(check(&project, &[], &[]).status, 4);
}

#[test]
fn a_formula_that_a_run_can_put_off_for_ever_is_no_pass() {
    let machine = "machine {
      state a; state b; state done
      transition on from a to b; transition back from b to a; transition finish from b to done
    }";
    let formulas = [
        "eventually state == 'done'",
        "always_possible(eventually state == 'done')",
        "eventually state == 'b'",
        "always_possible(always (state == 'done' implies eventually state == 'a'))",
    ];
    let project = Project::on("office", machine);
    let ran = check(&project, &formulas, &[]);
    assert_eq!(ran.outcomes(), ["unfinished", "pass", "pass", "violated"]);
    assert_eq!(ran.results()[0]["witness"], json!(["on", "back"]));
    project.write("t.csv", "state\ndone\n");
    assert_eq!(project.playproof(&["check", "-e", formulas[1], "t.csv"]).status, 2);
}
