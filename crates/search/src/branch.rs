//! The moves of one branch. Branches share what they have in common.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::moves::Move;

/// The moves from a reset. A clone is cheap.
#[derive(Clone, Default)]
pub struct Route(Option<Arc<Link>>);

struct Link {
    before: Route,
    last: Move,
    leads_to_goal: AtomicBool,
}

impl Route {
    /// Adds a move.
    pub fn push(&mut self, last: Move) {
        let (before, leads_to_goal) = (std::mem::take(self), AtomicBool::new(false));
        self.0 = Some(Arc::new(Link { before, last, leads_to_goal }));
    }

    /// The same for this route and its clones alone, while any of them lives.
    pub fn id(&self) -> usize {
        self.0.as_ref().map_or(0, |link| Arc::as_ptr(link).addr())
    }

    /// The route before its last move, and that move.
    pub fn split_last(&self) -> Option<(&Route, &Move)> {
        self.0.as_ref().map(|link| (&link.before, &link.last))
    }

    fn backward(&self) -> impl Iterator<Item = &Link> {
        std::iter::successors(self.0.as_deref(), |link| link.before.0.as_deref())
    }

    /// Notes that the goal can be met from its end, and so from every moment on it.
    pub fn mark_as_leading_to_goal(&self) {
        _ = self.backward().find(|link| link.leads_to_goal.swap(true, Ordering::Relaxed));
    }

    /// Whether it has been marked so.
    pub fn leads_to_goal(&self) -> bool {
        self.0.as_ref().is_some_and(|link| link.leads_to_goal.load(Ordering::Relaxed))
    }

    /// From the reset on.
    pub fn moves(&self) -> Vec<Move> {
        let mut moves: Vec<Move> = self.backward().map(|link| link.last.clone()).collect();
        moves.reverse();
        moves
    }
}

/// Dropping a long route link by link keeps it off the stack.
impl Drop for Link {
    fn drop(&mut self) {
        while let Some(mut before) = self.before.0.take().and_then(Arc::into_inner) {
            self.before = std::mem::take(&mut before.before);
        }
    }
}
