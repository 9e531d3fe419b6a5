/// How many items are kept, besides the last.
const MOST_KEPT: usize = 600;

/// Evenly spaced items of a sequence of any length, and its last.
#[derive(Clone, Debug, Default)]
pub struct Thinned<T> {
    kept: Vec<T>,
    /// The last item, unless it is among those kept.
    tail: Option<T>,
    halvings: u32,
    seen: u64,
}

impl<T> Thinned<T> {
    pub fn push(&mut self, item: T) {
        if self.kept.len() == MOST_KEPT {
            self.kept = std::mem::take(&mut self.kept).into_iter().step_by(2).collect();
            self.halvings += 1;
        }
        self.tail = Some(item);
        if self.seen.is_multiple_of(1 << self.halvings) {
            self.kept.extend(self.tail.take());
        }
        self.seen += 1;
    }

    pub fn last(&self) -> Option<&T> {
        self.tail.as_ref().or(self.kept.last())
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.kept.iter().chain(&self.tail)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_sequence_keeps_even_gaps_and_both_ends() {
        let mut thinned = Thinned::default();
        (0..10_000).for_each(|item| thinned.push(item));
        assert!(thinned.iter().copied().eq((0..10_000).step_by(32).chain([9999])));
    }
}
