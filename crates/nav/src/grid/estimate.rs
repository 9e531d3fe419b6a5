use playproof_protocol::{Cell, Diagonals};

use super::{Area, Cost, Tiles};

/// A consistent lower bound on the cost from any cell to an area.
///
/// A path either takes no shortcut, and costs at least the walk over open ground, or it walks to
/// the box round the shortcuts' starts and then pays at least for the best last shortcut.
pub(super) struct Estimate {
    centre: Cell,
    slack: Cost,
    diagonals: Diagonals,
    shortcuts: Option<Shortcuts>,
}

struct Shortcuts {
    least: Cell,
    greatest: Cell,
    onward: Cost,
}

impl Estimate {
    pub fn new(tiles: &impl Tiles, area: Area) -> Self {
        let diagonals = tiles.diagonals();
        let radius = area.cells();
        let slack = Cost::across(radius, radius, diagonals);
        let mut estimate = Self { centre: area.centre, slack, diagonals, shortcuts: None };
        for (from, to, cost) in tiles.links().shortcuts() {
            if cost >= Cost::between(from, to, diagonals) {
                continue;
            }
            let onward = cost + estimate.walking(to);
            let all =
                estimate.shortcuts.get_or_insert(Shortcuts { least: from, greatest: from, onward });
            all.least = Cell::new(all.least.x.min(from.x), 0, all.least.z.min(from.z));
            all.greatest = Cell::new(all.greatest.x.max(from.x), 0, all.greatest.z.max(from.z));
            all.onward = all.onward.min(onward);
        }
        estimate
    }

    #[inline(always)]
    pub fn from(&self, cell: Cell) -> Cost {
        let walking = self.walking(cell);
        let Some(Shortcuts { least, greatest, onward }) = self.shortcuts else { return walking };
        let nearest =
            Cell::new(cell.x.clamp(least.x, greatest.x), 0, cell.z.clamp(least.z, greatest.z));
        walking.min(Cost::between(cell, nearest, self.diagonals) + onward)
    }

    #[inline(always)]
    fn walking(&self, cell: Cell) -> Cost {
        Cost::between(cell, self.centre, self.diagonals) - self.slack
    }
}
