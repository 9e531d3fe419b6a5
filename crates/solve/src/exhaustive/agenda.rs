//! The states that have something left to try, and the order in which to try it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use playproof_core::episode::Checkpoint;
use playproof_protocol::Description;
use playproof_search::graph::most_held;
use playproof_search::key::digest;
use rustc_hash::{FxHashMap, FxHashSet};

use super::options::Try;
use crate::bits::Bits;

/// How many states may wait with their checkpoints. It bounds memory.
const MOST_WAITING: usize = 20_000;

/// A state that was played.
#[derive(Clone)]
pub struct Node {
    pub checkpoint: Checkpoint,
    /// The latch of each remote gate, as `(entity, field, value)`.
    pub latches: Vec<(usize, usize, bool)>,
    /// The entities that showed no change when they were operated, and were so an odd number of times.
    pub blind: Bits,
}

/// What tells a state from the others.
pub struct Identity {
    /// Its area, its open gates and its changed entities, one hash each.
    pub features: Vec<u64>,
    /// A hash of the rest: fields such as a score, and what may have changed unseen.
    pub detail: u64,
    pub shortfall: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Novelty {
    /// The condition is nearer to holding than in any state before.
    Record,
    Feature,
    Combination,
    Detail,
}

/// The least comes first. A shortfall isn't negative, so its bits are in the same order as it is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    novelty: Novelty,
    shortfall: u64,
    features: Reverse<usize>,
    step: u64,
    number: usize,
}

#[derive(Clone, Default)]
struct Line {
    turns: u64,
    waiting: BTreeSet<Rank>,
}

/// The hashed sets are only looked up, so hash order reaches no decision.
#[derive(Clone, Default)]
pub struct Agenda {
    lines: BTreeMap<Try, Line>,
    /// Each waiting state by its number, with how many lines it stands in.
    nodes: FxHashMap<usize, (Arc<Node>, usize)>,
    numbered: usize,
    /// For each state, the earliest step at which it was reached and what was lined up for it.
    seen: FxHashMap<(u64, u64), (u64, Vec<Try>)>,
    features: FxHashSet<u64>,
    combinations: FxHashSet<u64>,
    record: Option<f64>,
    /// How many were waiting, if a state was left out for lack of room.
    pub overflowed_at: Option<usize>,
}

impl Agenda {
    pub fn states(&self) -> usize {
        self.seen.len()
    }

    /// Lines up what hasn't been for this state yet. With `haste_matters`, a quicker way to a known
    /// state counts as a new one.
    pub fn add(
        &mut self,
        node: Arc<Node>,
        identity: Identity,
        mut tries: Vec<Try>,
        haste_matters: bool,
    ) {
        let Identity { features, detail, shortfall } = identity;
        let (combination, step) = (digest(&features), node.checkpoint.belief().step());
        let (earliest, lined_up) =
            self.seen.entry((combination, detail)).or_insert((step, Vec::new()));
        if haste_matters && step < *earliest {
            (*earliest, *lined_up) = (step, Vec::new());
        }
        tries.retain(|it| !lined_up.contains(it));
        lined_up.extend(&tries);
        if tries.is_empty() {
            return;
        }
        let most = most_held(node.checkpoint.belief(), MOST_WAITING);
        if self.nodes.len() >= most {
            return self.overflowed_at = Some(most);
        }
        let new_features = features.iter().filter(|it| self.features.insert(**it)).count();
        let novelty = match self.combinations.insert(combination) {
            _ if self.record.is_some_and(|record| shortfall < record) => Novelty::Record,
            _ if new_features > 0 => Novelty::Feature,
            true => Novelty::Combination,
            false => Novelty::Detail,
        };
        self.record = Some(self.record.map_or(shortfall, |record| record.min(shortfall)));
        let (shortfall, features) = (shortfall.to_bits(), Reverse(features.len()));
        let rank = Rank { novelty, shortfall, features, step, number: self.numbered };
        self.nodes.insert(self.numbered, (node, tries.len()));
        self.numbered += 1;
        tries.into_iter().for_each(|it| _ = self.lines.entry(it).or_default().waiting.insert(rank));
    }

    /// What to try next, and where. Each kind of try gets turns in the end, however new the rest are.
    pub fn next(&mut self, game: &Description) -> Option<(Arc<Node>, Try)> {
        let urgency = |(action, line): (&Try, &Line)| {
            let rank = *line.waiting.first()?;
            let weight = [0, 1, 4, 16][rank.novelty as usize] * action.reluctance(game);
            Some((weight * (line.turns + 1), rank, action.reluctance(game), line.turns, *action))
        };
        let (_, rank, .., action) = self.lines.iter().filter_map(urgency).min()?;
        let line = self.lines.get_mut(&action)?;
        line.waiting.pop_first();
        line.turns += 1;
        let (node, lines) = self.nodes.remove(&rank.number)?;
        if lines > 1 {
            self.nodes.insert(rank.number, (Arc::clone(&node), lines - 1));
        }
        Some((node, action))
    }
}
