//! Bounded `once` and `historically`, in constant amortised time whatever the bounds.

use std::collections::VecDeque;

use crate::circuit::{Circuit, Junction, Wire};
use crate::span::{Moment, Span};
use crate::sweep::Sweep;

/// Steps with one operand, so close together that the window can't fall between them.
#[derive(Clone, Copy, Debug)]
struct Run {
    first: u64,
    last: u64,
    value: Wire,
}

/// A sliding window over the operands that aren't neutral, as a queue made of two stacks.
#[derive(Clone, Debug)]
pub(crate) struct Behind {
    junction: Junction,
    span: Span,
    /// Oldest on top. Each value includes those below it.
    older: Vec<Run>,
    newer: Vec<Run>,
    all_newer: Wire,
    too_recent: VecDeque<Run>,
}

impl Behind {
    pub fn new(junction: Junction, span: Span) -> Self {
        let (older, newer, too_recent) = Default::default();
        Self { junction, span, older, newer, all_newer: junction.neutral(), too_recent }
    }

    pub fn step(&mut self, circuit: &mut Circuit, moment: Moment, operand: Wire) -> Wire {
        let (span, now) = (self.span, self.span.place(moment));
        let value = circuit.read(operand);
        if value != self.junction.neutral() {
            let reach = (span.to - span.from).saturating_add(1);
            match self.too_recent.back_mut() {
                Some(run) if run.value == value && now - run.last <= reach => run.last = now,
                _ => self.too_recent.push_back(Run { first: now, last: now, value }),
            }
        }
        while let Some(run) = self.too_recent.pop_front_if(|run| now - run.first >= span.from) {
            self.admit(circuit, run);
        }
        let is_over = |run: &Run| now - run.last > span.to;
        loop {
            if self.older.is_empty() && self.newer.first().is_some_and(is_over) {
                self.age(circuit);
            }
            if self.older.pop_if(|run| is_over(run)).is_none() {
                break;
            }
        }
        let all_older = self.older.last().map_or(self.junction.neutral(), |run| run.value);
        circuit.join(self.junction, all_older, self.all_newer)
    }

    pub fn carry(&mut self, sweep: &mut Sweep) {
        for run in self.older.iter_mut().chain(&mut self.newer).chain(&mut self.too_recent) {
            sweep.carry(&mut run.value);
        }
        sweep.carry(&mut self.all_newer);
    }

    fn admit(&mut self, circuit: &mut Circuit, run: Run) {
        if circuit.read(run.value) == self.junction.decisive() {
            self.older.clear();
            self.newer.clear();
        }
        match self.newer.last_mut() {
            Some(newest) if newest.value == run.value => newest.last = run.last,
            _ => {
                self.all_newer = circuit.join(self.junction, self.all_newer, run.value);
                if !self.span.is_endless() {
                    self.newer.push(run);
                }
            }
        }
    }

    fn age(&mut self, circuit: &mut Circuit) {
        self.all_newer = self.junction.neutral();
        let mut value = self.junction.neutral();
        while let Some(run) = self.newer.pop() {
            value = circuit.join(self.junction, value, run.value);
            self.older.push(Run { value, ..run });
        }
    }
}
