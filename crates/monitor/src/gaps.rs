//! Remembering enough of the steps with missing values to point at one afterwards.

use crate::Witness;

#[derive(Clone, Debug)]
pub(crate) struct Gaps<E> {
    gaps: Vec<Witness<E>>,
    prune_at: usize,
}

impl<E> Gaps<E> {
    pub fn new() -> Self {
        Self { gaps: Vec::new(), prune_at: 0 }
    }

    /// Notes a gap. `suspects` are the steps so far that [`nearest`](Self::nearest) may be asked about.
    pub fn note(&mut self, gap: Witness<E>, suspects: impl Iterator<Item = u64>) {
        if self.gaps.len() >= self.prune_at {
            let mut wanted = vec![false; self.gaps.len() + 1];
            let (mut next, mut work) = (0, 0);
            for suspect in suspects {
                next += self.gaps[next..].iter().take_while(|gap| gap.step < suspect).count();
                wanted[next] = true;
                work += 1;
            }
            let mut wanted = wanted.into_iter();
            self.gaps.retain(|_| wanted.next() == Some(true));
            self.prune_at = self.gaps.len() + work + 16;
        }
        self.gaps.push(gap);
    }

    /// The first gap from `step` on, or failing that the last one before it.
    pub fn nearest(mut self, step: u64) -> Option<Witness<E>> {
        self.gaps.truncate(self.gaps.partition_point(|gap| gap.step < step) + 1);
        self.gaps.pop()
    }
}
