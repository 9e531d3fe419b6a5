//! The cells that are worth going to when there is no way to the target.

use std::collections::BTreeSet;

use playproof_nav::grid::{Cost, Tiles};
use playproof_protocol::Cell;

use super::view::{Outlook, View};

/// A grid game doesn't declare how far agents see. So a sweep first passes within a few steps of
/// every cell, and only if that finds nothing, next to every cell.
const SWEEP_WIDTHS: [u32; 2] = [4, 1];

#[derive(Clone, Default)]
pub(super) struct Leads {
    /// Cells of blockers in doubt that the agent walked right into, and still didn't see.
    entered: BTreeSet<Cell>,
    sweep: Option<Sweep>,
    is_sweeping: bool,
}

#[derive(Clone)]
struct Sweep {
    number: u32,
    pass: usize,
    swept: BTreeSet<Cell>,
}

impl Leads {
    #[inline]
    pub fn has(&self, view: &View<'_>, cell: Cell) -> bool {
        let map = &view.chart.map;
        let Some(tile) = map.tile(cell) else { return false };
        if !tile.walkable {
            return view.has_doubt_at(cell) && !self.entered.contains(&cell);
        }
        let sweep = self.sweep.as_ref().filter(|_| self.is_sweeping);
        map.is_worth_a_visit(cell)
            || sweep.is_some_and(|it| !it.swept.contains(&cell) && !is_hazardous(view, cell))
    }

    /// Notes what standing here settles.
    pub fn update(&mut self, view: &View<'_>, sweep: Option<u32>) {
        let here = view.belief.position().cell();
        if view.has_doubt_at(here) {
            self.entered.insert(here);
        }
        self.is_sweeping = sweep.is_some();
        let Some(number) = sweep else { return };
        self.sweep.take_if(|sweep| sweep.number != number);
        let sweep = self.sweep.get_or_insert(Sweep { number, pass: 0, swept: BTreeSet::new() });
        let width = Cost::of_steps(SWEEP_WIDTHS[sweep.pass]);
        let open = View { outlook: Outlook::Sure, ..*view };
        view.chart.router().search().nearest(&open, here, |cell, cost| {
            if cost <= width {
                sweep.swept.insert(cell);
            }
            cost > width
        });
    }

    /// Starts a sweep's next, finer pass, if there is one.
    pub fn refine(&mut self, view: &View<'_>) -> bool {
        let Some(sweep) = self.sweep.as_mut().filter(|_| self.is_sweeping) else { return false };
        if sweep.pass + 1 == SWEEP_WIDTHS.len() {
            return false;
        }
        sweep.pass += 1;
        sweep.swept.clear();
        let number = sweep.number;
        self.update(view, Some(number));
        true
    }
}

fn is_hazardous(view: &View<'_>, cell: Cell) -> bool {
    let map = &view.chart.map;
    map.tile(cell).map(|tile| tile.cost) > map.ground(cell).map(|tile| tile.cost)
}
