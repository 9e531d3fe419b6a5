//! Multi-agent systems and generated tests, through the command line.

use serde_json::{Value, json};

use crate::project::{Project, Ran, example};

fn cleaners(project: &Project, path: &str, flags: &[&str]) -> Ran {
    let path = example("cleaners").join(path);
    project.playproof(&[&["run", path.to_str().unwrap(), "--json", "-j1"], flags].concat())
}

fn document(ran: &Ran) -> Value {
    serde_json::from_str(&ran.stdout).unwrap()
}

#[test]
fn the_sound_cleaners_pass_and_cover_their_whole_model_even_in_shards() {
    let project = Project::empty();
    for shard in ["1", "2"] {
        cleaners(
            &project,
            "",
            &["--seeds", "77", "--shard", &format!("{shard}/2"), "--out", shard],
        );
    }
    let merged = project.playproof(&["merge", "1", "2", "--json"]);
    assert_eq!(merged.status, 0, "{}", merged.stderr);
    assert!(merged.stderr.contains("16 of 16 goals, 6 of 6 plans, 5 of 5 events, 5 of 5 beliefs"));
    let model = &document(&merged)["goal_models"][0];
    assert!(model["goals"].as_array().unwrap().iter().all(|goal| goal["status"] == "met"));
    assert_eq!(model["manual"][0]["name"], "people can work while the robots do");
    assert!(merged.results().iter().any(|it| it["statistics"]["successes"] == 92));
    let checked = project.playproof(&["derive", example("cleaners").to_str().unwrap(), "--check"]);
    assert_eq!((checked.status, &*checked.stderr), (0, ""));
}

/// Replays the failure, shrinks it, and gives the written test's result and text.
fn shrunk(project: &Project, failure: &Value) -> (Value, String) {
    let recording = failure["recording"].as_str().unwrap();
    let replayed = &project.playproof(&["replay", recording, "--json"]).results()[0];
    assert_eq!((&replayed["reason"], &replayed["step"]), (&failure["reason"], &failure["step"]));
    let mut result = project.playproof(&["shrink", recording, "--json", "-o", "t.play"]).results();
    let again = &project.run(&[]).results()[0];
    assert_eq!((&again["reason"], &again["check"]), (&failure["reason"], &failure["check"]));
    (result.remove(0), project.read("t.play"))
}

#[test]
fn a_fault_at_a_boundary_shrinks_to_the_one_message_that_shows_it() {
    let project = Project::empty();
    let ran =
        cleaners(&project, "integration.play", &["--set", "fault=3", "--filter", "every case"]);
    let (result, text) = shrunk(&project, &ran.results()[0]);
    assert_eq!(
        (&result["check"], &result["shrunk_steps"]),
        (&json!("messages follow the ontology"), &json!(1))
    );
    assert!(text.contains("tell cfp Collect(grams = 50000, "), "{text}");
    assert_eq!(project.run(&["--set", "fault=0"]).status, 0);
}

#[test]
fn a_deadlock_shrinks_to_the_smallest_world_that_has_one() {
    let project = Project::empty();
    let (_, text) = shrunk(
        &project,
        &cleaners(&project, "acceptance.play", &["--set", "fault=5"]).results()[0],
    );
    assert!(text.contains("robots = 2, waste = 1, obstacles = 0, width = 4, depth = 4"), "{text}");
}

#[test]
fn a_low_rate_fails_and_its_test_keeps_its_statements_when_shrunk() {
    let project = Project::empty();
    let failure = &cleaners(&project, "system.play", &["--set", "fault=7", "--filter", "prompt"])
        .results()[0];
    assert!(
        failure["message"].as_str().unwrap().contains("the rate is below 95%, with 95% confidence")
    );
    let recordings =
        std::fs::read_dir(project.path("playproof-out")).unwrap().map(|it| it.unwrap().path());
    assert_eq!(recordings.filter(|it| it.extension().is_some_and(|it| it == "rec")).count(), 1);
    assert!(shrunk(&project, failure).1.contains("within 17 { wait until game.waste == 0 }"));
}

#[test]
fn a_recording_of_format_version_2_still_opens() {
    let project = Project::empty();
    project.write("v2.rec", include_bytes!("../fixtures/version-2.rec"));
    let formula = "eventually any(m in messages: m.dropped and m.performative == \"agree\" and m.conversation == \"c\")";
    let formulas =
        ["-e", formula, "-e", "eventually any(m in messages: m.injected and m.content.z == 5)"];
    assert_eq!(
        project.playproof(&[&["check", "v2.rec", "--json"], &formulas[..]].concat()).outcomes(),
        ["pass", "pass"]
    );
}

fn dungeon(options: &str, body: &str) -> Project {
    let project = Project::empty();
    project.write(
        "t.play",
        format!("game dungeon(mazes = 1, corridors = 1)\ntest \"t\" ({options}) {{\n{body}\n}}"),
    );
    project
}

#[test]
fn evolution_works_on_any_games_parameters_and_skips_what_the_game_refuses() {
    let project = dungeon(
        "runs = 150",
        "vary(size = 8..40, monsters = 0..200)\nminimize abs(game.size - 23)\nwait",
    );
    let ran = project.run(&[]);
    let search = &ran.results()[0]["search"];
    assert_eq!(
        (ran.status, &search["best"], &search["run"]["settings"]["size"]),
        (0, &json!(0.0), &json!(23))
    );
    assert!(search["refused"].as_u64() > Some(0) && search["stopped"] == "no_improvement");
    assert_eq!(project.run(&[]).results(), ran.results());
    assert_eq!(project.run(&["--set", "size=30"]).results()[0]["search"]["best"], 7.0);
}

#[test]
fn evolution_can_be_guided_by_the_mutants_that_it_kills() {
    // The sound game has one maze. Two of the mutants show only in a small one, and the third never.
    let body = "vary(size = 12..40)\nmutants(mazes = 2..4)\nassert game.mazes == 1 or game.mazes == 4 or game.size > 14";
    let search = &dungeon("runs = 200, stale = 20", body).run(&[]).results()[0]["search"];
    assert_eq!(
        (&search["killed"], &search["survived"]),
        (&json!(["mazes = 2", "mazes = 3"]), &json!(["mazes = 4"]))
    );
    assert!(search["run"]["settings"]["size"].as_u64() <= Some(14));
}

#[test]
fn settings_come_from_a_concept_with_its_instances_first_and_then_its_edges() {
    let project =
        dungeon("generator = \"ontology\", runs = 6", "vary(\"World\")\nassert game.size != BAD");
    let size = json!({"type": "integer", "minimum": 15, "maximum": 199});
    let world = json!({"properties": {"size": size}, "examples": [{"size": 22}]});
    project.write("w.json", json!({"$defs": {"World": world}}).to_string());
    let text = project.read("t.play") + "\nontology \"w.json\"";
    let found_in = |bad: &str| {
        project.write("t.play", text.replace("BAD", bad));
        let result = project.run(&[]).results().remove(0);
        result["search"]["runs"].as_u64().filter(|_| result["verdict"] == "fail")
    };
    assert_eq!((found_in("22"), found_in("23")), (Some(1), None));
    assert!(["15", "199"].into_iter().all(|edge| found_in(edge).is_some()));
}

#[test]
fn evolution_steers_generated_messages() {
    let project = Project::empty();
    let folder = example("cleaners");
    let text = format!(
        r#"game exec("python3", "system", folder = {folder:?}, robots = 1, width = 3, depth = 3)
        ontology {ontology:?}
        protocol "fipa-request"
        let asked = sum(count(m in messages: m.injected and m.content.x >= 90 and m.content.z >= 90))
        let near = sum(count(m in messages: m.injected and m.content.x >= 60)) +
          sum(count(m in messages: m.injected and m.content.z >= 60))
        test "t" (runs = 150, stale = 10) {{
          maximize near + asked
          generate(by = "random", from = "operator", to = "robot1", content = "Move", conversations = 5)
        }}"#,
        ontology = folder.join("cleaners.ttl")
    );
    project.write("t.play", text);
    // By chance, a score above 10 comes in fewer than one run in a thousand.
    assert!(project.run(&[]).results()[0]["search"]["best"].as_f64() > Some(10.0));
}

#[test]
fn a_rate_passes_fails_or_is_too_near_to_tell() {
    // Three of the four sizes succeed.
    let body = "vary(size = 20..23)\nassert game.size > 20";
    let outcome = |options| dungeon(options, body).run(&[]).outcomes().remove(0);
    assert_eq!(outcome("succeeds = 0.5, runs = 100"), "pass");
    assert_eq!(outcome("succeeds = 0.95"), "violated");
    assert_eq!(outcome("succeeds = 0.75, confidence = 0.999, runs = 60"), "missing_value");
    let refused = dungeon("succeeds = 0.95, runs = 58", body).run(&[]);
    assert!(refused.status == 2 && refused.stderr.contains("this takes 59 runs to show"));

    let project = dungeon("succeeds = 0.5, runs = 100", "vary(size = 20..23)\nwait");
    project.write("t.play", project.read("t.play") + "\nproperty \"p\": always game.size > 20");
    assert_eq!(project.run(&[]).results()[0]["check"], "p");
}

#[test]
fn derived_skeletons_never_pass_and_a_filled_one_survives_deriving_again() {
    let project = Project::empty();
    let model = "game dungeon()\nactor \"Hero\" {\n  goal \"Live\" { post me.health > 0 }\n}\n";
    project.write("spec/m.goals", model);
    let derive = |flags: &[&str]| {
        project.playproof(&[&["derive", "spec/m.goals", "--out", "tests"], flags].concat()).status
    };
    let outcomes = || project.playproof(&["run", "tests", "--json"]).outcomes();
    assert_eq!((derive(&["--check"]), project.path("tests").exists(), derive(&[])), (1, false, 0));
    assert_eq!(outcomes(), ["empty_trace", "empty_trace"]);

    let gaps = |line: &&str| !line.contains("todo \"make a world in which Live can be met");
    let suite = project
        .read("tests/agent.play")
        .replace("todo \"let the agents work until Live is met\"", "wait");
    project.write("tests/agent.play", suite.split_inclusive('\n').filter(gaps).collect::<String>());
    project.write("spec/m.goals", model.replace("  goal", "  goal \"Win\"\n  goal"));
    assert_eq!(derive(&[]), 0);
    assert_eq!(outcomes(), ["pass", "empty_trace", "empty_trace", "empty_trace"]);

    project.write("spec/m.goals", project.read("spec/m.goals").replace("> 0", "> 99"));
    assert_eq!((derive(&[]), derive(&["--check"])), (0, 1), "the filled case has the old `post`");

    project.write("tests/unit.play", "test \"mine\" { wait }");
    assert_eq!(
        (derive(&[]), project.read("tests/unit.play")),
        (2, "test \"mine\" { wait }".into())
    );
}

#[test]
fn a_manual_case_has_a_result_only_once_a_person_gives_one() {
    let project = Project::empty();
    let ran = |options: &str| {
        project.write(
            "t.play",
            format!("game dungeon()\nmanual \"m\" {options} {{ \"Look at it.\" }}"),
        );
        project.run(&[]).status
    };
    assert_eq!(
        ["", "(verdict = \"pass\")", "(verdict = \"fail\")", "(verdict = \"ok\")"].map(ran),
        [4, 0, 1, 2]
    );
}

#[test]
fn a_test_that_kills_no_mutant_is_no_pass() {
    let project = dungeon("runs = 3", "vary(size = 20..23)\nmutants(mazes = 3..4)\nwait");
    assert_eq!(project.run(&[]).outcomes(), ["no_trigger"]);
}

#[test]
fn a_field_after_same_that_no_message_has_is_no_pass() {
    let project = Project::empty();
    let system = example("cleaners").join("system");
    let outcomes = |field| {
        let text = format!(
            "game exec('python3', {system:?}, robots = 1)
            protocol 'fipa-request' (within = 300) {{ same {field} }}
            test 't' {{
              tell request Move(x = 2, z = 2) from 'operator' to 'robot1' by 'fipa-request'
              expect agree, inform
            }}"
        );
        project.write("t.play", text);
        project.run(&[]).outcomes()
    };
    assert_eq!(outcomes("x"), ["pass"]);
    assert_eq!(outcomes("xx"), ["pass", "no_trigger"]);
}
