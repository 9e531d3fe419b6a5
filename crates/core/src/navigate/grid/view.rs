use playproof_nav::grid::{Links, Tiles};
use playproof_protocol::{Cell, Diagonals, Tile};

use crate::belief::terrain::{Chart, bars_entry};
use crate::belief::{Belief, holds};
use crate::navigate::navigator::{can_open, is_in_doubt, kind_of};

/// The extra steps worth walking to rely on one blocker fewer having opened.
const DOUBT: u16 = 8;
/// An explanation names few blockers, and doors rather than furniture.
const THROUGH_DOOR: u16 = 1000;
const THROUGH_SOLID: u16 = 20_000;

/// Which blockers a search may pass through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outlook {
    Sure,
    /// Those that may have opened unseen.
    Hopeful,
    /// All, to find out which are in the way.
    Ghostly,
}

/// The chart as one search sees it.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub belief: &'a Belief,
    pub chart: &'a Chart,
    pub outlook: Outlook,
    pub began: u64,
    /// The one cell that may be entered though that ends the game.
    pub target: Option<Cell>,
}

impl View<'_> {
    /// Whether a blocker at `cell` may have opened unseen.
    pub fn has_doubt_at(&self, cell: Cell) -> bool {
        let mut fixtures = self.chart.fixtures_at(cell).iter();
        fixtures.any(|place| is_in_doubt(self.belief, &self.belief.known[*place], self.began))
    }

    #[inline(always)]
    fn relaxed(&self, cell: Cell, tile: Tile) -> Tile {
        if tile.walkable
            || tile.solid
            || (self.outlook == Outlook::Sure && self.target != Some(cell))
        {
            return tile;
        }
        self.opened(cell, tile).unwrap_or(tile)
    }

    fn opened(&self, cell: Cell, mut tile: Tile) -> Option<Tile> {
        tile.walkable = self.chart.map.ground(cell)?.walkable;
        for known in self.chart.fixtures_at(cell).iter().map(|place| &self.belief.known[*place]) {
            let kind = kind_of(self.belief, known);
            let is_target = self.target == Some(cell) && !holds(&kind.blocks, kind, known);
            tile.cost = tile.cost.saturating_add(match self.outlook {
                _ if is_target || !bars_entry(kind, known) => 0,
                Outlook::Hopeful if is_in_doubt(self.belief, known, self.began) => DOUBT,
                Outlook::Ghostly if can_open(kind) => THROUGH_DOOR,
                Outlook::Ghostly => THROUGH_SOLID,
                _ => return None,
            });
        }
        Some(tile)
    }
}

impl Tiles for View<'_> {
    #[inline]
    fn tile(&self, cell: Cell) -> Option<Tile> {
        Some(self.relaxed(cell, self.chart.map.tile(cell)?))
    }

    #[inline(always)]
    fn tiles_near(&self, cell: Cell) -> impl Fn(Cell) -> Option<Tile> {
        let tile_at = self.chart.map.tiles_near(cell);
        #[inline(always)]
        move |cell| Some(self.relaxed(cell, tile_at(cell)?))
    }

    #[inline]
    fn diagonals(&self) -> Diagonals {
        self.chart.map.diagonals()
    }

    fn links(&self) -> &Links {
        self.chart.map.links()
    }

    fn revision(&self, layer: i32) -> Option<u64> {
        let is_plain = self.outlook == Outlook::Sure && self.target.is_none_or(|it| it.y != layer);
        self.chart.map.revision(layer).filter(|_| is_plain)
    }
}
