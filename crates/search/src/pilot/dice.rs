use playproof_core::random::Random;

/// The kinds of draw that the pilot makes.
pub trait Dice {
    fn chance(&mut self, probability: f64) -> bool;
    fn between(&mut self, least: f64, most: f64) -> f64;
    fn one_of<T: Copy>(&mut self, items: &[T]) -> T;
    /// One of the items, in proportion to its weight. There is none if no weight is above zero.
    fn weighted<T>(&mut self, items: impl IntoIterator<Item = (T, f64)>) -> Option<T>;
}

impl Dice for Random {
    fn chance(&mut self, probability: f64) -> bool {
        self.fraction() < probability
    }

    fn between(&mut self, least: f64, most: f64) -> f64 {
        least + (most - least) * self.fraction()
    }

    fn one_of<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    fn weighted<T>(&mut self, items: impl IntoIterator<Item = (T, f64)>) -> Option<T> {
        let (mut chosen, mut total) = (None, 0.0);
        for (item, weight) in items.into_iter().filter(|(_, weight)| *weight > 0.0) {
            total += weight;
            if self.chance(weight / total) {
                chosen = Some(item);
            }
        }
        chosen
    }
}
