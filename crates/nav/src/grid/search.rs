use playproof_protocol::Cell;

use super::estimate::Estimate;
use super::moves::{links_from, steps_from};
use super::nodes::{NodeId, Nodes};
use super::queue::Queue;
use super::{Cost, Links, Tiles};

/// A way from one cell to another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path {
    /// Every cell on the way, with the start and the end.
    pub cells: Vec<Cell>,
    /// Its length, plus the costs of the tiles it enters.
    pub cost: Cost,
}

impl Path {
    /// The last cell.
    pub fn end(&self) -> Cell {
        self.cells[self.cells.len() - 1]
    }
}

/// The cube of cells within which a path must end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    /// The middle.
    pub centre: Cell,
    /// How far it reaches along each axis.
    pub radius: f64,
}

impl Area {
    /// This cell alone.
    pub fn at(centre: Cell) -> Self {
        Self { centre, radius: 0.0 }
    }

    pub(super) fn cells(self) -> u32 {
        self.radius as u32
    }

    #[inline]
    pub(super) fn contains(self, cell: Cell) -> bool {
        let (centre, radius) = (self.centre, self.cells());
        centre.x.abs_diff(cell.x) <= radius
            && centre.z.abs_diff(cell.z) <= radius
            && centre.y.abs_diff(cell.y) <= radius
    }
}

/// What to do with a cell whose least cost has just been found.
pub(super) enum Visit {
    Stop,
    Walk,
    /// Take the cell's links and the leaps that the visitor listed, but no steps.
    Leap,
}

/// A* and its working memory. Keep one and reuse it: a query then costs only what it visits.
#[derive(Debug, Default)]
pub struct Search {
    nodes: Nodes,
    queue: Queue,
    leaps: Vec<(Cell, Cost)>,
    visited: usize,
}

impl Search {
    /// The cheapest path between two cells.
    pub fn path(&mut self, tiles: &impl Tiles, from: Cell, to: Cell) -> Option<Path> {
        if from != to && !tiles.tile(to)?.walkable {
            return None;
        }
        self.path_into(tiles, from, Area::at(to), |_| true)
    }

    /// The cheapest path to any cell of `area` that `accepts` takes.
    pub fn path_into(
        &mut self,
        tiles: &impl Tiles,
        from: Cell,
        area: Area,
        mut accepts: impl FnMut(Cell) -> bool,
    ) -> Option<Path> {
        let estimate = Estimate::new(tiles, area);
        let visit = |cell, _, _: &mut _| {
            if area.contains(cell) && accepts(cell) { Visit::Stop } else { Visit::Walk }
        };
        let end = self.run(tiles, tiles.links(), from, |cell| estimate.from(cell), visit)?;
        self.path_to(end)
    }

    /// Offers `accepts` each reachable cell with its cost, cheapest first, and gives the path to
    /// the first that it takes.
    pub fn nearest(
        &mut self,
        tiles: &impl Tiles,
        from: Cell,
        accepts: impl FnMut(Cell, Cost) -> bool,
    ) -> Option<Path> {
        self.first_accepted(tiles, from, |_| Cost::ZERO, accepts)
    }

    /// Like [`nearest`](Self::nearest), but each step closer to `lure` takes half a step off a
    /// cell's rank. With only half, the search still ends near `from`, however far the lure is.
    pub fn nearest_toward(
        &mut self,
        tiles: &impl Tiles,
        from: Cell,
        lure: Cell,
        accepts: impl FnMut(Cell, Cost) -> bool,
    ) -> Option<Path> {
        let estimate = Estimate::new(tiles, Area::at(lure));
        self.first_accepted(tiles, from, |cell| Cost(estimate.from(cell).0 / 2), accepts)
    }

    fn first_accepted(
        &mut self,
        tiles: &impl Tiles,
        from: Cell,
        estimate: impl Fn(Cell) -> Cost,
        mut accepts: impl FnMut(Cell, Cost) -> bool,
    ) -> Option<Path> {
        let visit =
            |cell, cost, _: &mut _| if accepts(cell, cost) { Visit::Stop } else { Visit::Walk };
        let end = self.run(tiles, tiles.links(), from, estimate, visit)?;
        self.path_to(end)
    }

    /// The cheapest path to a cell that the last query visited.
    pub fn path_to(&self, end: Cell) -> Option<Path> {
        let mut id = self.nodes.find(end).filter(|&id| self.nodes.get(id).settled)?;
        let mut path = Path { cells: vec![end], cost: self.nodes.get(id).cost };
        while self.nodes.get(id).parent != id {
            id = self.nodes.get(id).parent;
            path.cells.push(self.nodes.cell(id));
        }
        path.cells.reverse();
        Some(path)
    }

    /// How many cells the last query visited.
    pub fn visited(&self) -> usize {
        self.visited
    }

    pub(super) fn cost_to(&self, cell: Cell) -> Option<Cost> {
        Some(self.nodes.get(self.nodes.find(cell)?).cost)
    }

    /// Visits cells in the order of cost plus `estimate`, and gives the one it was stopped at.
    #[inline]
    pub(super) fn run(
        &mut self,
        tiles: &impl Tiles,
        links: &Links,
        from: Cell,
        estimate: impl Fn(Cell) -> Cost,
        mut visit: impl FnMut(Cell, Cost, &mut Vec<(Cell, Cost)>) -> Visit,
    ) -> Option<Cell> {
        let Self { nodes, queue, leaps, visited } = self;
        nodes.clear();
        queue.clear();
        *visited = 0;
        let start = nodes.id(from);
        relax(nodes, queue, start, start, Cost::ZERO, || estimate(from));

        while let Some(id) = queue.pop() {
            let node = nodes.get_mut(id);
            if std::mem::replace(&mut node.settled, true) {
                continue;
            }
            *visited += 1;
            let (cost, cell) = (node.cost, nodes.cell(id));
            match visit(cell, cost, leaps) {
                Visit::Stop => return Some(cell),
                Visit::Walk => steps_from(
                    tiles,
                    cell,
                    #[inline(always)]
                    |direction, to, step| {
                        let next = nodes.id_beside(id, direction, to);
                        relax(nodes, queue, id, next, cost + step, || estimate(to));
                    },
                ),
                Visit::Leap => {}
            }
            if !links.is_empty() {
                links_from(tiles, links, cell, |to, step| leaps.push((to, step)));
                for (to, step) in leaps.drain(..) {
                    let next = nodes.id(to);
                    relax(nodes, queue, id, next, cost + step, || estimate(to));
                }
            }
        }
        None
    }
}

#[inline(always)]
fn relax(
    nodes: &mut Nodes,
    queue: &mut Queue,
    parent: NodeId,
    id: NodeId,
    cost: Cost,
    remaining: impl FnOnce() -> Cost,
) {
    let node = nodes.get_mut(id);
    if cost < node.cost && !node.settled {
        (node.cost, node.parent) = (cost, parent);
        queue.push(cost + remaining(), id);
    }
}
