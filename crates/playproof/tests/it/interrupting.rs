//! Exploring and runs that are stopped by a signal.
#![cfg(unix)]

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::project::{Project, Ran};

/// It logs `$1` as an error at the second step of each episode, and says when it has been played.
const GAME: &str = r#"
read l; echo '{"id":1,"protocol":1,"description":{"name":"g","agents":["p"],"reusable":true,"game_fields":{"n":"int"}}}'
id=1
while read -r l; do
  id=$((id + 1)); n=$((n + 1)); errors=
  case $l in *'"seed"'*) n=0;; esac
  if [ $n = 2 ]; then errors=$1; fi
  if [ $id = 300 ]; then : > played; fi
  echo '{"id":'$id',"frame":{"errors":['$errors'],"fields":{"n":'$n'}}}'
done"#;
const FAULTY: &str = r#"game exec("sh", "game.sh", "\"planted\"")"#;
const SOUND: &str = r#"game exec("sh", "game.sh")"#;

fn exploring(file: &str, flags: &[&str]) -> (Project, Child) {
    let project = Project::empty();
    project.write("game.sh", GAME);
    project.write("t.play", file);
    let args = [&["explore", "t.play", "--json", "--jobs=1"], flags].concat();
    let log = |name| File::create(project.path(name)).unwrap();
    let mut child = project.command(&args).stdout(log("out")).stderr(log("err")).spawn().unwrap();
    while !project.path("played").exists() {
        assert!(child.try_wait().unwrap().is_none(), "{}", project.read("err"));
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    (project, child)
}

fn stopped(file: &str, flags: &[&str], signal: &str) -> (Project, Ran) {
    let (project, mut child) = exploring(file, flags);
    let kill = format!("kill -s {signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    let status = child.wait().unwrap().code().unwrap();
    let ran = Ran { status, stdout: project.read("out"), stderr: project.read("err") };
    (project, ran)
}

#[test]
fn what_was_found_is_reported_and_recorded() {
    for signal in ["TERM", "INT"] {
        let (project, ran) = stopped(FAULTY, &["--budget=99999999", "--junit=j.xml"], signal);
        assert_eq!(ran.status, 1);
        assert_eq!(ran.outcomes(), ["violated", "nothing_checked"]);
        for file in ["j.xml", "playproof-out/report.html", "playproof-out/results.json"] {
            assert!(project.read(file).contains("planted"), "{file}");
        }
        let replayed =
            project.playproof(&["replay", ran.results()[0]["recording"].as_str().unwrap()]);
        assert!(replayed.status == 1 && replayed.stdout.contains("planted"), "{}", replayed.stderr);
    }
}

#[test]
fn a_failure_is_printed_before_even_a_kill() {
    let (project, mut child) = exploring(FAULTY, &["--budget=99999999"]);
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(project.read("err").matches("planted").count(), 1);
}

#[test]
fn unfinished_work_neither_passes_nor_fails() {
    let owed = "property \"a\": sometimes game.n < 0\nproperty \"b\": eventually game.n < 0";
    let flags = ["--budget=99999999", "--seeds=1..3"];
    let (_, ran) = stopped(&format!("{SOUND}\n{owed}"), &flags, "TERM");
    assert_eq!(ran.status, 4);
    assert_eq!(ran.outcomes(), ["nothing_checked"; 2]);
    assert!(ran.stdout.contains("before 2 of its 3 seeds"), "{}", ran.stdout);
}

#[test]
fn an_interrupted_search_for_softlocks_claims_nothing() {
    let flags = ["--budget=10", "--goal=game.n < 0", "--goal-budget=999999999"];
    let (_, ran) = stopped(SOUND, &flags, "TERM");
    assert_eq!(ran.status, 4);
    assert!(!ran.stdout.contains("\"proven\""), "{}", ran.stdout);
}

#[test]
fn an_interrupted_shard_does_not_merge() {
    let (project, _) = stopped(SOUND, &["--budget=99999999", "--shard=1/1"], "TERM");
    let merged = project.playproof(&["merge", "playproof-out", "--out=all"]);
    assert!(merged.status == 2 && merged.stderr.contains("unfinished"), "{}", merged.stderr);
}

#[test]
fn a_long_run_tells_of_a_failure_before_its_test_is_done() {
    let project = Project::on("office", "test 't' (seeds = 1..1000000) { fail }");
    let mut run = project.command(&["run", "t.play", "--record=none"]);
    let mut run = run.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(run.stderr.take().unwrap()).lines().next();
    run.kill().unwrap();
    run.wait().unwrap();
    assert!(first.unwrap().unwrap().starts_with("Found with seed"));
}
