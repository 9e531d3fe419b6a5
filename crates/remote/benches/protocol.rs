//! What a step with a trivial Rust game costs, against a bare line echo over the same kind of pipe.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{self, Stdio};
use std::time::Instant;

use playproof_bench::{Target::AtMost, ratio};
use playproof_protocol::*;
use playproof_remote::{Exec, Options, RemoteGame, Target};

const ROUNDS: usize = 41;
const STEPS: u32 = 2000;

struct Counter(Description, i64);

impl Game for Counter {
    fn describe(&self) -> &Description {
        &self.0
    }
    fn reset(&mut self, _seed: u64, frame: &mut Frame) -> Result<(), GameError> {
        self.1 = 0;
        self.step(&[None], frame)
    }
    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        self.1 += i64::from(commands[0].is_some());
        frame.observations[0].fields.push(self.1.into());
        Ok(())
    }
}

fn be_the_game() -> io::Result<()> {
    let mut game = Description::new("counter");
    game.add_agent("player");
    game.add_agent_field("count", Type::Int);
    game.add_action(Action::new("add"));
    serve(|_| Ok(Box::new(Counter(game.clone(), 0))))
}

fn be_the_echo() -> io::Result<()> {
    let (mut input, mut output, mut line) = (io::stdin().lock(), io::stdout().lock(), Vec::new());
    while input.read_until(b'\n', &mut line)? > 0 {
        output.write_all(&line)?;
        line.clear();
    }
    Ok(())
}

fn microseconds_each(mut work: impl FnMut()) -> f64 {
    let start = Instant::now();
    (0..STEPS).for_each(|_| work());
    start.elapsed().as_secs_f64() * 1e6 / f64::from(STEPS)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    match std::env::args().nth(1).as_deref() {
        Some("game") => return Ok(be_the_game()?),
        Some("echo") => return Ok(be_the_echo()?),
        _ => {}
    }
    let program = std::env::current_exe()?.to_string_lossy().into_owned();
    let mut command = process::Command::new(&program);
    let mut echo = command.arg("echo").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let mut to_echo = echo.stdin.take().ok_or("no pipe")?;
    let mut from_echo = BufReader::new(echo.stdout.take().ok_or("no pipe")?);
    let mut line =
        br#"{"id":1000,"op":"step","commands":{"player":{"action":"add","args":[]}}}"#.to_vec();
    line.push(b'\n');

    let exec = Exec {
        program,
        args: vec!["game".into()],
        folder: ".".into(),
        listen: None,
        env: Vec::new(),
    };
    let mut game = RemoteGame::open(Target::Exec(exec), Options::default())?;
    let (mut frame, commands) = (Frame::new(game.describe(), false), [Some(Command::new("add"))]);
    game.reset(1, &mut frame)?;

    // A round trip is mostly waiting, so this is wall time. Rounds alternate to share any load.
    let round = |_| {
        let bare = microseconds_each(|| {
            to_echo.write_all(&line).unwrap();
            line.clear();
            from_echo.read_until(b'\n', &mut line).unwrap();
        });
        (bare, microseconds_each(|| game.step(&commands, &mut frame).unwrap()))
    };
    let mut rounds: Vec<(f64, f64)> = (0..ROUNDS).map(round).collect();
    assert_eq!(frame.observations[0].fields, [Value::from(ROUNDS * STEPS as usize)]);
    drop(to_echo);
    echo.wait()?;

    rounds.sort_by(|a, b| (a.1 / a.0).total_cmp(&(b.1 / b.0)));
    let (bare, step) = rounds[ROUNDS / 2];
    ratio("a step over the protocol", step, ("a line echo", bare), "µs", AtMost(2.0));
    Ok(())
}
