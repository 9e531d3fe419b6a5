//! A formula as a deterministic automaton, whose states are built as they are met.
//!
//! A state is what the formula still demands of later steps. Unlike a monitor, two states can be
//! compared, which is what ends a search through a machine's loops.

use playproof_monitor::{Bounds, Formula};
use rustc_hash::FxHashMap;

use super::past::{Ages, Past};
use crate::Numbered;

/// Past this many alternatives in one state, or this many states, a formula is too large to follow.
const MOST_ALTERNATIVES: usize = 256;
const MOST_STATES: usize = 100_000;

/// Bounds in steps.
#[derive(Clone, Copy)]
pub struct Window {
    pub from: u64,
    pub to: Option<u64>,
}

impl Window {
    pub fn of(bounds: Bounds) -> Self {
        let (Bounds::Steps { from, to } | Bounds::Nanos { from, to }) = bounds;
        Self { from, to }
    }

    /// An age one step later. With no upper bound, all ages within the window are alike.
    pub fn later(self, age: u64) -> u64 {
        if self.to.is_none() { (age + 1).min(self.from) } else { age + 1 }
    }
}

/// A formula with its negations pushed inward. Operands are earlier places.
#[derive(Clone, Copy)]
enum Node {
    Constant(bool),
    /// A value of [`Past`], and what it must be.
    Is(usize, bool),
    Join {
        needs_both: bool,
        left: usize,
        right: usize,
    },
    Next {
        is_strong: bool,
        operand: usize,
    },
    /// `hold until goal` if it is strong, else `hold release goal`.
    Until {
        is_strong: bool,
        window: Window,
        hold: usize,
        goal: usize,
    },
}

/// A `Next` or an `Until` that is owed from the next step on, and its age by then.
type Duty = (usize, u64);
/// Alternatives, each of duties that must all be met.
type Demand = Vec<Vec<Duty>>;

pub struct Automaton {
    nodes: Vec<Node>,
    past: Past,
    states: Numbered<(Demand, Ages)>,
    letters: Numbered<Vec<bool>>,
    moves: FxHashMap<(usize, usize), usize>,
}

impl Automaton {
    /// The state before the first step.
    pub const START: usize = 0;

    /// Why `formula` can't be followed, if it can't.
    pub fn objection(formula: &Formula) -> Option<&'static str> {
        use Formula::{Historically, Once, Previously, Since};
        let looks_back =
            |it: &&Formula| matches!(it, Previously(_) | Once(..) | Historically(..) | Since(..));
        if formula.uses_time() {
            return Some("a model has no time: give bounds in transitions, without `s`");
        }
        let is_mixed = formula.parts().filter(looks_back).any(Formula::has_future);
        is_mixed.then_some("on a model, a past operator can't have a future one inside it")
    }

    /// The automaton of a formula to which there is no objection.
    pub fn new(formula: &Formula) -> Self {
        let (nodes, past, states, letters, moves) = Default::default();
        let mut automaton = Self { nodes, past, states, letters, moves };
        let operand = automaton.add(formula, true);
        let root = automaton.push(Node::Next { is_strong: true, operand });
        automaton.states.insert((vec![vec![(root, 0)]], automaton.past.start()));
        automaton
    }

    fn push(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// Adds the demand that `formula` has this value.
    fn add(&mut self, formula: &Formula, value: bool) -> usize {
        let join = |needs_both, left, right| Node::Join { needs_both, left, right };
        let until = |is_strong, bounds: &Bounds, hold, goal| Node::Until {
            is_strong,
            window: Window::of(*bounds),
            hold,
            goal,
        };
        let node = match formula {
            _ if !formula.has_future() => Node::Is(self.past.add(formula), value),
            Formula::Not(p) => return self.add(p, !value),
            Formula::And(p, q) => join(value, self.add(p, value), self.add(q, value)),
            Formula::Or(p, q) => join(!value, self.add(p, value), self.add(q, value)),
            Formula::Implies(p, q) => join(!value, self.add(p, !value), self.add(q, value)),
            Formula::Next(p) => Node::Next { is_strong: value, operand: self.add(p, value) },
            Formula::WeakNext(p) => Node::Next { is_strong: !value, operand: self.add(p, value) },
            Formula::Eventually(bounds, p) | Formula::Always(bounds, p) => {
                let is_strong = matches!(formula, Formula::Eventually(..)) == value;
                until(is_strong, bounds, self.push(Node::Constant(is_strong)), self.add(p, value))
            }
            Formula::Until(bounds, p, q) => {
                until(value, bounds, self.add(p, value), self.add(q, value))
            }
            Formula::Release(p, q) => {
                until(!value, &Bounds::NONE, self.add(p, value), self.add(q, value))
            }
            // These are `q release (p or q)` and `q until (p and q)`.
            Formula::WeakUntil(p, q) | Formula::StrongRelease(p, q) => {
                let is_strong = matches!(formula, Formula::StrongRelease(..)) == value;
                let (p, q) = (self.add(p, value), self.add(q, value));
                until(is_strong, &Bounds::NONE, q, self.push(join(is_strong, p, q)))
            }
            _ => unreachable!("a past operator has a future one inside it"),
        };
        self.push(node)
    }

    /// A number for these values of the atoms.
    pub fn letter(&mut self, atoms: Vec<bool>) -> usize {
        self.letters.insert_full(atoms).0
    }

    /// The state after one more step, unless the formula has grown too large.
    pub fn step(&mut self, state: usize, letter: usize) -> Option<usize> {
        if let Some(next) = self.moves.get(&(state, letter)) {
            return Some(*next);
        }
        let (demand, mut ages) = self.states[state].clone();
        let values = self.past.step(&mut ages, &self.letters[letter]);
        let mut onward = Demand::new();
        for duties in demand {
            let mut all = vec![Vec::new()];
            for (place, age) in duties {
                let node = match self.nodes[place] {
                    Node::Next { operand, .. } => operand,
                    _ => place,
                };
                all = self.join(true, all, self.demand(node, age, &values)?)?;
            }
            onward = self.join(false, onward, all)?;
        }
        let next = self.states.insert_full((onward, ages)).0;
        self.moves.insert((state, letter), next);
        (next < MOST_STATES).then_some(next)
    }

    /// Whether the formula holds of a run that ends in this state.
    pub fn accepts(&self, state: usize) -> bool {
        let is_owed = |duty: &Duty| {
            matches!(
                self.nodes[duty.0],
                Node::Next { is_strong: true, .. } | Node::Until { is_strong: true, .. }
            )
        };
        self.states[state].0.iter().any(|duties| !duties.iter().any(is_owed))
    }

    /// Whether the formula is false whatever follows.
    pub fn is_broken(&self, state: usize) -> bool {
        self.states[state].0.is_empty()
    }

    /// What a node of this age, which must hold now, demands of later steps.
    fn demand(&self, place: usize, age: u64, values: &[bool]) -> Option<Demand> {
        let constant = |value: bool| Vec::from_iter(value.then(Vec::new));
        let now = |place| self.demand(place, 0, values);
        match self.nodes[place] {
            Node::Constant(value) => Some(constant(value)),
            Node::Is(place, value) => Some(constant(values[place] == value)),
            Node::Join { needs_both, left, right } => {
                self.join(needs_both, now(left)?, now(right)?)
            }
            Node::Next { .. } => Some(vec![vec![(place, 0)]]),
            Node::Until { is_strong, window, hold, goal } => {
                let goal = if age >= window.from { now(goal)? } else { constant(!is_strong) };
                if window.to == Some(age) {
                    return Some(goal);
                }
                let later =
                    self.join(is_strong, now(hold)?, vec![vec![(place, window.later(age))]])?;
                self.join(!is_strong, goal, later)
            }
        }
    }

    fn join(&self, needs_both: bool, left: Demand, right: Demand) -> Option<Demand> {
        let mut all: Demand = match needs_both {
            true => left.iter().flat_map(|a| right.iter().map(|b| self.both(a, b))).collect(),
            false => [left, right].concat(),
        };
        all.sort();
        all.dedup();
        if all.len() > MOST_ALTERNATIVES {
            return None;
        }
        let implies = |a: &Vec<Duty>, b: &Vec<Duty>| {
            b.iter().all(|weak| a.iter().any(|strong| self.implies(*strong, *weak)))
        };
        let is_needed =
            |it: &&Vec<Duty>| !all.iter().any(|other| other != *it && implies(it, other));
        Some(all.iter().filter(is_needed).cloned().collect())
    }

    fn both(&self, a: &[Duty], b: &[Duty]) -> Vec<Duty> {
        let mut all = [a, b].concat();
        all.sort_unstable();
        all.dedup();
        let is_needed =
            |it: &Duty| !all.iter().any(|other| other != it && self.implies(*other, *it));
        all.iter().copied().filter(is_needed).collect()
    }

    /// Within its window, an older `until` has less time left, and a younger `release` lasts longer.
    fn implies(&self, (place, age): Duty, other: Duty) -> bool {
        match self.nodes[place] {
            _ if place != other.0 => false,
            Node::Until { is_strong, window, .. } if age.min(other.1) >= window.from => {
                if is_strong { age >= other.1 } else { age <= other.1 }
            }
            _ => age == other.1,
        }
    }
}

#[cfg(test)]
mod tests {
    use playproof_core::random::Random;
    use playproof_monitor::{Monitor, Verdict};

    use super::*;

    fn formula(random: &mut Random, depth: usize) -> Formula {
        use Formula::*;
        let from = random.below(3) as u64;
        let to = [None, Some(from), Some(from + 2)][random.below(3)];
        let (bounds, choice) = (Bounds::Steps { from, to }, random.below(18));
        if depth == 0 || choice >= 16 {
            return Atom(random.below(3));
        }
        let [p, q] = [(); 2].map(|()| Box::new(formula(random, depth - 1)));
        match choice {
            0 => Not(p),
            1 => And(p, q),
            2 => Or(p, q),
            3 => Implies(p, q),
            4 => Next(p),
            5 => WeakNext(p),
            6 => Previously(p),
            7 => Always(bounds, p),
            8 => Eventually(bounds, p),
            9 => Historically(bounds, p),
            10 => Once(bounds, p),
            11 => Until(bounds, p, q),
            12 => Since(bounds, p, q),
            13 => WeakUntil(p, q),
            14 => Release(p, q),
            _ => StrongRelease(p, q),
        }
    }

    #[test]
    fn it_agrees_with_the_monitor_on_every_prefix_of_random_traces() {
        let (random, mut counts) = (&mut Random::new(1, 0), [0; 2]);
        for _ in 0..4000 {
            let formula = formula(random, 3);
            if Automaton::objection(&formula).is_some() {
                continue;
            }
            let (mut automaton, mut state) = (Automaton::new(&formula), Automaton::START);
            let mut monitor = Monitor::new(&formula).unwrap();
            for _ in 0..10 {
                let atoms = [(); 3].map(|()| random.below(2) == 0);
                monitor.step(0, &atoms.map(Into::into), || ());
                let letter = automaton.letter(atoms.into());
                state = automaton.step(state, letter).unwrap();
                let holds =
                    matches!(monitor.clone().finish().verdict, Verdict::Pass | Verdict::NoTrigger);
                assert_eq!(automaton.accepts(state), holds, "{formula:?}");
                counts[usize::from(holds)] += 1;
            }
        }
        assert!(counts.iter().all(|count| *count > 5000), "{counts:?}");
    }
}
