//! The shape that all mazes share: corridors that run east and west, joined at alternate ends.

use playproof_protocol::Cell;

/// A free lane along each wall, and a row for things between them.
pub(crate) const NARROWEST_CORRIDOR: usize = 3;
/// The width of the opening between two corridors.
const GAP: i32 = 2;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Maze {
    pub size: i32,
    /// The rows of the walls between corridors, from north to south.
    pub dividers: Vec<i32>,
}

/// A corner that holds a shrine.
#[derive(Clone, Copy)]
pub(crate) struct Alcove {
    pub shrine: Cell,
    /// Where those who come through the shrine arrive. Monsters keep off it.
    pub landing: Cell,
    /// The other cell from which the shrine can be touched.
    pub flank: Cell,
}

impl Maze {
    pub fn new(size: i32, corridors: i32) -> Self {
        Self { size, dividers: (1..corridors).map(|n| n * (size - 1) / corridors).collect() }
    }

    pub fn contains(&self, cell: Cell) -> bool {
        (0..self.size).contains(&cell.x) && (0..self.size).contains(&cell.z)
    }

    pub fn is_wall(&self, cell: Cell) -> bool {
        let is_edge = |at| at == 0 || at == self.size - 1;
        let divider = self.dividers.iter().position(|row| *row == cell.z);
        self.contains(cell)
            && (is_edge(cell.x)
                || is_edge(cell.z)
                || divider.is_some_and(|divider| !self.is_gap(divider, cell.x)))
    }

    fn is_gap(&self, divider: usize, x: i32) -> bool {
        if divider.is_multiple_of(2) { x >= self.size - 1 - GAP } else { x <= GAP }
    }

    /// Whether `to` is within `radius`, on a line that crosses dividers only at their gaps.
    pub fn sees(&self, from: Cell, to: Cell, radius: i32) -> bool {
        let (dx, dz) = (i64::from(to.x - from.x), i64::from(to.z - from.z));
        let is_between = |row| from.z.min(to.z) < row && row < from.z.max(to.z);
        let crossing = |row: i32| from.x + (dx * i64::from(row - from.z) / dz) as i32;
        let is_clear =
            |(n, row): (usize, &i32)| !is_between(*row) || self.is_gap(n, crossing(*row));
        from.y == to.y
            && dx * dx + dz * dz <= i64::from(radius).pow(2)
            && self.dividers.iter().enumerate().all(is_clear)
    }

    /// Where the first corridor starts.
    pub fn entrance(&self, y: i32) -> Alcove {
        Alcove {
            shrine: Cell::new(1, y, 1),
            landing: Cell::new(2, y, 1),
            flank: Cell::new(1, y, 2),
        }
    }

    /// Where the last corridor ends.
    pub fn far_end(&self, y: i32) -> Alcove {
        let z = self.size - 2;
        let (x, inward) = if self.dividers.len().is_multiple_of(2) { (z, -1) } else { (1, 1) };
        let (landing, flank) = (Cell::new(x + inward, y, z), Cell::new(x, y, z - 1));
        Alcove { shrine: Cell::new(x, y, z), landing, flank }
    }

    /// The `(x, z)` at which things may start. The lanes along the walls and every other column
    /// stay free, so that nothing is ever walled in.
    pub fn spots(&self) -> impl Iterator<Item = (i32, i32)> {
        let rows =
            (2..self.size - 2).filter(|z| self.dividers.iter().all(|row| (row - z).abs() > 1));
        rows.flat_map(|z| (3..self.size - 2).step_by(2).map(move |x| (x, z)))
    }
}
