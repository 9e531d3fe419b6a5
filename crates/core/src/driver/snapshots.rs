//! Which of a game's snapshots are kept. Each lies in its segment, and so goes when that does.

use std::sync::{Arc, Weak};

use playproof_protocol::Snapshot;

use super::trail::Segment;

pub(super) struct Snapshots {
    pub most: usize,
    holders: Vec<Weak<Segment>>,
    uses: u64,
}

impl Snapshots {
    pub fn new(most: usize) -> Self {
        Self { most, holders: Vec::new(), uses: 0 }
    }

    pub fn get(&mut self, segment: &Segment) -> Option<Snapshot> {
        let mut kept = segment.snapshot();
        let (snapshot, last_use) = kept.as_mut()?;
        self.uses += 1;
        *last_use = self.uses;
        Some(snapshot.clone())
    }

    pub fn insert(&mut self, segment: &Arc<Segment>, snapshot: Snapshot) {
        self.uses += 1;
        *segment.snapshot() = Some((snapshot, self.uses));
        self.holders.push(Arc::downgrade(segment));
    }

    /// Drops the least recently used, an eighth at a time so that sorting them is rare. That of a
    /// branch's first bookmark stays: going back past it takes a reset, which drops them all.
    pub fn make_room(&mut self) {
        let most = self.most.max(2);
        if self.holders.len() < most {
            return;
        }
        let mut alive: Vec<_> = self.holders.drain(..).filter_map(|it| it.upgrade()).collect();
        alive.sort_by_cached_key(|it| (it.is_first(), it.snapshot().as_ref().map(|kept| kept.1)));
        let surplus = alive.len().saturating_sub(most - most.div_ceil(8));
        alive.drain(..surplus).for_each(|segment| *segment.snapshot() = None);
        self.holders.extend(alive.iter().map(Arc::downgrade));
    }

    pub fn clear(&mut self) {
        let alive = self.holders.drain(..).filter_map(|holder| holder.upgrade());
        alive.for_each(|segment| *segment.snapshot() = None);
    }
}
