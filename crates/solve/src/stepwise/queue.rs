//! The states that wait for their moves to be held for one length of time.

use std::collections::BTreeMap;

use playproof_core::episode::Checkpoint;
use playproof_search::moves::Move;

/// The least comes first.
pub type Rank = (u64, u64, u64);

/// A state, and what is left to try there.
#[derive(Clone)]
pub struct Entry {
    pub from: Checkpoint,
    pub moves: Vec<Move>,
    /// For how many steps each is held.
    pub length: u64,
    pub revisit: Option<u64>,
}

#[derive(Clone)]
pub struct Queue {
    /// How long its holds are. It also pays for the single steps that follow them up.
    pub length: u64,
    /// Whether its trials make random moves, and hold none.
    pub is_of_walks: bool,
    /// The steps that it may take, and has taken.
    share: u64,
    pub spent: u64,
    entries: BTreeMap<(Rank, u64), Entry>,
    pushed: u64,
}

impl Queue {
    pub fn new(length: u64, share: u64) -> Self {
        Self { length, is_of_walks: false, share, spent: 0, entries: BTreeMap::new(), pushed: 0 }
    }

    pub fn of_walks(length: u64, share: u64) -> Self {
        Self { is_of_walks: true, ..Self::new(length, share) }
    }

    pub fn waiting(&self) -> usize {
        self.entries.len()
    }

    /// Tells whether there was room. If not, the last in rank is dropped.
    pub fn push(&mut self, rank: Rank, mut entry: Entry, most: usize) -> bool {
        if !entry.moves.is_empty() && self.spent < self.share {
            entry.moves.reverse();
            self.pushed += 1;
            self.entries.insert((rank, self.pushed), entry);
        }
        let has_room = self.entries.len() <= most.max(1);
        if !has_room {
            self.entries.pop_last();
        }
        has_room
    }

    /// What it will have spent after its next trial, if that fits its share and the steps `left`.
    pub fn spent_after_next(&self, left: u64) -> Option<u64> {
        let length = self.entries.first_key_value()?.1.length;
        Some(self.spent + length).filter(|after| *after <= self.share && length <= left)
    }

    /// The next move, and its entry without the other moves.
    pub fn pop(&mut self) -> Option<(Entry, Move)> {
        let mut first = self.entries.first_entry()?;
        let entry = first.get_mut();
        let next = entry.moves.pop()?;
        let taken = Entry { from: entry.from.clone(), moves: Vec::new(), ..*entry };
        if entry.moves.is_empty() {
            first.remove();
        }
        Some((taken, next))
    }
}
