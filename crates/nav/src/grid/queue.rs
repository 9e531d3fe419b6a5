use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Cost;
use super::nodes::NodeId;

/// A radix heap. It is fast while no key is less than the last one popped, which holds for A* with
/// a consistent estimate. Among equal keys the newest comes first, so ties run toward the goal.
#[derive(Debug)]
pub(super) struct Queue {
    floor: u64,
    /// The nodes whose key is `floor`.
    ready: Vec<NodeId>,
    /// Bucket `i` holds the keys whose highest difference from `floor` is bit `i`.
    buckets: [Vec<(u64, NodeId)>; 64],
    filled: u64,
    /// The keys below `floor`, which only an inflated estimate gives.
    early: BinaryHeap<Reverse<(u64, NodeId)>>,
}

impl Default for Queue {
    fn default() -> Self {
        Self {
            floor: 0,
            ready: Vec::new(),
            buckets: [const { Vec::new() }; 64],
            filled: 0,
            early: BinaryHeap::new(),
        }
    }
}

impl Queue {
    pub fn clear(&mut self) {
        self.floor = 0;
        self.ready.clear();
        self.early.clear();
        while self.filled != 0 {
            self.buckets[self.filled.trailing_zeros() as usize].clear();
            self.filled &= self.filled - 1;
        }
    }

    #[inline(always)]
    pub fn push(&mut self, Cost(key): Cost, node: NodeId) {
        if key < self.floor {
            return self.early.push(Reverse((key, node)));
        }
        match (key ^ self.floor).checked_ilog2() {
            None => self.ready.push(node),
            Some(bit) => {
                self.buckets[bit as usize].push((key, node));
                self.filled |= 1 << bit;
            }
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<NodeId> {
        if !self.early.is_empty() {
            return self.early.pop().map(|Reverse((_, node))| node);
        }
        if self.ready.is_empty() && self.filled != 0 {
            self.raise_floor();
        }
        self.ready.pop()
    }

    fn raise_floor(&mut self) {
        let lowest = self.filled.trailing_zeros() as usize;
        self.filled &= self.filled - 1;
        let mut bucket = std::mem::take(&mut self.buckets[lowest]);
        self.floor = bucket.iter().fold(u64::MAX, |least, &(key, _)| least.min(key));
        for (key, node) in bucket.drain(..) {
            self.push(Cost(key), node);
        }
        self.buckets[lowest] = bucket;
    }
}
