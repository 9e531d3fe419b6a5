use playproof_protocol::{Cell, Diagonals, Direction};

use super::moves::beside;
use super::{Cost, Search, Tiles};

/// Whether one step or link from `cell` might lead to a cell that is still unknown.
#[inline]
pub fn is_frontier(tiles: &impl Tiles, cell: Cell) -> bool {
    let tile_at = tiles.tiles_near(cell);
    let Some(here) = tile_at(cell) else { return false };
    // Without corner cutting, a diagonal neighbour is also beside a cell that can be reached.
    let sides = if tiles.diagonals() == Diagonals::Always { 8 } else { 4 };
    let is_unknown = |cell| tile_at(cell).is_none();
    Direction::ALL[..sides]
        .iter()
        .any(|&side| here.is_open_to(side) && beside(cell, side).is_some_and(is_unknown))
        || tiles.links().starting_at(cell).iter().any(|link| tiles.tile(link.to).is_none())
}

impl Search {
    /// Up to `limit` reachable frontier cells with the cost of getting there, cheapest first.
    /// [`path_to`](Self::path_to) then gives the way to any of them.
    pub fn frontiers(&mut self, tiles: &impl Tiles, from: Cell, limit: usize) -> Vec<(Cell, Cost)> {
        let mut found = Vec::new();
        // Rank by path cost: straight-line distance makes an agent swing between two frontiers.
        self.nearest(tiles, from, |cell, cost| {
            if found.len() < limit && is_frontier(tiles, cell) {
                found.push((cell, cost));
            }
            found.len() == limit
        });
        found
    }
}
