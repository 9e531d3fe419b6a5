use std::fs::File;

use super::*;

fn play(project: &Project, keys: &str) -> Ran {
    project.write("keys", keys);
    let mut command = project.command(&["play", "t.play", "--json", "--save", "mine/saved.play"]);
    Ran::of(command.stdin(File::open(project.path("keys")).unwrap()))
}

#[test]
fn a_play_is_saved_in_goals_and_survives_a_redrawn_level() {
    let project = Project::on("office", "property \"alive\": always me.health > 0");
    project.write(
        "level.csv",
        "b,d\n|w,w,w,w,w,w,w\nw,f:a,f,f,f:d>e^d,f:g^Finish,w\nw,f:b^b,f,f,w,w,w\nw,w,w,w,w,w,w",
    );
    let ran = play(&project, "dsadw:fly\nsewddd");
    assert_eq!(ran.outcomes(), ["pass"]);
    assert!(ran.stderr.contains("the commands are move(dx, dz), interact(entity)"));
    let saved = project.read("mine/saved.play");
    assert!(
        saved.ends_with("{\n  interact(\"b\")\n  reach(\"Finish\")\n  assert game.won\n}\n"),
        "{saved}"
    );
    edit(&project, "level.csv", "f:b^b,f,f", "f,f,f:b^b");
    assert_eq!(project.playproof(&["run", "mine/saved.play"]).status, 0);
    assert_eq!(replay(&project, &["playproof-out/played-seed1.rec"]).outcomes(), ["diverged"]);
}

#[test]
fn a_broken_property_ends_the_play_and_fails_the_saved_test() {
    let project = Project::on("office", "property \"stays\": always me.x < 3");
    let result = only(&play(&project, "dddddd"));
    assert_eq!((&result["check"], &result["step"]), (&"stays".into(), &2.into()));
    assert_eq!(only(&project.playproof(&["run", "--json", "mine/saved.play"]))["check"], "stays");
}

#[test]
fn a_play_that_checks_nothing_is_no_pass() {
    assert_eq!(play(&Project::on("office", ""), "dq").status, 4);
    assert_eq!(play(&Project::on("office", "property 'p': always me.x > 0"), "").status, 4);
}
