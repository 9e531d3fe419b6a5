//! The moves of one branch. Branches share what they have in common.

use std::cell::Cell;
use std::rc::Rc;

use crate::Move;

#[derive(Clone, Default)]
pub struct Route(Option<Rc<Link>>);

struct Link {
    before: Route,
    last: Move,
    leads_to_goal: Cell<bool>,
}

impl Route {
    pub fn push(&mut self, last: Move) {
        let (before, leads_to_goal) = (std::mem::take(self), Cell::new(false));
        self.0 = Some(Rc::new(Link { before, last, leads_to_goal }));
    }

    /// The same for this route and its clones alone, while any of them lives.
    pub fn id(&self) -> usize {
        self.0.as_ref().map_or(0, |link| Rc::as_ptr(link).addr())
    }

    pub fn split_last(&self) -> Option<(&Route, &Move)> {
        self.0.as_ref().map(|link| (&link.before, &link.last))
    }

    fn backward(&self) -> impl Iterator<Item = &Link> {
        std::iter::successors(self.0.as_deref(), |link| link.before.0.as_deref())
    }

    /// Notes that the goal can be met from its end, and so from every moment on it.
    pub fn mark_as_leading_to_goal(&self) {
        _ = self.backward().find(|link| link.leads_to_goal.replace(true));
    }

    pub fn leads_to_goal(&self) -> bool {
        self.0.as_ref().is_some_and(|link| link.leads_to_goal.get())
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
        while let Some(mut before) = self.before.0.take().and_then(Rc::into_inner) {
            self.before = std::mem::take(&mut before.before);
        }
    }
}
