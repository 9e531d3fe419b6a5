//! The level's entities as they start, and ways to find them. A thing is known by its index.

use std::collections::HashMap;
use std::ops::Range;

use playproof_protocol::{Cell, Text};

use crate::terrain::Terrain;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    Door,
    Button,
    Flag,
    Fire,
    Monster,
    Chair,
    Table,
    Bookcase,
    Desk,
    Screen,
    Agent,
    Npc,
    Waypoint,
}

impl Sort {
    /// In the order of declaration, which is also that of the description's kinds.
    pub const ALL: [Self; 13] = [
        Self::Door,
        Self::Button,
        Self::Flag,
        Self::Fire,
        Self::Monster,
        Self::Chair,
        Self::Table,
        Self::Bookcase,
        Self::Desk,
        Self::Screen,
        Self::Agent,
        Self::Npc,
        Self::Waypoint,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Door => "door",
            Self::Button => "button",
            Self::Flag => "flag",
            Self::Fire => "fire",
            Self::Monster => "monster",
            Self::Chair => "chair",
            Self::Table => "table",
            Self::Bookcase => "bookcase",
            Self::Desk => "desk",
            Self::Screen => "screen",
            Self::Agent => "agent",
            Self::Npc => "npc",
            Self::Waypoint => "waypoint",
        }
    }

    pub fn is_solid(self) -> bool {
        matches!(self, Self::Chair | Self::Table | Self::Bookcase | Self::Desk | Self::Screen)
    }

    pub fn is_creature(self) -> bool {
        matches!(self, Self::Monster | Self::Npc)
    }

    pub fn moves(self) -> bool {
        self == Self::Agent || self.is_creature()
    }
}

/// Red, green and blue.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Colour(pub [u8; 3]);

impl Colour {
    pub const WHITE: Self = Self([255; 3]);

    /// Both lights together.
    pub fn mixed(self, other: Self) -> Self {
        Self(std::array::from_fn(|channel| self.0[channel].saturating_add(other.0[channel])))
    }

    /// `#RRGGBB`. It is made on every step, which is too often for `format!`.
    pub fn text(self) -> Text {
        let digits = self.0.into_iter().flat_map(|channel| [channel >> 4, channel & 15]);
        let digits = digits.map(|digit| char::from(b"0123456789ABCDEF"[usize::from(digit)]));
        std::iter::once('#').chain(digits).collect()
    }
}

#[derive(Debug)]
pub(crate) struct Thing {
    pub id: Text,
    pub sort: Sort,
    /// Where it starts.
    pub cell: Cell,
    pub starts_open: bool,
    pub is_finish: bool,
    /// Of a colour button.
    pub colour: Option<Colour>,
    /// What a button acts on, or a walker's patrol in order.
    pub targets: Vec<usize>,
    /// The buttons linked to a screen.
    pub inputs: Vec<usize>,
}

pub(crate) struct Things {
    pub all: Vec<Thing>,
    /// The agents, in the order of the file.
    pub agents: Vec<usize>,
    /// The monsters and walkers, in the order of the file.
    pub creatures: Vec<usize>,
    by_id: HashMap<Text, usize>,
    /// What never moves, ordered by block and then by cell.
    fixed: Vec<usize>,
    /// Where each block starts in `fixed`.
    block_starts: Vec<usize>,
}

impl Things {
    pub fn new(all: Vec<Thing>, terrain: &Terrain) -> Self {
        let those = |wanted: fn(Sort) -> bool| -> Vec<usize> {
            (0..all.len()).filter(|index| wanted(all[*index].sort)).collect()
        };
        let mut fixed = those(|sort| !sort.moves());
        fixed.sort_by_key(|index| (terrain.block(all[*index].cell), all[*index].cell));
        let (across, down) = terrain.blocks();
        let block_starts = (0..=(across * down) as usize)
            .map(|block| fixed.partition_point(|index| terrain.block(all[*index].cell) < block))
            .collect();
        Self {
            agents: those(|sort| sort == Sort::Agent),
            creatures: those(Sort::is_creature),
            by_id: all.iter().enumerate().map(|(index, thing)| (thing.id.clone(), index)).collect(),
            fixed,
            block_starts,
            all,
        }
    }

    pub fn find(&self, id: &str) -> Option<usize> {
        self.by_id.get(id).copied()
    }

    /// The fixed things in a run of blocks.
    #[inline]
    pub fn in_blocks(&self, blocks: Range<usize>) -> &[usize] {
        &self.fixed[self.block_starts[blocks.start]..self.block_starts[blocks.end]]
    }

    /// The fixed things in a cell.
    #[inline]
    pub fn at(&self, cell: Cell, terrain: &Terrain) -> &[usize] {
        if !terrain.has_thing(cell) {
            return &[];
        }
        let block = terrain.block(cell);
        let near = self.in_blocks(block..block + 1);
        let from = &near[near.partition_point(|index| self.all[*index].cell < cell)..];
        &from[..from.partition_point(|index| self.all[*index].cell == cell)]
    }
}
