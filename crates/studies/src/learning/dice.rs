use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// A learner draws a number for each update, and a cipher's would cost more than the update.
pub struct Dice(SplitMix64);

impl Dice {
    pub fn new(seed: u64, stream: u64) -> Self {
        // The generator adds this to its state before it mixes it.
        const INCREMENT: u64 = 0x9e37_79b9_7f4a_7c15;
        let mixed = |bits: u64| SplitMix64::seed_from_u64(bits.wrapping_sub(INCREMENT)).next_u64();
        Self(SplitMix64::seed_from_u64(mixed(seed) ^ mixed(!stream)))
    }

    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    #[inline]
    pub fn chance(&mut self, chance: f64) -> bool {
        ((self.0.next_u64() >> 11) as f64) < chance * (1u64 << 53) as f64
    }

    /// The place of a greatest value, any of them as likely as another.
    #[inline]
    pub fn best(&mut self, values: &[f32]) -> usize {
        let greatest = values.iter().copied().fold(f32::MIN, f32::max);
        let mut places = (0..values.len()).filter(|place| values[*place] == greatest);
        let count = places.clone().count();
        places.nth(if count > 1 { self.below(count) } else { 0 }).unwrap_or(0)
    }
}
