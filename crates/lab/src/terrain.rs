//! Walls, floors and ramps: where one can stand, and where each move leads.

use playproof_protocol::{Cell, Direction, Tile};

pub(crate) const SIDES: [Direction; 4] =
    [Direction::East, Direction::South, Direction::West, Direction::North];

pub(crate) const WALL: u8 = 1;
/// A floor or a ramp, which also hides what is below it.
pub(crate) const SLAB: u8 = 2;
/// A door's own cell, or the gap above it.
pub(crate) const DOORWAY: u8 = 4;
const RAMP: u8 = 8;
const GROUND: u8 = 16;
const THING: u8 = 32;
/// The top two bits hold a ramp's direction.
const RISE_SHIFT: u8 = 6;

/// The side of the square blocks in which sets of cells are stored, one word each.
pub(crate) const BLOCK: i32 = 8;

/// The level's box, with a rim of one cell on each side and a layer on top for the tops of walls.
pub(crate) struct Terrain {
    size: Cell,
    flags: Vec<u8>,
    /// Two bits for each side: 0 for no way out, else 2 plus the change of layer.
    exits: Vec<u8>,
    /// The ground cells of each block.
    ground: Vec<u64>,
    /// The layers that have any ground.
    storeys: Vec<i32>,
}

impl Terrain {
    pub fn new(content: Cell) -> Self {
        let size = Cell::new(content.x + 2, content.y + 1, content.z + 2);
        let cells = (size.x * size.y * size.z) as usize;
        let (flags, exits) = (vec![0; cells], vec![0; cells]);
        Self { size, flags, exits, ground: Vec::new(), storeys: Vec::new() }
    }

    pub fn add_wall(&mut self, cell: Cell) {
        self.mark(cell, WALL);
    }

    pub fn add_floor(&mut self, cell: Cell) {
        self.mark(cell, SLAB);
    }

    pub fn add_ramp(&mut self, cell: Cell, rise: Direction) {
        if self.rise(cell).is_none() {
            self.mark(cell, SLAB | RAMP | (rise as u8) << RISE_SHIFT);
        }
    }

    pub fn add_thing(&mut self, cell: Cell, is_door: bool) {
        self.mark(cell, THING);
        if is_door {
            self.mark(cell, DOORWAY);
            self.mark(raised(cell, 1), DOORWAY);
        }
    }

    /// Works out ground and exits, once everything is added.
    ///
    /// Ground spreads from floors, ramps and things, which leaves out the tops of walls that nobody
    /// can get onto. They would double the map that agents have to keep.
    pub fn finish(&mut self) {
        self.ground = vec![0; self.words()];
        let (size, mut open) = (self.size, Vec::new());
        for y in 0..size.y {
            for cell in
                (0..size.z - 2).flat_map(|z| (0..size.x - 2).map(move |x| Cell::new(x, y, z)))
            {
                if self.flags(cell) & (SLAB | THING) != 0 && self.has_footing(cell) {
                    self.spread_ground(cell, &mut open);
                }
            }
        }
        let layers = self.ground.chunks(self.words() / size.y as usize).zip(0..);
        self.storeys =
            layers.filter(|(words, _)| words.iter().any(|w| *w != 0)).map(|it| it.1).collect();
    }

    fn spread_ground(&mut self, start: Cell, open: &mut Vec<Cell>) {
        open.push(start);
        while let Some(cell) = open.pop() {
            if self.is_ground(cell) {
                continue;
            }
            self.mark(cell, GROUND);
            let (index, bit) = (self.index(cell), self.bit(cell));
            self.ground[bit / 64] |= 1 << (bit % 64);
            for side in SIDES {
                // Where a floor lies over a ramp, only the pair that choose each other are joined.
                let is_mutual = |next: &Cell| self.meets(*next, side.opposite()) == Some(cell);
                if let Some(next) = self.meets(cell, side).filter(is_mutual) {
                    self.exits[index] |= ((next.y - cell.y + 2) as u8) << (2 * side as u8);
                    open.extend((!self.is_ground(next)).then_some(next));
                }
            }
        }
    }

    fn has_footing(&self, cell: Cell) -> bool {
        (self.flags(cell) & SLAB != 0 || self.is_wall(raised(cell, -1)))
            && !self.is_wall(cell)
            && !self.is_wall(raised(cell, 1))
    }

    fn rise(&self, cell: Cell) -> Option<Direction> {
        let flags = self.flags(cell);
        (flags & RAMP != 0).then(|| SIDES[usize::from(flags >> RISE_SHIFT)])
    }

    /// The height of a cell's edge. The flanks of a ramp have none.
    fn edge(&self, cell: Cell, side: Direction) -> Option<i32> {
        match self.rise(cell) {
            Some(rise) if rise == side => Some(cell.y + 1),
            Some(rise) if rise != side.opposite() => None,
            _ => Some(cell.y),
        }
    }

    /// The cell whose edge lies along this one's.
    fn meets(&self, cell: Cell, side: Direction) -> Option<Cell> {
        let beside = cell.toward(side);
        let Some(height) = self.edge(cell, side) else {
            return (self.has_footing(beside) && self.rise(beside) == self.rise(cell))
                .then_some(beside);
        };
        [height, height - 1].map(|y| Cell { y, ..beside }).into_iter().find(|next| {
            self.has_footing(*next) && self.edge(*next, side.opposite()) == Some(height)
        })
    }

    /// Where a move from `cell` leads, whatever stands there.
    #[inline]
    pub fn exit(&self, cell: Cell, side: Direction) -> Option<Cell> {
        let code = self.exits[self.index(cell)] >> (2 * side as u8) & 3;
        (code != 0).then(|| raised(cell.toward(side), i32::from(code) - 2))
    }

    /// A ground cell as agents are told of it.
    pub fn tile(&self, cell: Cell) -> Tile {
        let is_closed = |side: &Direction| {
            let beside = cell.toward(*side);
            self.exit(cell, *side) != Some(beside) && self.is_ground(beside)
        };
        SIDES.into_iter().filter(is_closed).fold(Tile::FLOOR, Tile::closed_to)
    }

    #[inline]
    pub fn is_ground(&self, cell: Cell) -> bool {
        self.flags(cell) & GROUND != 0
    }

    pub fn is_wall(&self, cell: Cell) -> bool {
        self.flags(cell) & WALL != 0
    }

    /// Whether any entity starts here.
    #[inline]
    pub fn has_thing(&self, cell: Cell) -> bool {
        self.flags(cell) & THING != 0
    }

    /// The flags of a cell on any layer, within the rim.
    #[inline]
    pub fn flags(&self, cell: Cell) -> u8 {
        if (0..self.size.y).contains(&cell.y) { self.flags[self.index(cell)] } else { 0 }
    }

    fn mark(&mut self, cell: Cell, flags: u8) {
        let index = self.index(cell);
        self.flags[index] |= flags;
    }

    #[inline]
    pub fn index(&self, cell: Cell) -> usize {
        ((cell.y * self.size.z + cell.z + 1) * self.size.x + cell.x + 1) as usize
    }

    pub fn storeys(&self) -> &[i32] {
        &self.storeys
    }

    /// How many blocks there are along x and z.
    #[inline]
    pub fn blocks(&self) -> (i32, i32) {
        ((self.size.x + BLOCK - 1) / BLOCK, (self.size.z + BLOCK - 1) / BLOCK)
    }

    /// How many words a set of cells takes.
    pub fn words(&self) -> usize {
        let (across, down) = self.blocks();
        (across * down * self.size.y) as usize
    }

    /// The number of the block that holds this cell's column, counted in rows.
    #[inline]
    pub fn block(&self, cell: Cell) -> usize {
        ((cell.z + 1) / BLOCK * self.blocks().0 + (cell.x + 1) / BLOCK) as usize
    }

    /// The word that holds a block on layer `y`.
    #[inline]
    pub fn word(&self, block: usize, y: i32) -> usize {
        let (across, down) = self.blocks();
        (y * across * down) as usize + block
    }

    /// A cell's place in a set of cells.
    #[inline]
    pub fn bit(&self, cell: Cell) -> usize {
        let within = (cell.z + 1) % BLOCK * BLOCK + (cell.x + 1) % BLOCK;
        self.word(self.block(cell), cell.y) * 64 + within as usize
    }

    #[inline]
    pub fn ground_in(&self, word: usize) -> u64 {
        self.ground[word]
    }

    /// The cell of a block's first bit on layer `y`.
    #[inline]
    pub fn corner(&self, block: usize, y: i32) -> Cell {
        let across = self.blocks().0;
        Cell::new(block as i32 % across * BLOCK - 1, y, block as i32 / across * BLOCK - 1)
    }

    /// The blocks within `reach` columns of a cell, as one range for each row of blocks.
    #[inline]
    pub fn blocks_near(
        &self,
        cell: Cell,
        reach: i32,
    ) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
        let (across, down) = self.blocks();
        let span = |at: i32, blocks: i32| {
            (at + 1 - reach).max(0) / BLOCK..((at + 1 + reach) / BLOCK + 1).min(blocks)
        };
        let columns = span(cell.x, across);
        span(cell.z, down).map(move |row| {
            (row * across + columns.start) as usize..(row * across + columns.end) as usize
        })
    }
}

#[inline]
pub(crate) fn raised(cell: Cell, layers: i32) -> Cell {
    Cell { y: cell.y + layers, ..cell }
}

#[inline]
pub(crate) fn squared_distance(a: Cell, b: Cell) -> i32 {
    (a.x - b.x).pow(2) + (a.y - b.y).pow(2) + (a.z - b.z).pow(2)
}
