//! Sets of small numbers, which are also vectors over the field of two elements.

use smallvec::SmallVec;

#[derive(Clone, Debug, Default)]
pub struct Bits(SmallVec<[u64; 2]>);

impl Bits {
    pub fn only(bit: usize) -> Self {
        Self::from_iter([bit])
    }

    #[inline]
    pub fn has(&self, bit: usize) -> bool {
        self.0.get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 == 1)
    }

    #[inline]
    pub fn flip(&mut self, bit: usize) {
        if self.0.len() <= bit / 64 {
            self.0.resize(bit / 64 + 1, 0);
        }
        self.0[bit / 64] ^= 1 << (bit % 64);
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
        if self.0.len() < other.0.len() {
            self.0.resize(other.0.len(), 0);
        }
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word ^= other);
    }

    /// Whether an odd number of bits is in both.
    pub fn dot(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |sum, (a, b)| sum ^ (a & b)).count_ones() % 2 == 1
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|word| *word == 0)
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().flat_map(|(place, word)| {
            let rests =
                std::iter::successors(Some(*word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests
                .take_while(|rest| *rest != 0)
                .map(move |rest| place * 64 + rest.trailing_zeros() as usize)
        })
    }
}

impl FromIterator<usize> for Bits {
    fn from_iter<T: IntoIterator<Item = usize>>(bits: T) -> Self {
        let mut all = Self::default();
        bits.into_iter().for_each(|bit| _ = all.set(bit, true));
        all
    }
}

/// A fixed, random-looking number for a pair. The XOR of several names a set of pairs.
pub fn tag(a: usize, b: usize) -> u128 {
    // SplitMix64's finaliser.
    let mix = |mut x: u64| {
        x = (x ^ (x >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        x = (x ^ (x >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        x ^ (x >> 31)
    };
    let seed = mix((a as u64) << 32 ^ b as u64 ^ 0x9E37_79B9_7F4A_7C15);
    u128::from(seed) << 64 | u128::from(mix(seed.wrapping_add(0x9E37_79B9_7F4A_7C15)))
}
