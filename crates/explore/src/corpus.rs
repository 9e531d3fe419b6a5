//! The routes that one exploration leaves for the next, as a tree of shared beginnings.

use std::iter::{repeat_n, successors};

use playproof_protocol::Description;
use playproof_search::branch::Route;
use playproof_search::moves::Hold;
use playproof_search::pilot::{Segment, extend};
use rustc_hash::FxHashMap;

use crate::Move;
use crate::piloted::is_piloted;

/// Other seeds' routes are left once this many steps are spent, or half of the budget.
const MOST_FOR_OTHERS: u64 = 25_000;

/// Whether exploring this game can use a corpus.
pub fn takes_corpus(game: &Description) -> bool {
    is_piloted(game) && !game.is_xr()
}

/// The routes to begin with. Each segment comes after the one that it goes on from.
#[derive(Clone, Debug, Default)]
pub struct Corpus<'a> {
    /// Those that are all replayed.
    pub own: &'a [Segment],
    /// Those of other seeds, which must leave time to search.
    pub others: Vec<&'a [Segment]>,
}

/// What came of a corpus.
#[derive(Clone, Debug, Default)]
pub struct Renewal {
    /// The routes that first reached a line, a win or a failure, and the one that got furthest.
    pub routes: Vec<Segment>,
    /// The steps spent when the seed's own routes had all been replayed, if they were.
    pub replayed_at: Option<u64>,
    /// The steps spent when a line was last new.
    pub covered_at: u64,
}

/// A corpus in the order of play.
#[derive(Default)]
pub struct Schedule {
    pub segments: Vec<Segment>,
    /// How many of them are the seed's own, and at how many steps the rest are left.
    pub own: usize,
    pub limit: u64,
}

impl Corpus<'_> {
    pub(crate) fn schedule(&self, game: &Description, budget: u64) -> Schedule {
        let limit = MOST_FOR_OTHERS.min(budget / 2);
        // An action may have gone from the game since.
        let fits = |next: &Move| next.as_ref().is_none_or(|it| game.check_command(it).is_ok());
        let mut tree = Tree::default();
        tree.add_segments(self.own, fits);
        let (own_steps, own_leaves) = (tree.0.len(), tree.leaves());
        for other in &self.others {
            if (tree.0.len() as u64) < limit {
                tree.add_segments(other, fits);
            }
        }
        let (segments, ends) = tree.cut([own_leaves, tree.leaves()].concat());
        Schedule { segments, own: ends.iter().filter(|end| **end < own_steps).count(), limit }
    }
}

/// The routes of both, with what they share only once.
pub fn join_routes(first: &[Segment], second: &[Segment]) -> Vec<Segment> {
    let mut tree = Tree::default();
    tree.add_segments(first, |_| true);
    tree.add_segments(second, |_| true);
    tree.segments()
}

pub fn each_move(holds: &[Hold]) -> impl Iterator<Item = &Move> {
    holds.iter().flat_map(|it| repeat_n(&it.command, it.steps as usize))
}

/// A node for each step. The first stands for the start.
pub struct Tree(Vec<Node>);

#[derive(Default)]
struct Node {
    parent: Option<usize>,
    last: Move,
    children: Vec<usize>,
    /// Whether a route ends here. A replay looks at the game there, and so sees the same lines.
    is_end: bool,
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

    /// Adds a route from the start.
    pub fn add<'a>(&mut self, moves: impl Iterator<Item = &'a Move>) {
        let end = moves.fold(0, |node, next| self.child(node, next));
        self.0[end].is_end = true;
    }

    /// Adds branches without their first `opening` moves, and reads what they share only once.
    pub fn add_branches(&mut self, routes: &[Route], opening: usize) {
        let mut known = FxHashMap::from_iter([(Route::default().id(), (0, 0))]);
        for route in routes {
            let earlier = successors(Some(route), |it| Some(it.split_last()?.0));
            let new: Vec<&Route> = earlier.take_while(|it| !known.contains_key(&it.id())).collect();
            for part in new.into_iter().rev() {
                let Some((before, last)) = part.split_last() else { continue };
                let (node, length): (usize, usize) = known[&before.id()];
                let node = if length < opening { node } else { self.child(node, last) };
                known.insert(part.id(), (node, length + 1));
            }
            self.0[known[&route.id()].0].is_end = true;
        }
    }

    /// A move that doesn't fit becomes a wait, as one that the game refuses does.
    fn add_segments(&mut self, segments: &[Segment], fits: impl Fn(&Move) -> bool) {
        let mut ends: Vec<usize> = Vec::new();
        for Segment { after, moves } in segments {
            let start = after.map_or(0, |after| ends[after]);
            let moves = each_move(moves).map(|next| if fits(next) { next } else { &None });
            let end = moves.fold(start, |node, next| self.child(node, next));
            self.0[end].is_end = true;
            ends.push(end);
        }
    }

    fn leaves(&self) -> Vec<usize> {
        (1..self.0.len()).filter(|node| self.0[*node].children.is_empty()).collect()
    }

    pub fn segments(&self) -> Vec<Segment> {
        self.cut(self.leaves()).0
    }

    /// The segments that lead to each of `tips` in turn, and the node at which each ends. Following
    /// one route to its tip before the next keeps the returns few.
    fn cut(&self, tips: Vec<usize>) -> (Vec<Segment>, Vec<usize>) {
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
