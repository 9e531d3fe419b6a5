//! The routes that one exploration leaves for the next, and the order in which that replays them.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::repeat_n;

use playproof_protocol::Description;
use playproof_search::moves::Hold;
use playproof_search::pilot::Segment;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::Move;
use crate::piloted::is_piloted;
use crate::tree::Tree;

/// Other seeds' routes are left once this many steps are spent, or half of the budget.
const MOST_FOR_OTHERS: u64 = 25_000;

/// Whether exploring this game can use a corpus.
pub fn takes_corpus(game: &Description) -> bool {
    is_piloted(game) && !game.is_xr()
}

/// What a route was the first to reach.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Find {
    /// Lines of each file.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub lines: BTreeMap<String, Vec<u32>>,
    /// Anything else, such as a win or a failure, by a name that is the same in each exploration.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub other: Option<String>,
}

impl Find {
    pub(crate) fn named(name: impl Into<String>) -> Self {
        Self { lines: BTreeMap::new(), other: Some(name.into()) }
    }
}

/// A tree of routes.
#[derive(Clone, Debug, Default)]
pub struct Routes {
    /// Each comes after the one that it goes on from.
    pub segments: Vec<Segment>,
    /// What came at the end of a segment, with the place of that.
    pub finds: Vec<(usize, Find)>,
}

impl Routes {
    /// The routes of all, with what they share only once.
    pub fn joined<'a>(all: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut tree = Tree::default();
        for Self { segments, finds } in all {
            let ends = tree.add_segments(segments, |_| true);
            finds.iter().for_each(|(place, find)| tree.note(ends[*place], find.clone()));
        }
        tree.routes()
    }

    /// The same, with only those that lead to something that none before them does. Many
    /// explorations of one game find much the same, and one way to each thing is enough to replay.
    pub fn distilled<'a>(all: impl IntoIterator<Item = &'a Self>) -> Self {
        let (mut lines, mut others) = (FxHashSet::default(), FxHashSet::default());
        let mut distil = |routes: &'a Self| {
            let is_news = |(_, find): &&'a (usize, Find)| {
                let own =
                    find.lines.iter().flat_map(|(path, it)| it.iter().map(move |it| (path, it)));
                let new_lines = own.filter(|line| lines.insert(*line)).count();
                find.other.as_ref().is_some_and(|it| others.insert(it)) || new_lines > 0
            };
            let finds: Vec<_> = routes.finds.iter().filter(is_news).collect();
            routes.leading_to(&finds)
        };
        let parts: Vec<Self> = all.into_iter().map(&mut distil).collect();
        Self::joined(&parts)
    }

    fn leading_to(&self, finds: &[&(usize, Find)]) -> Self {
        let mut needed = BTreeSet::new();
        for (place, _) in finds {
            let lineage = std::iter::successors(Some(*place), |it| self.segments[*it].after);
            _ = lineage.into_iter().all(|it| needed.insert(it));
        }
        let places: BTreeMap<usize, usize> = needed.into_iter().zip(0..).collect();
        let segment = |old: &usize| {
            let Segment { after, moves } = &self.segments[*old];
            Segment { after: after.map(|it| places[&it]), moves: moves.clone() }
        };
        let finds = finds.iter().map(|(old, find)| (places[old], find.clone())).collect();
        Self { segments: places.keys().map(segment).collect(), finds }
    }
}

/// The routes to begin with. Each segment comes after the one that it goes on from.
#[derive(Clone, Debug, Default)]
pub struct Corpus<'a> {
    /// Those that are all replayed.
    pub own: &'a [Segment],
    /// Those of other seeds, which must leave time to search.
    pub others: Vec<&'a [Segment]>,
    /// Whether play ends with the replay.
    pub is_all: bool,
}

/// What came of a corpus.
#[derive(Clone, Debug, Default)]
pub struct Renewal {
    /// The routes that first reached a line, a win, a failure or what a property asks, and the one
    /// that got furthest.
    pub routes: Routes,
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
    pub is_all: bool,
}

impl Corpus<'_> {
    pub(crate) fn schedule(&self, game: &Description, budget: u64) -> Schedule {
        let limit = MOST_FOR_OTHERS.min(budget / 2);
        // An action may have gone from the game since.
        let fits = |next: &Move| next.as_ref().is_none_or(|it| game.check_command(it).is_ok());
        let mut tree = Tree::default();
        tree.add_segments(self.own, fits);
        let (own_steps, own_leaves) = (tree.steps(), tree.leaves());
        for other in &self.others {
            if (tree.steps() as u64) < limit {
                tree.add_segments(other, fits);
            }
        }
        let (segments, ends) = tree.cut([own_leaves, tree.leaves()].concat());
        let own = ends.iter().filter(|end| **end < own_steps).count();
        Schedule { segments, own, limit, is_all: self.is_all }
    }
}

pub fn each_move(holds: &[Hold]) -> impl Iterator<Item = &Move> {
    holds.iter().flat_map(|it| repeat_n(&it.command, it.steps as usize))
}
