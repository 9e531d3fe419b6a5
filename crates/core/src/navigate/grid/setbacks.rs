//! What has gone wrong during one goal. Every kind of setback is counted where it happens and has a
//! limit, and there are only so many cells: that is why every goal ends.

use std::collections::BTreeMap;

use playproof_nav::grid::Obstacles;
use playproof_protocol::Cell;

/// The delay, in steps, after which a cell is given up.
const LONGEST_DELAY: u32 = 40;
/// The delays that stand for giving way once, and for finding a planned cell shut.
pub(super) const GIVING_WAY: u32 = 6;
pub(super) const FOUND_SHUT: u32 = 5;
/// What is left of a cell's allowance when it is forgiven.
const SECOND_CHANCE: u32 = 4;

/// A move is given up after 4 tries that did nothing, or 32 that only shifted the agent in its cell.
const MOST_REFUSALS: u32 = 32;
pub(super) const REFUSED: u32 = 8;
pub(super) const UNFINISHED: u32 = 1;

/// How often danger may change the plan at one cell, before the agent presses on regardless.
const MOST_DODGES: u32 = 3;
/// The extra steps worth walking to keep away from a cell, for each time it was gone round.
const GRUDGE: u16 = 20;

#[derive(Clone, Default)]
pub(super) struct Setbacks {
    cells: BTreeMap<Cell, Trouble>,
    refusals: BTreeMap<(Cell, Cell), u32>,
    dodges: BTreeMap<Cell, u32>,
    has_forgiven: bool,
}

#[derive(Clone, Copy, Default)]
struct Trouble {
    delay: u32,
    grudge: u16,
    culprit: Option<usize>,
}

impl Setbacks {
    /// Counts a delay at `cell`, and tells whether the cell is now given up.
    pub fn delay(&mut self, cell: Cell, steps: u32, culprit: Option<usize>) -> bool {
        let trouble = self.cells.entry(cell).or_default();
        trouble.delay += steps;
        trouble.culprit = culprit.or(trouble.culprit);
        trouble.delay >= LONGEST_DELAY
    }

    /// Makes later plans wary of `cell`, so that losing sight of a blocker doesn't lure them back.
    pub fn resent(&mut self, cell: Cell) {
        let trouble = self.cells.entry(cell).or_default();
        trouble.grudge = trouble.grudge.saturating_add(GRUDGE);
    }

    /// Counts a move that didn't arrive, and tells whether it is now given up.
    pub fn refuse(&mut self, edge: (Cell, Cell), weight: u32) -> bool {
        let count = self.refusals.entry(edge).or_default();
        *count += weight;
        *count >= MOST_REFUSALS
    }

    pub fn arrive(&mut self, edge: (Cell, Cell)) {
        self.refusals.remove(&edge);
    }

    /// Counts a change of plan at `here`, and tells whether it is allowed.
    pub fn dodge(&mut self, here: Cell) -> bool {
        let count = self.dodges.entry(here).or_default();
        *count += 1;
        *count <= MOST_DODGES
    }

    /// Once in a goal, allows a last short try of all that was given up: it may have cleared since.
    pub fn forgive(&mut self) -> bool {
        if !self.has_given_up_any() || std::mem::replace(&mut self.has_forgiven, true) {
            return false;
        }
        for trouble in self.cells.values_mut() {
            trouble.delay = trouble.delay.min(LONGEST_DELAY - SECOND_CHANCE);
        }
        for count in self.refusals.values_mut() {
            *count = (*count).min(MOST_REFUSALS - REFUSED);
        }
        true
    }

    pub fn has_given_up_any(&self) -> bool {
        self.shunned().next().is_some() || self.forbidden().next().is_some()
    }

    /// The cells given up, each with the entity to blame.
    pub fn shunned(&self) -> impl Iterator<Item = (Cell, Option<usize>)> {
        let given_up = self.cells.iter().filter(|(_, trouble)| trouble.delay >= LONGEST_DELAY);
        given_up.map(|(cell, trouble)| (*cell, trouble.culprit))
    }

    /// The moves given up.
    pub fn forbidden(&self) -> impl Iterator<Item = (Cell, Cell)> {
        self.refusals.iter().filter(|(_, count)| **count >= MOST_REFUSALS).map(|(edge, _)| *edge)
    }

    pub fn obstacles(&self) -> Obstacles {
        let mut obstacles = Obstacles::default();
        for (cell, trouble) in self.cells.iter().filter(|(_, trouble)| trouble.grudge > 0) {
            obstacles.add_cost(*cell, trouble.grudge);
        }
        self.shunned().for_each(|(cell, _)| obstacles.block(cell));
        self.forbidden().for_each(|(from, to)| obstacles.forbid(from, to));
        obstacles
    }
}
