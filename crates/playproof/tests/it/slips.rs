//! The slips that users make on the command line.

use crate::project::Project;

const TEST: &str = "test \"t\" (seeds = 1..2) { wait }";

#[test]
fn a_refused_run_leaves_no_green_results_of_the_last_one() {
    let project = Project::on("office", TEST);
    let kept = || {
        ["j.xml", "playproof-out/results.json", "playproof-out/report.html"]
            .map(|file| project.path(file).exists())
    };
    project.write("x.csv", "x\n1\n");
    project.write("bad.play", "test");
    for refused in [&["run", "bad.play"][..], &["check", "-e", "always y > 0", "x.csv"]] {
        assert_eq!(project.run(&["--junit", "j.xml"]).status, 0);
        assert_eq!(project.playproof(&["run", "t.play", "--list"]).status, 0);
        assert_eq!(kept(), [true; 3]);
        assert_eq!(project.playproof(&[refused, &["--junit", "j.xml"]].concat()).status, 2);
        assert_eq!(kept(), [false; 3]);
    }
}

#[test]
fn junit_never_replaces_a_test_file() {
    let project = Project::on("office", TEST);
    let before = project.read("t.play");
    assert_eq!(project.run(&["--junit", "t.play"]).status, 2);
    assert_eq!(project.read("t.play"), before);
}

#[test]
fn a_named_file_that_checks_nothing_is_pointed_out() {
    let project = Project::on("office", &format!("import \"shared.play\"\n{TEST}"));
    project.write("shared.play", "goal rest() { wait }");
    project.write("empty.play", "");
    project.write("x.csv", "x\n1\n");
    for ran in [
        project.run(&["empty.play", "shared.play"]),
        project.playproof(&["check", "-e", "always x > 0", "x.csv", "empty.play"]),
    ] {
        assert!(ran.stderr.contains("empty.play: there is no"), "{}", ran.stderr);
        assert!(!ran.stderr.contains("shared.play"));
    }
}

#[test]
fn each_slip_is_refused_with_its_cause() {
    let project = Project::on("office", TEST);
    project.write("empty.csv", "");
    project.write("none/.keep", "");
    project.write("bare.play", "");
    for (command, cause) in [
        ("serve dungen", "did you mean `dungeon`"),
        ("report empty.csv", "empty.csv: there is no step"),
        ("report none", "none: there is no recording or trace"),
        ("load none", "none: there is no table"),
        ("run t.play --shard 1/2 --out empty.csv", "`empty.csv` is not a folder"),
        ("run t.play --jobs 0", "a whole number above 0"),
        ("model learn t.play --budget 0", "a whole number above 0"),
        ("shrink x.rec --filter a", "takes no --filter"),
        ("check t.play empty.csv --tags @a", "no .feature file"),
        ("explore bare.play", "bare.play:1: this file names no game"),
        ("doctor bare.play", "bare.play:1: this file names no game"),
        ("difficulty bare.play", "bare.play:1: this file names no game"),
    ] {
        let ran = project.playproof(&command.split(' ').collect::<Vec<_>>());
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{command}: {}", ran.stderr);
    }
}

#[test]
fn shards_of_another_game_or_model_do_not_merge() {
    let project = Project::empty();
    project.write("t.play", format!("game dungeon()\n{TEST}"));
    let model = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/model-1.json");
    let first = project.run(&["--shard", "1/2", "--out", "a"]);
    assert!(first.stderr.contains("`playproof merge` gives the verdict"));
    for (flags, status) in
        [(["--game", "dungeon"], 0), (["--game", "platform"], 2), (["--model", model], 2)]
    {
        assert_eq!(
            project.run(&[&["--shard", "2/2", "--out", "b"], &flags[..]].concat()).status,
            0
        );
        assert_eq!(project.playproof(&["merge", "a", "b"]).status, status, "{flags:?}");
    }
}

#[test]
fn shards_merge_though_each_writes_over_the_models_that_it_starts_from() {
    let project = Project::on("office", "test 't' (seeds = 1..4) { solve near('exit') }");
    assert_eq!(project.run(&["--seeds", "1"]).status, 0);
    for shard in ["1/2", "2/2"] {
        assert_eq!(project.run(&["--model", "playproof-out/models", "--shard", shard]).status, 0);
    }
    assert_eq!(project.playproof(&["merge", "playproof-out"]).status, 0);
}

#[test]
fn dropping_the_trace_that_failed_is_no_mend() {
    let project = Project::empty();
    project.write("good.csv", "x\n1\n");
    project.write("bad.csv", "x\n0\n");
    let check = ["check", "-e", "always x > 0", "good.csv", "--out"];
    assert_eq!(project.playproof(&[&check[..], &["old", "bad.csv"]].concat()).status, 1);
    assert_eq!(project.playproof(&[&check[..], &["new"]].concat()).status, 0);
    let ran = project.playproof(&["compare", "old", "new"]);
    assert!(ran.status == 1 && ran.stdout.contains("`bad.csv` didn't pass"), "{}", ran.stdout);
}

#[test]
fn what_a_trace_or_a_story_leaves_unchecked_is_never_passed_over_in_silence() {
    let project = Project::on("office", "test 't' { fail }\ntest 'e' {{}}");
    assert_eq!(project.run(&["--out", "o"]).outcomes(), ["violated", "empty_trace"]);
    let story =
        |then| format!("Feature: f\nScenario: s\nWhen it sees fire\nThen never it believes {then}");
    for (name, text) in [
        ("blank.csv", "p,n\n1,a\n,\n1,a\n"),
        ("empty.csv", ""),
        ("title.csv", "Session 3, level 2\np;q\n1;2\n"),
        ("null.jsonl", &"{\"o\":{\"p\":1}}\n{\"o\":null}\n".repeat(9)),
        ("a.log", "1|0|R|0|saw fire\n2|0|R|0|believes a=Home\n"),
        ("goal.feature", &story("current_goal is Flee")),
        ("two.feature", &story("a is Home or Work")),
        ("one.feature", &story("a is \"Home or Work\"")),
        ("whole.feature", &story("a is Home and Dry")),
        ("a.info", "SF:a.c\nDA:1,1\nend_of_record\n"),
        ("runs/a.info", "SF:a.c\nDA:1,1\nend_of_record\n"),
        ("runs/b.dat", "TN:\nSF:b.c\nDA:2,0\nend_of_record\n"),
        ("runs/notes.txt", "Tuesday"),
        ("gaps.csv", "3,.,.,2,,\n4,,,2\n"),
        ("shifted.tsv", "3\t.\t2\n\t4\t2\n"),
        ("margin.csv", ",3,.,2\n,4,.,2\n"),
        ("hard.play", "game platform(gap = 2)\nproperty 'p': always difficulty.success > 2"),
    ] {
        project.write(name, text);
    }
    for (command, status, said) in [
        ("check;-e;always p > 0;blank.csv", 0, "blank.csv:3: a row of empty cells was skipped"),
        ("check;-e;always p > 0;blank.csv;--fill;hold", 2, "blank.csv:3: a row of empty cells is"),
        ("check;-e;sometimes p > 0;blank.csv;empty.csv", 0, "empty.csv: there is no step"),
        ("check;-e;always p > 0;title.csv", 2, "`--header-line 2`"),
        ("check;-e;always o.p > 0;null.jsonl;--fill;hold", 4, ""),
        ("check;-e;always me.health > 0;o", 0, ""),
        ("check;goal.feature;a.log", 0, "no record sets `current_goal`"),
        ("check;two.feature;a.log", 2, "is more than one value"),
        ("check;one.feature;a.log", 0, ""),
        ("check;whole.feature;a.log", 0, ""),
        ("report;blank.csv;empty.csv", 0, "empty.csv: there is no step"),
        ("coverage;runs;--at-least;51", 1, ""),
        ("coverage;runs;runs/b.dat;--at-least;50", 0, ""),
        ("collaboration;forage;shifted.tsv", 2, "shifted.tsv:2: a cell of this row is empty"),
        ("collaboration;forage;margin.csv;--episodes;500", 0, ""),
        ("collaboration;forage;gaps.csv", 2, "gaps.csv:2: a cell of this row is empty"),
        ("difficulty;hard.play;--plays;10", 0, "its properties are not checked"),
        ("coverage;a.info;--only;a.c;--only;typo.c", 2, "--only typo.c selects no"),
    ] {
        let ran = project.playproof(&command.split(';').collect::<Vec<_>>());
        assert!(ran.status == status && ran.stderr.contains(said), "{command}: {}", ran.stderr);
    }
}
