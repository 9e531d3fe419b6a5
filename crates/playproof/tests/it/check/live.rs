//! Pipes, and traces of live play.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use super::{Folder, Ran};

const PATIENCE: Duration = Duration::from_secs(60);

/// Starts checking a pipe that has `rows` in it and stays open.
fn watch(folder: &Folder, arguments: &[&str], rows: &str) -> (Child, ChildStdin) {
    let mut command = folder.command(&[&["check", "--json", "-"], arguments].concat());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut pipe = child.stdin.take().unwrap();
    pipe.write_all(rows.as_bytes()).unwrap();
    (child, pipe)
}

fn in_time<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(work()));
    receiver.recv_timeout(PATIENCE).expect("it waited for the pipe to close")
}

#[test]
fn a_pipe_is_left_once_every_property_is_violated() {
    let folder = Folder::with(&[]);
    let (child, _open) = watch(&folder, &["-e", "always hp > 0"], "hp\n1\n0\n");
    let ran = Ran::from(in_time(|| child.wait_with_output().unwrap()));
    assert_eq!((ran.status, ran.outcomes()), (1, vec!["violated@1".into()]));
    assert_eq!(ran.results()[0]["subject"], "-");
}

#[test]
fn a_violation_is_reported_while_the_pipe_is_still_watched() {
    let folder = Folder::with(&[]);
    let arguments = ["-e", "always hp > 0", "-e", "eventually hp == 7"];
    let (mut child, mut pipe) = watch(&folder, &arguments, "{\"hp\":1}\n{\"hp\":0}\n");
    let mut errors = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let (report, errors) =
        in_time(move || (errors.find(|line| line.contains("broke at step 1")), errors));
    assert!(report.is_some());
    pipe.write_all(b"{\"hp\":7}\n").unwrap();
    drop(pipe);
    errors.for_each(drop);
    assert_eq!(Ran::from(child.wait_with_output().unwrap()).outcomes(), ["violated@1", "pass"]);
}

#[test]
fn a_pipe_that_passed_early_is_still_read_to_its_end() {
    let folder = Folder::with(&[]);
    let (child, pipe) = watch(&folder, &["-e", "eventually hp > 0"], "{\"hp\":1}\n{\"hp\"");
    drop(pipe);
    Ran::from(child.wait_with_output().unwrap()).assert_refused(&["standard input:2", "cut off"]);
}

#[test]
fn a_trace_of_live_play_gives_the_verdicts_that_live_play_gave() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.run(&["init"]).status, 0);
    let mut seen = std::collections::BTreeSet::new();
    for formula in [
        "always me.health > 0",
        "always me.x == prev(me.x)",
        "always me.x - min(me.x) < 2",
        "always (me.x != prev(me.x) implies eventually[1, 3] me.x < 0)",
        "always (me.health < 0 implies game.over)",
        "eventually me.x > 1000",
        "always (me.z != prev(me.z) implies once[0, 2] me.x != prev(me.x))",
    ] {
        let spec = format!(
            "game lab(level = \"levels/starter.csv\")\nproperty \"p\": {formula}\ntest \"t\" {{ interact(\"switch\"); reach(\"exit\") }}"
        );
        std::fs::write(folder.0.path().join("one.play"), spec).unwrap();
        let live = folder.run(&["run", "--json", "--trace", "all", "one.play"]);
        let trace = live.results()[0]["trace"].as_str().unwrap().to_owned();
        let offline = folder.check(&["one.play", &trace]);
        // A property that never triggered has a result of its own, after the test's.
        let verdict = live.outcomes().pop().unwrap();
        assert_eq!(
            (offline.status, offline.outcomes()),
            (live.status, vec![verdict.clone()]),
            "{formula}"
        );
        seen.insert(verdict.split('@').next().unwrap().to_owned());
    }
    assert_eq!(Vec::from_iter(seen), ["no_trigger", "pass", "unfinished", "violated"]);
}

#[test]
fn each_agent_of_such_a_trace_is_judged_on_its_own_as_in_play() {
    let spec = "game lab(level = \"level.csv\")\nproperty \"p\": always me.x == prev(me.x)
        test \"t\" { agent \"ann\" { wait 2 }; agent \"bob\" { wait 2 } }";
    let folder = Folder::with(&[("t.play", spec), ("level.csv", "f:a^ann,f,f:a^bob\n")]);
    let live = folder.run(&["run", "--json", "--trace", "all", "t.play"]);
    assert_eq!(live.outcomes(), ["pass"]);
    let trace = live.results()[0]["trace"].as_str().unwrap().to_owned();
    assert_eq!(folder.check(&["t.play", &trace]).outcomes(), ["pass"]);
    assert_eq!(folder.check(&["-e", "always me.x < 1", &trace]).results()[0]["agent"], "bob");
}

#[test]
fn timestamps_a_tenth_of_a_second_apart_differ_by_a_tenth() {
    for start in ["2026-05-17T09:30:00.", "1779010200."] {
        let rows: String = (0..10).map(|tenth| format!("{start}{tenth}00\n")).collect();
        for formula in ["always time - prev(time) <= 0.1", "always time <= prev(time) + 0.1"] {
            assert_eq!(super::judged(formula, &format!("time\n{rows}")), "pass");
        }
    }
}

#[test]
fn other_large_numbers_keep_their_digits() {
    let gold = 2e9 + 0.1;
    let rows = format!("gold\n{gold}\n{}\n", gold + 0.1);
    assert_eq!(super::judged("next gold == prev(gold) + 0.1", &rows), "pass");
}

#[test]
fn a_let_that_nothing_uses_has_its_names_checked() {
    for (unused, status) in [("helth < 3", 2), ("abss(health) < 3", 2), ("mana < 3", 0)] {
        let rules = format!("let low = {unused}\nproperty 'p': always health > 0");
        let folder = Folder::with(&[("r.play", &*rules), ("a.csv", "health\n1\n")]);
        assert_eq!(folder.check(&["r.play", "a.csv"]).status, status, "{unused}");
    }
}
