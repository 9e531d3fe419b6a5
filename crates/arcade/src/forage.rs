//! Players walk a grid and eat food, which doesn't grow back.

use std::collections::BTreeSet;
use std::sync::Arc;

use playproof_input::{Diagnostic, Source};
use playproof_protocol::{
    Action, Cell, Command, Description, Diagonals, Event, Frame, Game, GameError, Kind, KindId,
    Movement, Param, Snapshot, Text, Tile, Type, Value,
};

use crate::drawing::{Drawing, Mark};

const FOOD: KindId = KindId(0);
const FOOD_POINTS: u32 = 100;
const MOST_FOOD: usize = 64;

/// The food-collecting game. Players see everything, and pass through each other.
#[derive(Clone, Debug)]
pub struct Forage {
    level: Arc<Level>,
    state: State,
}

#[derive(Debug)]
struct Level {
    description: Description,
    floor: BTreeSet<Cell>,
    size: (i32, i32),
    food: Vec<(Text, Cell)>,
    start: State,
}

#[derive(Clone, Debug)]
struct State {
    /// Each player's cell and score.
    players: Vec<(Cell, u32)>,
    /// A bit for each piece of food.
    eaten: u64,
}

impl Forage {
    /// The game of a level: `.` is floor, `1` a wall, `2` food, and `3` and `4` are the players.
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let drawing = Drawing::read(source, ".1234", " \t,;")?;
        drawing.first('3', "first player")?;
        drawing.first('2', "food")?;
        [(1, '3'), (1, '4'), (MOST_FOOD, '2')]
            .into_iter()
            .try_for_each(|(most, it)| drawing.at_most(most, it))?;
        let cell = |mark: Mark| Cell::new(mark.column, 0, mark.row);
        let players: Vec<_> =
            drawing.all('3').chain(drawing.all('4')).map(|it| (cell(it), 0)).collect();
        let food = (1..)
            .zip(drawing.all('2'))
            .map(|(number, it)| (format!("food{number}").into(), cell(it)));
        let level = Level {
            description: describe(players.len()),
            floor: drawing
                .marks
                .iter()
                .filter(|mark| mark.symbol != '1')
                .map(|it| cell(*it))
                .collect(),
            size: (drawing.width, drawing.height),
            food: food.collect(),
            start: State { players, eaten: 0 },
        };
        Ok(Self { state: level.start.clone(), level: level.into() })
    }

    fn fill(&self, frame: &mut Frame) {
        let (Level { food, .. }, State { players, eaten }) = (&*self.level, &self.state);
        frame.won = eaten.count_ones() as usize == food.len();
        frame.over = frame.won;
        for ((cell, score), seen) in players.iter().zip(&mut frame.observations) {
            seen.position = (*cell).into();
            seen.fields.push((*score).into());
            seen.destroyed.extend(frame.events.iter().filter_map(|event| event.entity.clone()));
        }
        let views = frame.observations.iter_mut().map(|seen| &mut seen.entities);
        for entities in views.chain(&mut frame.truth) {
            for (_, (id, cell)) in
                food.iter().enumerate().filter(|(place, _)| eaten >> place & 1 == 0)
            {
                entities.push(id.clone(), FOOD, *cell, []);
            }
        }
    }
}

fn describe(players: usize) -> Description {
    let mut game = Description::new("forage");
    game.version = env!("CARGO_PKG_VERSION").into();
    (1..=players).for_each(|number| game.add_agent(format!("player{number}")));
    game.add_agent_field("score", Type::Int);
    game.add_kind(Kind::new("food"));
    let [dx, dz] = ["dx", "dz"].map(|name| Param::new(name, Type::Int).within(-1.0, 1.0));
    game.add_action(Action::new("move").param(dx).param(dz));
    game.events = vec!["ate".into()];
    game.movement = Movement::Grid { action: "move".into(), diagonals: Diagonals::Never };
    game.add_parameter(Param::new("level", Type::Text), Value::Missing);
    (game.reveals_truth, game.saves, game.reusable) = (true, true, true);
    game
}

impl Game for Forage {
    fn describe(&self) -> &Description {
        &self.level.description
    }

    fn reset(&mut self, _: u64, frame: &mut Frame) -> Result<(), GameError> {
        self.state = self.level.start.clone();
        let (width, height) = self.level.size;
        let cells = (-1..=height).flat_map(|z| (-1..=width).map(move |x| Cell::new(x, 0, z)));
        let tile =
            |cell| (cell, if self.level.floor.contains(&cell) { Tile::FLOOR } else { Tile::WALL });
        frame.observations.iter_mut().for_each(|seen| seen.tiles.extend(cells.clone().map(tile)));
        self.fill(frame);
        Ok(())
    }

    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        let State { players, eaten } = &mut self.state;
        for (player, ((cell, score), command)) in players.iter_mut().zip(commands).enumerate() {
            let offset = |axis: usize| {
                command.as_ref()?.args.get(axis)?.as_i64().map(|it| it.signum() as i32)
            };
            let (dx, dz) = (offset(0).unwrap_or(0), offset(1).unwrap_or(0));
            let next = Cell::new(cell.x + dx, 0, cell.z + dz);
            if dx * dz == 0 && self.level.floor.contains(&next) {
                *cell = next;
            }
            let food = self.level.food.iter().position(|food| food.1 == *cell);
            if let Some(food) = food.filter(|food| *eaten >> food & 1 == 0) {
                *eaten |= 1 << food;
                *score += FOOD_POINTS;
                frame
                    .events
                    .push(Event::new("ate").to(player).with(self.level.food[food].0.clone()));
            }
        }
        self.fill(frame);
        Ok(())
    }

    fn save(&mut self) -> Result<Snapshot, GameError> {
        Ok(Snapshot::new(self.state.clone()))
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), GameError> {
        self.state.clone_from(snapshot.get()?);
        Ok(())
    }
}
