use playproof_protocol::{Cell, Diagonals};
use rustc_hash::FxHashMap;

use super::estimate::Estimate;
use super::links::Exits;
use super::search::Visit;
use super::{Area, Cost, Links, Path, Search, Tiles};

/// Each entrance costs one flood of its layer, and each exit one stored path. Past this many of
/// either, searching the layer cell by cell is cheaper.
const MOST_PORTALS: usize = 32;
const LIMITED_CELLS: usize = 4096;

/// Plans routes across many layers, at two levels of detail.
///
/// The layers of the start and the goal are searched cell by cell. Any other is crossed in one leap
/// from entrance to exit, along a path that is kept until the layer's
/// [`revision`](Tiles::revision) or its links change. Routes are as cheap as those of [`Search`],
/// and never depend on what happens to be cached.
#[derive(Debug, Default)]
pub struct Router {
    search: Search,
    crossings: Crossings,
    visited: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Effort {
    Full,
    /// Gives up after `LIMITED_CELLS`.
    Limited,
    /// Inflates the estimate by half.
    Greedy,
}

#[derive(Debug, Default)]
struct Crossings {
    search: Search,
    layers: FxHashMap<i32, Layer>,
    visited: usize,
}

#[derive(Debug)]
struct Layer {
    version: Version,
    from_entrance: FxHashMap<Cell, Vec<Path>>,
}

type Version = (u64, Exits, Diagonals);

impl Router {
    /// The cheapest path between two cells.
    pub fn path(&mut self, tiles: &impl Tiles, from: Cell, to: Cell) -> Option<Path> {
        self.path_into(tiles, from, Area::at(to), |_| true)
    }

    /// The cheapest path to any cell of `area` that `accepts` takes.
    pub fn path_into(
        &mut self,
        tiles: &impl Tiles,
        from: Cell,
        area: Area,
        accepts: impl FnMut(Cell) -> bool,
    ) -> Option<Path> {
        self.visited = 0;
        self.route(tiles, from, area, Effort::Full, accepts)
    }

    /// Like [`path_into`](Self::path_into), but the work follows the path's length and not the
    /// area around it. If proving a path the cheapest takes over 4,096 cells, one that is at most
    /// half as long again will do, provided that it enters no costly tile.
    pub fn quick_path_into(
        &mut self,
        tiles: &impl Tiles,
        from: Cell,
        area: Area,
        mut accepts: impl FnMut(Cell) -> bool,
    ) -> Option<Path> {
        self.visited = 0;
        let cheapest = self.route(tiles, from, area, Effort::Limited, &mut accepts);
        if self.search.visited() <= LIMITED_CELLS {
            return cheapest;
        }
        let rough = self.route(tiles, from, area, Effort::Greedy, &mut accepts)?;
        let is_plain = |cell: &Cell| tiles.tile(*cell).is_some_and(|tile| tile.cost == 0);
        if rough.cells[1..].iter().all(is_plain) {
            return Some(rough);
        }
        self.route(tiles, from, area, Effort::Full, accepts)
    }

    fn route(
        &mut self,
        tiles: &impl Tiles,
        from: Cell,
        area: Area,
        effort: Effort,
        mut accepts: impl FnMut(Cell) -> bool,
    ) -> Option<Path> {
        let Self { search, crossings, visited } = self;
        let links = tiles.links();
        let cached_version = |layer: i32| {
            if layer == from.y || layer.abs_diff(area.centre.y) <= area.cells() {
                return None;
            }
            let exits = links.exits(layer);
            let is_sparse = exits.count.max(links.entrances(layer)) <= MOST_PORTALS;
            Some((tiles.revision(layer).filter(|_| is_sparse)?, exits, tiles.diagonals()))
        };

        let estimate = Estimate::new(tiles, area);
        let remaining = |cell| match estimate.from(cell) {
            Cost(least) if effort == Effort::Greedy => Cost(least + least / 2),
            least => least,
        };
        let (limit, mut count) =
            (if effort == Effort::Limited { LIMITED_CELLS } else { usize::MAX }, 0);
        let visit = |cell: Cell, _, leaps: &mut Vec<_>| {
            count += 1;
            if count > limit || (area.contains(cell) && accepts(cell)) {
                return Visit::Stop;
            }
            let Some(version) = cached_version(cell.y) else { return Visit::Walk };
            let ways = crossings.from(tiles, cell, version);
            leaps.extend(ways.iter().map(|way| (way.end(), way.cost)));
            Visit::Leap
        };
        let end = search.run(tiles, links, from, remaining, visit);
        *visited += search.visited() + std::mem::take(&mut crossings.visited);
        let end = end.filter(|_| search.visited() <= limit)?;

        let outline = search.path_to(end)?;
        let mut cells = vec![from];
        for pair in outline.cells.windows(2) {
            let (from, to) = (pair[0], pair[1]);
            // A link may join the same two cells as a crossing; the cost tells which was taken.
            let cost = search.cost_to(to)? - search.cost_to(from)?;
            let crossing = cached_version(from.y).and_then(|version| {
                let ways = crossings.from(tiles, from, version);
                ways.iter().find(|way| way.end() == to && way.cost == cost)
            });
            cells.extend_from_slice(crossing.map_or(&pair[1..], |way| &way.cells[1..]));
        }
        Some(Path { cells, cost: outline.cost })
    }

    /// The cell-by-cell search inside, for queries that have no one goal.
    pub fn search(&mut self) -> &mut Search {
        &mut self.search
    }

    /// How many cells the last route visited, counting those that filled the cache.
    pub fn visited(&self) -> usize {
        self.visited
    }
}

impl Crossings {
    /// The cheapest paths within one layer from `entrance` to each cell where a link starts.
    fn from(&mut self, tiles: &impl Tiles, entrance: Cell, version: Version) -> &[Path] {
        let empty = || Layer { version, from_entrance: FxHashMap::default() };
        let layer = self.layers.entry(entrance.y).or_insert_with(empty);
        if layer.version != version {
            *layer = empty();
        }
        layer.from_entrance.entry(entrance).or_insert_with(|| {
            let mut exits = Vec::new();
            let visit = |cell, _, _: &mut _| {
                if !tiles.links().starting_at(cell).is_empty() {
                    exits.push(cell);
                }
                if exits.len() == version.1.count { Visit::Stop } else { Visit::Walk }
            };
            self.search.run(tiles, Links::none(), entrance, |_| Cost::ZERO, visit);
            self.visited += self.search.visited();
            exits.into_iter().filter_map(|exit| self.search.path_to(exit)).collect()
        })
    }
}
