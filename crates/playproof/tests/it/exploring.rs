//! `playproof explore`.

use serde_json::{Value, json};

use crate::project::{Project, Ran, example};

fn explore(project: &Project, flags: &[&str]) -> Ran {
    project.playproof(&[&["explore", "t.play", "--json"], flags].concat())
}

fn dungeon(settings: &str, rest: &str) -> Project {
    let project = Project::empty();
    project.write("t.play", format!("game dungeon({settings})\n{rest}"));
    project
}

#[track_caller]
fn assert_replays(project: &Project, result: &Value) {
    let ran = project.playproof(&["replay", "--json", result["recording"].as_str().unwrap()]);
    for field in ["name", "subject", "verdict", "reason", "check", "step"] {
        assert_eq!(ran.results()[0][field], result[field], "{field}");
    }
}

#[test]
fn a_sound_level_passes_with_its_coverage() {
    let project = Project::empty();
    project.write(
        "l.csv",
        "b1,d1\n|w,w,w,w,w,w\nw,f:a^agent1,f:b^b1,f:d>e^d1,f:g^Finish,w\nw,w,w,w,w,w\n",
    );
    project.write("t.play", "game lab(level = \"l.csv\")");
    let ran = explore(&project, &["--budget", "500", "--goal", "game.won"]);
    let (result, coverage) = (&ran.results()[0], &ran.results()[0]["coverage"]);
    assert_eq!((ran.status, ran.outcomes()), (0, vec!["pass".into()]));
    assert_eq!(coverage["area"]["floors"], json!([{"corner": [1.0, 0.0, 1.0], "rows": ["oooo"]}]));
    assert_eq!(
        (&coverage["entities"]["reached"], &coverage["entities"]["operated"]),
        (&3.into(), &1.into())
    );
    assert_eq!((&coverage["won"], &result["goal"]["proven"]), (&true.into(), &true.into()));
    assert!(
        ran.stderr.contains("4 cells of the 4 seen")
            && project.path("playproof-out/report.html").exists()
    );
}

#[test]
fn each_default_check_catches_its_fault_with_a_short_witness_that_replays() {
    // From (2, 1), the sticky corner at (7, 1) is 5 steps away, and the check takes 120 more. Round
    // the divider's gap at x = 6, the hollow wall at (4, 4) takes 11, and the shrine at (1, 7) takes 15.
    let faults = [
        (2, "no engine error", "violated", 1),
        (6, "passes through nothing solid", "violated", 11),
        (7, "never gets stuck", "violated", 125),
        (8, "no crash", "crash", 15),
    ];
    for (fault, check, reason, most_steps) in faults {
        let level =
            "size = 9, corridors = 2, mazes = 1, monsters = 0, scrolls = 1, heal_potions = 0";
        let project = dungeon(&format!("{level}, rage_potions = 0, fault = {fault}"), "");
        let ran = explore(&project, &["--budget", "2000"]);
        let [result] = &ran.results()[..] else { panic!("{}", ran.stderr) };
        assert_eq!(
            (ran.status, &result["name"], &result["reason"]),
            (1, &check.into(), &reason.into())
        );
        assert!(result["step"].as_u64().unwrap() <= most_steps, "{result}");
        assert_replays(&project, result);
    }
}

#[test]
fn a_broken_property_is_reported_once_and_its_witness_is_a_test_that_fails() {
    let property = "property \"unhurt\": always me.health == 100";
    let project = Project::on("office", property);
    let ran = explore(&project, &["--budget", "4000"]);
    let [result] = &ran.results()[..] else { panic!("{}", ran.stderr) };
    assert!(result["check"] == "unhurt" && result["occurrences"].as_u64() > Some(1), "{result}");
    assert_replays(&project, result);

    let lines = result["witness"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
    let test = format!("{property}\ntest \"t\" {{ {} }}", Vec::from_iter(lines).join("\n"));
    assert_eq!(Project::on("office", &test).run(&[]).results()[0]["step"], result["step"]);
    assert_eq!(explore(&project, &["--budget", "4000", "--skip", "unhurt"]).status, 0);
}

#[test]
fn every_branch_starts_with_the_set_up() {
    let rest = "setup { do move(1, 0) }\nproperty \"east\": next me.x == 2";
    assert_eq!(explore(&Project::on("office", rest), &["--budget", "300"]).status, 0);
    let ran = explore(&Project::on("office", "setup { reach(\"exit\") }"), &[]);
    assert_eq!((ran.status, ran.outcomes()), (1, vec!["unreachable".into()]));
}

#[test]
fn nothing_checked_is_no_pass() {
    let project = Project::on("office", "property \"p\": always (me.score < 0 implies game.won)");
    let ran = explore(&project, &["--budget", "200"]);
    assert_eq!((ran.status, ran.outcomes()), (4, vec!["pass".into(), "no_trigger".into()]));
    let ran = explore(&project, &["--filter", "nothing has this name"]);
    assert_eq!((ran.status, ran.results().len()), (4, 0));
    project.write("t.play", "game exec(\"./no-such-game\")");
    assert_eq!(explore(&project, &[]).status, 3);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let project = Project::on("office", "");
    for (flags, cause) in [
        (["--goal", "game.wn"], "did you mean `won`"),
        (["--goal", "me.score"], "--goal"),
        (["--goal", "truth(\"d1\").open"], "truth"),
        (["--progress", "me.scor"], "did you mean `score`"),
        (["--agent", "nobody"], "nobody"),
        (["--budget", "0"], "--budget"),
    ] {
        let ran = explore(&project, &flags);
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{flags:?}: {}", ran.stderr);
    }
    project.write("t.play", "");
    assert_eq!(explore(&project, &[]).status, 2);
}

#[test]
fn results_are_the_same_at_any_number_of_jobs_or_shards() {
    let project = dungeon(
        "fault = 2",
        "property \"p\": always me.x < 4\nproperty \"s\": sometimes me.z == 2",
    );
    let results = |ran: Ran| {
        let mut results = ran.results();
        results.iter_mut().for_each(|it| (it["recording"], it["replay"]) = Default::default());
        results
    };
    let run = |flags: &[&str]| {
        explore(&project, &[&["--seeds", "1..3", "--budget", "300"], flags].concat())
    };
    let whole = results(run(&["--jobs", "1"]));
    assert_eq!(whole.len(), 3 * 2 + 1);
    assert_eq!(results(run(&["--jobs", "3"])), whole);
    run(&["--shard", "1/2", "--out", "one"]);
    run(&["--shard", "2/2", "--out", "two"]);
    assert_eq!(results(project.playproof(&["merge", "--json", "one", "two"])), whole);
    run(&["--shard", "2/2", "--out", "two", "--random"]);
    assert_eq!(project.playproof(&["merge", "one", "two"]).status, 2);
}

#[test]
fn the_dungeons_rules_hold_under_exploring() {
    let path = example("dungeon/properties.play");
    let ran = Project::empty().playproof(&["explore", path.to_str().unwrap(), "--budget", "8000"]);
    assert_eq!(ran.status, 0, "{}", ran.stdout);
}

#[cfg(unix)]
#[test]
fn a_program_that_dies_or_freezes_is_started_again() {
    for (fault, name) in [("crash", "no crash"), ("hang", "no hang")] {
        let project = Project::empty();
        project.write("shop.py", include_str!("recordings/shop.py"));
        project.write("fault", fault);
        project.write("t.play", "game exec(\"python3\", \"shop.py\")");
        let flags = ["--budget", "2500", "--step-timeout", "1", "--shrink-time", "0"];
        let ran = explore(&project, &flags);
        let result = &ran.results()[0];
        assert_eq!(
            (ran.status, &result["name"], &result["reason"]),
            (1, &name.into(), &fault.into())
        );
        assert_replays(&project, result);
    }
}

#[test]
fn a_softlock_is_found_though_most_play_has_met_the_goal_first() {
    let project = Project::empty();
    project.write("l.csv", "|f:dhf,f:a^agent1,f,f,f,f,f,f:b^b2");
    project.write("t.play", "game lab(level = \"l.csv\")");
    let goal = "me.health == 100 and near(\"b2\")";
    let flags = ["--budget=2000", "--goal-budget=1000", "--seeds=1..5", "--goal", goal];
    let results = explore(&project, &flags).results();
    assert_eq!(results.iter().filter(|it| it["reason"] == "softlock").count(), 5);
}

#[test]
fn a_level_that_has_shown_all_is_left_early_unless_a_budget_is_given() {
    let project = Project::empty();
    project.write("l.csv", "|w,w,w,w\nw,f:a^agent1,f,w\nw,w,w,w\n");
    project.write("t.play", "game lab(level = \"l.csv\")");
    let steps = |flags| explore(&project, flags).results()[0]["steps"].as_u64().unwrap();
    assert!((13_000..15_000).contains(&steps(&[])));
    assert_eq!(steps(&["--budget", "20000"]), 20_000);
    // The one long branch is where a fault that takes time shows.
    project.write("t.play", "game lab(level = \"l.csv\")\nproperty \"p\": always game.step < 4500");
    assert_eq!(explore(&project, &[]).status, 1);
}
