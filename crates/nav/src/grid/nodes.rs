use playproof_protocol::{Cell, Direction};
use rustc_hash::FxHashMap;

use super::Cost;

const SIDE: i32 = 16;
pub(super) const PAGE_CELLS: usize = (SIDE * SIDE) as usize;

/// The corner of the square page that holds `cell`, and the cell's place in that page.
#[inline]
pub(super) fn page_of(cell: Cell) -> (Cell, usize) {
    let (x, z) = (cell.x & (SIDE - 1), cell.z & (SIDE - 1));
    (Cell::new(cell.x - x, cell.y, cell.z - z), (z * SIDE + x) as usize)
}

/// Whether all its neighbours are on its own page.
#[inline]
pub(super) fn is_inside_its_page(cell: Cell) -> bool {
    [cell.x, cell.z].iter().all(|axis| (1..SIDE - 1).contains(&(axis & (SIDE - 1))))
}

pub(super) type NodeId = u32;

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub cost: Cost,
    /// The start is its own parent.
    pub parent: NodeId,
    pub settled: bool,
}

/// What one search knows of each cell. Pages are handed out as the search arrives, so the work and
/// memory follow the cells visited, wherever they lie.
#[derive(Debug, Default)]
pub(super) struct Nodes {
    nodes: Vec<Node>,
    corners: Vec<Cell>,
    first_of_page: FxHashMap<Cell, NodeId>,
}

impl Nodes {
    pub fn clear(&mut self) {
        self.nodes.clear();
        // Clearing the table outright would cost as much as the largest search so far.
        for corner in self.corners.drain(..) {
            self.first_of_page.remove(&corner);
        }
    }

    pub fn id(&mut self, cell: Cell) -> NodeId {
        let (corner, place) = page_of(cell);
        let first = *self.first_of_page.entry(corner).or_insert_with(|| {
            let first = self.nodes.len();
            let unvisited = Node { cost: Cost::ENDLESS, parent: 0, settled: false };
            self.nodes.resize(first + PAGE_CELLS, unvisited);
            self.corners.push(corner);
            first as NodeId
        });
        first + place as NodeId
    }

    /// The id of `to`, which lies one step in `direction` from node `from`.
    #[inline(always)]
    pub fn id_beside(&mut self, from: NodeId, direction: Direction, to: Cell) -> NodeId {
        let (dx, dz) = direction.offset();
        let crosses = |step: i32, arrival: i32| {
            step != 0 && arrival & (SIDE - 1) == if step > 0 { 0 } else { SIDE - 1 }
        };
        if crosses(dx, to.x) || crosses(dz, to.z) {
            self.id(to)
        } else {
            from.wrapping_add_signed(dz * SIDE + dx)
        }
    }

    /// The id of `cell`, if the search has come near it.
    pub fn find(&self, cell: Cell) -> Option<NodeId> {
        let (corner, place) = page_of(cell);
        Some(self.first_of_page.get(&corner)? + place as NodeId)
    }

    #[inline(always)]
    pub fn cell(&self, id: NodeId) -> Cell {
        let corner = self.corners[id as usize / PAGE_CELLS];
        let place = (id as usize % PAGE_CELLS) as i32;
        Cell::new(corner.x + place % SIDE, corner.y, corner.z + place / SIDE)
    }

    #[inline(always)]
    pub fn get(&self, id: NodeId) -> Node {
        self.nodes[id as usize]
    }

    #[inline(always)]
    pub fn get_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id as usize]
    }
}
