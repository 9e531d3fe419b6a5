use super::*;

fn with_start(tests: &str) -> Project {
    let first = "setup { interact(\"b1\") }\ntest \"first\" (seeds = 7) { interact(\"b2\") }\n";
    let project = Project::on("office", first);
    assert_eq!(project.run(&["--record", "all", "--out", "saves"]).status, 0);
    project.write(
        "t.play",
        project.read("t.play") + &tests.replace("FROM", "from = \"saves/first-seed7.rec\""),
    );
    project
}

#[test]
fn a_test_goes_on_from_a_recording_with_its_seed_and_no_second_set_up() {
    let project = with_start(
        "test \"on\" (FROM) { assert entity(\"b2\").on; interact(\"b3\"); reach(\"exit\") }
         test \"on early\" (FROM, at = 2, budget = 0) { assert game.step == 2; fail }",
    );
    let ran = project.run(&["--filter", "on", "--seeds", "1..3"]);
    assert_eq!(ran.outcomes(), ["pass", "violated"]);
    let early = &ran.results()[1];
    assert_eq!(
        (&early["subject"], &early["message"]),
        (&"seed 7".into(), &"the test reached `fail`".into())
    );
    assert_same_verdict(early, &only(&replay(&project, &["playproof-out"])));
}

#[test]
fn a_start_that_is_no_longer_reached_diverges() {
    let project = with_start("test \"on\" (FROM) { wait }");
    edit(&project, "level.csv", "b1,d1", "b1,d3");
    assert_eq!(project.run(&["--filter", "on"]).outcomes(), ["diverged"]);
}

#[test]
fn a_start_that_cannot_be_used_is_bad_input() {
    for (options, cause) in [
        ("from = \"none.rec\"", "can't read it"),
        ("FROM, at = 900", "before step 900"),
        ("FROM, seeds = 2", "has its seed"),
        ("at = 2", "recording in `from`"),
    ] {
        let ran = with_start(&format!("test \"on\" ({options}) {{ wait }}")).run(&[]);
        assert!(
            ran.status == 2 && ran.stderr.contains(cause) && ran.stderr.contains("t.play:4"),
            "{}",
            ran.stderr
        );
    }
}
