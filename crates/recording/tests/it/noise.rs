//! A game whose frames use all that a frame can hold, and change at random.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use playproof_core::episode::{self, Observer, Part, Plan, Step};
use playproof_core::finding::{Finding, Reason};
use playproof_core::goal::{command, seq, wait};
use playproof_core::random::Random;
use playproof_input::Diagnostic;
use playproof_protocol::{
    Action, Cell, Command, Description, Direction, Entities, Event, Frame, Game, GameError, Kind,
    KindId, Link, Param, Point, Polygon, Tile, Type, Value,
};
use playproof_recording::{Choice, Ending, Header, RecordedStep, Recorder, Recording, Setup};

pub struct Noise(Description, Random);

impl Noise {
    pub fn new() -> Self {
        let mut game = Description::new("noise");
        ["a", "b", "c"].into_iter().for_each(|id| game.add_agent(id));
        game.add_agent_field("n", Type::Int);
        game.add_game_field("f", Type::Float);
        game.add_game_field("t", Type::Text);
        game.add_kind(Kind::new("door").field("open", Type::Bool));
        game.add_kind(Kind::new("rock"));
        game.add_action(Action::new("say").param(Param::new("what", Type::Text)));
        game.events = vec!["bang".into()];
        game.reveals_truth = true;
        Self(game, Random::new(0, 0))
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[if self.1.below(3) == 0 { self.1.below(choices.len()) } else { 0 }].clone()
    }

    fn point(&mut self) -> Point {
        Point::new(self.pick(&[0.0, -7.0, 0.1, 3e9]), 1.0, self.pick(&[2.0, -2147483648.0]))
    }

    fn entities(&mut self, list: &mut Entities) {
        let mut ids: Vec<usize> = (0..20).filter(|_| self.1.below(12) > 0).collect();
        ids.rotate_left(self.pick(&[0, 1, 10]));
        for id in ids {
            let fields = (id % 2 == 0).then(|| self.pick(&[true.into(), Value::Missing]));
            let (at, size) =
                (self.point(), self.pick(&[Point::default(), Point::new(1.5, 2., 1.)]));
            list.push_sized(format!("é{id}"), KindId(id % 2), at, size, fields);
        }
    }
}

impl Game for Noise {
    fn describe(&self) -> &Description {
        &self.0
    }

    fn reset(&mut self, seed: u64, frame: &mut Frame) -> Result<(), GameError> {
        self.1 = Random::new(seed, 0);
        self.step(&[], frame)
    }

    fn step(&mut self, _: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        let time = frame.step as f64 * 0.1;
        (frame.time, frame.won) = (self.pick(&[Some(time), None]), self.pick(&[false, true]));
        frame.fields.push(self.pick(&[1.0, 0.25, f64::INFINITY, f64::NAN]).into());
        frame.fields.push(self.pick(&["", "\u{1b}[2J\n", &"long".repeat(40)]).into());
        frame.events.extend(self.pick(&[None, Some(Event::new("bang").to(1).with("é2"))]));
        for seen in &mut frame.observations {
            (seen.position, seen.new_map) = (self.point(), self.pick(&[false, true]));
            seen.fields.push(Value::Int(self.pick(&[5, -1, u64::MAX.into(), i64::MIN.into()])));
            self.entities(&mut seen.entities);
            seen.destroyed.extend(self.pick(&[None, Some("gone".into())]));
            for _ in 0..self.pick(&[0, 3]) {
                let cell = Cell::new(self.pick(&[4, i32::MIN, i32::MAX]), -1, self.pick(&[0, 9]));
                let odd = Tile::FLOOR.with_cost(999).closed_to(Direction::NorthEast);
                seen.tiles.push((cell, self.pick(&[Tile::FLOOR, Tile::WALL, Tile::BLOCKED, odd])));
                seen.polygons.push(Polygon::new([self.point(), self.point(), self.point()]));
                let link = Link::new(self.point(), self.point());
                seen.links.push(self.pick(&[link.clone(), link.by(Command::new("say").arg("up"))]));
            }
        }
        frame.truth.iter_mut().for_each(|truth| self.entities(truth));
        Ok(())
    }
}

pub fn header() -> Header {
    let setup = Arc::new(Setup::new(Noise::new().0));
    Header { setup, name: "noise".into(), seed: 1, agents: vec![2, 0], has_truth: true }
}

pub fn recorder(path: &Path) -> Recorder {
    Recorder::new(header(), path.into(), || None)
}

/// Plays twice `rounds` steps, and gives a plain copy of what `observer` was shown.
pub fn play(seed: u64, rounds: u64, observer: &mut dyn FnMut(&Step<'_>)) -> Vec<RecordedStep> {
    let round = seq([command(Command::new("say").arg("hi")).named("greet"), wait(1)]).named("chat");
    let part = |agent, goal| Part { agent, role: None, goal };
    let mut plan = Plan::new(vec![part(2, round.times(rounds)), part(0, wait(rounds.min(3)))]);
    plan.wants_truth = true;
    let mut copies = Vec::new();
    let outcome = episode::play(&mut Noise::new(), &plan, seed, &mut |step: &Step<'_>| {
        observer(step);
        let choices = step.agents.iter().map(|agent| Choice {
            action: agent.decision().map(|it| it.action.clone()),
            goals: agent.goals().cloned().collect(),
        });
        let (frame, commands) = (step.frame.clone(), step.commands.to_vec());
        copies.push(RecordedStep { frame, commands, choices: choices.collect() });
    });
    assert_eq!(outcome.finding, None);
    copies
}

pub fn ending() -> Ending {
    let mut finding = Finding::new(Reason::Budget, "out of steps");
    (finding.step, finding.goals) = (Some(3), vec!["chat".into()]);
    let (screenshot, output) = (Some(b"\x89PNG".to_vec()), "last words".into());
    Ending { finding: Some(finding), steps: 9, screenshot, output, ..Ending::default() }
}

pub fn record(path: &Path, rounds: u64) -> (PathBuf, Vec<RecordedStep>) {
    let mut recorder = recorder(path);
    let steps = play(1, rounds, &mut |step| recorder.step(step));
    (recorder.keep(ending()).path.unwrap(), steps)
}

pub fn read(path: &Path) -> Result<(Vec<RecordedStep>, Option<Ending>), Diagnostic> {
    let recording = Recording::open(path)?;
    let (mut all, mut steps) = (Vec::new(), recording.steps()?);
    while let Some(step) = steps.advance()? {
        all.push(step.clone());
    }
    Ok((all, recording.ending.clone()))
}
