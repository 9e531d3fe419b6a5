//! A game that loads a second level over the first, while a goal is under way.

use playproof_core::episode::{Plan, Step, play};
use playproof_core::navigate::reach;
use playproof_protocol::{
    Action, Cell, Command, Description, Diagonals, Frame, Game, GameError, Kind, KindId, Movement,
    Param, Point, Polygon, Tile, Type,
};

/// Each `.` is a square of floor. Both levels start at the top left.
const LEVELS: [&[&str]; 2] = [&["........."], &[".#.", ".#.", "..."]];
const FLAG: Point = Point { x: 2.0, y: 0.0, z: 0.0 };

struct Levels {
    description: Description,
    speed: f64,
    level: usize,
    at: Point,
    bumps: u32,
}

impl Levels {
    fn is_floor(&self, at: Point) -> bool {
        let Cell { x, z, .. } = at.cell();
        let row = LEVELS[self.level].get(z as usize);
        row.and_then(|row| row.as_bytes().get(x as usize)) == Some(&b'.')
    }

    fn show(&self, frame: &mut Frame, is_new: bool) {
        let seen = &mut frame.observations[0];
        (seen.position, seen.new_map) = (self.at, is_new);
        if self.level == 1 {
            seen.entities.push("flag", KindId(0), FLAG, []);
        }
        // The first level's far end is never shown, which gives the agent a reason to walk.
        for (x, z) in (0..8).flat_map(|x| (0..3).map(move |z| (x, z))).filter(|_| is_new) {
            let at = Point::new(x.into(), 0.0, z.into());
            if self.is_floor(at) {
                let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
                let corners = corners.map(|(dx, dz)| Point::new(at.x + dx, 0.0, at.z + dz));
                seen.polygons.push(Polygon::new(corners));
                seen.tiles.push((at.cell(), Tile::FLOOR));
            } else if self.level == 0 {
                seen.tiles.push((at.cell(), Tile::WALL));
            }
        }
        for x in (-1..8).filter(|_| is_new && self.level == 0) {
            seen.tiles
                .extend([Cell::new(x, 0, -1), Cell::new(-1, 0, 0)].map(|it| (it, Tile::WALL)));
        }
    }
}

impl Game for Levels {
    fn describe(&self) -> &Description {
        &self.description
    }

    fn reset(&mut self, _: u64, frame: &mut Frame) -> Result<(), GameError> {
        self.show(frame, true);
        Ok(())
    }

    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        if let Some(command) = &commands[0] {
            let [dx, dz] = [0, 1].map(|axis| command.args[axis].as_f64().unwrap() * self.speed);
            match Point::new(self.at.x + dx, 0.0, self.at.z + dz) {
                to if self.is_floor(to) => self.at = to,
                _ => self.bumps += 1,
            }
        }
        let loads = self.level == 0 && self.at.x >= 3.0;
        if loads {
            (self.level, self.at) = (1, Point::default());
        }
        self.show(frame, loads);
        Ok(())
    }
}

#[test]
fn an_agent_never_walks_on_ground_that_a_new_map_took_away() {
    let action = || "move".into();
    let mesh = Movement::Mesh {
        action: action(),
        speed: 0.2,
        radius: 0.2,
        shrunk: false,
        sight: Some(2.0),
    };
    let grid = Movement::Grid { action: action(), diagonals: Diagonals::Never };
    for (movement, speed, axis) in [(mesh, 0.2, Type::Float), (grid, 1.0, Type::Int)] {
        let mut description = Description::new("levels");
        description.add_agent("me");
        description.add_kind(Kind::new("flag"));
        let [dx, dz] = ["dx", "dz"].map(|name| Param::new(name, axis));
        description.add_action(Action::new("move").param(dx).param(dz));
        description.movement = movement;
        let mut game = Levels { description, speed, level: 0, at: Point::default(), bumps: 0 };
        let outcome = play(&mut game, &Plan::solo(0, reach("flag")), 1, &mut |_: &Step<'_>| {});
        assert!(outcome.finding.is_none(), "{:?}", outcome.finding);
        assert_eq!((game.level, game.at.cell(), game.bumps), (1, FLAG.cell(), 0));
    }
}
