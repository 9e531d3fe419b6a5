//! Seeded formulas and traces.

use playproof_monitor::{Bounds, Formula, Truth};

use super::naive::Step;

pub const ATOMS: usize = 3;

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (z ^ (z >> 31)) % limit
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len() as u64) as usize]
    }

    pub fn bounds(&mut self, reach: u64) -> Bounds {
        let from = self.below(reach) * self.below(2);
        let to = (self.below(5) > 0).then(|| from + self.below(reach));
        match self.below(5) {
            0 | 1 => Bounds::NONE,
            2 | 3 => Bounds::Steps { from, to },
            _ => Bounds::Nanos { from, to },
        }
    }

    /// Any formula up to this depth, with bounds of about `reach`.
    pub fn formula(&mut self, depth: u64, reach: u64) -> Formula {
        if depth == 0 || self.below(8) == 0 {
            return Formula::Atom(self.below(ATOMS as u64) as usize);
        }
        let (kind, bounds) = (self.below(18), self.bounds(reach));
        let mut part = || Box::new(self.formula(depth - 1, reach));
        match kind {
            0 => Formula::Not(part()),
            1 => Formula::And(part(), part()),
            2 => Formula::Or(part(), part()),
            3 => Formula::Implies(part(), part()),
            4 => Formula::Next(part()),
            5 => Formula::WeakNext(part()),
            6 => Formula::Previously(part()),
            7 | 8 => Formula::Always(bounds, part()),
            9 | 10 => Formula::Eventually(bounds, part()),
            11 => Formula::Historically(bounds, part()),
            12 => Formula::Once(bounds, part()),
            13 => Formula::Until(bounds, part(), part()),
            14 => Formula::Since(bounds, part(), part()),
            15 => Formula::WeakUntil(part(), part()),
            16 => Formula::Release(part(), part()),
            _ => Formula::StrongRelease(part(), part()),
        }
    }

    /// A formula, more often than not of a shape that people write.
    pub fn property(&mut self, depth: u64, reach: u64) -> Formula {
        let (kind, bounds, inner) = (self.below(8), self.bounds(reach), self.bounds(reach));
        let mut part = |depth| Box::new(self.formula(depth, reach));
        let always = |body| Formula::Always(bounds, Box::new(body));
        match kind {
            0 | 1 => *part(depth),
            2 | 3 => always(*part(depth)),
            4 | 5 => always(Formula::Implies(part(depth - 1), part(depth))),
            6 => {
                let response = Formula::Eventually(inner, part(depth / 2));
                always(Formula::Implies(part(depth / 2), Box::new(response)))
            }
            _ => {
                let left = self.property(depth, reach);
                Formula::And(Box::new(left), Box::new(self.property(depth, reach)))
            }
        }
    }

    /// A trace whose atoms range from rare to nearly constant, and whose timestamps often repeat.
    pub fn trace(&mut self, longest: u64) -> Vec<Step> {
        let length = 1 + self.below(longest);
        let rare = 1000 / length.max(4);
        let chances = [(); ATOMS].map(|()| self.pick(&[rare, 200, 500, 800, 1000 - rare]));
        let missing = self.pick(&[0, 0, rare, 250]);
        let mut nanos = self.below(20) as i64 - 10;
        let step = |_| {
            nanos += self.pick(&[0, 0, 1, 1, 2, 5]);
            let atoms = chances.map(|chance| {
                Truth::from((self.below(1000) >= missing).then(|| self.below(1000) < chance))
            });
            Step { nanos, atoms: atoms.to_vec() }
        };
        (0..length).map(step).collect()
    }
}
