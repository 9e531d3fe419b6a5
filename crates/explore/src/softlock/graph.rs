//! The states that were played, and the moves between them.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

/// Where every move that meets the goal leads.
pub const MET: usize = 0;
/// Where every move that ends play without it leads.
pub const ENDED: usize = 1;
/// The state that play begins in.
pub const ROOT: usize = 2;

#[derive(Clone, Copy)]
pub struct Edge {
    /// The move, by the number that the caller knows it by.
    pub choice: usize,
    /// Unless it is untried.
    pub to: Option<usize>,
}

/// A state, and a place among its edges.
pub type Turn = (usize, usize);

pub struct Graph {
    pub edges: Vec<Vec<Edge>>,
    numbers: FxHashMap<u64, usize>,
}

impl Graph {
    pub fn new() -> Self {
        Self { edges: vec![Vec::new(); ROOT], numbers: FxHashMap::default() }
    }

    /// The number of the state with this name. The first is [`ROOT`].
    pub fn state(&mut self, name: u64) -> usize {
        *self.numbers.entry(name).or_insert_with(|| {
            self.edges.push(Vec::new());
            self.edges.len() - 1
        })
    }

    pub fn states(&self) -> usize {
        self.numbers.len()
    }

    pub fn untried(&self, state: usize) -> Option<usize> {
        self.edges[state].iter().position(|edge| edge.to.is_none())
    }

    /// The shortest way from `start` to a state that is `wanted`, and that state.
    pub fn way(&self, start: usize, wanted: impl Fn(usize) -> bool) -> Option<(Vec<Turn>, usize)> {
        let mut came_by: FxHashMap<usize, Option<Turn>> = FxHashMap::from_iter([(start, None)]);
        let mut queue = VecDeque::from([start]);
        while let Some(state) = queue.pop_front() {
            if wanted(state) {
                let backward = std::iter::successors(came_by[&state], |(from, _)| came_by[from]);
                let mut way: Vec<Turn> = backward.collect();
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
