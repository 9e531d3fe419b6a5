//! Where to search for hidden doors and corridors.

use playproof::Command;
use playproof::game::{Cell, Direction};

use super::search;
use crate::agent::notes::Notes;
use crate::agent::notes::chart::{Chart, Ground};
use crate::nle::{COLUMNS, ROWS};

/// How many unknown cells lie above and to the left of each corner of the grid.
struct Unknown([[i32; COLUMNS + 1]; ROWS + 1]);

impl Unknown {
    fn of(chart: &Chart) -> Self {
        let mut sums = [[0; COLUMNS + 1]; ROWS + 1];
        for (at, spot) in chart.spots.iter().enumerate() {
            let (x, z) = (at % COLUMNS, at / COLUMNS);
            let own = i32::from(spot.ground == Ground::Unknown);
            sums[z + 1][x + 1] = own + sums[z][x + 1] + sums[z + 1][x] - sums[z][x];
        }
        Self(sums)
    }

    /// How many there are in a room's worth of space that way from `cell`.
    fn beyond(&self, cell: Cell, way: Direction) -> i32 {
        let (dx, dz) = way.offset();
        let (x, z) = (cell.x + 8 * dx, cell.z + 5 * dz);
        let [left, right] = [x - 6, x + 7].map(|x| x.clamp(0, COLUMNS as i32) as usize);
        let [top, bottom] = [z - 3, z + 4].map(|z| z.clamp(0, ROWS as i32) as usize);
        self.0[bottom][right] - self.0[top][right] - self.0[bottom][left] + self.0[top][left]
    }
}

/// Goes where a passage is likeliest for the walk: by a wall or a dead end with unknown space
/// behind it, that hasn't been searched much.
pub fn search_for_passage(notes: &Notes) -> Option<Command> {
    let (chart, paths, unknown) = (&notes.chart, notes.paths(), Unknown::of(&notes.chart));
    let promise = |cell: Cell, way: Direction| {
        let side = chart.spot(cell.toward(way));
        let weight = match side.ground {
            Ground::Wall => 6.0,
            Ground::Rock if chart.is_dead_end(cell) => 30.0,
            Ground::Rock => 0.5,
            _ => return 0.0,
        };
        let space = f64::from(unknown.beyond(cell, way) + 4);
        weight * space * space / (1.0 + f64::from(side.searched) / 5.0).powi(3)
    };
    let worth = |cell: Cell| {
        let sides: f64 = Direction::ALL[..4].iter().map(|way| promise(cell, *way)).sum();
        sides / (paths.cost(cell).unwrap_or(0) + 25) as f64
    };
    let rated = paths.reached.iter().map(|cell| (worth(*cell), *cell));
    let (_, best) = rated.max_by(|a, b| a.0.total_cmp(&b.0))?;
    notes.go_and(best, search(10))
}
