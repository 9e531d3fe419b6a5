//! The checks on movement, off the grid.

use playproof_protocol::{
    Action, Command, Description, Frame, Game, GameError, Kind, KindId, Movement, Param, Point,
    Polygon, Type, When,
};

use crate::{Flags, explore, failed};

const SIDE: f64 = 12.0;
const SPEED: f64 = 0.5;
const FENCE: Point = Point::new(6.0, 0.0, 6.0);

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    None,
    OpenEastWall,
    GhostlyFence,
    TarPit,
}

/// A square yard with a fence in the middle.
#[derive(Clone)]
struct Arena {
    description: Description,
    flaw: Flaw,
    at: Point,
}

fn arena(flaw: Flaw, has_mesh: bool) -> Arena {
    let mut game = Description::new("arena");
    game.add_agent("player");
    game.add_kind(Kind::new("fence").blocks(When::Always));
    let push = |name| Param::new(name, Type::Float);
    game.add_action(Action::new("move").param(push("dx")).param(push("dz")));
    let (action, speed, radius) = ("move".into(), SPEED, 0.25);
    game.movement = match has_mesh {
        true => Movement::Mesh { action, speed, radius, shrunk: false, sight: None },
        false => Movement::Free { action, speed, radius, sight: 20.0 },
    };
    game.reusable = true;
    Arena { description: game, flaw, at: Point::default() }
}

impl Game for Arena {
    fn describe(&self) -> &Description {
        &self.description
    }

    fn reset(&mut self, _: u64, frame: &mut Frame) -> Result<(), GameError> {
        self.at = Point::new(2.0, 0.0, 2.0);
        if matches!(self.description.movement, Movement::Mesh { .. }) {
            let corners = [(0.0, 0.0), (SIDE, 0.0), (SIDE, SIDE), (0.0, SIDE)];
            let floor = Polygon::new(corners.map(|(x, z)| Point::new(x, 0.0, z)));
            frame.observations[0].polygons.push(floor);
        }
        self.step(&[None], frame)
    }

    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        let push =
            |axis: usize| commands[0].as_ref().map_or(0.0, |it| it.args[axis].as_f64().unwrap());
        let east = if self.flaw == Flaw::OpenEastWall { SIDE + 5.0 } else { SIDE - 0.25 };
        let x = (self.at.x + push(0) * SPEED).clamp(0.25, east);
        let z = (self.at.z + push(1) * SPEED).clamp(0.25, SIDE - 0.25);
        let hits_fence = (x - FENCE.x).abs() < 0.45 && (z - FENCE.z).abs() < 2.25;
        let is_in_tar = self.flaw == Flaw::TarPit && self.at.x > 9.0 && self.at.z > 9.0;
        if !is_in_tar && (!hits_fence || self.flaw == Flaw::GhostlyFence) {
            self.at = Point::new(x, 0.0, z);
        }
        let seen = &mut frame.observations[0];
        seen.position = self.at;
        seen.entities.push_sized("fence", KindId(0), FENCE, Point::new(0.4, 2.0, 4.0), []);
        Ok(())
    }
}

#[test]
fn each_flaw_fails_its_own_check_and_a_sound_yard_none() {
    let cases: [(_, _, &[&str]); 7] = [
        (Flaw::None, true, &[]),
        (Flaw::None, false, &[]),
        (Flaw::OpenEastWall, true, &["stays on the map"]),
        (Flaw::GhostlyFence, true, &["passes through nothing solid"]),
        (Flaw::GhostlyFence, false, &["passes through nothing solid"]),
        (Flaw::TarPit, true, &["never gets stuck"]),
        (Flaw::TarPit, false, &["never gets stuck"]),
    ];
    for (flaw, has_mesh, checks) in cases {
        let found = explore(&arena(flaw, has_mesh), Flags { budget: 6000, ..Flags::default() });
        assert_eq!(failed(&found), checks, "with a mesh: {has_mesh}");
    }
}

#[test]
fn the_area_of_a_mesh_is_counted_in_cells() {
    let found = explore(&arena(Flaw::None, true), Flags { budget: 6000, ..Flags::default() });
    // Cells are 1 wide here, and centred on 0 to 12 each way.
    assert_eq!(found.coverage.cells_seen, Some(13 * 13));
    assert!(found.coverage.cells_visited > 140, "{}", found.coverage.cells_visited);
}
