use std::sync::Arc;

use playproof_protocol::{Cell, Diagonals, Link, Observation, Tile};
use rustc_hash::FxHashMap;

use super::nodes::{PAGE_CELLS, is_inside_its_page, page_of};
use super::tiles::fingerprint;
use super::{Cost, GridLink, Links, Tiles, is_frontier};

/// What an agent has seen of a grid, with the blockers and hazards that it believes are there.
///
/// Memory follows the cells seen, wherever they lie. Clones share every page that neither changes.
#[derive(Clone, Debug)]
pub struct KnownMap {
    diagonals: Diagonals,
    ground: Arc<Ground>,
    links: Arc<Links>,
    overflowed: bool,
}

#[derive(Clone, Debug, Default)]
struct Ground {
    pages: FxHashMap<Cell, Arc<[Slot; PAGE_CELLS]>>,
    /// A hash of each layer's content. A counter would give two diverged clones the same revision.
    revisions: FxHashMap<i32, u64>,
    seen: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Slot {
    /// Plain floor until it is seen.
    tile: Tile,
    hazard: u32,
    blockers: u16,
    seen: bool,
    /// A link ends here or the agent stood here, so it can be stood on even if it wasn't seen.
    presumed: bool,
    visited: bool,
}

static UNKNOWN_PAGE: [Slot; PAGE_CELLS] = [Slot::UNKNOWN; PAGE_CELLS];

impl Slot {
    const UNKNOWN: Self = Self {
        tile: Tile::FLOOR,
        hazard: 0,
        blockers: 0,
        seen: false,
        presumed: false,
        visited: false,
    };

    #[inline]
    fn ground(&self) -> Option<Tile> {
        (self.seen || self.presumed).then_some(self.tile)
    }

    #[inline]
    fn tile(&self) -> Option<Tile> {
        let mut tile = self.ground()?;
        tile.walkable &= self.blockers == 0;
        tile.cost = tile.cost.saturating_add(self.hazard.try_into().unwrap_or(u16::MAX));
        Some(tile)
    }

    fn fingerprint(&self, cell: Cell) -> u64 {
        self.tile().map_or(0, |tile| {
            let (cost, sides) = (u64::from(tile.cost), u64::from(tile.closed_sides));
            fingerprint(cell, cost << 16 | sides << 8 | u64::from(tile.walkable))
        })
    }
}

impl KnownMap {
    /// The most pages of 16 by 16 cells that a map holds: 4096 by 4096 cells, in 256 MB.
    pub const MOST_PAGES: usize = 1 << 16;

    /// A map with nothing seen yet.
    pub fn new(diagonals: Diagonals) -> Self {
        Self { diagonals, ground: Arc::default(), links: Arc::default(), overflowed: false }
    }

    /// Takes in the tiles and links of an observation, and where the agent stands.
    pub fn observe(&mut self, observation: &Observation) {
        for &(cell, tile) in &observation.tiles {
            self.set_tile(cell, tile);
        }
        for link in &observation.links {
            self.add_link(link);
        }
        self.visit(observation.position.cell());
    }

    /// Records the ground at `cell`.
    pub fn set_tile(&mut self, cell: Cell, tile: Tile) {
        self.edit(cell, |slot| (slot.tile, slot.seen) = (tile, true));
    }

    /// Records a link. It takes one step, and its end counts as floor until it is seen.
    pub fn add_link(&mut self, link: &Link) {
        let (from, to) = (link.from.cell(), link.to.cell());
        let is_diagonal = from.x.abs_diff(to.x) == 1 && from.z.abs_diff(to.z) == 1;
        let cost = if is_diagonal { Cost::DIAGONAL } else { Cost::STEP };
        let link = GridLink { from, to, cost, command: link.command.clone() };
        if self.links.get(from, to) != Some(&link) {
            Arc::make_mut(&mut self.links).insert(link);
            self.edit(to, |slot| slot.presumed = true);
        }
    }

    /// Records that the agent has stood on `cell`, so that going back would show nothing more.
    pub fn visit(&mut self, cell: Cell) {
        self.edit(cell, |slot| (slot.visited, slot.presumed) = (true, true));
    }

    /// Puts one more blocker on `cell`.
    pub fn block(&mut self, cell: Cell) {
        self.edit(cell, |slot| slot.blockers = slot.blockers.saturating_add(1));
    }

    /// Takes one blocker off `cell`.
    pub fn unblock(&mut self, cell: Cell) {
        self.edit(cell, |slot| slot.blockers = slot.blockers.saturating_sub(1));
    }

    /// Makes `cell` worth `cost` more steps to avoid.
    pub fn add_hazard(&mut self, cell: Cell, cost: u16) {
        self.edit(cell, |slot| slot.hazard = slot.hazard.saturating_add(cost.into()));
    }

    /// Undoes [`add_hazard`](Self::add_hazard).
    pub fn remove_hazard(&mut self, cell: Cell, cost: u16) {
        self.edit(cell, |slot| slot.hazard = slot.hazard.saturating_sub(cost.into()));
    }

    /// The ground at `cell`, without blockers and hazards.
    #[inline]
    pub fn ground(&self, cell: Cell) -> Option<Tile> {
        self.slot(cell).ground()
    }

    /// Whether standing on `cell` may show something new: it is unseen or a frontier, and the agent
    /// hasn't stood there. A game need not report its walls, so some frontiers never close.
    pub fn is_worth_a_visit(&self, cell: Cell) -> bool {
        let slot = self.slot(cell);
        !slot.visited && (!slot.seen || is_frontier(self, cell))
    }

    /// How many cells have been seen.
    pub fn cells_seen(&self) -> usize {
        self.ground.seen
    }

    /// A hash of all its tiles, whatever the order in which they came.
    pub fn fingerprint(&self) -> u64 {
        self.ground.revisions.values().fold(0, |sum, layer| sum ^ layer)
    }

    /// Whether anything was left out because the map had [`MOST_PAGES`](Self::MOST_PAGES).
    pub fn overflowed(&self) -> bool {
        self.overflowed
    }

    #[inline]
    fn slot(&self, cell: Cell) -> &Slot {
        let (corner, place) = page_of(cell);
        self.ground.pages.get(&corner).map_or(&Slot::UNKNOWN, |page| &page[place])
    }

    fn edit(&mut self, cell: Cell, change: impl FnOnce(&mut Slot)) {
        let old = *self.slot(cell);
        let mut new = old;
        change(&mut new);
        if new == old {
            return;
        }
        let (corner, place) = page_of(cell);
        if self.ground.pages.len() >= Self::MOST_PAGES && !self.ground.pages.contains_key(&corner) {
            self.overflowed = true;
            return;
        }
        let ground = Arc::make_mut(&mut self.ground);
        let blank = || Arc::new(UNKNOWN_PAGE);
        Arc::make_mut(ground.pages.entry(corner).or_insert_with(blank))[place] = new;
        ground.seen += usize::from(new.seen && !old.seen);
        if new.tile() != old.tile() {
            *ground.revisions.entry(cell.y).or_default() ^=
                old.fingerprint(cell) ^ new.fingerprint(cell);
        }
    }
}

impl Tiles for KnownMap {
    #[inline]
    fn tile(&self, cell: Cell) -> Option<Tile> {
        self.slot(cell).tile()
    }

    #[inline(always)]
    fn tiles_near(&self, cell: Cell) -> impl Fn(Cell) -> Option<Tile> {
        let (home, _) = page_of(cell);
        let page = self.ground.pages.get(&home).map_or(&UNKNOWN_PAGE, |page| &**page);
        let is_inside = is_inside_its_page(cell);
        #[inline(always)]
        move |cell| match page_of(cell) {
            (corner, place) if is_inside || corner == home => page[place].tile(),
            _ => self.tile(cell),
        }
    }

    #[inline]
    fn diagonals(&self) -> Diagonals {
        self.diagonals
    }

    fn links(&self) -> &Links {
        &self.links
    }

    fn revision(&self, layer: i32) -> Option<u64> {
        Some(self.ground.revisions.get(&layer).copied().unwrap_or_default())
    }
}
