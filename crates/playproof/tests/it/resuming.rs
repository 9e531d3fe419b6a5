//! Runs that are interrupted, and runs too long to hold in memory.

use std::process::Stdio;

use crate::project::{Project, Ran};

const TESTS: &str = r#"
property "never triggered": always (me.health < 0 implies game.over)
property "goes east": sometimes (me.x == 2 and game.step == 1)
test "dice" (seeds = 1..40) { achieve game.step == 1 { any_of { do move(1, 0); wait } }; assert me.x == 2 }
"#;
const JOURNAL: &str = "playproof-out/journal.jsonl";

/// Leaves the journal as a kill would, with these of its episodes in this order and half a line.
fn interrupt(project: &Project, episodes: &[usize]) {
    let journal = project.read(JOURNAL);
    let line =
        |episode| journal.lines().find(|it| it.starts_with(&format!("{{\"episode\":{episode},")));
    let kept = journal.lines().take(1).chain(episodes.iter().filter_map(line));
    project.write(JOURNAL, kept.chain(["{\"episode\":39,\"res"]).collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_resumed_run_equals_a_whole_one_and_repeats_no_episode() {
    let project = Project::on("office", TESTS);
    let flags = ["--jobs", "1", "--trace", "me.x"];
    let whole = project.run(&flags);
    interrupt(&project, &[1, 0, 2, 7, 5]);
    std::fs::remove_dir_all(project.path("playproof-out/traces")).unwrap();
    let resumed = project.run(&[&flags[..], &["--resume"]].concat());
    assert!(resumed.stderr.contains("Resuming after 5 of 40 episodes"), "{}", resumed.stderr);
    assert_eq!((resumed.status, &resumed.stdout), (whole.status, &whole.stdout));
    assert_eq!(project.read("playproof-out/results.json"), whole.stdout);
    let was_played =
        |seed: &u32| project.path(&format!("playproof-out/traces/dice-seed{seed}.csv")).exists();
    assert_eq!((1..=40).filter(|seed| !was_played(seed)).collect::<Vec<_>>(), [1, 2, 3, 6, 8]);
}

#[test]
fn only_the_same_interrupted_run_is_resumed() {
    let project = Project::on("office", TESTS);
    assert!(project.run(&["--resume"]).stderr.contains("starts afresh"));
    // Its results are out, and the game may have changed since.
    assert!(project.run(&["--resume"]).stderr.contains("starts afresh"));
    interrupt(&project, &[0]);
    for other in ["--seeds=1..41", "--set=sight=3", "--record=all", "--trace=me.x"] {
        let ran = project.run(&["--resume", other]);
        assert!(ran.status == 2 && ran.stderr.contains("leave out --resume"), "{}", ran.stderr);
    }
    assert!(project.run(&["--resume"]).stderr.contains("after 1 of 40"));
}

#[test]
fn a_killed_run_resumes() {
    let project = Project::on("office", "test \"t\" (seeds = 1..3000) { interact(\"b1\") }");
    let mut run = project.command(&["run", "t.play"]).stdout(Stdio::null()).spawn().unwrap();
    while project.path(JOURNAL).metadata().map_or(0, |it| it.len()) < 5000 {
        assert!(run.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    run.kill().unwrap();
    run.wait().unwrap();
    let resumed = project.run(&["--resume"]);
    assert!(resumed.stderr.contains("Resuming after"), "{}", resumed.stderr);
    let subjects: Vec<_> = resumed.results().iter().map(|it| it["subject"].clone()).collect();
    assert_eq!(subjects, (1..=3000).map(|seed| format!("seed {seed}")).collect::<Vec<_>>());
}

/// A limit on the size of files fails writes as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_costs_no_verdict_and_leaves_a_run_to_resume() {
    let project = Project::on("office", TESTS);
    let cramped = |flags: &str| {
        let script = format!(
            "trap '' XFSZ; ulimit -f 8; exec \"$0\" run t.play --json --record none {flags}"
        );
        let mut shell = std::process::Command::new("sh");
        Ran::of(
            shell
                .args(["-c", &script, env!("CARGO_BIN_EXE_playproof")])
                .current_dir(project.path("")),
        )
    };
    let (full, shard) = (cramped(""), cramped("--shard 1/1"));
    assert!(full.status == 1 && full.stderr.contains("held in memory"), "{}", full.stderr);
    assert!(shard.status == 2 && shard.stderr.contains("--resume"), "{}", shard.stderr);
    let resumed = project.run(&["--record", "none", "--resume"]);
    assert!(resumed.stderr.contains("Resuming after"), "{}", resumed.stderr);
    assert_eq!(resumed.stdout, full.stdout);
    project.run(&["--record", "none", "--resume", "--shard", "1/1"]);
    assert_eq!(project.playproof(&["merge", "--json", "playproof-out"]).stdout, full.stdout);
}

#[test]
fn a_run_too_long_for_memory_gives_every_result_in_every_form() {
    let tests = "test \"many\" (seeds = 1..10500) { assert true }\ntest \"last\" { assert false }";
    let project = Project::on("office", tests);
    let ran = project.run(&["--junit", "junit.xml", "--record", "none"]);
    let subjects: Vec<_> = ran.results().iter().map(|it| it["subject"].clone()).collect();
    assert_eq!(
        subjects,
        (1..=10500).chain([1]).map(|seed| format!("seed {seed}")).collect::<Vec<_>>()
    );
    assert!(
        ran.status == 1 && ran.stderr.contains("Results: 10500 pass, 1 fail"),
        "{}",
        ran.stderr
    );
    assert_eq!(project.read("junit.xml").matches("<testcase ").count(), 10501);
    let report = project.read("playproof-out/report.html");
    assert!(report.contains("\"pass\":10500") && report.contains("\"name\":\"last\""));
}

#[test]
fn files_of_others_in_the_output_folder_stay() {
    let project = Project::on("office", "test \"t\" { wait }");
    [JOURNAL, "playproof-out/results.json"].iter().for_each(|name| project.write(name, "mine"));
    let ran = project.run(&[]);
    assert!(
        ran.status == 0 && ran.stderr.matches("didn't write it").count() == 2,
        "{}",
        ran.stderr
    );
    assert_eq!([project.read(JOURNAL), project.read("playproof-out/results.json")], ["mine"; 2]);
}
