//! Recordings of a game that is a program of its own.

use std::fs;
use std::process::Stdio;
use std::time::{Duration, Instant};

use super::*;

const SOLD: &str = "playproof-out/sale-seed1.rec";
const DIRECT: &str =
    "repeat 2 { do chat() }; repeat 7 { do buy() }; repeat 4 { do curse() }; do sell()";
/// Six purchases, three curses and the sale.
const SHORTEST: u64 = 10;

fn shop(fault: &str, statements: &str) -> Project {
    let project = Project::empty();
    project.write("game/shop.py", include_str!("shop.py"));
    project.write("game/fault", fault);
    let start = "game exec(\"python3\", \"shop.py\")\nproperty \"solvent\": always me.gold >= 0";
    project.write("game/t.play", format!("{start}\ntest \"sale\" {{ {statements} }}"));
    project
}

fn run(project: &Project, flags: &[&str]) -> Value {
    only(&project.playproof(&[&["run", "--json", "game"], flags].concat()))
}

#[test]
fn only_ones_own_recording_starts_a_program_unasked() {
    let project = shop("debt", DIRECT);
    let result = run(&project, &[]);
    assert_same_verdict(&result, &only(&replay(&project, &[SOLD])));

    fs::remove_dir_all(project.path("user")).unwrap();
    fs::remove_file(project.path("game/started")).unwrap();
    for command in ["replay", "shrink"] {
        let ran = project.playproof(&[command, SOLD]);
        assert!(ran.status == 2 && ran.stderr.contains("exec(\"python3\", \"shop.py\")"));
    }
    assert_eq!(project.playproof(&["check", "game/t.play", SOLD]).status, 1);
    assert!(!project.path("game/started").exists());

    assert_same_verdict(&result, &only(&replay(&project, &[SOLD, "--trust"])));
    let named = "exec(\"python3\", \"shop.py\", folder = \"game\")";
    assert_same_verdict(&result, &only(&replay(&project, &[SOLD, "--game", named])));
}

#[test]
fn ones_own_recording_starts_nothing_in_a_folder_that_came_with_it() {
    let project = shop("debt", DIRECT);
    run(&project, &[]);
    for name in ["game/t.play", "game/shop.py", "game/fault", SOLD] {
        project.write(&format!("sent-back/{name}"), fs::read(project.path(name)).unwrap());
    }
    assert_eq!(replay(&project, &[&format!("sent-back/{SOLD}")]).status, 2);
    assert!(!project.path("sent-back/game/started").exists());
}

#[test]
fn after_a_fix_the_recording_passes_as_a_regression_test_whatever_fields_changed() {
    for (fault, reason, field) in [("debt", "violated", "me.gold"), ("crash", "crash", "the game")]
    {
        let project = shop(fault, DIRECT);
        let result = run(&project, &[]);
        assert_eq!(result["reason"], reason);
        assert_same_verdict(&result, &only(&replay(&project, &[SOLD, "--regression"])));

        project.write("game/fault", "none");
        let ran = replay(&project, &[SOLD]);
        assert_eq!((&only(&ran)["field"], &only(&ran)["step"]), (&field.into(), &14.into()));
        assert!(ran.status == 1 && ran.stderr.contains("the recorded failure is gone"));
        assert_eq!(replay(&project, &[SOLD, "--regression"]).status, 0);

        project.write("game/fault", "smaller bag");
        assert_eq!(only(&replay(&project, &[SOLD]))["field"], "me.bag");
        assert_eq!(replay(&project, &[SOLD, "--regression"]).status, 0);
        assert_eq!(replay(&project, &[SOLD, "--regression", "--ignore", "me.bag"]).status, 0);
    }
}

#[test]
fn a_hang_replays_under_the_time_limit_that_found_it() {
    let project = shop("hang", DIRECT);
    let result = run(&project, &["--step-timeout", "1.5"]);
    assert_eq!(result["reason"], "hang");
    assert_same_verdict(&result, &only(&replay(&project, &[SOLD])));
}

#[test]
fn a_killed_run_leaves_its_steps() {
    let project = shop("hang", DIRECT);
    let mut command = project.command(&["run", "game"]);
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    let check =
        ["check", "-e", "eventually game.step == 13", "playproof-out/sale-seed1.partial.rec"];
    let start = Instant::now();
    while project.playproof(&check).status != 0 && start.elapsed() < Duration::from_secs(30) {
        std::thread::sleep(Duration::from_millis(100));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let ran = project.playproof(&check);
    assert!(ran.status == 0 && ran.stderr.contains("cut short after step 13"), "{}", ran.stderr);
}

#[test]
fn a_fault_planted_in_an_external_game_shrinks_to_within_twice_the_shortest() {
    let moves = "any_of { do buy(); do drop(); do curse(); do pray(); do sell(); do chat() }";
    let project = shop("debt", &format!("achieve false {{ {moves} }}"));
    let mut results = (3..).map(|seed| run(&project, &["--seeds", &seed.to_string()]));
    let long = results.find(|it| it["step"].as_u64() >= Some(1000)).unwrap();
    let shrunk =
        only(&project.playproof(&["shrink", "--json", long["recording"].as_str().unwrap()]));
    println!("external: {} steps to {}, shortest {SHORTEST}", long["step"], shrunk["shrunk_steps"]);
    let written = only(&project.playproof(&["run", "--json", shrunk["test"].as_str().unwrap()]));
    assert_eq!((&written["reason"], &written["check"]), (&long["reason"], &long["check"]));
    assert!(written["step"].as_u64() <= Some(2 * SHORTEST) && shrunk["deterministic"] == true);
}

#[test]
fn a_game_that_is_not_deterministic_gets_a_reproduction_rate() {
    let project = shop("flaky", DIRECT);
    while run(&project, &[])["verdict"] == "pass" {}
    let ran = project.playproof(&["shrink", "--json", SOLD]);
    let result = only(&ran);
    let rate = result["reproduction_rate"].as_f64().unwrap();
    assert!(result["deterministic"] == false && rate > 0.0 && ran.status == 1, "{result}");
    assert!(ran.stderr.contains("reproduction rate"));
}
