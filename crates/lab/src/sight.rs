//! Lines of sight, from the middle of one cell to the middle of another.

use playproof_protocol::Cell;

use crate::level::World;
use crate::state::State;
use crate::terrain::{DOORWAY, SIDES, SLAB, WALL, raised, squared_distance};

/// How far players see.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sight {
    squared: i32,
    /// How many cells along an axis can hold something in sight.
    pub reach: i32,
}

impl Sight {
    /// Further than across the largest level, and small enough to square.
    const FURTHEST: f64 = 10_000.0;

    pub fn new(units: f64) -> Self {
        let units = if units > 0.0 { units.min(Self::FURTHEST) } else { 0.0 };
        Self { squared: (units * units) as i32, reach: (units as i32).max(1) }
    }
}

/// What can be seen from one cell, with the doors as they are.
pub(crate) struct Eye<'a> {
    pub world: &'a World,
    pub state: &'a State,
    pub sight: Sight,
    pub cell: Cell,
}

impl Eye<'_> {
    #[inline]
    pub fn sees(&self, target: Cell) -> bool {
        let squared = squared_distance(self.cell, target);
        if squared <= 2 && self.is_neighbour(target) {
            return true;
        }
        squared <= self.sight.squared
            && if target.y == self.cell.y {
                self.is_clear_across(target)
            } else {
                self.is_clear(target)
            }
    }

    /// These are in sight however short it is, or an explorer could never leave them behind.
    fn is_neighbour(&self, target: Cell) -> bool {
        let terrain = &self.world.terrain;
        let leads_there = |side| {
            self.cell.toward(side) == target || terrain.exit(self.cell, side) == Some(target)
        };
        target == self.cell || SIDES.into_iter().any(leads_there)
    }

    #[inline]
    fn is_opaque(&self, cell: Cell) -> bool {
        let flags = self.world.terrain.flags(cell);
        flags & (WALL | DOORWAY) != 0 && (flags & WALL != 0 || self.is_shut(cell, flags))
    }

    /// A door is two units high, unless a floor cuts it short.
    fn is_shut(&self, cell: Cell, flags: u8) -> bool {
        self.state.has_closed_door(self.world, cell)
            || flags & SLAB == 0 && self.state.has_closed_door(self.world, raised(cell, -1))
    }

    /// `is_clear` within one layer, where nearly all lines run.
    #[inline]
    fn is_clear_across(&self, target: Cell) -> bool {
        let mut at = self.cell;
        let (dx, dz) = (target.x - at.x, target.z - at.z);
        let (step_x, step_z, long_x, long_z) = (dx.signum(), dz.signum(), dx.abs(), dz.abs());
        let mut lead = long_x - long_z;
        loop {
            let (along_x, along_z) =
                (Cell { x: at.x + step_x, ..at }, Cell { z: at.z + step_z, ..at });
            if lead > 0 {
                (at, lead) = (along_x, lead - 2 * long_z);
            } else if lead < 0 {
                (at, lead) = (along_z, lead + 2 * long_x);
            } else if self.is_opaque(along_x) && self.is_opaque(along_z) {
                return false;
            } else {
                (at, lead) = (Cell { z: along_z.z, ..along_x }, 2 * (long_x - long_z));
            }
            if at == target {
                return true;
            }
            if self.is_opaque(at) {
                return false;
            }
        }
    }

    /// Walks the cells that the line passes through, in whole numbers so that corners are exact.
    fn is_clear(&self, target: Cell) -> bool {
        let mut at = self.cell;
        let offset = [target.x - at.x, target.y - at.y, target.z - at.z];
        let steps = offset.map(i32::signum);
        let [x, y, z] = offset.map(|length| i64::from(length.abs().max(1)));
        // Half the time that the line takes to cross a cell along each axis.
        let half = [y * z, x * z, x * y];
        let mut next: [i64; 3] =
            std::array::from_fn(|i| if steps[i] == 0 { i64::MAX } else { half[i] });
        while at != target {
            let soonest = next[0].min(next[1]).min(next[2]);
            let mut crossed = [0; 3];
            for axis in 0..3 {
                if next[axis] == soonest {
                    crossed[axis] = steps[axis];
                    next[axis] += 2 * half[axis];
                }
            }
            if !self.can_cross(at, crossed, target) {
                return false;
            }
            at = shifted(at, crossed);
        }
        true
    }

    /// A line through an edge or a corner needs one free way round it.
    fn can_cross(&self, from: Cell, steps: [i32; 3], target: Cell) -> bool {
        (0..3).filter(|axis| steps[*axis] != 0).any(|axis| {
            let (mut first, mut rest) = ([0; 3], steps);
            (first[axis], rest[axis]) = (steps[axis], 0);
            let to = shifted(from, first);
            let upper = Cell { y: from.y.max(to.y), ..to };
            let meets_floor = to.y != from.y && self.world.terrain.flags(upper) & SLAB != 0;
            !meets_floor
                && (to == target || !self.is_opaque(to))
                && (rest == [0; 3] || self.can_cross(to, rest, target))
        })
    }
}

#[inline]
fn shifted(cell: Cell, [x, y, z]: [i32; 3]) -> Cell {
    Cell::new(cell.x + x, cell.y + y, cell.z + z)
}
