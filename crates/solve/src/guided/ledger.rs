//! What the guided stage has done, and what it has given up on.

use std::collections::{BTreeMap, BTreeSet};

use super::board::Want;
use crate::bits::Bits;

/// A want is given up once it has been planned for this often with nothing learnt in between.
const MOST_ATTEMPTS: u32 = 4;

#[derive(Clone, Default)]
pub struct Deeds {
    pub operated: Bits,
    pub touched: Bits,
}

#[derive(Clone, Default)]
pub struct Ledger {
    /// What has been done on any branch, and on this one.
    pub ever: Deeds,
    pub here: Deeds,
    /// The kinds of state in which the condition might have held, but didn't.
    pub audited: BTreeSet<u128>,
    pub dropped: BTreeSet<Want>,
    /// The switches that the game keeps refusing, and those that it refused from a doorway.
    pub jammed: Bits,
    pub not_from_doorways: Bits,
    attempts: BTreeMap<Want, (usize, u32)>,
}

impl Ledger {
    /// Counts a plan for `want`, and gives how many came before it since `learnt` last grew.
    pub fn attempt(&mut self, want: Want, learnt: usize) -> u32 {
        let (then, count) = self.attempts.entry(want).or_insert((learnt, 0));
        *count = if std::mem::replace(then, learnt) == learnt { *count + 1 } else { 1 };
        if *count >= MOST_ATTEMPTS {
            self.dropped.insert(want);
        }
        *count - 1
    }

    /// Gives each want that was given up on a new chance.
    pub fn forgive(&mut self) {
        self.dropped.clear();
        self.attempts.clear();
    }

    /// Whether all went as planned, so that running out of wants means something.
    pub fn is_clean(&self) -> bool {
        self.audited.is_empty() && self.dropped.is_empty() && self.jammed.is_empty()
    }
}
