//! Bounded `eventually` and `always`, in constant amortised time whatever the bounds.
//!
//! Each step opens a window, whose value is a promise. Windows start and end in the order they
//! were opened. An undecided operand has to reach every running window through a fixed number of
//! gates, so running windows form two blocks: the newer share a chain that grows at its end, and
//! each of the older includes the one before it. The newer become the older when those run out.

use std::collections::VecDeque;

use crate::circuit::{Circuit, Junction, Wire};
use crate::span::{Moment, Span};
use crate::sweep::Sweep;

#[derive(Clone, Copy, Debug)]
struct Window {
    opened: u64,
    /// What the window has yet to see by itself.
    rest: Wire,
}

#[derive(Clone, Debug)]
pub(crate) struct Ahead {
    junction: Junction,
    span: Span,
    older: VecDeque<Window>,
    newer: VecDeque<Window>,
    /// What all of `newer` have yet to see.
    chain: Option<Wire>,
    /// Running, and so far every operand was neutral.
    blank: VecDeque<Window>,
    not_started: VecDeque<Window>,
}

impl Ahead {
    pub fn new(junction: Junction, span: Span) -> Self {
        let [older, newer, blank, not_started] = Default::default();
        Self { junction, span, older, newer, chain: None, blank, not_started }
    }

    pub fn step(&mut self, circuit: &mut Circuit, moment: Moment, operand: Wire) -> Wire {
        let (span, now) = (self.span, self.span.place(moment));
        let value = self.open(circuit, now);
        while let Some(window) = self.not_started.pop_front_if(|w| now - w.opened >= span.from) {
            if span.is_endless() {
                self.extend_chain(circuit, window.rest, window.rest);
            } else {
                self.blank.push_back(window);
            }
        }
        if span.timed {
            self.close(circuit, |opened| now - opened > span.to);
        }
        let operand = circuit.read(operand);
        if operand == self.junction.decisive() {
            self.decide_all(circuit);
        } else if !operand.is_constant() {
            self.share(circuit, operand);
        }
        if !span.timed {
            self.close(circuit, |opened| now - opened >= span.to);
        }
        circuit.read(value)
    }

    /// Forgets the windows that nothing waits on.
    pub fn follow(&mut self, sweep: &Sweep) {
        for windows in [&mut self.older, &mut self.newer, &mut self.blank, &mut self.not_started] {
            windows.retain_mut(|window| sweep.follow(&mut window.rest));
        }
        self.chain.take_if(|chain| !sweep.follow(chain));
    }

    fn open(&mut self, circuit: &mut Circuit, now: u64) -> Wire {
        let windows = if self.span.from == 0 { &mut self.blank } else { &mut self.not_started };
        if let Some(twin) = windows.back().filter(|window| window.opened == now) {
            return twin.rest;
        }
        let rest = circuit.promise(self.junction.neutral());
        windows.push_back(Window { opened: now, rest });
        rest
    }

    fn extend_chain(&mut self, circuit: &mut Circuit, link: Wire, end: Wire) {
        if let Some(chain) = self.chain.replace(end) {
            circuit.keep(chain, link);
        }
    }

    fn end_chain(&mut self, circuit: &mut Circuit, value: Wire) {
        if let Some(chain) = self.chain.take() {
            circuit.keep(chain, value);
        }
    }

    fn decide_all(&mut self, circuit: &mut Circuit) {
        let value = self.junction.decisive();
        self.end_chain(circuit, value);
        for windows in [&mut self.older, &mut self.newer, &mut self.blank] {
            while let Some(window) = windows.pop_front() {
                circuit.keep(window.rest, value);
            }
        }
    }

    fn share(&mut self, circuit: &mut Circuit, operand: Wire) {
        let junction = self.junction;
        if let Some(oldest) = self.older.front_mut() {
            include(circuit, junction, oldest, operand);
        }
        let end = circuit.promise(junction.neutral());
        let link = circuit.join(junction, operand, end);
        self.extend_chain(circuit, link, end);
        while let Some(mut window) = self.blank.pop_front() {
            include(circuit, junction, &mut window, link);
            self.newer.push_back(window);
        }
    }

    fn close(&mut self, circuit: &mut Circuit, is_over: impl Fn(u64) -> bool) {
        let neutral = self.junction.neutral();
        loop {
            if self.older.is_empty() && self.newer.front().is_some_and(|w| is_over(w.opened)) {
                self.age(circuit);
            }
            let windows = if self.older.is_empty() { &mut self.blank } else { &mut self.older };
            match windows.pop_front_if(|window| is_over(window.opened)) {
                Some(window) => circuit.keep(window.rest, neutral),
                None => return,
            }
        }
    }

    fn age(&mut self, circuit: &mut Circuit) {
        self.end_chain(circuit, self.junction.neutral());
        std::mem::swap(&mut self.older, &mut self.newer);
        let mut before = None;
        for window in &mut self.older {
            if let Some(before) = before.replace(window.rest) {
                include(circuit, self.junction, window, before);
            }
        }
    }
}

fn include(circuit: &mut Circuit, junction: Junction, window: &mut Window, value: Wire) {
    let rest = circuit.promise(junction.neutral());
    let joined = circuit.join(junction, value, rest);
    circuit.keep(std::mem::replace(&mut window.rest, rest), joined);
}
