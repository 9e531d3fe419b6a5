//! A runner jumps over gaps and onto ledges, seen from the side.

use std::collections::BTreeSet;
use std::sync::Arc;

use playproof_input::{Diagnostic, Source};
use playproof_protocol::{
    Action, Command, Description, Event, Frame, Game, GameError, Kind, KindId, Param, Point,
    Snapshot, Type, Value, When,
};

use crate::drawing::Drawing;

/// Places and speeds are whole numbers of these parts of a cell, so that every run is exact.
const ACROSS: i32 = 2;
const UP: i32 = 4;
const TOP_SPEED: i32 = 2;
/// With a fall of one a step, a jump is 3.75 cells high and lasts 11 steps.
const JUMP_SPEED: i32 = 5;
const SECONDS_PER_STEP: f64 = 0.1;
const FLAG_POINTS: i32 = 100;
const FLAG: KindId = KindId(0);

/// The platform game. Its x is the column, and its y the height above the bottom row's base.
#[derive(Clone, Debug)]
pub struct Platform {
    level: Arc<Level>,
    state: State,
}

#[derive(Debug)]
struct Level {
    description: Description,
    solid: BTreeSet<(i32, i32)>,
    width: i32,
    start: (i32, i32),
    flag: (i32, i32),
}

#[derive(Clone, Copy, Debug, Default)]
struct State {
    x: i32,
    y: i32,
    speed: i32,
    climb: i32,
    /// Whether it has stood for a step without `jump`, so that holding the button doesn't hop.
    is_ready: bool,
    /// The most columns that it has been nearer to the flag than at the start.
    progress: i32,
    steps: u64,
}

impl Platform {
    /// The game of a level: `#` is solid, `.` or a space is air, `S` the start and `F` the flag.
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let drawing = Drawing::read(source, "#.SF ", "")?;
        let place = |mark: crate::drawing::Mark| (mark.column, drawing.height - 1 - mark.row);
        let only =
            |symbol, what| drawing.at_most(1, symbol).and_then(|()| drawing.first(symbol, what));
        let (start, flag) = (place(only('S', "start")?), place(only('F', "flag")?));
        Ok(Self::new(drawing.all('#').map(place).collect(), drawing.width, start, flag))
    }

    /// A level with one obstacle: a gap so many cells wide, whose far side is `rise` cells higher.
    pub fn obstacle(gap: u8, rise: i8) -> Self {
        const RUN_UP: i32 = 16;
        const LANDING: i32 = 12;
        let near = 1 + (-i32::from(rise)).max(0);
        let (far, edge) = (near + i32::from(rise), RUN_UP + i32::from(gap));
        let block = |columns: std::ops::Range<i32>, top| {
            columns.flat_map(move |x| (0..top).map(move |y| (x, y)))
        };
        let solid = block(0..RUN_UP, near).chain(block(edge..edge + LANDING, far)).collect();
        Self::new(solid, edge + LANDING, (0, near), (edge + LANDING - 1, far))
    }

    fn new(solid: BTreeSet<(i32, i32)>, width: i32, start: (i32, i32), flag: (i32, i32)) -> Self {
        let level = Level { description: describe(), solid, width, start, flag };
        Self { level: level.into(), state: State::default() }
    }

    /// Whether a runner there would be in a wall. It is a point across and one cell tall.
    fn is_blocked(&self, x: i32, y: i32) -> bool {
        let is_solid = |y: i32| self.level.solid.contains(&(x / ACROSS, y.div_euclid(UP)));
        !(0..self.level.width * ACROSS).contains(&x) || is_solid(y) || is_solid(y + UP - 1)
    }

    fn is_grounded(&self) -> bool {
        self.is_blocked(self.state.x, self.state.y - 1)
    }

    fn obey(&mut self, action: &str, frame: &mut Frame) {
        let is_grounded = self.is_grounded();
        let State { speed, climb, is_ready, .. } = &mut self.state;
        match action {
            _ if !is_grounded => {}
            "jump" if *is_ready => {
                *climb = JUMP_SPEED;
                frame.events.push(Event::new("jumped"));
            }
            "right" => *speed = (*speed + 1).min(TOP_SPEED),
            "left" => *speed = (*speed - 1).max(-TOP_SPEED),
            _ => *speed -= speed.signum(),
        }
        *is_ready = is_grounded && action != "jump";
    }

    fn fly(&mut self) {
        for _ in 0..self.state.speed.abs() {
            match self.state.x + self.state.speed.signum() {
                x if self.is_blocked(x, self.state.y) => self.state.speed = 0,
                x => self.state.x = x,
            }
        }
        for _ in 0..self.state.climb.abs() {
            match self.state.y + self.state.climb.signum() {
                y if self.is_blocked(self.state.x, y) => self.state.climb = 0,
                y => self.state.y = y,
            }
        }
        self.state.climb = if self.is_grounded() { 0 } else { self.state.climb - 1 };
    }

    fn fill(&self, frame: &mut Frame) {
        let (State { x, y, speed, climb, is_ready, progress, steps }, flag) =
            (self.state, self.level.flag);
        let cells = |parts: i32, to_a_cell: i32| f64::from(parts) / f64::from(to_a_cell);
        frame.time = Some(steps as f64 * SECONDS_PER_STEP);
        frame.won = x / ACROSS == flag.0 && y >= flag.1 * UP;
        frame.over = frame.won || y < 0;
        let seen = &mut frame.observations[0];
        seen.position = Point::new(cells(x, ACROSS), cells(y, UP), 0.0);
        seen.fields.extend([cells(speed, ACROSS), cells(climb, UP)].map(Value::from));
        seen.fields.extend([self.is_grounded(), is_ready].map(Value::from));
        seen.fields.push((progress + if frame.won { FLAG_POINTS } else { 0 }).into());
        seen.entities.push("flag", FLAG, Point::new(flag.0.into(), flag.1.into(), 0.0), []);
        if frame.over {
            frame.events.push(Event::new(if frame.won { "won" } else { "fell" }));
        }
    }
}

fn describe() -> Description {
    let mut game = Description::new("platform");
    game.version = env!("CARGO_PKG_VERSION").into();
    game.add_agent("runner");
    ["speed", "climb"].into_iter().for_each(|name| game.add_agent_field(name, Type::Float));
    ["grounded", "ready"].into_iter().for_each(|name| game.add_agent_field(name, Type::Bool));
    game.add_agent_field("score", Type::Int);
    game.add_kind(Kind::new("flag").ends_game(When::Always));
    game.actions = ["left", "right", "jump"].map(Action::new).into();
    game.events = ["jumped", "fell", "won"].map(Into::into).into();
    game.add_parameter(Param::new("level", Type::Text), Value::Missing);
    game.add_parameter(Param::new("gap", Type::Int).within(0.0, 100.0), 4);
    game.add_parameter(Param::new("rise", Type::Int).within(-20.0, 20.0), 0);
    (game.saves, game.reusable, game.shows_all_state) = (true, true, true);
    game
}

impl Game for Platform {
    fn describe(&self) -> &Description {
        &self.level.description
    }

    fn reset(&mut self, _: u64, frame: &mut Frame) -> Result<(), GameError> {
        let (column, row) = self.level.start;
        self.state = State { x: column * ACROSS, y: row * UP, is_ready: true, ..State::default() };
        self.fill(frame);
        Ok(())
    }

    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        self.obey(commands.iter().flatten().next().map_or("", |command| &command.action), frame);
        self.fly();
        let to_flag = |column: i32| (self.level.flag.0 - column).abs();
        let progress = to_flag(self.level.start.0) - to_flag(self.state.x / ACROSS);
        self.state.progress = self.state.progress.max(progress);
        self.state.steps += 1;
        self.fill(frame);
        Ok(())
    }

    fn save(&mut self) -> Result<Snapshot, GameError> {
        Ok(Snapshot::new(self.state))
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), GameError> {
        self.state = *snapshot.get()?;
        Ok(())
    }
}
