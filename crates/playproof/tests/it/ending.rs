//! What a game does after its last frame, and the commands that it turns down.

use serde_json::Value;

use crate::project::{Project, Ran};

const TRADE: &str = "test 't' (seeds = 1..4) { do buy(); do sell() }";
/// Each spoils seed 2 once something is sold.
const LATE_FAULTS: [&str; 8] = [
    "status",
    "late",
    "end ends",
    "status reusable",
    "late reusable",
    "end reusable ends",
    "status reusable ends",
    "late reusable ends",
];

fn stall(words: &str, tests: &str) -> Project {
    let project = Project::empty();
    project.write("stall.py", include_str!("ending.py"));
    let args: String = words.split(' ').map(|word| format!(", {word:?}")).collect();
    project.write("t.play", format!("game exec('python3', '-S', 'stall.py'{args})\n{tests}"));
    project
}

fn failure(ran: &Ran) -> Value {
    let failed = ran.results().into_iter().find(|it| it["verdict"] == "fail");
    failed.unwrap_or_else(|| panic!("{}", ran.stdout))
}

#[track_caller]
fn assert_replays(project: &Project, failure: &Value) {
    let path = failure["recording"].as_str().unwrap_or_else(|| panic!("{failure}"));
    let again = &project.playproof(&["replay", "--json", path]).results()[0];
    assert_eq!(
        (&again["reason"], &again["step"]),
        (&failure["reason"], &failure["step"]),
        "{again}"
    );
}

#[test]
fn a_late_fault_fails_the_seed_that_caused_it_and_replays() {
    for fault in LATE_FAULTS.into_iter().chain(["timer reusable"]) {
        let project = stall(fault, TRADE);
        let ran = project.run(&["--jobs=1"]);
        assert_eq!(ran.outcomes(), ["pass", "crash", "pass", "pass"], "{fault}");
        assert_replays(&project, &failure(&ran));
        assert!(!project.path("playproof-out/t-seed3.rec").exists(), "{fault}");
    }
}

#[test]
fn the_late_fault_of_a_seed_that_had_failed_already_doesnt_fall_on_the_next() {
    let tests = "test 'a' (seeds = 2) { do buy(); do sell(); assert me.bag == 9 }
                 test 'b' { do buy() }";
    for fault in ["end reusable ends", "late reusable", "status reusable"] {
        assert_eq!(stall(fault, tests).run(&["--jobs=1"]).outcomes(), ["violated", "pass"]);
    }
}

#[test]
fn a_late_fault_outranks_an_inconclusive_test() {
    let tests = "test 't' (seeds = 2) { do buy(); do sell(); assert me.bag / 0 == 1 }";
    assert_eq!(stall("status", tests).run(&[]).outcomes(), ["crash"]);
}

#[test]
fn the_doctor_names_the_seed_of_a_late_fault() {
    for fault in LATE_FAULTS {
        let ran = stall(fault, "").playproof(&["doctor", "--json", "t.play", "--steps=30"]);
        assert!(failure(&ran)["message"].as_str().unwrap().starts_with("seed 2,"), "{fault}");
    }
}

#[test]
fn exploring_finds_a_late_fault_and_its_witness_replays() {
    for fault in LATE_FAULTS {
        let project = stall(fault, "");
        let ran = project.playproof(&["explore", "--json", "t.play", "--seeds=2", "--budget=60"]);
        assert_eq!(failure(&ran)["reason"], "crash", "{fault}");
        assert_replays(&project, &failure(&ran));
    }
}

#[test]
fn a_late_fault_on_a_branch_that_a_search_leaves_is_recorded_with_that_branch() {
    for fault in ["status", "end ends", "end reusable ends", "status reusable", "late reusable"] {
        let project = stall(fault, "test 't' (seeds = 2) { do buy(); solve me.bag == 4 }");
        let failure = failure(&project.run(&[]));
        assert_eq!(failure["reason"], "crash", "{fault}");
        assert_replays(&project, &failure);
    }
}

#[test]
fn a_sound_reusable_game_plays_all_seeds_in_one_process_and_is_told_of_each_end() {
    // The first start only reads the description.
    let project = stall("none reusable ends", TRADE);
    assert_eq!(project.run(&["--jobs=1"]).status, 0);
    assert_eq!(project.read("log"), "start\nstart\nend\nend\nend\nend\n");

    let project = stall("none reusable ends", "test 't' (seeds = 1..2) { assert me.bag == 9 }");
    assert_eq!(project.run(&["--jobs=1"]).outcomes(), ["violated"; 2]);
    assert_eq!(project.read("log"), "start\nstart\nend\nend\n");
}

#[test]
fn a_refusal_fails_a_test_but_no_search() {
    let project = stall("none reusable", "test 't' { do sell() }");
    let failure = failure(&project.run(&[]));
    assert_eq!(failure["check"], "no engine error");
    assert!(failure["message"].as_str().unwrap().ends_with("the bag is empty"));
    assert_replays(&project, &failure);
    for command in [&["explore", "t.play", "--budget=60"][..], &["doctor", "t.play", "--steps=30"]]
    {
        assert_eq!(project.playproof(command).status, 0, "{command:?}");
    }
    assert_eq!(stall("none reusable", "test 't' { solve me.bag == 3 }").run(&[]).status, 0);
}

#[test]
fn a_failure_that_a_search_found_among_refusals_replays_and_shrinks() {
    let tests = "property 'light': always me.bag < 3\ntest 't' { solve me.bag == 4 }";
    let project = stall("none reusable", tests);
    let original = failure(&project.run(&[]));
    assert_replays(&project, &original);
    let ran = project.playproof(&["shrink", "--json", original["recording"].as_str().unwrap()]);
    assert_eq!(failure(&ran)["shrunk_steps"], 3);
}

#[test]
fn a_regression_replay_fails_if_its_commands_miss_a_fault_that_the_test_still_finds() {
    let tests = "property 'light': always me.bag < 3\ntest 't' { solve me.bag == 4 }";
    let project = stall("none reusable", tests);
    let original = failure(&project.run(&[]));
    project.write("stall.py", project.read("stall.py").replace("seed = 0, 0,", "seed = -1, 0,"));
    let path = original["recording"].as_str().unwrap();
    let ran = project.playproof(&["replay", "--json", "--regression", path]);
    assert_eq!(failure(&ran)["check"], "light");
}

#[test]
fn a_python_game_hashes_alike_in_every_process() {
    let project = stall("none", "test 't' (seeds = 1..2) { assert me.hash == 0 }");
    let mut command = project.command(&["run", "t.play", "--json"]);
    let results = Ran::of(command.env_remove("PYTHONHASHSEED")).results();
    assert!(results[0]["values"]["me.hash"].is_i64());
    assert_eq!(results[0]["values"], results[1]["values"]);
}

#[test]
fn shrinking_keeps_the_exception_of_a_game_that_only_dies() {
    let project = stall("raises", "test 't' { repeat 5 { do buy() }; repeat 4 { do sell() } }");
    let original = failure(&project.run(&[]));
    let ran = project.playproof(&["shrink", "--json", original["recording"].as_str().unwrap()]);
    let shrunk = failure(&ran);
    assert!(shrunk["output"].as_str().unwrap().contains("KeyError"), "{shrunk}");
    assert_eq!(shrunk["shrunk_steps"], 6);
}
