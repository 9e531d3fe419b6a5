mod known;
mod model;
mod moving_ai;
mod routes;

use playproof_nav::grid::KnownMap;
use playproof_protocol::{Cell, Diagonals, Tile};

/// `.` is floor, a space is unknown, and all else is wall.
fn drawn(rows: &[&str], diagonals: Diagonals) -> KnownMap {
    let mut map = KnownMap::new(diagonals);
    for (z, row) in (0..).zip(rows) {
        for (x, symbol) in (0..).zip(row.chars()).filter(|&(_, symbol)| symbol != ' ') {
            map.set_tile(at(x, z), if symbol == '.' { Tile::FLOOR } else { Tile::BLOCKED });
        }
    }
    map
}

fn at(x: i32, z: i32) -> Cell {
    Cell::new(x, 0, z)
}
