//! Seeded generators of messages and of environment settings.

pub mod cases;
pub mod content;
pub mod conversations;
mod evolution;
pub mod settings;

use playproof_core::random::Random;

/// How many of a tape's numbers each conversation gets.
const GENES_PER_CONVERSATION: usize = 24;

/// The choices behind one episode's generated conversations, each from 0 up to 1. Evolution
/// changes these, and so the messages.
#[derive(Clone, Debug, Default)]
pub struct Tape(pub Vec<f64>);

/// Where a generator's choices come from: a tape while it lasts, and then a random stream.
pub struct Draws<'a> {
    tape: &'a [f64],
    random: &'a mut Random,
}

impl<'a> Draws<'a> {
    /// Draws from `random` alone.
    pub fn new(random: &'a mut Random) -> Self {
        Self { tape: &[], random }
    }

    fn fraction(&mut self) -> f64 {
        self.tape.split_off_first().copied().unwrap_or_else(|| self.random.fraction())
    }

    fn below(&mut self, count: usize) -> usize {
        place_at(self.fraction(), count)
    }

    fn pick<'t, T>(&mut self, items: &'t [T]) -> Option<&'t T> {
        items.get(self.below(items.len()))
    }

    /// The place of one of the lowest of `uses`, which is then used once more.
    fn least_used(&mut self, uses: &mut [u32]) -> Option<usize> {
        let least = *uses.iter().min()?;
        let places: Vec<_> = (0..uses.len()).filter(|place| uses[*place] == least).collect();
        let place = *self.pick(&places)?;
        uses[place] += 1;
        Some(place)
    }
}

/// The place among `count` that a fraction stands for.
fn place_at(fraction: f64, count: usize) -> usize {
    ((fraction * count as f64) as usize).min(count.saturating_sub(1))
}
