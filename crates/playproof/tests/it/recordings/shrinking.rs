use super::*;

fn shrink(project: &Project, args: &[&str]) -> Value {
    only(&project.playproof(&[&["shrink", "--json"], args].concat()))
}

#[test]
fn a_shrunk_test_is_in_goals_and_survives_a_redrawn_level() {
    let (project, original) = burnt();
    let result = shrink(&project, &[BURN]);
    // Two steps to beside the button, the press, and eight to the nearest fire.
    assert!(
        result["shrunk_steps"].as_u64() <= Some(13) && result["original_steps"] == original["step"]
    );
    let path = result["test"].as_str().unwrap();
    let text = project.read(path);
    assert!(text.contains("  interact(\"b1\")\n  reach(\"fire") && !text.contains("do "), "{text}");
    edit(&project, "level.csv", "w,f,f,f:b^b1,f,f", "w,f:b^b1,f,f,f,f");
    assert_eq!(only(&project.playproof(&["run", "--json", path]))["check"], "unhurt");
}

#[test]
fn a_check_on_what_the_test_did_is_written_so_that_a_mended_game_passes() {
    for tests in [
        "test 't' { wait 3; interact('b1'); assert entity('d1').open }",
        "property 'opens': eventually truth('d1').open\ntest 't' { wait 3; interact('b1') }",
        "property 'opens': eventually[0, 9] truth('d1').open\ntest 't' { interact('b1'); wait 12 }",
        "property 'opens': always (game.step == 1 implies eventually[0, 8] truth('d1').open)
         test 't' { interact('b1'); wait 12 }",
    ] {
        let project = Project::on("office", tests);
        let mended = project.read("level.csv");
        assert_eq!(project.run(&[]).status, 0, "{tests}");
        edit(&project, "level.csv", "b1,d1", "b1,d2");
        let original = only(&project.run(&[]));
        let result = shrink(&project, &[original["recording"].as_str().unwrap()]);
        assert_eq!(
            (&result["reason"], &result["check"]),
            (&original["reason"], &original["check"])
        );
        project.write("level.csv", mended);
        let ran = project.playproof(&["run", result["test"].as_str().unwrap()]);
        assert_eq!(ran.status, 0, "{tests}: {}", ran.stdout);
    }
}

#[test]
fn an_agent_that_plays_no_part_is_left_out() {
    let project = Project::on("office", "");
    project.write("level.csv", "f:a^one,f,f,w,f:a^two,f,f,f:dhf");
    let tests = "property \"unhurt\": always me.health == 100
        test \"t\" { agent \"one\" { repeat 9 { do move(1, 0); do move(-1, 0) } }
                     agent \"two\" { wait 9; repeat 3 { do move(1, 0) } } }";
    project.write("t.play", project.read("t.play") + tests);
    project.run(&[]);
    let result = shrink(&project, &["playproof-out/t-seed1.rec"]);
    assert_eq!((&result["check"], &result["shrunk_steps"]), (&"unhurt".into(), &3.into()));
    assert!(!project.read(result["test"].as_str().unwrap()).contains("\"one\""));
}

#[test]
fn nothing_is_written_over_a_users_file_or_without_a_broken_check() {
    let (project, _) = burnt();
    let before = project.read("t.play");
    assert_eq!(project.playproof(&["shrink", BURN, "--save", "t.play"]).status, 2);
    assert_eq!(project.read("t.play"), before);

    project.write("level.csv", project.read("level.csv").replace("f:dhf", "f"));
    assert_eq!(project.playproof(&["shrink", BURN, "--save", "new.play"]).status, 4);
    assert!(!project.path("new.play").exists());

    let project = Project::on("office", "test \"t\" { reach(\"exit\") }");
    project.run(&[]);
    let ran = project.playproof(&["shrink", "playproof-out/t-seed1.rec"]);
    assert!(ran.status == 2 && ran.stderr.contains("no check broke"));
}

#[test]
fn an_assertion_on_a_local_name_keeps_its_statements() {
    let tests = "test 't' { let before = me.score; interact('b1'); assert me.score == before }";
    let project = Project::on("office", tests);
    assert_eq!(project.run(&[]).status, 1);
    let result = shrink(&project, &["playproof-out/t-seed1.rec"]);
    assert_eq!(result["check"], "assert me.score == before");
    assert_eq!(project.playproof(&["run", result["test"].as_str().unwrap()]).status, 1);
}
