//! A log that goes back when a search does.

use std::collections::BTreeMap;
use std::sync::Arc;

/// The items of the branch that play is on. It follows an observer's `saved`, `restored` and
/// `forgotten`.
#[derive(Debug)]
pub struct Branching<T> {
    /// What no checkpoint can undo.
    settled: Vec<T>,
    /// What lies between that and the checkpoint last saved or restored.
    tip: Branch<T>,
    since: Vec<T>,
    checkpoints: BTreeMap<u64, Branch<T>>,
}

type Branch<T> = Option<Arc<Stretch<T>>>;

#[derive(Debug)]
struct Stretch<T> {
    before: Branch<T>,
    items: Vec<T>,
}

impl<T> Default for Branching<T> {
    fn default() -> Self {
        Self { settled: Vec::new(), tip: None, since: Vec::new(), checkpoints: BTreeMap::new() }
    }
}

impl<T: Clone> Branching<T> {
    /// Where to add items.
    #[inline]
    pub fn end(&mut self) -> &mut Vec<T> {
        if self.checkpoints.is_empty() { &mut self.settled } else { &mut self.since }
    }

    /// The items that every branch shares, for the caller to take.
    pub fn settled(&mut self) -> &mut Vec<T> {
        &mut self.settled
    }

    /// Makes the present end the checkpoint `id`.
    pub fn saved(&mut self, id: u64) {
        if !self.since.is_empty() {
            let items = std::mem::take(&mut self.since);
            self.tip = Some(Arc::new(Stretch { before: self.tip.take(), items }));
        }
        self.checkpoints.insert(id, self.tip.clone());
    }

    /// Goes on from the checkpoint `id`.
    pub fn restored(&mut self, id: u64) {
        if let Some(branch) = self.checkpoints.get(&id) {
            self.tip = branch.clone();
            self.since.clear();
        }
    }

    /// Gives up the checkpoint `id`.
    pub fn forgotten(&mut self, id: u64) {
        if self.checkpoints.remove(&id).is_some() && self.checkpoints.is_empty() {
            self.settle();
        }
    }

    /// Gives up all checkpoints, so that the present branch is the settled one.
    pub fn settle(&mut self) {
        self.checkpoints.clear();
        let tip = self.tip.take();
        let stretches: Vec<_> =
            std::iter::successors(tip.as_deref(), |it| it.before.as_deref()).collect();
        stretches.iter().rev().for_each(|it| self.settled.extend_from_slice(&it.items));
        self.settled.append(&mut self.since);
    }
}

/// Dropping a deep branch link by link keeps it off the stack.
impl<T> Drop for Stretch<T> {
    fn drop(&mut self) {
        while let Some(mut before) = self.before.take().and_then(Arc::into_inner) {
            self.before = before.before.take();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn play_goes_on_from_a_checkpoint_on_another_branch() {
        let mut log = Branching::default();
        log.end().push('a');
        log.saved(1);
        log.end().push('b');
        log.saved(2);
        log.restored(1);
        log.end().push('c');
        log.saved(3);
        log.restored(2);
        log.end().push('d');
        assert_eq!(*log.settled(), ['a']);
        [2, 1, 3].into_iter().for_each(|id| log.forgotten(id));
        log.end().push('e');
        assert_eq!(*log.settled(), ['a', 'b', 'd', 'e']);
    }

    #[test]
    fn a_very_deep_branch_fits_the_stack() {
        let mut log = Branching::default();
        for id in 0..200_000 {
            log.end().push(id);
            log.saved(id);
        }
        log.settle();
        assert!(log.settled().iter().copied().eq(0..200_000));
    }
}
