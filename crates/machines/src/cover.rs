//! Tours that together cover a machine's states, transitions or pairs of transitions.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;

use crate::graph::{Graph, Path};

/// How many edges are searched for something more to cover before a tour ends.
const FURTHEST_LOOK: usize = 20_000;
/// How many of what no run covers are named.
const MOST_NAMED: usize = 12;

/// What a suite must cover.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Criterion {
    /// Each state.
    States,
    /// Each transition.
    Transitions,
    /// Each transition, followed by each that leaves the state which it enters.
    Pairs,
}

/// A state or a transition by its place, and for a pair the transition that follows.
type Target = (usize, Option<usize>);

/// Tours that cover all that any run in the graph does.
pub struct Cover {
    /// The tours.
    pub tours: Vec<Path>,
    /// How many targets they cover.
    pub covered: usize,
    /// How many the machine has.
    pub all: usize,
    /// The first few of the others.
    pub uncovered: Vec<String>,
}

struct Tourist<'a> {
    graph: &'a Graph<'a>,
    criterion: Criterion,
    /// What is left to cover, each with the edge that first does, after the one before it in a pair.
    left: BTreeMap<Target, (Option<usize>, Option<usize>)>,
}

impl Cover {
    /// A tour takes at most `length` transitions, unless a target is further than that.
    pub fn of(graph: &Graph<'_>, criterion: Criterion, length: usize) -> Self {
        let mut tourist = Tourist { graph, criterion, left: BTreeMap::new() };
        tourist.find_targets();
        let (covered, mut all, mut uncovered) = (tourist.left.len(), 0, Vec::new());
        for target in tourist.all_targets() {
            all += 1;
            if uncovered.len() < MOST_NAMED && !tourist.left.contains_key(&target) {
                uncovered.push(tourist.describe(target));
            }
        }
        // The way to a far target covers near ones for nothing.
        let mut firsts: Vec<_> = tourist.left.clone().into_iter().collect();
        firsts.sort_by_key(|(_, (before, edge))| std::cmp::Reverse(before.or(*edge)));
        let mut tours = Vec::new();
        for (target, (before, edge)) in firsts {
            if tourist.left.contains_key(&target) {
                let from = before.or(edge).map_or(0, |edge| graph.edge(edge).from as usize);
                let start = graph.path_to(from).0.into_iter().chain(before).chain(edge);
                tours.push(tourist.tour(start.collect(), length));
            }
        }
        tours.sort_by_key(Path::length);
        Self { tours, covered, all, uncovered }
    }
}

impl Tourist<'_> {
    /// What taking `edge` after `before` covers. With no edge it is the start.
    fn target(&self, before: Option<usize>, edge: Option<usize>) -> Option<Target> {
        let transition = |edge: Option<usize>| Some(self.graph.edge(edge?).transition as usize);
        Some(match self.criterion {
            Criterion::States => (self.graph.state(self.graph.after(edge)), None),
            Criterion::Transitions => (transition(edge)?, None),
            Criterion::Pairs => (transition(before)?, Some(transition(edge)?)),
        })
    }

    fn find_targets(&mut self) {
        let graph = self.graph;
        for edge in std::iter::once(None).chain((0..graph.edge_count()).map(Some)) {
            self.note(None, edge);
            if self.criterion == Criterion::Pairs {
                graph.edges_from(graph.after(edge)).for_each(|next| self.note(edge, Some(next)));
            }
        }
    }

    fn note(&mut self, before: Option<usize>, edge: Option<usize>) {
        if let Some(target) = self.target(before, edge) {
            self.left.entry(target).or_insert((before, edge));
        }
    }

    fn tick_off(&mut self, before: Option<usize>, edge: Option<usize>) {
        if let Some(target) = self.target(before, edge) {
            self.left.remove(&target);
        }
    }

    fn all_targets(&self) -> Vec<Target> {
        let (states, transitions) = (&self.graph.machine.states, &self.graph.machine.transitions);
        let pairs = |first: usize| {
            let follows = move |it: &usize| transitions[*it].from == transitions[first].to;
            (0..transitions.len()).filter(follows).map(move |second| (first, Some(second)))
        };
        match self.criterion {
            Criterion::States => (0..states.len()).map(|it| (it, None)).collect(),
            Criterion::Transitions => (0..transitions.len()).map(|it| (it, None)).collect(),
            Criterion::Pairs => (0..transitions.len()).flat_map(pairs).collect(),
        }
    }

    fn describe(&self, target: Target) -> String {
        let machine = self.graph.machine;
        match (self.criterion, target) {
            (Criterion::States, (state, _)) => format!("`{}`", machine.states[state].name),
            (_, (only, None)) => machine.describe(only),
            (_, (first, Some(second))) => {
                format!("{} then `{}`", machine.describe(first), machine.transitions[second].name)
            }
        }
    }

    fn tour(&mut self, mut onward: Vec<usize>, length: usize) -> Path {
        let mut edges = Vec::new();
        self.tick_off(None, None);
        loop {
            for edge in onward {
                self.tick_off(edges.last().copied(), Some(edge));
                edges.push(edge);
            }
            match self.nearest(edges.last().copied(), length.saturating_sub(edges.len())) {
                Some(further) => onward = further,
                None => return Path(edges),
            }
        }
    }

    /// The shortest way on from `last` to something that is left, in at most `room` transitions.
    fn nearest(&self, last: Option<usize>, room: usize) -> Option<Vec<usize>> {
        let mut parents: FxHashMap<usize, Option<usize>> = FxHashMap::default();
        let mut queue = VecDeque::from([(None, 0)]);
        while let Some((taken, depth)) = queue.pop_front() {
            if depth == room || parents.len() > FURTHEST_LOOK || self.left.is_empty() {
                break;
            }
            let before = taken.or(last);
            for edge in self.graph.edges_from(self.graph.after(before)) {
                if self.target(before, Some(edge)).is_some_and(|it| self.left.contains_key(&it)) {
                    let mut way: Vec<_> = std::iter::successors(taken, |it| parents[it]).collect();
                    way.reverse();
                    way.push(edge);
                    return Some(way);
                }
                parents.entry(edge).or_insert_with(|| {
                    queue.push_back((Some(edge), depth + 1));
                    taken
                });
            }
        }
        None
    }
}
