use std::path::Path;
use std::time::{Duration, Instant};

use playproof_protocol::supervision::Supervisor;
use playproof_protocol::{Fault, Frame, Game, GameError, Value};
use playproof_remote::{Exec, Options, RemoteGame, Target};

use crate::HELLO;

fn open(folder: &Path, script: &str, timeout: f64) -> Result<RemoteGame, GameError> {
    let args = vec!["-c".into(), script.into()];
    let exec =
        Exec { program: "sh".into(), args, folder: folder.into(), listen: None, env: Vec::new() };
    let step_timeout = Duration::from_secs_f64(timeout);
    let options =
        Options { step_timeout, log_folder: Some(folder.join("logs")), ..Options::default() };
    RemoteGame::open(Target::Exec(exec), options)
}

/// A game that starts well, with a child of its own, and answers its first step with `misdeed`.
fn misbehaving(misdeed: &str) -> String {
    format!(
        r#"sleep 60 {} & echo $$ $! > pids; read l; echo '{HELLO}'
        read l; echo '{{"id":2,"frame":{{}}}}'; read l; {misdeed}; exec sleep 60"#,
        if misdeed.contains(">&-") { ">/dev/null" } else { "" }
    )
}

fn assert_no_orphan(folder: &Path) {
    let pids = std::fs::read_to_string(folder.join("pids")).unwrap().trim().replace(' ', ",");
    let any_lives = || {
        let states = std::process::Command::new("ps").args(["-o", "stat=", "-p", &pids]).output();
        String::from_utf8(states.unwrap().stdout)
            .unwrap()
            .lines()
            .any(|it| !it.trim().starts_with('Z'))
    };
    let start = Instant::now();
    while any_lives() {
        assert!(start.elapsed() < Duration::from_secs(10), "one of {pids} is still running");
    }
}

/// The error from `misdeed` and the game's output, once nothing of the game is left.
fn outcome(misdeed: &str, timeout: f64) -> (GameError, String) {
    let folder = tempfile::tempdir().unwrap();
    let mut game = open(folder.path(), &misbehaving(misdeed), timeout).unwrap();
    let mut frame = Frame::new(game.describe(), false);
    game.reset(1, &mut frame).unwrap();
    let error = game.step(&[None], &mut frame).unwrap_err();
    assert_no_orphan(folder.path());
    (error, game.output_tail())
}

#[test]
fn a_game_that_dies_in_play_has_crashed_though_its_child_holds_the_pipe() {
    for (misdeed, cause) in [
        ("kill -9 $$", "was killed by signal: 9"),
        ("exit 0", "exited with status 0"),
        (r#"printf '{"id":3,"fra'; exit 7"#, "exited with status 7"),
        (r#"echo '{"id":3,"error":"boom"}'"#, "failed at `step`: boom"),
        (r#"echo '{"error":"boom"}'; exit 1"#, "boom"),
    ] {
        let (error, output) = outcome(&format!("echo last words >&2; {misdeed}"), 40.0);
        assert_eq!(error.fault, Fault::Crash, "{error}");
        assert!(error.message.contains(cause), "{error}");
        assert!(output.starts_with("last words\n(kept in "), "{output}");
    }
}

#[test]
fn a_game_that_freezes_in_play_has_hung_even_if_it_ignores_signals_or_sends_blank_lines() {
    for misdeed in [":", "kill -STOP $$", "trap '' TERM", "exec yes ''"] {
        let (error, _) = outcome(misdeed, 0.2);
        assert_eq!(error.fault, Fault::Hang, "{error}");
        assert_eq!(error.message, "the game didn't answer request 3 (`step`) within 0.2 s");
    }
}

#[test]
fn a_garbled_reply_is_a_protocol_error_that_names_it_without_waiting_for_the_timeout() {
    for (misdeed, cause) in [
        (r"printf 'Loading\033[2J'", r"the game sent: Loading\u{1b}[2J"),
        ("echo '{oops'", "the game sent: {oops"),
        ("echo '[3]'", "not a JSON object"),
        (r#"printf '{"\377"}\n'"#, "not UTF-8"),
        (r#"printf '{"a":"'; exec cat /dev/zero"#, "longer than 32 MiB"),
        (r#"echo '{"id":2,"frame":{}}'"#, "out of turn: its `id` is 2"),
        (r#"echo '{"frame":{}}'"#, r#"needs `"id": 3`"#),
        (r#"echo '{"id":3,"frame":{"won":0}}'"#, "in `frame.won`: invalid type"),
        (r#"echo '{"id":3,"frame":{"agents":{"p":{"at":7}}}}'"#, "in `frame.agents.p.at`"),
        (r#"echo '{"id":3,"frame":{"fields":{"n":18446744073709551617}}}'"#, "`n` is past the 64"),
        (r#"echo '{"id":3,"frame":{"fields":{"n":-9223372036854775809}}}'"#, "`n` is past the 64"),
        (r#"echo '{"id":3,"frame":{"refused":[{"agent":"x","why":""}]}}'"#, "`refused`: agent `x`"),
        (r#"echo '{"id":3}'"#, "no `frame`"),
        (r#"echo '{"id":3,"frame":{"fields":{"m":1}}}'"#, "field `m` is not declared"),
        (r#"echo '{"id":3,"frame":{}}{"id":4}'"#, "trailing characters"),
        ("exec >&-", "closed its side"),
    ] {
        let (error, _) = outcome(misdeed, 40.0);
        assert_eq!(error.fault, Fault::Protocol, "{error}");
        assert!(
            error.message.contains(cause) && error.message.contains("request 3 (`step`)"),
            "{error}"
        );
        assert!(error.message.len() < 2000);
    }
}

#[test]
fn a_reply_without_its_line_end_is_a_protocol_error() {
    let (error, _) = outcome(r#"printf '{"id":3,"frame":{}}'"#, 1.0);
    assert_eq!(error.fault, Fault::Protocol, "{error}");
}

#[test]
fn a_game_that_never_starts_is_an_error_with_its_output() {
    let folder = tempfile::tempdir().unwrap();
    for (script, fault, cause) in [
        ("echo no display >&2; exit 1", Fault::Start, "last output:\nno display"),
        (r#"echo '{"id":1,"error":"no level"}'; read l"#, Fault::Start, "no level"),
        (r#"echo '{"id":1,"protocol":2,"new":[]}'; read l"#, Fault::Protocol, "speaks version 2"),
        (r#"echo '{"id":1,"protocol":0}'; read l"#, Fault::Protocol, "speaks version 0"),
        ("cat", Fault::Protocol, "unknown field `op`"),
    ] {
        let error = open(folder.path(), script, 1.0).err().unwrap();
        assert!(error.fault == fault && error.message.contains(cause), "{script}: {error:?}");
    }
}

#[test]
fn a_silent_or_absent_program_is_an_error() {
    for (program, listen, cause) in [
        ("sleep", None, "within 0.1 s"),
        ("sleep", Some("0"), "didn't connect within 0.1 s"),
        ("no-such-game", None, "not on PATH"),
    ] {
        let listen = listen.map(Into::into);
        let exec = Exec {
            program: program.into(),
            args: vec!["60".into()],
            folder: "".into(),
            listen,
            env: Vec::new(),
        };
        let options = Options { connect_timeout: Duration::from_millis(100), ..Options::default() };
        let error = RemoteGame::open(Target::Exec(exec), options).err().unwrap();
        assert!(error.fault == Fault::Start && error.message.contains(cause), "{error:?}");
    }
}

#[test]
fn windows_line_ends_a_byte_order_mark_and_fractional_ids_are_understood() {
    let script = format!(
        r#"read l; printf '\357\273\277%s\r\n\r\n' '{HELLO}'
        read l; printf '{{"id":2.0,"frame":{{"fields":{{"n":4}}}}}}\r\n'; read l"#
    );
    let mut game = open(Path::new("."), &script, 20.0).unwrap();
    let mut frame = Frame::new(game.describe(), false);
    game.reset(1, &mut frame).unwrap();
    assert_eq!(frame.fields, [Value::Int(4)]);
}

/// A game that reports its process id in every frame, and logs its requests.
fn obliging(declares: &str) -> String {
    let hello = HELLO.replace(r#""name""#, &format!(r#"{declares}"name""#));
    format!(
        r#"read l; echo '{hello}'; id=1; while read -r l; do id=$((id+1)); echo "$l" >> requests
        case $l in *reset*) echo '{{"id":'$id',"frame":{{"fields":{{"n":'$$'}}}}}}';;
        *step*) exit 1;; *) echo '{{"id":'$id'}}';; esac; done; echo bye > ended"#
    )
}

fn process_after_reset(game: &mut RemoteGame) -> Value {
    let mut frame = Frame::new(game.describe(), false);
    game.reset(1, &mut frame).unwrap();
    frame.fields.remove(0)
}

#[test]
fn a_process_plays_again_only_if_it_is_reusable_and_alive() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = open(folder.path(), &obliging(""), 20.0).unwrap();
    assert_ne!(process_after_reset(&mut game), process_after_reset(&mut game));
    assert!(folder.path().join("ended").exists(), "a game that is well gets to exit by itself");

    let mut game = open(folder.path(), &obliging(r#""reusable":true,"#), 20.0).unwrap();
    let first = process_after_reset(&mut game);
    assert_eq!(process_after_reset(&mut game), first);
    game.step(&[None], &mut Frame::default()).unwrap_err();
    assert_ne!(process_after_reset(&mut game), first);
}

#[test]
fn dropped_snapshots_are_freed_and_those_of_another_episode_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = open(folder.path(), &obliging(r#""saves":true,"#), 20.0).unwrap();
    process_after_reset(&mut game);
    let kept = game.save().unwrap();
    drop(game.save().unwrap());
    game.save().unwrap();
    game.restore(&kept).unwrap();
    let requests = std::fs::read_to_string(folder.path().join("requests")).unwrap();
    assert!(requests.contains(r#""op":"free","snapshots":[2]}"#), "{requests}");
    assert!(requests.contains(r#""op":"restore","snapshot":1}"#), "{requests}");
    process_after_reset(&mut game);
    assert!(game.restore(&kept).unwrap_err().message.contains("another episode"));
}

#[test]
fn a_flood_of_output_keeps_its_start_and_its_end_in_bounded_space() {
    let folder = tempfile::tempdir().unwrap();
    let script = "(echo first; head -c 20000000 /dev/zero; echo; echo last) >&2";
    let error = open(folder.path(), script, 20.0).err().unwrap();
    assert!(error.message.contains("\nlast\n") && error.message.len() < 5000, "{error}");
    let log = std::fs::read_dir(folder.path().join("logs")).unwrap().next().unwrap().unwrap();
    let log = std::fs::read(log.path()).unwrap();
    assert!(log.starts_with(b"first\n") && log.ends_with(b"\nlast\n") && log.len() < 17 << 20);
}

#[test]
fn a_game_that_is_slow_to_exit_is_still_judged() {
    let script = format!(
        r#"read l; echo '{HELLO}'; read l; echo '{{"id":2,"frame":{{}}}}'; read l; sleep 2.5; exit 4"#
    );
    let mut game = open(Path::new("."), &script, 20.0).unwrap();
    game.reset(1, &mut Frame::new(game.describe(), false)).unwrap();
    let message = game.end().unwrap_err().message;
    assert_eq!(message, "the game exited with status 4 after its last answer");
}

#[test]
fn a_whole_number_past_64_bits_is_rounded_only_in_a_float_field() {
    let hello = HELLO.replace(r#"{"n":"int"}"#, r#"{"a":"any","f":"float"},"messaging":{}"#);
    let message = r#""sender":"p","receiver":"q","performative":"inform""#;
    for (frame, is_refused) in [
        (r#""fields":{"a":18446744073709551617}"#.to_owned(), true),
        (format!(r#""messages":[{{{message},"content":{{"id":18446744073709551617}}}}]"#), true),
        (r#""fields":{"a":3.4e38,"f":18446744073709551617}"#.to_owned(), false),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let script = format!(
            r#"read l; echo '{hello}'; read l; echo '{{"id":2,"frame":{{{frame}}}}}'; read l"#
        );
        let mut game = open(folder.path(), &script, 40.0).unwrap();
        let mut shown = Frame::new(game.describe(), false);
        let error = game.reset(1, &mut shown).err().map(|it| it.to_string());
        assert_eq!(error.is_some(), is_refused, "{frame}: {error:?}");
        assert!(error.is_none_or(|it| it.contains("would be rounded")), "{frame}");
    }
}
