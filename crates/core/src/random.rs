//! Seeded random streams that are the same on every platform and in every release.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// One random stream.
#[derive(Clone, Debug)]
pub struct Random(ChaCha8Rng);

impl Random {
    /// The stream numbered `stream` of `seed`. Different numbers give independent streams.
    pub fn new(seed: u64, stream: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut generator = ChaCha8Rng::from_seed(key);
        generator.set_stream(stream);
        Self(generator)
    }

    /// A number in `0..count`, or 0 if that is empty. The bias is below `count / 2^64`.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    /// A number in `0.0..1.0`.
    pub fn fraction(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Puts `items` in a uniformly random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Random;

    /// The published ChaCha8 key stream for an all-zero key starts `3e00ef2f895f40d6 7f5bb8e81f09a5a1`.
    #[test]
    fn the_stream_is_chacha8() {
        let words = [0xd640_5f89_2fef_003e_u64, 0xa1a5_091f_e8b8_5b7f];
        let mut random = Random::new(0, 0);
        assert_eq!(random.below(1 << 16), (words[0] >> 48) as usize);
        assert_eq!(random.fraction(), (words[1] >> 11) as f64 / 2f64.powi(53));
        // Those words are 0.84 and 0.63 of their range, so both swaps leave their item in place.
        let mut items = [0, 1, 2];
        Random::new(0, 0).shuffle(&mut items);
        assert_eq!(items, [0, 1, 2]);
    }

    #[test]
    fn a_shuffle_reaches_every_order_about_equally_often() {
        let mut counts = std::collections::BTreeMap::new();
        let mut random = Random::new(1, 1);
        for _ in 0..6000 {
            let mut items = [0, 1, 2];
            random.shuffle(&mut items);
            *counts.entry(items).or_insert(0) += 1;
        }
        assert_eq!(counts.len(), 6);
        assert!(counts.values().all(|count| (880..1120).contains(count)), "{counts:?}");
    }
}
