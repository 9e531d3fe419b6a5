//! The cheapest way from the hero to every cell of the level.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use playproof::game::{Cell, Direction};

use super::chart::{Chart, Ground};
use crate::adapter::index;
use crate::nle::CELLS;

/// The toll of a cell that must not be entered.
pub const BARRED: u8 = u8::MAX;

#[derive(Clone, Default)]
pub struct Paths {
    /// The cells that can be reached, cheapest first.
    pub reached: Vec<Cell>,
    /// For each cell, the cost and the first step.
    ways: Vec<Option<(u16, Direction)>>,
}

impl Paths {
    /// `tolls` holds what it costs, beyond one step, to enter each cell.
    pub fn search(chart: &Chart, from: Cell, tolls: &[u8; CELLS]) -> Self {
        let mut paths = Self { reached: Vec::with_capacity(512), ways: vec![None; CELLS] };
        let mut open = BinaryHeap::from([Reverse((0, 0u16, from))]);
        let Some(start) = index(from) else { return paths };
        paths.ways[start] = Some((0, Direction::East));
        // A cell costs the same from every side, so the first way found to it is the cheapest.
        let mut found = 0;
        while let Some(Reverse((cost, _, cell))) = open.pop() {
            paths.reached.push(cell);
            let (here, first) = (chart.spot(cell), paths.first_step(cell).filter(|_| cell != from));
            for way in Direction::ALL {
                let next = cell.toward(way);
                let Some(at) = index(next).filter(|at| paths.ways[*at].is_none()) else { continue };
                let ground = chart.spots[at].ground;
                let is_diagonal = way as u8 >= 4;
                let passes_door = here.ground == Ground::Door || ground == Ground::Door;
                if ground.is_walkable()
                    && tolls[at] != BARRED
                    && !(is_diagonal && passes_door)
                    && here.shut & (1 << way as u8) == 0
                {
                    let cost = (cost + 1u16).saturating_add(tolls[at].into()).min(u16::MAX - 1);
                    paths.ways[at] = Some((cost, first.unwrap_or(way)));
                    found += 1;
                    open.push(Reverse((cost, found, next)));
                }
            }
        }
        paths
    }

    pub fn cost(&self, cell: Cell) -> Option<i64> {
        self.ways[index(cell)?].map(|(cost, _)| cost.into())
    }

    pub fn first_step(&self, cell: Cell) -> Option<Direction> {
        self.ways[index(cell)?].map(|(_, way)| way)
    }

    /// The cheapest of `cells` to reach, if one costs at most `most`.
    pub fn nearest(&self, cells: impl IntoIterator<Item = Cell>, most: i64) -> Option<Cell> {
        let costed = cells.into_iter().filter_map(|cell| Some((self.cost(cell)?, cell)));
        costed.filter(|(cost, _)| *cost <= most).min().map(|(_, cell)| cell)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cost(rows: &[&str], to: (i32, i32)) -> Option<i64> {
        let (mut chart, mut tolls) = (Chart::new(1), [0; CELLS]);
        for (z, row) in (0..).zip(rows) {
            for (x, symbol) in (0..).zip(row.chars()).filter(|(_, symbol)| *symbol != ' ') {
                let cell = Cell::new(x, 0, z);
                chart.mark(cell, |it| {
                    it.ground = if symbol == '+' { Ground::Door } else { Ground::Floor }
                });
                tolls[index(cell).unwrap()] = if symbol == '^' { 30 } else { 0 };
            }
        }
        Paths::search(&chart, Cell::default(), &tolls).cost(Cell::new(to.0, 0, to.1))
    }

    #[test]
    fn a_door_is_neither_entered_nor_left_diagonally() {
        assert_eq!(cost(&[".  ", "...", "  ."], (2, 2)), Some(2));
        assert_eq!(cost(&[".  ", ".+.", "  ."], (2, 2)), Some(4));
        assert_eq!(cost(&[". ", " +"], (1, 1)), None);
    }

    #[test]
    fn a_trap_is_walked_round_unless_it_is_the_only_way() {
        assert_eq!(cost(&[".^.", ". .", "..."], (2, 0)), Some(4));
        assert_eq!(cost(&[".^."], (2, 0)), Some(32));
    }
}
