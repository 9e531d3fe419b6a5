//! Faults planted in a game around `lab`, found by random play and shrunk through the library.

use std::collections::{BTreeSet, VecDeque};
use std::path::Path;

use playproof::game::{Description, Fault, Frame, Game, GameError};
use playproof::lab::{Lab, Level};
use playproof::{Command, Point, Value};
use playproof_core::episode::{self, Step};
use playproof_runner::games::Launcher;
use playproof_runner::shrink::write::{Draft, compile};
use playproof_runner::shrink::{Case, Log, Options, shrink};

const LEVEL: &str = "b1,d
|w,w,w,w,w,w,w,w,w,w,w,w,w,w
w,f:a^me,f,f,f,w,f,f,f,w,f,f,f,w
w,f,f,f,f,w,f,f,f,f:d>e^d,f,f,f,w
w,f,f,f:c,f,f,f,f:t,f,w,f,f,f,w
w,f,f,f,f,w,f,f,f,w,f,f,f,w
w,f:b^b1,f,f,f,w,f:b^b2,f,f,w,f,f,f:b^b3,w
w,w,w,w,w,w,w,w,w,w,w,w,w,w";

const TESTS: &str = r#"
property "score never drops": always me.score >= prev(me.score)
property "stays inside": always me.x < 13
test "random" { achieve false { any_of {
  do move(1, 0); do move(-1, 0); do move(0, 1); do move(0, -1)
  do interact("b1"); do interact("b2"); do interact("b3")
} } }"#;

/// Changes a hidden counter and perhaps the frame, and tells whether the fault has struck.
type Bug = fn(&mut u8, &Command, &mut Frame) -> bool;

struct Planted {
    lab: Lab,
    bug: Bug,
    is_fatal: bool,
    hidden: u8,
}

#[derive(Clone, Copy)]
struct Plant(Bug, bool);

impl Plant {
    fn game(self) -> Planted {
        let lab = Lab::new(Level::from_text("level", LEVEL).unwrap());
        Planted { lab, bug: self.0, is_fatal: self.1, hidden: 0 }
    }
}

impl Launcher for Plant {
    fn launch(&self) -> Result<Box<dyn Game>, GameError> {
        Ok(Box::new(self.game()))
    }
}

impl Game for Planted {
    fn describe(&self) -> &Description {
        self.lab.describe()
    }

    fn reset(&mut self, seed: u64, frame: &mut Frame) -> Result<(), GameError> {
        self.hidden = 0;
        self.lab.reset(seed, frame)
    }

    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        self.lab.step(commands, frame)?;
        let command = commands[0].clone().unwrap_or(Command::new("wait"));
        match (self.bug)(&mut self.hidden, &command, frame) && self.is_fatal {
            true => Err(GameError::new(Fault::Crash, "stack overflow")),
            false => Ok(()),
        }
    }
}

fn pressed(frame: &Frame, button: &str) -> bool {
    frame.events.iter().any(|it| it.name == "pressed" && it.entity.as_deref() == Some(button))
}

/// The fewest steps to the fault, by breadth-first search over the game's real states.
fn shortest(plant: Plant) -> usize {
    let moves = [(1, 0), (-1, 0), (0, 1), (0, -1)].map(|(x, z)| Command::new("move").arg(x).arg(z));
    let commands =
        [&moves[..], &["b1", "b2", "b3"].map(|it| Command::new("interact").arg(it))].concat();
    let mut lab = plant.game().lab;
    let mut frame = Frame::new(lab.describe(), true);
    lab.reset(1, &mut frame).unwrap();
    let (mut queue, mut seen) = (VecDeque::from([(lab.save().unwrap(), 0, 1)]), BTreeSet::new());
    loop {
        let (state, hidden, steps) = queue.pop_front().unwrap();
        for command in &commands {
            let mut hidden = hidden;
            lab.restore(&state).unwrap();
            frame.begin(steps as u64);
            lab.step(&[Some(command.clone())], &mut frame).unwrap();
            if plant.0(&mut hidden, command, &mut frame) {
                return steps;
            }
            let is_open = frame.truth.as_ref().unwrap().get("d").unwrap().fields[0].as_bool();
            if seen.insert((frame.observations[0].position.cell(), is_open, hidden)) {
                queue.push_back((lab.save().unwrap(), hidden, steps + 1));
            }
        }
    }
}

fn assert_shrinks(name: &str, plant: Plant) {
    let (game, path) = (plant.game().describe().clone(), Path::new("t.play"));
    let (script, test) = compile(TESTS, path, &game).unwrap();
    let failures = (1..).filter_map(|seed| {
        let mut log = Log::default();
        let failure = episode::play(&mut plant.game(), &test.plan, seed, &mut log).finding?;
        (log.commands.len() >= 1000).then_some((seed, log.commands, failure))
    });
    let shortest = shortest(plant);
    let count = std::env::var("PLANTED_FAILURES").map_or(1, |it| it.parse().unwrap());
    for (seed, commands, failure) in failures.take(count) {
        let mut draft = Draft { game: "lab()".into(), seed, agents: vec![0], ..Draft::default() };
        assert!(draft.check_for(&failure, &script, &game), "{failure}");
        let case = Case { launcher: &plant, plan: &draft.plan(&game).unwrap(), seed };
        let shrunk = shrink(case, &commands, &failure, Options::default()).unwrap();
        let text = draft.file("", &shrunk.lines, &game);
        let written = compile(&text, path, &game).unwrap().1.plan;
        let again = episode::play(&mut plant.game(), &written, seed, &mut |_: &Step<'_>| {});
        println!(
            "{name}: {} steps to {} in {} plays, shortest {shortest}; the written test takes {}\n{text}",
            commands.len(),
            shrunk.commands.len(),
            shrunk.plays,
            again.steps
        );
        assert!((shortest..=2 * shortest).contains(&shrunk.commands.len()));
        assert_eq!(
            again.finding.map(|it| (it.reason, it.check)),
            Some((failure.reason, failure.check))
        );
        assert!(text.contains("interact(\"b") && !text.contains("do interact"));
    }
}

#[test]
fn a_fault_that_needs_buttons_in_order_shrinks_to_within_twice_the_shortest() {
    let bug: Bug = |stage, _, frame| {
        *stage +=
            u8::from(["b3", "b2", "b1"].get(*stage as usize).is_some_and(|it| pressed(frame, it)));
        if *stage == 3 {
            frame.observations[0].fields[1] = Value::Int(-1);
        }
        *stage == 3
    };
    assert_shrinks("order", Plant(bug, false));
}

#[test]
fn a_hole_in_a_wall_shrinks_to_within_twice_the_shortest() {
    let bug: Bug = |was_there, command, frame| {
        let position = &mut frame.observations[0].position;
        let is_there = *position == Point::new(12.0, 0.0, 1.0);
        let falls = *was_there == 1 && *command == Command::new("move").arg(1).arg(0);
        (*was_there, position.x) = (is_there.into(), if falls { 13.0 } else { position.x });
        falls
    };
    assert_shrinks("hole", Plant(bug, false));
}

#[test]
fn a_crash_after_many_presses_shrinks_to_within_twice_the_shortest() {
    let bug: Bug = |presses, _, frame| {
        *presses += u8::from(pressed(frame, "b2"));
        *presses == 12
    };
    assert_shrinks("presses", Plant(bug, true));
}

#[test]
fn a_race_between_two_buttons_shrinks_to_within_twice_the_shortest() {
    let bug: Bug = |time_left, _, frame| {
        *time_left = if pressed(frame, "b1") { 40 } else { time_left.saturating_sub(1) };
        let races = *time_left > 0 && pressed(frame, "b2");
        frame.errors.extend(races.then(|| "null reference".to_owned()));
        races
    };
    assert_shrinks("race", Plant(bug, false));
}
