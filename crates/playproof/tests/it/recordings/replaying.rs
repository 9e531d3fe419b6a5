use std::fs;

use playproof::lab::{Lab, Level};
use playproof::{Reason, Test, reach};

use super::*;
use crate::project::example;

#[test]
fn every_kind_of_failure_replays_with_its_verdict_check_and_step() {
    let tests =
        "goal shut(button, door) { interact(button); look(door); assert not entity(door).open }
        test \"assertion\" { shut(\"b1\", \"d1\") }
        test \"lost\" { reach(\"exit\") }
        test \"slow\" (budget = 7) { wait 9 }
        test \"stale\" { assert entity(\"b3\").on }
        test \"passes\" { wait }";
    let project = Project::on("office", tests);
    let ran = project.run(&[]);
    assert_eq!(ran.outcomes(), ["violated", "unreachable", "budget", "missing_value", "pass"]);
    for result in &ran.results()[..4] {
        let path = result["recording"].as_str().unwrap();
        assert!(ran.stderr.contains(&format!("replay: playproof replay {path}\n")));
        assert_same_verdict(result, &only(&replay(&project, &[path])));
    }
    assert!(!project.path("playproof-out/passes-seed1.rec").exists());
}

#[test]
fn replay_is_exact_on_lab_over_100_seeds() {
    let tests = format!(
        "property \"fit\": always truth(\"agent1\").health == 100
         test \"t\" (seeds = 1..100) {{
           interact(\"b1\"); reach(7, 0, 3); achieve game.step >= 30 {{ {WANDER} }}
         }}"
    );
    let project = Project::on("office", &tests);
    edit(&project, "level.csv", "f:t,f:c", "f:m,f:c");
    let played = project.run(&["--record", "all"]).results();
    let paths: Vec<_> = played.iter().map(|it| it["recording"].as_str().unwrap()).collect();
    let replayed = replay(&project, &paths).results();
    assert_eq!(replayed.len(), 100);
    played.iter().zip(&replayed).for_each(|(a, b)| assert_same_verdict(a, b));
    assert!(
        ["pass", "fail"].iter().all(|verdict| played.iter().any(|it| it["verdict"] == *verdict))
    );
}

#[test]
fn a_search_is_recorded_traced_and_logged_as_its_final_branch() {
    let project = Project::on("office", "test \"t\" { solve entity(\"d3\").open; fail }");
    edit(&project, "level.csv", "b2,d2", "b2,d2,d1\nb0,d1");
    edit(&project, "level.csv", "f:p2", "f:b^b0");
    let result = only(&project.run(&["--trace", "me.x", "--decisions"]));
    assert_same_verdict(&result, &only(&replay(&project, &["playproof-out/t-seed1.rec"])));
    let last = result["step"].as_u64().unwrap();
    let trace = project.read("playproof-out/traces/t-seed1.csv");
    let steps =
        trace.lines().skip(1).map(|row| row.split(',').next().unwrap().parse::<u64>().unwrap());
    assert!(steps.eq(0..=last));
    let firsts = result["decisions"].as_array().unwrap().iter().map(|line| {
        line.as_str().unwrap()["step ".len()..]
            .split(['.', ':'])
            .next()
            .unwrap()
            .parse::<u64>()
            .unwrap()
    });
    assert!(firsts.is_sorted_by(|a, b| a < b));
}

#[test]
fn an_edited_level_diverges_at_the_first_field_and_is_no_regression_pass() {
    let (project, _) = burnt();
    edit(&project, "level.csv", "f:a^agent1,f,", "f,f:a^agent1,");
    for flags in [&[BURN][..], &[BURN, "--regression"]] {
        let ran = replay(&project, flags);
        let result = only(&ran);
        assert_eq!(
            (ran.status, &result["reason"], &result["step"]),
            (1, &"diverged".into(), &0.into())
        );
        assert_eq!(result["message"], "at step 0, me.x is 2, but was 1 in the recording");
    }
}

#[test]
fn a_goal_failure_is_played_afresh_as_a_regression_test() {
    let project = Project::on("office", "test \"t\" { reach(\"b2\") }");
    let path = only(&project.run(&[]))["recording"].as_str().unwrap().to_owned();
    edit(&project, "level.csv", "f:p2", "f");
    assert_eq!(replay(&project, &[&path, "--regression"]).outcomes(), ["unreachable"]);
    edit(&project, "level.csv", "f:d>e^d1", "f:od>e^d1");
    assert_eq!(replay(&project, &[&path]).outcomes(), ["diverged"]);
    assert_eq!(replay(&project, &[&path, "--regression"]).status, 0);
}

#[test]
fn todays_level_is_found_after_the_recording_or_the_project_has_moved() {
    let (project, result) = burnt();
    let (elsewhere, copy) = (Project::empty(), Project::empty());
    elsewhere.write("a.rec", fs::read(project.path(BURN)).unwrap());
    for name in ["t.play", "level.csv", BURN] {
        copy.write(name, fs::read(project.path(name)).unwrap());
    }
    assert_same_verdict(&result, &only(&replay(&elsewhere, &["a.rec"])));

    edit(&copy, "level.csv", "f:p2", "f");
    assert_eq!(replay(&elsewhere, &[copy.path(BURN).to_str().unwrap()]).outcomes(), ["diverged"]);
    edit(&project, "level.csv", "f:p2", "f");
    assert_eq!(replay(&elsewhere, &["a.rec"]).outcomes(), ["diverged"]);

    drop(project);
    let ran = replay(&elsewhere, &["a.rec"]);
    assert_same_verdict(&result, &only(&ran));
    assert!(ran.stderr.contains("the recording's own copy is played"));
    elsewhere.write("new.csv", copy.read("level.csv"));
    assert_eq!(replay(&elsewhere, &["a.rec", "--set", "level=new.csv"]).outcomes(), ["diverged"]);
}

#[test]
fn what_was_set_on_the_command_line_is_replayed() {
    let project = Project::on("office", "test \"t\" { explore(); fail }");
    project.write("other/level.csv", "f:a,f,f,f,f,f");
    let result = only(&project.run(&["--set", "level=other/level.csv", "--set", "sight=2"]));
    assert_same_verdict(&result, &only(&replay(&project, &["playproof-out"])));
}

#[test]
fn a_cut_recording_says_so_and_never_passes() {
    let (project, _) = burnt();
    let bytes = fs::read(project.path(BURN)).unwrap();
    project.write("cut.rec", &bytes[..bytes.len() * 2 / 3]);
    let ran = replay(&project, &["cut.rec", "--regression"]);
    assert_eq!((ran.status, only(&ran)["step"].as_u64() > Some(0)), (4, true));
    assert!(ran.stderr.contains("cut short after step"));
}

#[test]
fn what_is_no_recording_is_bad_input_to_every_command() {
    let (project, _) = burnt();
    let mut bytes = fs::read(project.path(BURN)).unwrap();
    bytes[12] = 200;
    project.write("newer.rec", &bytes);
    project.write("text.rec", "step,x\n1,2\n3,4\n5,6\n");
    for (file, cause) in
        [("newer.rec", "newer Playproof"), ("text.rec", "not a Playproof recording")]
    {
        for command in [&["replay"][..], &["shrink"], &["check", "t.play"]] {
            let ran = project.playproof(&[command, &[file]].concat());
            assert!(ran.status == 2 && ran.stderr.contains(cause), "{}", ran.stderr);
        }
    }
}

#[test]
fn an_output_folder_that_cannot_be_written_costs_no_verdict() {
    let project = Project::on("office", "test \"t\" { fail }");
    let ran = project.run(&["--out", "t.play/out"]);
    assert_eq!(ran.outcomes(), ["violated"]);
    assert!(ran.stderr.contains("the recording couldn't be written"));
}

#[test]
fn a_recording_of_format_version_1_still_replays() {
    let project = Project::empty();
    project.write("v1.rec", include_bytes!("../../fixtures/version-1.rec"));
    let result = only(&replay(&project, &["v1.rec"]));
    assert_eq!((&result["check"], &result["step"]), (&"unhurt".into(), &190.into()));
    assert_eq!(result["values"]["me.health"], 95);
}

#[test]
fn a_recording_of_format_version_3_still_opens_with_its_refusal() {
    let project = Project::empty();
    project.write("v3.rec", include_bytes!("../../fixtures/version-3.rec"));
    let recording = playproof_recording::Recording::open(&project.path("v3.rec")).unwrap();
    let mut steps = recording.steps().unwrap();
    steps.advance().unwrap();
    assert_eq!(steps.advance().unwrap().unwrap().frame.refused[0].why, "the bag is empty");
}

#[test]
fn rust_tests_record_and_replay() {
    let project = Project::empty();
    let lab = || Lab::new(Level::read(&example("levels/office.csv")).unwrap());
    let test = Test::new("t").goal(reach("exit")).record_failures(project.path("out"));
    let results = test.run(&mut lab()).unwrap();
    let path = results.iter().next().unwrap().recording().unwrap();
    let reason = |mut game| {
        playproof::replay(path, &mut game as &mut Lab).unwrap().iter().next().unwrap().reason()
    };
    assert_eq!(reason(lab()), Some(Reason::Unreachable));
    assert_eq!(reason(lab().with_sight(2.0)), Some(Reason::Diverged));
    let game = format!("lab(level = {:?})", example("levels/office.csv"));
    assert_eq!(replay(&project, &["out"]).status, 2);
    assert_eq!(replay(&project, &["out", "--game", &game]).outcomes(), ["unreachable"]);
}
