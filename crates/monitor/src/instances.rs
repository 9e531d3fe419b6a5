//! The steps at which the body of an `always` is not yet known to be true.

use std::collections::VecDeque;

use crate::Witness;
use crate::circuit::{Circuit, Junction, Wire};
use crate::program::Slot;
use crate::sweep::Sweep;

#[derive(Clone, Debug)]
pub(crate) struct Instances<E> {
    pub body: Slot,
    /// Oldest first. One that equals an older one is dropped, as it could never be the first to be false.
    open: VecDeque<(Wire, Witness<E>)>,
    all: Wire,
}

impl<E> Instances<E> {
    pub fn new(body: Slot) -> Self {
        Self { body, open: VecDeque::new(), all: Wire::TRUE }
    }

    /// Takes the body's value at `step`. Says whether that step was noted as one to report.
    #[inline]
    pub fn step(&mut self, circuit: &mut Circuit, step: u64, body: Wire) -> bool {
        if body == Wire::TRUE && self.open.is_empty() {
            return false;
        }
        while self.open.pop_front_if(|(wire, _)| circuit.read(*wire) == Wire::TRUE).is_some() {}
        self.all = circuit.read(self.all);
        let body = circuit.read(body);
        let repeats = self.open.back().is_some_and(|(wire, _)| *wire == body);
        if body == Wire::TRUE || repeats || self.failed() {
            return false;
        }
        self.open.push_back((body, Witness { step, evidence: None }));
        self.all = circuit.join(Junction::All, self.all, body);
        true
    }

    #[inline]
    pub fn failed(&self) -> bool {
        self.all == Wire::FALSE
    }

    pub fn oldest_failed(&self, circuit: &Circuit) -> bool {
        self.open.front().is_some_and(|(wire, _)| circuit.read(*wire) == Wire::FALSE)
    }

    pub fn newest(&mut self) -> Option<&mut Witness<E>> {
        self.open.back_mut().map(|(_, witness)| witness)
    }

    pub fn witnesses(&self) -> impl Iterator<Item = &Witness<E>> {
        self.open.iter().map(|(_, witness)| witness)
    }

    pub fn first_false(self, circuit: &Circuit) -> Option<Witness<E>> {
        let mut open = self.open.into_iter();
        open.find(|(wire, _)| circuit.read(*wire) == Wire::FALSE).map(|(_, witness)| witness)
    }

    pub fn carry(&mut self, sweep: &mut Sweep) {
        self.open.iter_mut().for_each(|(wire, _)| sweep.carry(wire));
    }

    /// After [`carry`](Self::carry), drops repeats and connects the rest in the new circuit.
    pub fn rejoin(&mut self, circuit: &mut Circuit) {
        let mut seen = vec![false; circuit.len()];
        seen[Wire::TRUE.index()] = true;
        self.open.retain(|(wire, _)| !std::mem::replace(&mut seen[wire.index()], true));
        let wires = self.open.iter().map(|(wire, _)| *wire);
        self.all = wires.fold(Wire::TRUE, |all, wire| circuit.join(Junction::All, all, wire));
    }
}
