//! Counting the steps at which a trigger holds, which may only become known later.

use crate::circuit::{Circuit, Wire};
use crate::program::Slot;
use crate::sweep::Sweep;

#[derive(Clone, Debug)]
pub(crate) struct Tally {
    pub slot: Slot,
    held: u64,
    /// Undecided values, each with the number of steps that have it.
    open: Vec<(Wire, u64)>,
}

impl Tally {
    pub fn new(slot: Slot) -> Self {
        Self { slot, held: 0, open: Vec::new() }
    }

    #[inline]
    pub fn step(&mut self, circuit: &Circuit, value: Wire) {
        if value.is_constant() && self.open.is_empty() {
            self.add(value == Wire::TRUE);
        } else {
            self.note(circuit, value);
        }
    }

    #[inline]
    pub fn add(&mut self, held: bool) {
        self.held += u64::from(held);
    }

    fn note(&mut self, circuit: &Circuit, value: Wire) {
        match self.open.last_mut() {
            Some((last, steps)) if *last == value => *steps += 1,
            _ => self.open.push((value, 1)),
        }
        while let Some((wire, steps)) = self.open.pop_if(|(w, _)| circuit.read(*w).is_constant()) {
            self.held += steps * u64::from(circuit.read(wire) == Wire::TRUE);
        }
    }

    /// How many steps are known by now to count.
    pub fn held(&self, circuit: &Circuit) -> u64 {
        let since = self.open.iter().filter(|(wire, _)| circuit.read(*wire) == Wire::TRUE);
        self.held + since.map(|(_, steps)| steps).sum::<u64>()
    }

    #[inline]
    pub fn undecided(&self) -> usize {
        self.open.len()
    }

    pub fn carry(&mut self, sweep: &mut Sweep) {
        self.open.iter_mut().for_each(|(wire, _)| sweep.carry(wire));
        self.open.sort_unstable();
        self.open.dedup_by(|(wire, steps), (kept, total)| {
            *total += *steps * u64::from(wire == kept);
            wire == kept
        });
        for (wire, steps) in self.open.extract_if(.., |(wire, _)| wire.is_constant()) {
            self.held += steps * u64::from(wire == Wire::TRUE);
        }
    }
}
