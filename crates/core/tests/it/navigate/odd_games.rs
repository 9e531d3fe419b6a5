//! What `lab` never does: diagonals, teleports, dropped moves, hidden walls, restless gates.

use playproof_core::goal::seq;
use playproof_core::navigate::{explore, interact, reach, reach_point};
use playproof_protocol::{
    Action, Cell, Command, Description, Diagonals, Frame, Game, GameError, Kind, KindId, Link,
    Movement, Param, Tile, Type, When,
};

use super::{at, run};

/// Everything is in sight. Rows that are `-` part the layers. `?` is a wall that is shown as floor,
/// `>` leads to the next layer's `<`, `$` is picked up, `L` is a lever, and the gates `[` and `]`
/// are shut whenever the agent is within two cells.
struct Odd {
    description: Description,
    cells: Vec<(Cell, char)>,
    here: Cell,
    /// Only every so many steps is a command obeyed.
    period: u64,
    reports_walls: bool,
}

impl Odd {
    fn new(rows: &[&str], diagonals: Diagonals) -> Self {
        let mut description = Description::new("odd");
        description.add_agent("me");
        let int = |name| Param::new(name, Type::Int);
        description.add_action(Action::new("go").param(int("dx")).param(int("dz")));
        description.add_action(Action::new("pull").param(Param::new("it", Type::Entity)));
        description.add_action(Action::new("descend"));
        description.add_kind(Kind::new("coin"));
        description
            .add_kind(Kind::new("gate").field("shut", Type::Bool).blocks(When::If("shut".into())));
        description.add_kind(Kind::new("lever").blocks(When::Always).operated_by("pull"));
        description.movement = Movement::Grid { action: "go".into(), diagonals };
        let mut cells = Vec::new();
        for (y, layer) in (0..).zip(rows.split(|row| *row == "-")) {
            for (z, row) in (0..).zip(layer) {
                cells
                    .extend((0..).zip(row.chars()).map(|(x, symbol)| (Cell::new(x, y, z), symbol)));
            }
        }
        let here = cells.iter().find(|(_, symbol)| *symbol == '@').unwrap().0;
        Self { description, cells, here, period: 1, reports_walls: true }
    }

    fn arrival_below(&self, cell: Cell) -> Cell {
        self.cells.iter().find(|(end, symbol)| *symbol == '<' && end.y == cell.y + 1).unwrap().0
    }

    fn show(&mut self, frame: &mut Frame) {
        let seen = &mut frame.observations[0];
        seen.position = self.here.into();
        if let Some((_, coin)) = self.cells.iter_mut().find(|it| **it == (self.here, '$')) {
            *coin = '.';
            seen.destroyed.push("$".into());
        }
        for &(cell, symbol) in self.cells.iter().filter(|(cell, _)| cell.y == self.here.y) {
            let is_near = seen.position.distance(cell.into()) <= 2.0;
            match symbol {
                '$' => seen.entities.push("$", KindId(0), cell, []),
                '[' | ']' => {
                    seen.entities.push(symbol.to_string(), KindId(1), cell, [is_near.into()])
                }
                'L' => seen.entities.push("L", KindId(2), cell, []),
                '>' => seen
                    .links
                    .push(Link::new(cell, self.arrival_below(cell)).by(Command::new("descend"))),
                _ => {}
            }
            if symbol != '#' || self.reports_walls {
                seen.tiles.push((cell, if symbol == '#' { Tile::WALL } else { Tile::FLOOR }));
            }
        }
    }
}

impl Game for Odd {
    fn describe(&self) -> &Description {
        &self.description
    }

    fn reset(&mut self, _: u64, frame: &mut Frame) -> Result<(), GameError> {
        self.show(frame);
        Ok(())
    }

    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        match commands[0].as_ref().filter(|_| frame.step.is_multiple_of(self.period)) {
            Some(command) if command.action == "descend" => {
                self.here = self.arrival_below(self.here)
            }
            Some(command) if command.action == "go" => {
                let [dx, dz] = [0, 1].map(|axis| command.args[axis].as_i64().unwrap() as i32);
                let to = Cell::new(self.here.x + dx, self.here.y, self.here.z + dz);
                if self.cells.iter().any(|(cell, symbol)| *cell == to && !"#?[]L".contains(*symbol))
                {
                    self.here = to;
                }
            }
            _ => {}
        }
        self.show(frame);
        Ok(())
    }
}

fn odd(rows: &[&str]) -> Odd {
    Odd::new(rows, Diagonals::Never)
}

#[test]
fn each_rule_for_diagonals_gives_its_own_shortest_walk() {
    let rows = ["@#..", "....", "....", "...$"];
    for (rule, steps) in
        [(Diagonals::Never, 6), (Diagonals::NoCornerCutting, 4), (Diagonals::Always, 3)]
    {
        assert_eq!(run(Odd::new(&rows, rule), reach("$")).passed().outcome.steps, steps);
    }
}

#[test]
fn a_pick_up_is_reached_though_it_vanishes_and_is_then_gone() {
    let played = run(odd(&["@.$"]), seq([reach("$"), reach("$")]));
    assert_eq!((played.unreachable(), played.end()), ("`$` no longer exists", (2, 0)));
}

#[test]
fn links_with_commands_lead_through_layers_that_are_unseen_at_first() {
    let rows =
        ["#####", "#@.>#", "#####", "-", "#####", "#>.<#", "#####", "-", "#####", "#<.$#", "#####"];
    assert_eq!(run(odd(&rows), reach("$")).passed().outcome.steps, 8);
}

#[test]
fn a_move_that_is_dropped_now_and_then_is_tried_again() {
    let game = Odd { period: 3, ..odd(&["@...$"]) };
    assert_eq!(run(game, reach("$")).passed().outcome.steps, 12);
}

#[test]
fn a_move_that_is_always_refused_is_walked_round_or_named() {
    assert!(run(odd(&["@?$", "..."]), reach("$")).passed().stood_on(1, 1));
    assert_eq!(
        run(odd(&["#####", "#@?$#", "#####"]), reach("$")).no_way_found(),
        "`$`, last seen at (3, 0, 1), is cut off by the game refusing to move from (1, 0, 1) to (2, 0, 1)"
    );
}

#[test]
fn gates_that_shut_whenever_the_agent_comes_near_do_not_keep_it_for_ever() {
    let played = run(odd(&["[....@....]", ".#########.", ".....$....."]), reach("$"));
    assert!(played.no_way_found().ends_with("(gate)"));
}

#[test]
fn explore_ends_in_a_game_that_never_reports_its_walls() {
    let game = Odd { reports_walls: false, ..odd(&["#####", "#@..#", "#...#", "#####"]) };
    assert!(run(game, explore()).passed().outcome.steps < 10);
}

#[test]
fn a_long_reach_bridges_a_gap_only_when_there_is_no_way_round() {
    let far_reaching = |rows| {
        let mut game = odd(rows);
        game.description.reach = 2.0;
        game
    };
    assert_eq!(run(far_reaching(&["@.#L"]), interact("L")).passed().end(), (1, 0));
    assert_eq!(run(far_reaching(&["@.#L", "...."]), interact("L")).passed().end().1, 1);
}

#[test]
fn without_movement_only_what_is_within_reach_is_reached() {
    let still = || {
        let mut game = odd(&["@L..$"]);
        game.description.movement = Movement::None;
        game
    };
    run(still(), seq([reach_point(at(0, 0)), interact("L")])).passed();
    for goal in [reach("$"), explore()] {
        assert!(run(still(), goal).no_way_found().contains("declares no movement"));
    }
}
