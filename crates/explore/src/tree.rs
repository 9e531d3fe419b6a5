//! Routes as a tree of shared beginnings.

use std::iter::successors;

use playproof_search::branch::Route;
use playproof_search::pilot::{Segment, extend};
use rustc_hash::FxHashMap;

use crate::Move;
use crate::corpus::{Find, Routes, each_move};

/// A node for each step. The first stands for the start.
pub struct Tree(Vec<Node>);

#[derive(Default)]
struct Node {
    parent: Option<usize>,
    last: Move,
    children: Vec<usize>,
    /// Whether a route ends here. A replay looks at the game there, and so sees the same lines.
    is_end: bool,
    finds: Vec<Find>,
}

impl Default for Tree {
    fn default() -> Self {
        Self(vec![Node::default()])
    }
}

impl Tree {
    fn child(&mut self, parent: usize, next: &Move) -> usize {
        let known = self.0[parent].children.iter().copied().find(|it| self.0[*it].last == *next);
        known.unwrap_or_else(|| {
            let place = self.0.len();
            self.0[parent].children.push(place);
            self.0.push(Node { parent: Some(parent), last: next.clone(), ..Node::default() });
            place
        })
    }

    pub fn steps(&self) -> usize {
        self.0.len()
    }

    /// Ends a route at `node`.
    pub fn note(&mut self, node: usize, find: Find) {
        self.0[node].is_end = true;
        self.0[node].finds.push(find);
    }

    /// Adds a route from the start.
    pub fn add<'a>(&mut self, moves: impl Iterator<Item = &'a Move>, find: Find) {
        let end = moves.fold(0, |node, next| self.child(node, next));
        self.note(end, find);
    }

    /// Adds branches without their first `opening` moves, and reads what they share only once.
    pub fn add_branches(&mut self, routes: &[(Route, Find)], opening: usize) {
        let mut known = FxHashMap::from_iter([(Route::default().id(), (0, 0))]);
        for (route, find) in routes {
            let earlier = successors(Some(route), |it| Some(it.split_last()?.0));
            let new: Vec<&Route> = earlier.take_while(|it| !known.contains_key(&it.id())).collect();
            for part in new.into_iter().rev() {
                let Some((before, last)) = part.split_last() else { continue };
                let (node, length): (usize, usize) = known[&before.id()];
                let node = if length < opening { node } else { self.child(node, last) };
                known.insert(part.id(), (node, length + 1));
            }
            self.note(known[&route.id()].0, find.clone());
        }
    }

    /// A move that doesn't fit becomes a wait, as one that the game refuses does. It gives the
    /// node at the end of each.
    pub fn add_segments(
        &mut self,
        segments: &[Segment],
        fits: impl Fn(&Move) -> bool,
    ) -> Vec<usize> {
        let mut ends: Vec<usize> = Vec::new();
        for Segment { after, moves } in segments {
            let start = after.map_or(0, |after| ends[after]);
            let moves = each_move(moves).map(|next| if fits(next) { next } else { &None });
            let end = moves.fold(start, |node, next| self.child(node, next));
            self.0[end].is_end = true;
            ends.push(end);
        }
        ends
    }

    pub fn leaves(&self) -> Vec<usize> {
        (1..self.0.len()).filter(|node| self.0[*node].children.is_empty()).collect()
    }

    pub fn routes(mut self) -> Routes {
        let (segments, ends) = self.cut(self.leaves());
        let finds = ends.into_iter().enumerate().flat_map(|(place, end)| {
            std::mem::take(&mut self.0[end].finds).into_iter().map(move |find| (place, find))
        });
        Routes { segments, finds: finds.collect() }
    }

    /// The segments that lead to each of `tips` in turn, and the node at which each ends. Following
    /// one route to its tip before the next keeps the returns few.
    pub fn cut(&self, tips: Vec<usize>) -> (Vec<Segment>, Vec<usize>) {
        let (mut segments, mut ends) = (Vec::new(), Vec::new());
        let mut places = FxHashMap::from_iter([(0, None)]);
        for tip in tips {
            let lineage = successors(Some(tip), |node| self.0[*node].parent);
            let new: Vec<usize> = lineage.take_while(|node| !places.contains_key(node)).collect();
            let mut after = new.last().and_then(|first| places[&self.0[*first].parent?]);
            let mut moves = Vec::new();
            for index in new.into_iter().rev() {
                let node = &self.0[index];
                extend(&mut moves, &node.last);
                if node.is_end || node.children.len() != 1 {
                    segments.push(Segment { after, moves: std::mem::take(&mut moves) });
                    after = Some(ends.len());
                    places.insert(index, after);
                    ends.push(index);
                }
            }
        }
        (segments, ends)
    }
}
