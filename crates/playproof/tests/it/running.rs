//! `playproof run` and `init`: flags, results and exit status, as the contract gives them.

use serde_json::json;

use crate::project::{Project, example};

const UNLOCK: &str = "test \"unlock\" (seeds = 1..3) { interact(\"b1\"); reach(\"b2\") }\n";

#[test]
fn the_starter_passes_and_is_never_written_over() {
    let project = Project::empty();
    assert_eq!(project.playproof(&["init"]).status, 0);
    let ran = project.playproof(&["run"]);
    assert!(ran.status == 0 && ran.stdout.contains("PASS"), "{}", ran.stdout);
    project.write("starter.play", "# mine");
    assert_eq!(project.playproof(&["init"]).status, 2);
    assert_eq!(project.read("starter.play"), "# mine");
}

#[test]
fn the_examples_pass() {
    for file in ["office.play", "teamwork.play", "tactics.play", "solving.play"] {
        let ran = Project::empty().playproof(&["run", example(file).to_str().unwrap()]);
        assert_eq!(ran.status, 0, "{}{}", ran.stdout, ran.stderr);
    }
}

#[test]
fn there_is_one_result_for_each_test_and_seed() {
    let project = Project::on("office", &format!("{UNLOCK}test \"other\" {{ assert true }}"));
    let listed = |flags: &[&str]| -> Vec<String> {
        let text = |it: &serde_json::Value| it.as_str().unwrap().to_owned();
        project
            .run(flags)
            .results()
            .iter()
            .map(|it| text(&it["name"]) + " " + &text(&it["subject"]))
            .collect()
    };
    assert_eq!(listed(&[]), ["unlock seed 1", "unlock seed 2", "unlock seed 3", "other seed 1"]);
    assert_eq!(listed(&["--seeds", "7..8", "--filter", "oth"]), ["other seed 7", "other seed 8"]);
}

#[test]
fn a_broken_property_names_itself_its_step_and_its_values() {
    // The agent starts at x = 1, so the second move east is the first at x = 3.
    let tests = "property \"west\": always me.x < 3\ntest \"t\" { repeat 3 { do move(1, 0) } }";
    let ran = Project::on("office", tests).run(&[]);
    let result = &ran.results()[0];
    assert_eq!(ran.status, 1);
    assert_eq!([&result["name"], &result["check"], &result["reason"]], ["t", "west", "violated"]);
    assert_eq!((&result["step"], &result["values"]), (&json!(2), &json!({"me.x": 3.0})));
    assert!(
        ran.stderr.contains("t.play:2:") && ran.stderr.contains("while: do move(1, 0)"),
        "{}",
        ran.stderr
    );
}

#[test]
fn an_untriggered_property_and_each_sometimes_get_a_result_for_all() {
    let properties = "property \"hurt\": always (me.health < 100 implies me.score > 0)
        property \"scores\": sometimes me.score > 0\nproperty \"dies\": sometimes game.over\n";
    let project = Project::on("office", &format!("{properties}{UNLOCK}test \"idle\" {{ wait }}"));
    let ran = project.run(&[]);
    assert_eq!(ran.outcomes(), ["pass", "pass", "pass", "pass", "no_trigger", "pass", "violated"]);
    assert!(ran.results()[4..].iter().all(|result| result["subject"] == "all"));
    assert_eq!(ran.status, 1);
}

#[test]
fn checking_nothing_is_never_a_pass() {
    for (tests, flags) in
        [("", &[][..]), (UNLOCK, &["--filter", "nothing"]), ("test \"t\" {}", &[])]
    {
        assert_eq!(Project::on("office", tests).run(flags).status, 4, "{tests}");
    }
    assert_eq!(Project::empty().playproof(&["run"]).status, 4);
}

#[test]
fn bad_usage_exits_with_2_and_prints_no_results() {
    let project = Project::on("office", UNLOCK);
    let flags: [&[&str]; 6] = [
        &["--seeds", "5..1"],
        &["--jobs", "0"],
        &["--set", "levle=x.csv"],
        &["--set", "level=absent.csv"],
        &["--trace", "me.helth"],
        &["absent.play"],
    ];
    for flags in flags {
        let ran = project.run(flags);
        assert_eq!((ran.status, ran.stdout.as_str()), (2, ""), "{flags:?}");
    }
}

#[test]
fn set_overrides_the_files_parameter() {
    let project = Project::on("office", "test \"t\" { assert known(entity(\"b1\")) }");
    assert_eq!(project.run(&[]).outcomes(), ["pass"]);
    assert_eq!(project.run(&["--set", "sight=1"]).outcomes(), ["violated"]);
}

#[test]
fn a_folder_is_searched_in_depth_with_paths_relative_to_each_file() {
    let project = Project::on("office", UNLOCK);
    project.write("deep/er/u.play", "game lab(level = \"../../level.csv\")\ntest \"u\" { wait }");
    project.write("shared.play", "goal rest { wait }");
    assert_eq!(project.playproof(&["run", ".", "t.play", "--json"]).outcomes(), ["pass"; 4]);
}

#[test]
fn the_same_seed_gives_the_same_trace_with_any_number_of_jobs() {
    let wander = "test \"wander\" (seeds = 1..6) { achieve game.step == 150 {
        any_of { do move(1, 0); do move(-1, 0); do move(0, 1); do move(0, -1) } } }";
    let project = Project::on("two-storeys", wander);
    let traces = |jobs: &str| {
        project.run(&["--jobs", jobs, "--trace", "all", "--out", jobs]);
        (1..=6)
            .map(|seed| project.read(&format!("{jobs}/traces/wander-seed{seed}.csv")))
            .collect::<Vec<_>>()
    };
    let alone = traces("1");
    assert_eq!(alone, traces("4"));
    assert_ne!(alone[0], alone[1]);
    assert!(
        alone[0].starts_with("step,time,agent,me.x,me.y,me.z,me.health,me.score,"),
        "{}",
        alone[0]
    );
}

#[test]
fn junit_has_every_result_and_keeps_names_as_text() {
    let tests =
        "test \"<a> & \\u{1b}[0m\" { assert false }\ntest \"b\" { assert entity(\"no\").open }
        test \"c\" { wait }";
    let project = Project::on("office", tests);
    let ran = project.run(&["--junit", "ci/junit.xml"]);
    let xml = project.read("ci/junit.xml");
    assert!(xml.contains("tests=\"3\"") && xml.contains("failures=\"2\""), "{xml}");
    assert!(
        xml.contains("&lt;a&gt; &amp; ") && !xml.contains('\x1b') && !ran.stderr.contains('\x1b')
    );
}

#[test]
fn the_report_replaces_only_an_earlier_report() {
    let project = Project::on("office", UNLOCK);
    project.write("out/report.html", "my own page");
    for _ in 0..2 {
        assert!(project.run(&["--out", "out"]).stderr.contains("report-2.html"));
    }
    assert_eq!(project.read("out/report.html"), "my own page");
    assert!(project.read("out/report-2.html").contains("\"name\":\"unlock\""));
}

#[test]
fn decisions_are_shown_with_their_goal_path() {
    let project =
        Project::on("office", "goal open(b) { interact(b) }\ntest \"t\" { open(\"b1\") }");
    let shown = project.playproof(&["run", "t.play", "--decisions"]).stdout;
    assert!(
        shown.contains("agent1: ") && shown.contains("[open(\"b1\") > interact(\"b1\")]"),
        "{shown}"
    );
}
