//! Learning what flips what.
//!
//! If switches only flip things, a flag's value is its first value plus the sum, modulo 2, of the
//! switches that flip it and have been operated an odd number of times. Each look at the flag is
//! then one linear equation, however many switches were operated while it was out of sight.

use crate::bits::Bits;

/// The unknown that stands for a flag's first value. Switch `n` is unknown `n + 1`.
pub const FIRST_VALUE: usize = 0;

/// One true-or-false field of one entity, and what is known of what flips it.
#[derive(Clone, Debug)]
pub struct Flag {
    pub entity: usize,
    pub field: usize,
    /// Whether it has been seen from next to it.
    pub is_met: bool,
    /// Whether the looks at it contradict each other, so that something besides flips is at work.
    pub is_erratic: bool,
    /// A value for each unknown that fits all looks, and is otherwise the same as `prior`.
    pub guess: Bits,
    prior: Bits,
    /// The equations, reduced so that each has an unknown of its own.
    rows: Vec<Row>,
}

#[derive(Clone, Debug)]
struct Row {
    pivot: usize,
    unknowns: Bits,
    sum: bool,
}

impl Flag {
    pub fn new(entity: usize, field: usize, prior: Bits) -> Self {
        let (guess, rows) = (prior.clone(), Vec::new());
        Self { entity, field, is_met: false, is_erratic: false, guess, prior, rows }
    }

    /// How many independent looks there have been.
    pub fn rank(&self) -> usize {
        self.rows.len()
    }

    /// Expects a switch that no equation mentions yet to flip it.
    pub fn suspect(&mut self, unknown: usize) {
        self.prior.set(unknown, true);
        self.guess.set(unknown, true);
    }

    /// What is left of `parity` once all that the equations settle is taken out. If nothing is, the
    /// guess is certain for it.
    #[inline]
    pub fn residue(&self, parity: &Bits) -> Bits {
        self.reduce(parity, false).0
    }

    #[inline]
    fn reduce(&self, parity: &Bits, mut sum: bool) -> (Bits, bool) {
        let mut rest = parity.clone();
        for row in self.rows.iter().filter(|row| parity.has(row.pivot)) {
            rest.flip_all(&row.unknowns);
            sum ^= row.sum;
        }
        (rest, sum)
    }

    /// Takes in a look. A surprise is put down to the first value, or else to the `latest` switch.
    pub fn observe(&mut self, parity: &Bits, value: bool, latest: usize) {
        let (unknowns, sum) = self.reduce(parity, value);
        let likely = [FIRST_VALUE, latest].into_iter().find(|it| unknowns.has(*it));
        let Some(pivot) = likely.or_else(|| unknowns.iter().last()) else {
            self.is_erratic |= sum;
            return;
        };
        for row in self.rows.iter_mut().filter(|row| row.unknowns.has(pivot)) {
            row.unknowns.flip_all(&unknowns);
            row.sum ^= sum;
        }
        self.rows.push(Row { pivot, unknowns, sum });
        self.guess.clone_from(&self.prior);
        for row in &self.rows {
            if row.unknowns.dot(&self.prior) != row.sum {
                self.guess.flip(row.pivot);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parity(switches: &[usize]) -> Bits {
        switches.iter().copied().chain([FIRST_VALUE]).collect()
    }

    #[test]
    fn looks_after_several_presses_each_settle_which_switches_flip_a_door() {
        // The door starts open, and switches 1 and 3 flip it.
        let mut door = Flag::new(0, 0, Bits::only(2));
        for (pressed, is_open) in [(&[1, 2][..], false), (&[2, 3], false), (&[1, 2, 3], true)] {
            door.observe(&parity(pressed), is_open, 0);
        }
        assert!(door.residue(&parity(&[2])).is_empty() && !door.residue(&parity(&[])).is_empty());
        door.observe(&parity(&[]), true, 0);
        assert_eq!(door.guess.iter().collect::<Vec<_>>(), [FIRST_VALUE, 1, 3]);
        assert!(!door.is_erratic);
    }

    #[test]
    fn a_door_that_needs_two_switches_at_once_is_erratic() {
        let mut door = Flag::new(0, 0, Bits::default());
        for pressed in [&[][..], &[1], &[2], &[1, 2]] {
            door.observe(&parity(pressed), pressed.len() == 2, 0);
        }
        assert!(door.is_erratic);
    }
}
