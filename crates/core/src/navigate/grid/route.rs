use std::sync::Arc;

use playproof_nav::grid::{Path, Tiles, moves_from};
use playproof_protocol::{Cell, Point};

use super::view::{Outlook, View};
use crate::navigate::navigator::Place;

/// How many cells ahead are checked at each step. Checking all would cost more on longer paths.
const LOOKAHEAD: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Aim {
    Place(Place),
    Lead,
}

/// A path that is being walked.
#[derive(Clone)]
pub(super) struct Route {
    pub aim: Aim,
    /// Each cell, with the cost that its tile had when the route was planned.
    cells: Arc<[(Cell, u16)]>,
    at: usize,
    outlook: Outlook,
    target: Option<Cell>,
}

/// Why a route is no longer good.
pub(super) enum Flaw {
    Blocked(Cell),
    Costlier,
}

impl Route {
    pub fn new(aim: Aim, path: Path, view: &View<'_>) -> Self {
        let priced = |cell| (cell, view.tile(cell).map_or(0, |tile| tile.cost));
        let cells = path.cells.into_iter().map(priced).collect();
        Self { aim, cells, at: 0, outlook: view.outlook, target: view.target }
    }

    pub fn end(&self) -> Cell {
        self.cells[self.cells.len() - 1].0
    }

    /// The cells still to enter.
    pub fn ahead(&self) -> impl Iterator<Item = Cell> + Clone {
        self.cells[self.at + 1..].iter().map(|(cell, _)| *cell)
    }

    /// Notes where the agent stands, and tells whether the route goes on from there.
    pub fn advance_to(&mut self, here: Cell) -> bool {
        if self.ahead().next() == Some(here) {
            self.at += 1;
        }
        self.cells[self.at].0 == here && self.at + 1 < self.cells.len()
    }

    pub fn flaw(&self, view: View<'_>) -> Option<Flaw> {
        let view = View { outlook: self.outlook, target: self.target, ..view };
        let next = self.ahead().next()?;
        let mut is_possible = false;
        moves_from(&view, self.cells[self.at].0, |to, _| is_possible |= to == next);
        if !is_possible {
            return Some(Flaw::Blocked(next));
        }
        self.cells[self.at + 1..].iter().take(LOOKAHEAD).find_map(|&(cell, planned)| {
            match view.tile(cell).filter(|tile| tile.walkable) {
                None => Some(Flaw::Blocked(cell)),
                Some(tile) => (tile.cost > planned).then_some(Flaw::Costlier),
            }
        })
    }
}

/// A move that was sent to the game.
#[derive(Clone, Copy)]
pub(super) struct Sent {
    pub(super) step: u64,
    pub(super) from: Point,
    pub(super) to: Cell,
}
