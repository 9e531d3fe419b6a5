use std::collections::BTreeMap;
use std::sync::LazyLock;

use playproof_protocol::{Cell, Command, Diagonals};
use rustc_hash::FxHashMap;

use super::Cost;
use super::tiles::fingerprint;

/// A one-way connection between two cells.
#[derive(Clone, Debug, PartialEq)]
pub struct GridLink {
    /// Where it starts.
    pub from: Cell,
    /// Where it ends.
    pub to: Cell,
    /// The cost of taking it, besides that of the tile at its end.
    pub cost: Cost,
    /// What to send at `from`. With none, the agent moves toward `to`.
    pub command: Option<Command>,
}

/// The links of a map, indexed for searching.
#[derive(Clone, Debug, Default)]
pub struct Links {
    by_start: FxHashMap<Cell, Vec<GridLink>>,
    /// The links that may beat walking, which distance estimates must allow for.
    shortcuts: BTreeMap<(Cell, Cell), Cost>,
    exits: FxHashMap<i32, Exits>,
    entrances: FxHashMap<i32, usize>,
}

/// A summary of the cells on one layer where links start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Exits {
    pub count: usize,
    fingerprint: u64,
}

impl Links {
    /// The empty set.
    pub fn none() -> &'static Self {
        static NONE: LazyLock<Links> = LazyLock::new(Links::default);
        &NONE
    }

    /// Adds a link, in place of any other with the same ends.
    pub fn insert(&mut self, link: GridLink) {
        self.remove(link.from, link.to);
        if link.cost < Cost::between(link.from, link.to, Diagonals::Never) {
            self.shortcuts.insert((link.from, link.to), link.cost);
        }
        *self.entrances.entry(link.to.y).or_default() += 1;
        let siblings = self.by_start.entry(link.from).or_default();
        if siblings.is_empty() {
            let exits = self.exits.entry(link.from.y).or_default();
            exits.count += 1;
            exits.fingerprint ^= fingerprint(link.from, 0);
        }
        siblings.push(link);
    }

    /// Removes the link with these ends, if there is one.
    pub fn remove(&mut self, from: Cell, to: Cell) {
        let Some(siblings) = self.by_start.get_mut(&from) else { return };
        let Some(index) = siblings.iter().position(|link| link.to == to) else { return };
        siblings.remove(index);
        self.shortcuts.remove(&(from, to));
        *self.entrances.entry(to.y).or_default() -= 1;
        if siblings.is_empty() {
            self.by_start.remove(&from);
            let exits = self.exits.entry(from.y).or_default();
            exits.count -= 1;
            exits.fingerprint ^= fingerprint(from, 0);
        }
    }

    /// The links that start at `cell`.
    #[inline]
    pub fn starting_at(&self, cell: Cell) -> &[GridLink] {
        self.by_start.get(&cell).map_or(&[], Vec::as_slice)
    }

    /// The link with these ends.
    pub fn get(&self, from: Cell, to: Cell) -> Option<&GridLink> {
        self.starting_at(from).iter().find(|link| link.to == to)
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.by_start.is_empty()
    }

    pub(super) fn shortcuts(&self) -> impl Iterator<Item = (Cell, Cell, Cost)> {
        self.shortcuts.iter().map(|(&(from, to), &cost)| (from, to, cost))
    }

    pub(super) fn exits(&self, layer: i32) -> Exits {
        self.exits.get(&layer).copied().unwrap_or_default()
    }

    pub(super) fn entrances(&self, layer: i32) -> usize {
        self.entrances.get(&layer).copied().unwrap_or_default()
    }
}
