//! What the agent knows of one level.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use playproof::Text;
use playproof::game::{Cell, Direction, Tile};

use crate::adapter::index;
use crate::nle::CELLS;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Ground {
    #[default]
    Unknown,
    /// Rock, water, or anything else that can't be entered and isn't a wall.
    Rock,
    Wall,
    Floor,
    Door,
}

#[derive(Clone, Copy, Default)]
pub struct Spot {
    pub ground: Ground,
    pub is_visited: bool,
    pub is_locked: bool,
    /// Whether a notice here says that the shop next to it is closed.
    pub has_notice: bool,
    /// Whether something here has a price.
    pub is_shop: bool,
    /// The ways out that have proved shut, a bit for each direction.
    pub shut: u8,
    /// For how many turns it has been searched from next to it.
    pub searched: u16,
}

#[derive(Clone, Copy)]
pub struct Stairs {
    pub is_down: bool,
    /// The layer at the other end, once they have been taken.
    pub leads_to: Option<i32>,
    /// Whether no way led to them when the agent left their level.
    pub is_cut_off: bool,
}

impl Stairs {
    pub fn new(is_down: bool) -> Self {
        Self { is_down, leads_to: None, is_cut_off: false }
    }
}

#[derive(Clone)]
pub struct Chart {
    pub spots: Vec<Spot>,
    pub stairs: BTreeMap<Cell, Stairs>,
    pub depth: i64,
    pub turns_spent: i64,
    /// How many of those have passed since it last showed new ground.
    pub fruitless_turns: i64,
    /// Whether the way down is barred, as on the quest's first level without the leader's leave.
    pub is_sealed: bool,
    /// Whether there may be a watch, which minds broken doors and dry fountains.
    pub is_policed: bool,
    /// What lay on top of each pile when the agent last looked through it.
    pub inspected: BTreeMap<Cell, Text>,
    /// Where a monster that is best left alone was seen, and when. Forgetting it as soon as it is
    /// out of sight would make the agent swing between two ways.
    pub prickles: BTreeMap<Cell, i64>,
    /// Where a peaceful monster wouldn't make way, and when.
    pub blockades: BTreeMap<Cell, i64>,
    /// The corpses, each with the turn of its death if the agent saw that.
    pub corpses: BTreeMap<Cell, (Text, Option<i64>)>,
}

/// The branches of the dungeon, as the hundreds of a layer.
pub const MINES: i32 = 2;
pub const SOKOBAN: i32 = 4;
/// The levels of the Mines on which the town may be.
pub const TOWN_LEVELS: RangeInclusive<i32> = 3..=4;

/// The branch of a layer, and its level there.
pub fn branch_and_level(layer: i32) -> (i32, i32) {
    (-layer / 100, -layer % 100)
}

impl Ground {
    pub fn of(tile: Tile) -> Self {
        match tile {
            Tile::FLOOR => Self::Floor,
            Tile::WALL => Self::Wall,
            _ if tile.walkable => Self::Door,
            _ => Self::Rock,
        }
    }

    pub fn is_walkable(self) -> bool {
        matches!(self, Self::Floor | Self::Door)
    }
}

impl Chart {
    pub fn new(depth: i64) -> Self {
        let (stairs, inspected, prickles, blockades, corpses) = Default::default();
        let spots = vec![Spot::default(); CELLS];
        Self {
            spots,
            stairs,
            depth,
            turns_spent: 0,
            fruitless_turns: 0,
            is_sealed: false,
            is_policed: false,
            inspected,
            prickles,
            blockades,
            corpses,
        }
    }

    /// Beyond the map there is rock.
    pub fn spot(&self, cell: Cell) -> Spot {
        index(cell).map_or(Spot { ground: Ground::Rock, ..Spot::default() }, |at| self.spots[at])
    }

    pub fn mark(&mut self, cell: Cell, change: impl FnOnce(&mut Spot)) {
        index(cell).map(|at| &mut self.spots[at]).map(change);
    }

    pub fn around(&self, cell: Cell) -> impl Iterator<Item = Spot> {
        Direction::ALL.into_iter().map(move |way| self.spot(cell.toward(way)))
    }

    /// Whether standing there would show something new.
    pub fn is_frontier(&self, cell: Cell) -> bool {
        !self.spot(cell).is_visited && self.around(cell).any(|it| it.ground == Ground::Unknown)
    }

    /// Whether a corridor or a doorway leads there and no further.
    pub fn is_dead_end(&self, cell: Cell) -> bool {
        let sides = || self.around(cell).take(4);
        sides().filter(|it| it.ground.is_walkable()).count() <= 1
            && self.around(cell).filter(|it| it.ground.is_walkable()).count() <= 3
            && sides().any(|it| it.ground == Ground::Rock)
    }

    pub fn count_stairs(&self, is_down: bool) -> usize {
        self.stairs.values().filter(|it| it.is_down == is_down).count()
    }
}
