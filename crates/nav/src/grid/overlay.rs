use playproof_protocol::{Cell, Diagonals, Tile};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Links, Tiles};

/// Passing obstacles, such as other agents, to lay over a map without changing it.
#[derive(Clone, Debug, Default)]
pub struct Obstacles {
    cells: FxHashMap<Cell, Obstacle>,
    forbidden: FxHashSet<(Cell, Cell)>,
    layers: FxHashSet<i32>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Obstacle {
    blocks: bool,
    cost: u16,
}

impl Obstacles {
    /// Keeps paths out of `cell`.
    pub fn block(&mut self, cell: Cell) {
        self.at(cell).blocks = true;
    }

    /// Makes `cell` worth `cost` more steps to avoid.
    pub fn add_cost(&mut self, cell: Cell, cost: u16) {
        let obstacle = self.at(cell);
        obstacle.cost = obstacle.cost.saturating_add(cost);
    }

    /// Keeps paths from going straight from one cell to the other. The way back stays open.
    pub fn forbid(&mut self, from: Cell, to: Cell) {
        self.layers.insert(from.y);
        self.forbidden.insert((from, to));
    }

    /// `tiles` with these obstacles on them.
    pub fn over<'a, T>(&'a self, tiles: &'a T) -> Overlay<'a, T> {
        Overlay { tiles, obstacles: self }
    }

    #[inline(always)]
    fn on(&self, cell: Cell, mut tile: Tile) -> Tile {
        if !self.cells.is_empty()
            && let Some(obstacle) = self.cells.get(&cell)
        {
            tile.walkable &= !obstacle.blocks;
            tile.cost = tile.cost.saturating_add(obstacle.cost);
        }
        tile
    }

    fn at(&mut self, cell: Cell) -> &mut Obstacle {
        self.layers.insert(cell.y);
        self.cells.entry(cell).or_default()
    }
}

/// A map seen through [`Obstacles`].
#[derive(Debug)]
pub struct Overlay<'a, T> {
    tiles: &'a T,
    obstacles: &'a Obstacles,
}

impl<T: Tiles> Tiles for Overlay<'_, T> {
    #[inline]
    fn tile(&self, cell: Cell) -> Option<Tile> {
        Some(self.obstacles.on(cell, self.tiles.tile(cell)?))
    }

    #[inline(always)]
    fn tiles_near(&self, cell: Cell) -> impl Fn(Cell) -> Option<Tile> {
        let tile_at = self.tiles.tiles_near(cell);
        #[inline(always)]
        move |cell| Some(self.obstacles.on(cell, tile_at(cell)?))
    }

    #[inline]
    fn diagonals(&self) -> Diagonals {
        self.tiles.diagonals()
    }

    fn links(&self) -> &Links {
        self.tiles.links()
    }

    #[inline]
    fn allows(&self, from: Cell, to: Cell) -> bool {
        !self.obstacles.forbidden.contains(&(from, to)) && self.tiles.allows(from, to)
    }

    fn revision(&self, layer: i32) -> Option<u64> {
        self.tiles.revision(layer).filter(|_| !self.obstacles.layers.contains(&layer))
    }
}
