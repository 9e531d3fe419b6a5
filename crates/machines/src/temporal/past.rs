//! The parts of a formula that don't look ahead, worked out one step at a time.

use playproof_monitor::{Bounds, Formula};

use super::automaton::Window;

/// Operands are earlier places.
enum Op {
    Atom(usize),
    Not(usize),
    And(usize, usize),
    Or(usize, usize),
    Previously(usize),
    Since(Window, Option<usize>, usize),
}

/// For each operator, how many steps ago each moment was that may still matter to it.
pub type Ages = Vec<Vec<u64>>;

#[derive(Default)]
pub struct Past(Vec<Op>);

impl Past {
    /// Adds a formula with no future operator, and gives the place of its value.
    pub fn add(&mut self, formula: &Formula) -> usize {
        let since = |bounds: &Bounds, hold, goal| Op::Since(Window::of(*bounds), hold, goal);
        let op = match formula {
            Formula::Atom(atom) => Op::Atom(*atom),
            Formula::Not(p) => Op::Not(self.add(p)),
            Formula::And(p, q) => Op::And(self.add(p), self.add(q)),
            Formula::Or(p, q) => Op::Or(self.add(p), self.add(q)),
            Formula::Implies(p, q) => Op::Or(self.add_negated(p), self.add(q)),
            Formula::Previously(p) => Op::Previously(self.add(p)),
            Formula::Once(bounds, p) => since(bounds, None, self.add(p)),
            Formula::Since(bounds, p, q) => since(bounds, Some(self.add(p)), self.add(q)),
            Formula::Historically(bounds, p) => {
                let ever_not = since(bounds, None, self.add_negated(p));
                Op::Not(self.push(ever_not))
            }
            _ => unreachable!("the formula has a future operator"),
        };
        self.push(op)
    }

    fn add_negated(&mut self, formula: &Formula) -> usize {
        let place = self.add(formula);
        self.push(Op::Not(place))
    }

    fn push(&mut self, op: Op) -> usize {
        self.0.push(op);
        self.0.len() - 1
    }

    /// What there is to remember before the first step.
    pub fn start(&self) -> Ages {
        vec![Vec::new(); self.0.len()]
    }

    /// Takes in a step, and gives each place's value at it.
    pub fn step(&self, memory: &mut Ages, atoms: &[bool]) -> Vec<bool> {
        let mut values: Vec<bool> = Vec::with_capacity(self.0.len());
        for (op, ages) in self.0.iter().zip(memory) {
            values.push(match *op {
                Op::Atom(atom) => atoms[atom],
                Op::Not(p) => !values[p],
                Op::And(p, q) => values[p] && values[q],
                Op::Or(p, q) => values[p] || values[q],
                Op::Previously(p) => {
                    !std::mem::replace(ages, Vec::from_iter(values[p].then_some(0))).is_empty()
                }
                Op::Since(window, hold, goal) => {
                    since(ages, window, hold.is_none_or(|it| values[it]), values[goal])
                }
            });
        }
        values
    }
}

/// `ages` has the oldest first. Of those within the window, the youngest outlasts the others.
fn since(ages: &mut Vec<u64>, window: Window, holds: bool, is_met: bool) -> bool {
    ages.retain(|age| holds && Some(*age) != window.to);
    ages.iter_mut().for_each(|age| *age = window.later(*age));
    ages.extend(is_met.then_some(0));
    let within = ages.iter().take_while(|age| **age >= window.from).count();
    ages.drain(..within.saturating_sub(1));
    if window.to.is_none() {
        ages.truncate(1);
    }
    within > 0
}
