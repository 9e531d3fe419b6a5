//! `--shard` and `playproof merge`.

use std::path::Path;

use serde_json::Value;

use crate::project::{Project, Ran};

/// Only `press` triggers the first property and meets the first `sometimes`, and it has one seed.
const TESTS: &str = r#"
property "scoring needs a walk": always (me.score > 0 implies game.step > 1)
property "never triggered": always (me.health < 0 implies game.over)
property "scores": sometimes me.score > 10
property "dies": sometimes game.over
test "press" { interact("b1") }
test "dice" (seeds = 1..6) { achieve game.step == 1 { any_of { do move(1, 0); wait } }; assert me.x == 2 }
"#;

fn shards(project: &Project, of: usize, flags: &[&str]) -> Vec<String> {
    let play = |number| {
        let out = format!("part{number}of{of}{}", flags.concat());
        project.run(&[&["--shard", &format!("{number}/{of}"), "--out", &out], flags].concat());
        out
    };
    (1..=of).map(play).collect()
}

fn merge(project: &Project, folders: &[&String]) -> Ran {
    let folders = folders.iter().map(|folder| folder.as_str());
    project.playproof(&["merge", "--json"].into_iter().chain(folders).collect::<Vec<_>>())
}

/// The results without their recordings, which must exist.
fn comparable(project: &Project, ran: &Ran) -> Vec<Value> {
    let mut results = ran.results();
    for result in results.iter_mut().filter_map(Value::as_object_mut) {
        result.remove("replay");
        let recording = result.remove("recording");
        assert!(recording.is_none_or(|it| it.as_str().is_none_or(|it| project.path(it).is_file())));
    }
    results
}

#[test]
fn merged_shards_equal_a_single_run() {
    let project = Project::on("office", TESTS);
    let whole = project.run(&[]);
    assert!(
        ["pass", "violated", "no_trigger"]
            .iter()
            .all(|it| whole.outcomes().contains(&it.to_string()))
    );
    for of in [1, 3, 9] {
        let folders = shards(&project, of, &[]);
        let merged = merge(&project, &folders.iter().rev().collect::<Vec<_>>());
        assert_eq!(comparable(&project, &merged), comparable(&project, &whole));
        assert_eq!(merged.status, whole.status);
    }
}

#[test]
fn a_missing_doubled_foreign_or_damaged_shard_never_passes() {
    let project = Project::on("office", "test \"t\" (seeds = 1..4) { wait }");
    let (own, thirds) = (shards(&project, 2, &[]), shards(&project, 3, &[]));
    let (reseeded, reset) =
        (shards(&project, 2, &["--seeds=2..5"]), shards(&project, 2, &["--set=sight=3"]));
    project.write("level.csv", project.read("level.csv").replacen("f:dhf", "f", 1));
    project.run(&["--shard", "2/2", "--out", "edited"]);
    let whole = project.read("part2of2/shard-2-of-2.jsonl");
    project.write("cut/shard-2-of-2.jsonl", &whole[..whole.rfind("{\"episode\"").unwrap() + 20]);
    project.write("newer/shard-2-of-2.jsonl", whole.replacen(":2,", ":3,", 1));
    project.write("verdictless/shard-2-of-2.jsonl", whole.replacen("\"finding\":null,", "", 1));
    assert_eq!(merge(&project, &[&own[0], &own[1]]).status, 0);
    for (second, cause) in [
        (None, "shard 2/2 is missing"),
        (Some(&own[0]), "twice"),
        (Some(&thirds[1]), "not from the same run"),
        (Some(&reseeded[1]), "not from the same run"),
        (Some(&reset[1]), "not from the same run"),
        (Some(&"edited".to_owned()), "not from the same run"),
        (Some(&"cut".to_owned()), "cut short"),
        (Some(&"verdictless".to_owned()), "damaged"),
        (Some(&"newer".to_owned()), "version 3"),
        (Some(&".".to_owned()), "no shard"),
    ] {
        let ran = merge(&project, &[&own[0]].into_iter().chain(second).collect::<Vec<_>>());
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{cause}: {}", ran.stderr);
    }
}

#[test]
fn a_shard_is_numbered_from_1_to_n() {
    for shard in ["0/2", "3/2", "1/0", "1"] {
        assert_eq!(Project::on("office", TESTS).run(&["--shard", shard]).status, 2);
    }
}

#[test]
fn shards_of_format_version_1_still_merge() {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/shards-v1");
    let merged = merge(&Project::empty(), &[&fixture.to_str().unwrap().to_owned()]);
    assert_eq!(merged.outcomes(), ["pass", "violated", "no_trigger", "pass"]);
    assert_eq!(merged.results()[1]["values"]["me.health"], 100);
}

/// The two shards differ in a save that their game wrote.
#[test]
fn shards_of_format_version_2_still_merge() {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/shards-v2");
    let merged = merge(&Project::empty(), &[&fixture.to_str().unwrap().to_owned()]);
    assert_eq!(merged.outcomes(), ["pass", "violated"]);
}
