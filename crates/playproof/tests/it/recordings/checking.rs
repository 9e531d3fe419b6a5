use super::*;

#[test]
fn each_property_gets_its_own_verdict_on_a_recording() {
    let (project, live) = burnt();
    std::fs::remove_file(project.path("level.csv")).unwrap();
    let ran = project.playproof(&[
        "check",
        "--json",
        "t.play",
        BURN,
        "-e",
        "always me.x == 1",
        "-e",
        "eventually entity(\"d1\").open",
        "-e",
        "always (me.health == 0 implies game.over)",
    ]);
    assert_eq!(ran.outcomes(), ["violated", "violated", "pass", "no_trigger"]);
    let result = &ran.results()[0];
    assert_eq!((&result["step"], &result["subject"]), (&live["step"], &BURN.into()));
}

#[test]
fn what_a_recording_lacks_is_bad_input() {
    let project = Project::on("office", "test \"burn\" { wait }");
    project.run(&["--record", "all"]);
    for (formula, cause) in [
        ("always me.helth > 0", "health"),
        ("always not truth(\"d3\").open", "doesn't hold"),
        ("always not received(\"x\")", "aren't recorded"),
    ] {
        let ran = project.playproof(&["check", BURN, "-e", formula]);
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{}", ran.stderr);
    }
}

#[test]
fn recordings_and_tables_are_checked_together() {
    let (project, _) = burnt();
    project.write("a.csv", "me.health\n100\n");
    let ran =
        project.playproof(&["check", "--json", "-e", "always me.health == 100", BURN, "a.csv"]);
    assert_eq!(ran.outcomes(), ["violated", "pass"]);
}

#[test]
fn stories_read_goals_percepts_and_beliefs_from_a_recording() {
    let project = Project::on("office", "test \"t\" { interact(\"b1\"); reach(\"d1\") }");
    project.run(&["--record", "all"]);
    let scenario =
        |when: &str, then: &str| format!("Scenario: s\nWhen it {when}\nThen it {then}\n");
    let scenarios = [
        scenario(
            "believes current_goal is interact(\"b1\")",
            "eventually believes d1.open is true",
        ),
        scenario(
            "believes current_goal_name is reach",
            "immediately believes current_plan is move",
        ),
        scenario("sees button", "never believes that score > 0"),
    ];
    project.write("s.feature", format!("Feature: f\n{}", scenarios.concat()));
    let ran = project.playproof(&["check", "s.feature", "playproof-out/t-seed1.rec", "--json"]);
    assert_eq!(ran.outcomes(), ["pass", "pass", "violated"]);
}
