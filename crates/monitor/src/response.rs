//! `always (excused or eventually[a, b] answer)`, where neither part looks forward.
//!
//! This is the commonest property, and it needs no gates: requests are answered, or run out of
//! time, in the order they were made. An invariant is the case in which no answer will do.

use std::collections::VecDeque;

use crate::Witness;
use crate::circuit::{Junction, Wire};
use crate::program::{Op, Program, Slot, Tense};
use crate::span::{Moment, Span};

#[derive(Clone, Debug)]
struct Request<E> {
    made: u64,
    witness: Witness<E>,
}

#[derive(Clone, Debug)]
pub(crate) struct Response<E> {
    pub excused: Slot,
    pub answer: Slot,
    span: Span,
    /// Oldest first.
    open: VecDeque<Request<E>>,
    failed: bool,
}

impl<E> Response<E> {
    /// Recognises a body of this shape.
    pub fn of(program: &mut Program, body: Slot) -> Option<Self> {
        let (mut rest, mut excuses) = (body, Vec::new());
        let (span, answer) = loop {
            match program.ops[rest] {
                _ if program.tenses[rest] != Tense::Future => {
                    excuses.push(rest);
                    break (Span::FIRST_STEP, program.op(Op::Constant(Wire::FALSE)));
                }
                Op::Join(Junction::Any, a, b) => {
                    let (now, later) =
                        if program.tenses[a] == Tense::Future { (b, a) } else { (a, b) };
                    excuses.push(now);
                    rest = later;
                }
                Op::Ahead(Junction::Any, span, answer) => break (span, answer),
                Op::Until { junction: Junction::Any, hold, goal, at_end: Wire::FALSE }
                    if program.ops[hold] == Op::Constant(Wire::TRUE) =>
                {
                    break (Span::ALL, goal);
                }
                _ => return None,
            }
        };
        if excuses.iter().chain([&answer]).any(|&slot| program.tenses[slot] == Tense::Future) {
            return None;
        }
        let excused = excuses.into_iter().reduce(|a, b| program.op(Op::Join(Junction::Any, a, b)));
        let excused = excused.unwrap_or_else(|| program.op(Op::Constant(Wire::FALSE)));
        Some(Self { excused, answer, span, open: VecDeque::new(), failed: false })
    }

    /// Says whether this step was noted as one to report.
    #[inline(always)]
    pub fn step(&mut self, moment: Moment, asked: bool, answered: bool) -> bool {
        if self.failed {
            return false;
        }
        let (span, now) = (self.span, self.span.place(moment));
        if let Some(oldest) = self.open.front() {
            let waited = now - oldest.made;
            if answered && span.contains(waited) {
                while self.open.pop_front_if(|request| now - request.made >= span.from).is_some() {}
            } else if span.is_over_after(waited) {
                self.failed = true;
                return false;
            }
        }
        if !asked || (answered && span.from == 0) {
            return false;
        }
        self.ask(moment, now)
    }

    /// Of the requests that may be answered by now, only the oldest is kept: it runs out first,
    /// and an answer to it answers the others.
    #[inline]
    fn ask(&mut self, moment: Moment, now: u64) -> bool {
        if self.open.back().is_some_and(|newest| self.span.from == 0 || newest.made == now) {
            return false;
        }
        if self.open.get(1).is_some_and(|second| now - second.made >= self.span.from) {
            self.open.swap_remove_front(1);
        }
        let witness = Witness { step: moment.step, evidence: None };
        self.open.push_back(Request { made: now, witness });
        self.failed = self.span.is_over_after(0);
        true
    }

    #[inline]
    pub fn failed(&self) -> bool {
        self.failed
    }

    #[inline]
    pub fn newest(&mut self) -> Option<&mut Witness<E>> {
        self.open.back_mut().map(|request| &mut request.witness)
    }

    pub fn witnesses(&self) -> impl Iterator<Item = &Witness<E>> {
        self.open.iter().map(|request| &request.witness)
    }

    pub fn first_unanswered(mut self) -> Option<Witness<E>> {
        self.open.pop_front().map(|request| request.witness)
    }
}
