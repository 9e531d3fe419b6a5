//! Games outside the process, through the command line.
#![cfg(unix)]

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

const PLAYPROOF: &str = env!("CARGO_BIN_EXE_playproof");

/// On seed 1, it does `$1` in place of its third step. It has a child that would outlive it.
const GAME: &str = r#"
sleep 60 >/dev/null & echo $$ $! >> pids
read l; echo '{"id":1,"protocol":1,"description":{"name":"g","agents":["p"],"game_fields":{"n":"int"}}}'
id=1
while read -r l; do
  id=$((id + 1))
  case $l in *'"seed":1}') bad=5;; esac
  if [ $id = "$bad" ]; then echo "about to misbehave" >&2; : > misbehaving; eval "$1"; fi
  echo '{"id":'$id',"frame":{"fields":{"n":'$id'}}}'
done"#;

fn playproof(folder: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(PLAYPROOF);
    command.current_dir(folder).args(args).env_remove("PLAYPROOF_TOKEN");
    command
}

fn results(output: &Output) -> Vec<Value> {
    let document: Value =
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    document["results"].as_array().unwrap().clone()
}

fn misbehaving(misdeed: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let test = "test \"t\" (seeds = 1..2) { wait until game.n == 9 }";
    fs::write(folder.path().join("game.sh"), GAME).unwrap();
    let file = format!("game exec(\"sh\", \"game.sh\", {misdeed:?})\n{test}");
    fs::write(folder.path().join("t.play"), file).unwrap();
    folder
}

#[test]
fn an_exception_after_the_last_answer_fails_the_test_and_its_replay() {
    let last_answer = r#"echo '{"id":5,"frame":{"fields":{"n":9}}}'"#;
    let folder = misbehaving(&format!(r#"{last_answer}; echo '{{"error":"boom"}}'; exit 1"#));
    let ran = |args: &[&str]| results(&playproof(folder.path(), args).output().unwrap());
    let played = ran(&["run", "t.play", "--json"]);
    assert_eq!([&played[0]["reason"], &played[1]["verdict"]], ["crash", "pass"]);
    let replay = ["replay", played[0]["recording"].as_str().unwrap(), "--json", "--trust"];
    assert_eq!(ran(&replay)[0]["reason"], "crash");
    assert_eq!(ran(&[&replay[..], &["--regression"]].concat())[0]["reason"], "crash");
}

#[test]
fn a_run_is_not_resumed_if_the_game_in_its_own_folder_has_changed() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    fs::create_dir(folder.path().join("bin")).unwrap();
    write("bin/game.sh", GAME);
    write("t.play", "game exec('sh', 'game.sh', folder = 'bin')\ntest 't' { wait }");
    let resume = ["run", "t.play", "--shard", "1/1", "--resume"];
    let status = || playproof(folder.path(), &resume).output().unwrap().status.code();
    assert_eq!(status(), Some(0));
    let journal = folder.path().join("playproof-out/shard-1-of-1.jsonl");
    let header = fs::read_to_string(&journal).unwrap().lines().next().unwrap().to_owned();
    fs::write(journal, header + "\n").unwrap();
    write("bin/game.sh", &format!("{GAME}\n"));
    assert_eq!(status(), Some(2));
}

fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < Duration::from_secs(20), "{what} never came");
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn assert_no_orphan(folder: &Path) {
    let pids = fs::read_to_string(folder.join("pids")).unwrap().trim().replace([' ', '\n'], ",");
    wait_until("the end of the game's processes", || {
        let states = Command::new("ps").args(["-o", "stat=", "-p", &pids]).output().unwrap().stdout;
        String::from_utf8(states).unwrap().lines().all(|state| state.trim().starts_with('Z'))
    });
}

fn office() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/office.play")
}

/// Each trace of a passing run of the office example, by name.
fn traces(extra: &[&str]) -> Vec<(PathBuf, String)> {
    let folder = tempfile::tempdir().unwrap();
    let args =
        ["run", "--json", "--seeds=1..3", "--jobs=2", "--trace=all", "--trace=truth(\"d2\").open"];
    let output = playproof(folder.path(), &args).arg(office()).args(extra).output().unwrap();
    assert_eq!(output.status.code(), Some(0), "{output:?}");
    let paths = results(&output).into_iter().map(|it| PathBuf::from(it["trace"].as_str().unwrap()));
    paths
        .map(|path| (path.clone(), fs::read_to_string(folder.path().join(path)).unwrap()))
        .collect()
}

#[test]
fn one_file_gives_the_same_traces_in_process_over_pipes_over_tcp_and_attached() {
    let in_process = traces(&[]);
    assert!(in_process.len() == 6 && in_process[0].1.lines().count() > 20);
    let served = format!("--game=exec({PLAYPROOF:?}, \"serve\", \"lab\")");
    assert_eq!(traces(&[&served]), in_process);
    assert_eq!(traces(&[&served, "--set=transport=tcp"]), in_process);

    let mut server = playproof(office().parent().unwrap(), &["serve", "lab", "--listen=0"]);
    let mut server = server.stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(server.stderr.take().unwrap()).lines();
    let address = said.next().unwrap().unwrap().replace("playproof: listening on ", "");
    let attached = std::panic::catch_unwind(|| traces(&[&format!("--game=attach({address:?})")]));
    server.kill().and_then(|()| server.wait()).unwrap();
    assert_eq!(attached.unwrap(), in_process);
}

#[test]
fn a_killed_frozen_or_garbled_game_gets_its_verdict_and_the_next_seed_still_plays() {
    for (misdeed, timeout, status, verdict, reason) in [
        ("kill -9 $$", "30", 1, "fail", "crash"),
        ("kill -STOP $$", "2", 1, "fail", "hang"),
        ("echo oops", "30", 3, "error", "protocol"),
        (
            r#"echo '{"id":5,"frame":{"errors":["null instance"]}}'; continue"#,
            "30",
            1,
            "fail",
            "violated",
        ),
    ] {
        let folder = misbehaving(misdeed);
        let args =
            ["run", "t.play", "--json", "--jobs=1", "--trace=game.n", "--step-timeout", timeout];
        let output = playproof(folder.path(), &args).output().unwrap();
        let results = results(&output);
        assert_eq!(output.status.code(), Some(status), "{results:?}");
        assert_eq!([&results[0]["verdict"], &results[0]["reason"]], [verdict, reason]);
        assert_eq!((&results[0]["step"], &results[1]["verdict"]), (&3.into(), &"pass".into()));
        let trace = fs::read_to_string(folder.path().join(results[0]["trace"].as_str().unwrap()));
        assert!(trace.unwrap().lines().count() >= 4, "the steps before the fault are kept");
        let log = fs::read_to_string(folder.path().join("playproof-out/game-output/game-1.log"));
        assert_eq!(log.unwrap(), "about to misbehave\n");
        assert!(
            results[0]["output"].as_str().unwrap().starts_with("about to misbehave"),
            "{misdeed}"
        );
        assert_no_orphan(folder.path());
    }
}

#[test]
fn no_signal_to_playproof_leaves_an_orphan() {
    for signal in ["INT", "TERM", "HUP", "KILL"] {
        let folder = misbehaving("trap '' INT TERM HUP; exec sleep 60");
        let mut run = playproof(folder.path(), &["run", "t.play", "--seeds=1", "--step-timeout=5"]);
        let mut run = run.stdout(Stdio::null()).spawn().unwrap();
        wait_until("the third step", || folder.path().join("misbehaving").exists());
        let kill = format!("kill -s {signal} {}", run.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert!(!run.wait().unwrap().success());
        assert_no_orphan(folder.path());
    }
}

#[test]
fn a_game_that_never_starts_is_an_error_in_run_and_doctor() {
    let folder = misbehaving(":");
    for command in ["run", "doctor"] {
        let args =
            [command, "t.play", "--json", "--game=exec(\"sleep\", 60)", "--connect-timeout=0.1"];
        let output = playproof(folder.path(), &args).output().unwrap();
        assert_eq!(output.status.code(), Some(3));
        assert_eq!(results(&output)[0]["reason"], "no_start");
    }
}

#[test]
fn a_slip_in_how_to_reach_the_game_is_bad_input() {
    let folder = misbehaving(":");
    for (flag, cause) in [
        ("--set=sped=1", "declares no parameter `sped`"),
        ("--set=transport=udp", "`transport` is \"tcp\""),
        ("--set=listen=here", "not an address"),
        ("--game=exec", "needs a program"),
        ("--game=attach", "takes one address"),
        ("--game=attach(\"here\")", "not an address"),
        ("--step-timeout=0", "above 0"),
        ("--connect-timeout=nan", "above 0"),
    ] {
        let output = playproof(folder.path(), &["run", "t.play", flag]).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{flag}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}
