//! Sets of small numbers, which are also vectors over the field of two elements.

use fixedbitset::FixedBitSet;
use playproof_search::key::digest;

/// It grows as it needs to.
#[derive(Clone, Debug, Default)]
pub struct Bits(FixedBitSet);

impl Bits {
    pub fn only(bit: usize) -> Self {
        Self::from_iter([bit])
    }

    #[inline]
    pub fn has(&self, bit: usize) -> bool {
        self.0.contains(bit)
    }

    #[inline]
    pub fn flip(&mut self, bit: usize) {
        self.0.grow(bit + 1);
        self.0.toggle(bit);
    }

    /// Sets one bit, and tells whether that changed it.
    #[inline]
    pub fn set(&mut self, bit: usize, value: bool) -> bool {
        let differs = self.has(bit) != value;
        if differs {
            self.flip(bit);
        }
        differs
    }

    #[inline]
    pub fn flip_all(&mut self, other: &Self) {
        self.0.symmetric_difference_with(&other.0);
    }

    /// Whether an odd number of bits is in both.
    pub fn dot(&self, other: &Self) -> bool {
        self.0.intersection_count(&other.0) % 2 == 1
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_clear()
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.ones()
    }
}

impl FromIterator<usize> for Bits {
    fn from_iter<T: IntoIterator<Item = usize>>(bits: T) -> Self {
        Self(bits.into_iter().collect())
    }
}

/// A fixed, random-looking number for a pair. The XOR of several names a set of pairs.
pub fn tag(a: usize, b: usize) -> u128 {
    u128::from(digest((a, b))) << 64 | u128::from(digest((!a, b)))
}
