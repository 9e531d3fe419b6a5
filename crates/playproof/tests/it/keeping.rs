//! In an output folder nothing is lost, and nothing old is passed off as new.

use crate::project::{Project, Ran};

const RESULTS: &str = "playproof-out/results.json";
const JOURNAL: &str = "playproof-out/journal.jsonl";

fn command(project: &Project, words: &str) -> Ran {
    project.playproof(&words.split(' ').collect::<Vec<_>>())
}

#[test]
fn a_misspelt_path_leaves_the_last_results_where_they_are() {
    let project = Project::on("office", "property 'p': always me.health > 0\ntest 't' { wait }");
    let last = project.run(&["--junit=j.xml"]).stdout;
    for slip in ["run tt.play", "explore tt.play", "check t.play no.csv", "merge no", "load no.csv"]
    {
        let ran = command(&project, &format!("{slip} --junit=j.xml"));
        assert!(ran.status == 2 && ran.stderr.contains("an earlier command"), "{}", ran.stderr);
        assert_eq!(project.read(RESULTS), last);
        assert!(project.path("playproof-out/report.html").exists());
        assert!(!project.path("j.xml").exists() && project.path("j.xml.old").exists());
    }
}

#[test]
fn each_command_sets_aside_the_results_of_the_last() {
    let project = Project::on("office", "test 'the first' { wait }");
    let first = project.run(&[]).stdout;
    project.write("x.csv", "x\n1\n");
    project.playproof(&["check", "-e", "always x > 0", "x.csv"]);
    command(&project, "report x.csv");
    assert_eq!(project.read("playproof-out/earlier/1/results.json"), first);
    assert!(project.read("playproof-out/earlier/1/report.html").contains("the first"));
    assert!(project.read("playproof-out/earlier/2/report.html").contains("always x > 0"));
}

#[test]
fn runs_that_share_a_folder_at_once_keep_every_report() {
    let project = Project::on("office", "test 't' { wait }");
    std::thread::scope(|scope| {
        for seed in 1..=4 {
            let project = &project;
            scope.spawn(move || project.run(&[&format!("--seeds={seed}")]));
        }
    });
    let folders = ["", "earlier/1/", "earlier/2/", "earlier/3/"];
    let reports =
        folders.map(|it| project.read(&format!("playproof-out/{it}report.html"))).concat();
    assert!((1..=4).all(|seed| reports.contains(&format!("\"subject\":\"seed {seed}\""))));
}

#[test]
fn an_interrupted_run_outlives_one_without_resume() {
    let project = Project::on("office", "test 't' (seeds = 1..9) { wait }");
    let interrupt = |episodes: usize| {
        let journal = project.read(JOURNAL);
        project
            .write(JOURNAL, journal.split_inclusive('\n').take(1 + episodes).collect::<String>());
    };
    let whole = project.run(&[]);
    interrupt(6);
    assert!(project.run(&["--seeds=1..2"]).stderr.contains("An interrupted run is kept"));
    interrupt(1);
    let resumed = project.run(&["--resume"]);
    assert!(resumed.stderr.contains("after 6 of 9"), "{}", resumed.stderr);
    assert_eq!(resumed.stdout, whole.stdout);
    assert!(project.run(&["--resume", "--seeds=1..2"]).stderr.contains("after 1 of 2"));

    project.run(&[]);
    interrupt(6);
    project.run(&[]);
    assert!(project.run(&["--resume"]).stderr.contains("starts afresh"));
}

#[test]
fn namesakes_keep_their_own_recordings_and_traces() {
    let project = Project::on("office", "test 't' { wait; assert false }");
    project.write("u.play", project.read("t.play").replace("wait", "wait 3"));
    let files = |words: &str| {
        let result =
            command(&project, &format!("run --json --trace=me.x {words}")).results().remove(0);
        ["recording", "trace"].map(|key| result[key].as_str().unwrap().to_owned())
    };
    let (first, second) = (files("t.play"), files("u.play"));
    assert!(first[0] != second[0] && first[1] != second[1]);
    assert_ne!(files("t.play --set=sight=3")[0], first[0]);
    assert_eq!((files("./t.play"), files("u.play")), (first.clone(), second));
    assert_eq!(project.playproof(&["replay", "--json", &first[0]]).results()[0]["step"], 1);
}

#[test]
fn a_refused_shard_leaves_no_old_one_to_merge() {
    let project = Project::on("office", "test 't' { wait }");
    for verb in ["run", "explore --budget=50"] {
        command(&project, &format!("{verb} t.play --shard=1/1"));
        assert_eq!(command(&project, "merge playproof-out --out=all").status, 0);
        assert_eq!(command(&project, &format!("{verb} tt.play --shard=1/1")).status, 2);
        assert_eq!(command(&project, "merge playproof-out --out=all").status, 2);
    }
}

#[test]
fn a_shard_is_not_green_while_a_property_is_open() {
    for (property, status) in [
        ("sometimes me.health < 0", 4),
        ("always (me.health < 0 implies game.over)", 4),
        ("sometimes me.health > 0", 0),
    ] {
        let file = format!("property 'p': {property}\ntest 't' {{ wait }}");
        let project = Project::on("office", &file);
        for verb in ["run", "explore --budget=20"] {
            let ran = command(&project, &format!("{verb} t.play --seeds=1..2 --shard=1/2"));
            assert_eq!(ran.status, status, "{verb} {property}: {}", ran.stderr);
        }
    }
}

#[test]
fn compare_is_red_when_a_failure_comes_or_goes_missing() {
    let project = Project::empty();
    for (name, x) in [("good", 1), ("other", 1), ("bad", 0), ("moved/bad", 0), ("mended/bad", 1)] {
        project.write(&format!("{name}.csv"), format!("x\n{x}\n"));
    }
    let check = |out: &str, traces: &str| {
        let flags = ["check", "-e", "always x > 0", "--out", out];
        project.playproof(&flags.into_iter().chain(traces.split(' ')).collect::<Vec<_>>());
    };
    for (old, new, status) in [
        ("good.csv", "good.csv bad.csv", 1),
        ("good.csv bad.csv", "good.csv other.csv", 1),
        ("good.csv bad.csv", "good.csv moved/bad.csv", 0),
        ("good.csv bad.csv", "good.csv mended/bad.csv", 0),
        ("mended/bad.csv", "bad.csv", 1),
        ("good.csv other.csv", "good.csv", 0),
    ] {
        check("old", old);
        check("new", new);
        assert_eq!(command(&project, "compare old new").status, status, "{old} to {new}");
    }
    check("new", "good.csv --filter=none");
    assert_eq!(command(&project, "compare old new").status, 4);
}

#[test]
fn compare_sees_that_exploring_no_longer_finds_a_fault() {
    let project = Project::on("office", "property 'p': always game.step < 5");
    command(&project, "explore t.play --budget=50 --out=old");
    command(&project, "explore t.play --budget=50 --skip=p --out=skipped");
    project.write("t.play", project.read("t.play").replace("< 5", ">= 0"));
    command(&project, "explore t.play --budget=50 --out=new");
    let statuses = ["old new", "new old", "old skipped"]
        .map(|pair| command(&project, &format!("compare {pair}")).status);
    assert_eq!(statuses, [0, 1, 1]);
}

#[test]
fn tests_of_one_name_keep_their_own_models() {
    let project = Project::on("office", "test 't' { solve entity('d1').open }");
    project.write("u.play", project.read("t.play"));
    let model =
        |file| command(&project, &format!("run {file} --json")).results()[0]["model"].clone();
    let (first, second) = (model("t.play"), model("u.play"));
    assert!(first.is_string() && first != second && model("t.play") == first);
}

#[test]
fn a_table_of_measures_is_set_aside_for_the_next() {
    let project = Project::empty();
    let table = |gap: u8| {
        project.write("t.play", format!("game platform(gap = {gap})"));
        command(&project, "difficulty t.play --plays 10");
        project.read("playproof-out/difficulty.csv")
    };
    let (first, second) = (table(1), table(2));
    assert_ne!(first, second);
    assert_eq!(project.read("playproof-out/earlier/2/difficulty.csv"), first);
}
