//! Episodes of two builds of a game never give one verdict.
#![cfg(unix)]

use crate::project::{Project, Ran};

/// It counts its resets in a file of its own folder, as a game that saves does.
const GAME: &str = r#"
read l; echo '{"id":1,"protocol":1,"description":{"name":"g","agents":["p"],"reusable":true}}'
id=1
while read -r l; do
  id=$((id + 1)); echo $id >> saves.txt
  echo '{"id":'$id',"frame":{}}'
done"#;
const PARTS: [&str; 4] = ["game/main.sh", "game/lib/rules.sh", "game/levels/1.json", "tests/a.txt"];

fn project() -> Project {
    let project = Project::empty();
    PARTS.iter().for_each(|part| project.write(part, GAME));
    let file = "game exec('sh', '../game/main.sh')\ntest 't' (seeds = 1..6) { wait }";
    project.write("tests/t.play", file);
    project.write("tests/saves.txt", "");
    project
}

fn play(project: &Project, verb: &str, flags: &str) -> Ran {
    let words = format!("{verb} tests/t.play --seeds=1..6 {flags}");
    project.playproof(&words.split_whitespace().collect::<Vec<_>>())
}

fn edit(project: &Project, part: &str) {
    project.write(part, format!("{GAME}\n# changed"));
}

#[test]
fn shards_of_two_builds_do_not_merge() {
    for verb in ["run", "explore --budget=5"] {
        for part in PARTS.into_iter().chain(["game/lib/new.sh"]) {
            let project = project();
            play(&project, verb, "--shard=1/2 --out=a");
            edit(&project, part);
            play(&project, verb, "--shard=2/2 --out=b");
            let ran = project.playproof(&["merge", "a", "b"]);
            let name = part.split_once('/').unwrap().1;
            assert!(ran.status == 2 && ran.stderr.contains(name), "{part}: {}", ran.stderr);
        }
    }
}

#[test]
fn one_build_merges_whatever_its_place_saves_and_logs() {
    let (here, there) = (project(), project());
    play(&here, "run", "--shard=1/3 --out=tests/a --junit=tests/a.xml");
    here.write("tests/printed.txt", "a log");
    play(&here, "run", "--shard=2/3 --out=tests/b");
    play(&there, "run", "--shard=3/3 --out=c");
    let ran = here.playproof(&["merge", "tests/a", "tests/b", there.path("c").to_str().unwrap()]);
    assert_eq!(ran.status, 0, "{}", ran.stderr);
}

#[test]
fn a_build_id_stands_for_the_files() {
    let project = project();
    play(&project, "run", "--shard=1/2 --out=a --build-id=7");
    edit(&project, PARTS[1]);
    for (flag, status) in [("--build-id=7", 0), ("--build-id=8", 2), ("", 2)] {
        play(&project, "run", &format!("--shard=2/2 --out=b {flag}"));
        assert_eq!(project.playproof(&["merge", "a", "b"]).status, status, "{flag}");
    }
}

#[test]
fn a_run_resumes_only_on_its_own_build() {
    for part in PARTS.map(Some).into_iter().chain([None]) {
        let (project, journal) = (project(), "playproof-out/journal.jsonl");
        play(&project, "run", "--jobs=1");
        project.write(
            journal,
            project.read(journal).split_inclusive('\n').take(5).collect::<String>(),
        );
        part.iter().for_each(|part| edit(&project, part));
        let ran = play(&project, "run", "--resume");
        let said = if part.is_some() { "another build" } else { "Resuming after" };
        assert!(ran.stderr.contains(said), "{part:?}: {}", ran.stderr);
    }
}

#[test]
fn shards_of_other_models_do_not_merge() {
    let project = Project::on("office", "test 't' (seeds = 1..2) { solve near('exit') }");
    let model = include_str!("../fixtures/model-1.json");
    project.run(&["--out=learnt"]);
    project.write("other/t-seed1.json", model);
    project.write("other/t-seed2.json", model);
    for (first, second, status) in [
        ("learnt/models", "learnt/models", 0),
        ("learnt/models", "other", 2),
        ("learnt/models/t-seed1.json", "other/t-seed1.json", 2),
    ] {
        project.run(&["--shard=1/2", "--out=a", "--model", first]);
        project.run(&["--shard=2/2", "--out=b", "--model", second]);
        assert_eq!(project.playproof(&["merge", "a", "b"]).status, status, "{first} and {second}");
    }
}
