//! Running a program: each step gives every operator a value, known or promised.

use crate::Truth;
use crate::ahead::Ahead;
use crate::behind::Behind;
use crate::circuit::{Circuit, Junction, Wire};
use crate::program::{Op, Program, Slot};
use crate::span::Moment;
use crate::sweep::Sweep;

/// An operator with what it remembers between steps.
#[derive(Clone, Debug)]
enum Node {
    Join(Junction, Slot, Slot),
    Next { operand: Slot, at_end: Wire, promise: Option<Wire> },
    Previous { operand: Slot, before: Wire },
    Until { junction: Junction, hold: Slot, goal: Slot, at_end: Wire, promise: Option<Wire> },
    Since { junction: Junction, hold: Slot, goal: Slot, before: Wire },
    Ahead(Box<Ahead>, Slot),
    Behind(Box<Behind>, Slot),
}

#[derive(Clone, Copy, Debug)]
struct Literal {
    slot: Slot,
    atom: usize,
    true_at: Truth,
}

#[derive(Clone, Debug)]
pub(crate) struct Machine {
    pub circuit: Circuit,
    /// Each slot's value at the current step.
    pub values: Vec<Wire>,
    literals: Vec<Literal>,
    nodes: Vec<(Slot, Node)>,
}

impl Machine {
    pub fn new(program: &Program, needed: &[bool]) -> Self {
        let mut values = vec![Wire::FALSE; program.ops.len()];
        let (mut literals, mut nodes) = (Vec::new(), Vec::new());
        for (slot, &op) in program.ops.iter().enumerate().filter(|(slot, _)| needed[*slot]) {
            let node = match op {
                Op::Constant(value) => {
                    values[slot] = value;
                    continue;
                }
                Op::Literal { atom, positive } => {
                    literals.push(Literal { slot, atom, true_at: positive.into() });
                    continue;
                }
                Op::Join(junction, a, b) => Node::Join(junction, a, b),
                Op::Next { operand, at_end } => Node::Next { operand, at_end, promise: None },
                Op::Previous { operand, at_start } => Node::Previous { operand, before: at_start },
                Op::Until { junction, hold, goal, at_end } => {
                    Node::Until { junction, hold, goal, at_end, promise: None }
                }
                Op::Since { junction, hold, goal } => {
                    Node::Since { junction, hold, goal, before: junction.neutral() }
                }
                Op::Ahead(junction, span, operand) => {
                    Node::Ahead(Box::new(Ahead::new(junction, span)), operand)
                }
                Op::Behind(junction, span, operand) => {
                    Node::Behind(Box::new(Behind::new(junction, span)), operand)
                }
            };
            nodes.push((slot, node));
        }
        Self { circuit: Circuit::new(), values, literals, nodes }
    }

    /// Reads the atoms, taking a literal with a missing value as `if_missing`. Says whether there was one.
    #[inline]
    pub fn load(&mut self, atoms: &[Truth], if_missing: bool) -> bool {
        let mut any_missing = false;
        for literal in &self.literals {
            let truth = atoms.get(literal.atom).copied().unwrap_or(Truth::Unknown);
            let missing = truth == Truth::Unknown;
            self.values[literal.slot] =
                Wire::of((truth == literal.true_at) | (missing & if_missing));
            any_missing |= missing;
        }
        any_missing
    }

    #[inline]
    pub fn step(&mut self, moment: Moment) {
        for (slot, node) in &mut self.nodes {
            self.values[*slot] = match node {
                Node::Join(junction, a, b) => {
                    self.circuit.join(*junction, self.values[*a], self.values[*b])
                }
                _ => node.step(&mut self.circuit, &self.values, moment),
            };
        }
    }

    /// Carries what the operators remember. It must come last, to learn which windows are unread.
    pub fn carry(&mut self, sweep: &mut Sweep) {
        for (_, node) in &mut self.nodes {
            match node {
                Node::Join(..) | Node::Ahead(..) => {}
                Node::Next { promise, .. } | Node::Until { promise, .. } => {
                    promise.iter_mut().for_each(|promise| sweep.carry(promise));
                }
                Node::Previous { before, .. } | Node::Since { before, .. } => sweep.carry(before),
                Node::Behind(behind, _) => behind.carry(sweep),
            }
        }
        for (_, node) in &mut self.nodes {
            if let Node::Ahead(ahead, _) = node {
                ahead.follow(sweep);
            }
        }
    }
}

impl Node {
    fn step(&mut self, circuit: &mut Circuit, values: &[Wire], moment: Moment) -> Wire {
        match self {
            Self::Join(junction, a, b) => circuit.join(*junction, values[*a], values[*b]),
            Self::Next { operand, at_end, promise } => {
                let next = circuit.promise(*at_end);
                if let Some(promise) = promise.replace(next) {
                    circuit.keep(promise, values[*operand]);
                }
                next
            }
            Self::Previous { operand, before } => {
                circuit.read(std::mem::replace(before, values[*operand]))
            }
            Self::Until { junction, hold, goal, at_end, promise } => {
                let (hold, goal) = (circuit.read(values[*hold]), circuit.read(values[*goal]));
                if hold == junction.decisive() && goal == junction.neutral() {
                    // Nothing happened, so this step's value is the next one's.
                    return *promise.get_or_insert_with(|| circuit.promise(*at_end));
                }
                let earlier = promise.take();
                let mut value = goal;
                if hold != junction.neutral() && goal != junction.decisive() {
                    let later = *promise.insert(circuit.promise(*at_end));
                    let goes_on = circuit.join(junction.dual(), hold, later);
                    value = circuit.join(*junction, goal, goes_on);
                }
                if let Some(earlier) = earlier {
                    circuit.keep(earlier, value);
                }
                value
            }
            Self::Since { junction, hold, goal, before } => {
                let goes_on = circuit.join(junction.dual(), values[*hold], *before);
                *before = circuit.join(*junction, values[*goal], goes_on);
                *before
            }
            Self::Ahead(ahead, operand) => ahead.step(circuit, moment, values[*operand]),
            Self::Behind(behind, operand) => behind.step(circuit, moment, values[*operand]),
        }
    }
}
