/// SplitMix64. A learner draws a number for each update, and a cipher's would cost more than the update.
pub struct Dice(u64);

impl Dice {
    pub fn new(seed: u64, stream: u64) -> Self {
        Self(scramble(seed) ^ scramble(!stream))
    }

    #[inline]
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        scramble(self.0)
    }

    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.next()) * count as u128) >> 64) as usize
    }

    #[inline]
    pub fn chance(&mut self, chance: f64) -> bool {
        ((self.next() >> 11) as f64) < chance * (1u64 << 53) as f64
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

#[inline]
pub fn scramble(bits: u64) -> u64 {
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
