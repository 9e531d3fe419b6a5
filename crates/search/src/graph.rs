//! The states that were played, and the moves between them.

use std::collections::VecDeque;

use playproof_core::belief::{Belief, all_known};
use playproof_core::navigate::known_grid;
use rustc_hash::FxHashMap;

/// Where every move that meets the goal leads.
pub const MET: usize = 0;
/// Where every move that ends play without it leads.
pub const ENDED: usize = 1;
/// The state that play begins in.
pub const ROOT: usize = 2;

/// About how many bytes one search may hold in checkpoints.
const MOST_BYTES: usize = 384 << 20;

/// How many checkpoints like this one a search may hold, up to `most`. Each has a copy of part of
/// the belief and of the frame, so fewer fit where there is much to see.
pub fn most_held(belief: &Belief, most: usize) -> usize {
    let entities = all_known(belief).len() + belief.in_sight().count();
    let ground = known_grid(belief).map_or(0, |map| (12 << 10) + map.cells_seen() / 4);
    most.min(MOST_BYTES / ((4 << 10) + 200 * entities + ground)).max(16)
}

/// One move in one state.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// The move, by the number that the caller knows it by.
    pub choice: usize,
    /// The state that it leads to, unless it is untried.
    pub to: Option<usize>,
}

/// A state, and a place among its edges.
pub type EdgeId = (usize, usize);

/// Numbers states by their keys, from 0 and in the order met.
#[derive(Clone, Debug, Default)]
pub struct Numbering(FxHashMap<u64, u32>);

impl Numbering {
    /// The number of the state with this key, and whether it is new.
    #[inline]
    pub fn meet(&mut self, key: u64) -> (usize, bool) {
        let next = self.0.len() as u32;
        let number = *self.0.entry(key).or_insert(next);
        (number as usize, number == next)
    }

    /// The number of the state with this key, if it was met.
    #[inline]
    pub fn find(&self, key: u64) -> Option<usize> {
        self.0.get(&key).map(|number| *number as usize)
    }

    /// How many states were met.
    pub fn count(&self) -> usize {
        self.0.len()
    }
}

/// States, and where each of their moves leads.
#[derive(Clone, Debug)]
pub struct Graph {
    /// The moves of each state.
    pub edges: Vec<Vec<Edge>>,
    numbering: Numbering,
}

impl Default for Graph {
    fn default() -> Self {
        Self { edges: vec![Vec::new(); ROOT], numbering: Numbering::default() }
    }
}

impl Graph {
    /// The number of the state with this key. The first is [`ROOT`].
    pub fn state(&mut self, key: u64) -> usize {
        let (number, is_new) = self.numbering.meet(key);
        self.edges.extend(is_new.then(Vec::new));
        ROOT + number
    }

    /// Whether a state with this key was met.
    pub fn has(&self, key: u64) -> bool {
        self.numbering.find(key).is_some()
    }

    /// How many states were met.
    pub fn states(&self) -> usize {
        self.numbering.count()
    }

    /// The place of the first move of `state` that hasn't been played.
    pub fn untried(&self, state: usize) -> Option<usize> {
        self.edges[state].iter().position(|edge| edge.to.is_none())
    }

    /// The shortest way from `start` to a state that is `wanted`, and that state.
    pub fn way(
        &self,
        start: usize,
        wanted: impl Fn(usize) -> bool,
    ) -> Option<(Vec<EdgeId>, usize)> {
        let mut came_by: FxHashMap<usize, Option<EdgeId>> = FxHashMap::from_iter([(start, None)]);
        let mut queue = VecDeque::from([start]);
        while let Some(state) = queue.pop_front() {
            if wanted(state) {
                let backward = std::iter::successors(came_by[&state], |(from, _)| came_by[from]);
                let mut way: Vec<EdgeId> = backward.collect();
                way.reverse();
                return Some((way, state));
            }
            for (place, edge) in self.edges[state].iter().enumerate() {
                if let Some(to) = edge.to.filter(|to| !came_by.contains_key(to)) {
                    came_by.insert(to, Some((state, place)));
                    queue.push_back(to);
                }
            }
        }
        None
    }

    /// For each state, whether play can go on from it for ever but leads to neither the goal nor
    /// anything untried. Where every way on ends the game, it is lost rather than locked.
    pub fn locked(&self) -> Vec<bool> {
        let mut sources = vec![Vec::new(); self.edges.len()];
        for (from, edges) in self.edges.iter().enumerate() {
            edges.iter().filter_map(|edge| edge.to).for_each(|to| sources[to].push(from));
        }
        let mut locked = vec![true; self.edges.len()];
        let open = (ROOT..self.edges.len()).filter(|state| self.untried(*state).is_some());
        let mut hopeful: Vec<usize> = open.chain([MET]).collect();
        while let Some(state) = hopeful.pop() {
            if std::mem::take(&mut locked[state]) {
                hopeful.extend(&sources[state]);
            }
        }
        let mut ways_on: Vec<usize> = self.edges.iter().map(Vec::len).collect();
        let mut lost = vec![ENDED];
        while let Some(state) = lost.pop() {
            locked[state] = false;
            for &source in &sources[state] {
                ways_on[source] -= 1;
                lost.extend((ways_on[source] == 0).then_some(source));
            }
        }
        locked
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_state_is_locked_only_if_play_goes_on_there_with_no_hope() {
        let mut graph = Graph::default();
        let [start, trap, cliff, unknown] = [10, 20, 30, 40].map(|key| graph.state(key));
        let edges = |all: &[Option<usize>]| all.iter().map(|&to| Edge { choice: 0, to }).collect();
        graph.edges[start] = edges(&[MET, trap, cliff, unknown].map(Some));
        graph.edges[trap] = edges(&[Some(trap), Some(cliff)]);
        graph.edges[cliff] = edges(&[Some(ENDED)]);
        graph.edges[unknown] = edges(&[Some(trap), None]);
        assert_eq!(graph.locked()[ROOT..], [false, true, false, false]);
        assert_eq!(graph.way(start, |it| it == cliff), Some((vec![(start, 2)], cliff)));
    }
}
