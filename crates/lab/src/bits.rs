use std::sync::Arc;

const PAGE: usize = 64;

/// A set of small numbers. Clones share their pages until one is written, which makes saving cheap.
#[derive(Clone, Debug)]
pub(crate) struct Bits(Arc<Vec<Arc<[u64; PAGE]>>>);

impl Bits {
    /// An empty set with room for `0..capacity`.
    pub fn new(capacity: usize) -> Self {
        Self(Arc::new(
            std::iter::repeat_n(Arc::new([0; PAGE]), capacity.div_ceil(64 * PAGE)).collect(),
        ))
    }

    /// The members from `64 * index` on, as the bits of one word.
    #[inline]
    pub fn word(&self, index: usize) -> u64 {
        self.0[index / PAGE][index % PAGE]
    }

    #[inline]
    pub fn contains(&self, number: usize) -> bool {
        self.word(number / 64) >> (number % 64) & 1 == 1
    }

    /// Whether one is a clone of the other, and neither has been written since.
    pub fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub fn flip(&mut self, number: usize) {
        let page = &mut Arc::make_mut(&mut self.0)[number / 64 / PAGE];
        Arc::make_mut(page)[number / 64 % PAGE] ^= 1 << (number % 64);
    }

    /// Adds a number, and says whether it is new.
    #[inline]
    pub fn insert(&mut self, number: usize) -> bool {
        let is_new = !self.contains(number);
        if is_new {
            self.flip(number);
        }
        is_new
    }
}
