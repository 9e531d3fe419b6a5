//! Searching a machine's graph and a formula's automaton together.

use playproof_monitor::Formula;

use super::automaton::Automaton;
use crate::Numbered;
use crate::graph::{Graph, Path};

const MOST_PAIRS: usize = 2_000_000;
const MOST_LINKS: usize = 20_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Sought {
    /// A run of which the formula holds.
    Example,
    /// A run of which it doesn't hold, and can't however the run goes on.
    Counterexample,
    /// That, or else a run that can go round for ever without meeting it.
    CounterexampleOrLoop,
}

pub enum Found {
    /// A shortest one.
    Run(Path),
    /// A way into a loop on which the formula is never met, and once round it.
    Loop(Path),
    Nothing,
    /// None within the limits.
    TooLarge,
    /// An atom has no value at the end of this run.
    Missing(Path),
}

/// The values of the atoms after an edge, or with none at the start.
pub type Atoms<'a> = &'a dyn Fn(Option<usize>) -> Option<Vec<bool>>;

struct Product<'a> {
    graph: &'a Graph<'a>,
    automaton: Automaton,
    atoms: Atoms<'a>,
    letters: Vec<Option<u32>>,
    /// Nodes of the graph with states of the automaton, the nearest first.
    pairs: Numbered<(u32, u32)>,
    /// The pair and the edge by which each was found.
    parents: Vec<Option<(usize, usize)>>,
    /// Each step between pairs, as `(to, from)`.
    links: Vec<(u32, u32)>,
    /// The pairs of which not all steps are known.
    unfollowed: Vec<usize>,
}

pub fn search(graph: &Graph<'_>, formula: &Formula, atoms: Atoms<'_>, sought: Sought) -> Found {
    let (automaton, letters) = (Automaton::new(formula), vec![None; graph.edge_count() + 1]);
    let (pairs, parents, links, unfollowed) = Default::default();
    let mut product =
        Product { graph, automaton, atoms, letters, pairs, parents, links, unfollowed };
    product.search(sought).unwrap_or_else(Found::Missing)
}

impl Product<'_> {
    fn search(&mut self, sought: Sought) -> Result<Found, Path> {
        if !self.take(None)? {
            return Ok(Found::TooLarge);
        }
        let mut pair = 0;
        while let Some(&(node, state)) = self.pairs.get_index(pair) {
            let (node, state) = (node as usize, state as usize);
            if sought == Sought::Example && self.automaton.accepts(state) {
                return Ok(Found::Run(self.path_to(pair)));
            }
            if !self.automaton.is_broken(state) {
                let has_room = self.pairs.len() < MOST_PAIRS && self.links.len() < MOST_LINKS;
                let mut is_followed = has_room && self.graph.is_followed(node);
                for edge in self.graph.edges_from(node).filter(|_| has_room) {
                    is_followed &= self.take(Some((pair, edge)))?;
                }
                self.unfollowed.extend((!is_followed).then_some(pair));
            }
            pair += 1;
        }
        let doomed = (sought != Sought::Example).then(|| self.first_doomed()).flatten();
        if let Some(pair) = doomed {
            return Ok(Found::Run(self.path_to(pair)));
        }
        Ok(match (sought == Sought::CounterexampleOrLoop).then(|| self.unmet_loop()).flatten() {
            Some(run) => Found::Loop(run),
            None if self.unfollowed.is_empty() => Found::Nothing,
            None => Found::TooLarge,
        })
    }

    /// Takes an edge from a pair, or with none the first step. It is false past a limit.
    fn take(&mut self, parent: Option<(usize, usize)>) -> Result<bool, Path> {
        let edge = parent.map(|it| it.1);
        let slot = edge.map_or(0, |edge| edge + 1);
        let letter = match self.letters[slot] {
            Some(letter) => letter as usize,
            None => self.automaton.letter((self.atoms)(edge).ok_or_else(|| self.path_by(parent))?),
        };
        self.letters[slot] = Some(letter as u32);
        let state = parent.map_or(Automaton::START, |it| self.pairs[it.0].1 as usize);
        let Some(state) = self.automaton.step(state, letter) else { return Ok(false) };
        let (pair, is_new) = self.pairs.insert_full((self.graph.after(edge) as u32, state as u32));
        self.parents.extend(is_new.then_some(parent));
        self.links.extend(parent.map(|it| (pair as u32, it.0 as u32)));
        Ok(true)
    }

    /// The nearest pair from which no run leads to where the formula holds.
    fn first_doomed(&mut self) -> Option<usize> {
        self.links.sort_unstable();
        let accepts = |pair: &usize| self.automaton.accepts(self.pairs[*pair].1 as usize);
        let mut hopeful: Vec<usize> = (0..self.pairs.len()).filter(accepts).collect();
        hopeful.extend(&self.unfollowed);
        let mut is_doomed = vec![true; self.pairs.len()];
        while let Some(pair) = hopeful.pop() {
            if std::mem::take(&mut is_doomed[pair]) {
                let links = &self.links[self.links.partition_point(|it| (it.0 as usize) < pair)..];
                hopeful.extend(
                    links.iter().take_while(|it| it.0 as usize == pair).map(|it| it.1 as usize),
                );
            }
        }
        is_doomed.iter().position(|it| *it)
    }

    /// A run into a loop at no pair of which the formula holds. The links must be sorted.
    fn unmet_loop(&mut self) -> Option<Path> {
        let is_unmet = |&(_, state): &(u32, u32)| !self.automaton.accepts(state as usize);
        let mut may_loop: Vec<bool> = self.pairs.iter().map(is_unmet).collect();
        self.links.retain(|&(to, from)| may_loop[to as usize] && may_loop[from as usize]);
        // Pairs with no unmet successor are peeled off, until only those that lead into loops remain.
        let mut successors = vec![0_u32; may_loop.len()];
        self.links.iter().for_each(|link| successors[link.1 as usize] += 1);
        let mut ends: Vec<usize> = (0..may_loop.len()).filter(|it| successors[*it] == 0).collect();
        while let Some(pair) = ends.pop() {
            may_loop[pair] = false;
            let links = &self.links[self.links.partition_point(|it| (it.0 as usize) < pair)..];
            for &(_, from) in links.iter().take_while(|it| it.0 as usize == pair) {
                successors[from as usize] -= 1;
                ends.extend((successors[from as usize] == 0).then_some(from as usize));
            }
        }
        let mut pair = may_loop.iter().position(|it| *it)?;
        let (mut run, mut visited) = (self.path_to(pair), vec![false; may_loop.len()]);
        while !std::mem::replace(&mut visited[pair], true) {
            let (node, state) = self.pairs[pair];
            let onward = self.graph.edges_from(node as usize).filter_map(|edge| {
                let state =
                    self.automaton.step(state as usize, self.letters[edge + 1]? as usize)?;
                let next = (self.graph.after(Some(edge)) as u32, state as u32);
                Some((edge, self.pairs.get_index_of(&next).filter(|it| may_loop[*it])?))
            });
            let (edge, next) = onward.min_by_key(|(_, next)| !visited[*next])?;
            run.0.push(edge);
            pair = next;
        }
        Some(run)
    }

    fn path_to(&self, pair: usize) -> Path {
        self.path_by(self.parents[pair])
    }

    fn path_by(&self, last: Option<(usize, usize)>) -> Path {
        let mut edges: Vec<_> =
            std::iter::successors(last, |it| self.parents[it.0]).map(|it| it.1).collect();
        edges.reverse();
        Path(edges)
    }
}
