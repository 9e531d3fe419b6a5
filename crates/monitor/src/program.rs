//! Reducing a formula to a few operators, with negation only on atoms.

use std::collections::HashMap;

use crate::Formula;
use crate::circuit::{Junction, Wire};
use crate::span::Span;

/// An operator's index in its program. Operands come before the operators that read them.
pub(crate) type Slot = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Constant(Wire),
    Literal {
        atom: usize,
        positive: bool,
    },
    Join(Junction, Slot, Slot),
    Next {
        operand: Slot,
        at_end: Wire,
    },
    Previous {
        operand: Slot,
        at_start: Wire,
    },
    /// `goal or (hold and next itself)`. With `Junction::All` it is the dual, a release.
    Until {
        junction: Junction,
        hold: Slot,
        goal: Slot,
        at_end: Wire,
    },
    /// `goal or (hold and previously itself)`, or its dual.
    Since {
        junction: Junction,
        hold: Slot,
        goal: Slot,
    },
    Ahead(Junction, Span, Slot),
    Behind(Junction, Span, Slot),
}

impl Op {
    pub fn operands(self) -> impl Iterator<Item = Slot> {
        let operands = match self {
            Self::Constant(_) | Self::Literal { .. } => [None, None],
            Self::Next { operand, .. }
            | Self::Previous { operand, .. }
            | Self::Ahead(_, _, operand)
            | Self::Behind(_, _, operand) => [Some(operand), None],
            Self::Join(_, a, b)
            | Self::Until { hold: a, goal: b, .. }
            | Self::Since { hold: a, goal: b, .. } => [Some(a), Some(b)],
        };
        operands.into_iter().flatten()
    }
}

/// Which steps a value depends on, besides its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tense {
    Present,
    Past,
    Future,
}

#[derive(Default)]
pub(crate) struct Program {
    pub ops: Vec<Op>,
    pub tenses: Vec<Tense>,
    slots: HashMap<Op, Slot>,
}

impl Program {
    /// Adds an operator, unless an equal one is there.
    pub fn op(&mut self, op: Op) -> Slot {
        *self.slots.entry(op).or_insert_with(|| {
            let own = match op {
                Op::Constant(_) | Op::Literal { .. } | Op::Join(..) => Tense::Present,
                Op::Previous { .. } | Op::Since { .. } | Op::Behind(..) => Tense::Past,
                Op::Next { .. } | Op::Until { .. } | Op::Ahead(..) => Tense::Future,
            };
            self.tenses.push(op.operands().map(|slot| self.tenses[slot]).fold(own, Tense::max));
            self.ops.push(op);
            self.ops.len() - 1
        })
    }

    pub fn formula(&mut self, formula: &Formula) -> Slot {
        let mut parts = Vec::new();
        let mut waiting = vec![(formula, true)];
        while let Some((part, positive)) = waiting.pop() {
            parts.push((part, positive));
            let negates_first = matches!(part, Formula::Not(_) | Formula::Implies(..));
            for (index, operand) in part.operands().enumerate() {
                waiting.push((operand, positive != (negates_first && index == 0)));
            }
        }
        let mut done: Vec<Slot> = Vec::new();
        for (part, positive) in parts.into_iter().rev() {
            let operands = done.split_off(done.len() - part.operands().count());
            done.push(self.part(part, positive, &operands));
        }
        done[0]
    }

    /// For each slot, whether one of `roots` needs it.
    pub fn needed_by(&self, roots: impl IntoIterator<Item = Slot>) -> Vec<bool> {
        let mut needed = vec![false; self.ops.len()];
        roots.into_iter().for_each(|root| needed[root] = true);
        for slot in (0..self.ops.len()).rev() {
            if needed[slot] {
                self.ops[slot].operands().for_each(|operand| needed[operand] = true);
            }
        }
        needed
    }

    fn part(&mut self, part: &Formula, positive: bool, operands: &[Slot]) -> Slot {
        let any = if positive { Junction::Any } else { Junction::All };
        let (all, yes, no) = (any.dual(), Wire::of(positive), Wire::of(!positive));
        let span = part.bounds().map_or(Span::ALL, Span::new);
        let (p, q) = (operands.first().map_or(0, |p| *p), operands.last().map_or(0, |q| *q));
        let until = |junction, at_end| Op::Until { junction, hold: p, goal: q, at_end };
        match part {
            Formula::Atom(atom) => self.op(Op::Literal { atom: *atom, positive }),
            Formula::Not(_) => p,
            Formula::And(..) => self.op(Op::Join(all, p, q)),
            Formula::Or(..) | Formula::Implies(..) => self.op(Op::Join(any, p, q)),
            Formula::Next(_) => self.op(Op::Next { operand: p, at_end: no }),
            Formula::WeakNext(_) => self.op(Op::Next { operand: p, at_end: yes }),
            Formula::Previously(_) => self.op(Op::Previous { operand: p, at_start: no }),
            Formula::Always(..) => self.window(Tense::Future, all, span, p),
            Formula::Eventually(..) => self.window(Tense::Future, any, span, p),
            Formula::Historically(..) => self.window(Tense::Past, all, span, p),
            Formula::Once(..) => self.window(Tense::Past, any, span, p),
            Formula::Until(..) => self.bounded(Tense::Future, any, span, p, q),
            Formula::Since(..) => self.bounded(Tense::Past, any, span, p, q),
            Formula::WeakUntil(..) => self.op(until(any, yes)),
            Formula::Release(..) => self.op(until(all, yes)),
            Formula::StrongRelease(..) => self.op(until(all, no)),
        }
    }

    fn unbounded(&mut self, tense: Tense, junction: Junction, hold: Slot, goal: Slot) -> Slot {
        self.op(match tense {
            Tense::Future => Op::Until { junction, hold, goal, at_end: junction.neutral() },
            _ => Op::Since { junction, hold, goal },
        })
    }

    fn window(&mut self, tense: Tense, junction: Junction, span: Span, operand: Slot) -> Slot {
        if span.is_empty() {
            return self.op(Op::Constant(junction.neutral()));
        }
        if span == Span::ALL || span.is_out_of_reach() {
            let hold = self.op(Op::Constant(junction.decisive()));
            let nothing = self.op(Op::Constant(junction.neutral()));
            let goal = if span == Span::ALL { operand } else { nothing };
            return self.unbounded(tense, junction, hold, goal);
        }
        self.op(match tense {
            Tense::Future => Op::Ahead(junction, span, operand),
            _ => Op::Behind(junction, span, operand),
        })
    }

    /// `p until[a, b] q` is `eventually[a, b] q and always[0, a - 1] (p and next (p until q))`:
    /// if any `q` from `a` on is reached, the first one is, and that one is within `b`.
    /// `since` is the mirror image.
    fn bounded(&mut self, tense: Tense, any: Junction, span: Span, p: Slot, q: Slot) -> Slot {
        let mut reached = self.unbounded(tense, any, p, q);
        if span == Span::ALL {
            return reached;
        }
        if let Some(lead_in) = span.lead_in() {
            let beside = self.op(match tense {
                Tense::Future => Op::Next { operand: reached, at_end: any.neutral() },
                _ => Op::Previous { operand: reached, at_start: any.neutral() },
            });
            let on_the_way = self.op(Op::Join(any.dual(), p, beside));
            reached = self.window(tense, any.dual(), lead_in, on_the_way);
        }
        let within = self.window(tense, any, span, q);
        self.op(Op::Join(any.dual(), within, reached))
    }
}
