//! The caller's evidence for one step, taken only if something asks for it.

pub(crate) struct Evidence<E, F> {
    source: Option<F>,
    taken: Option<E>,
}

impl<E: Clone, F: FnOnce() -> E> Evidence<E, F> {
    #[inline]
    pub fn new(source: F) -> Self {
        Self { source: Some(source), taken: None }
    }

    pub fn copy(&mut self) -> Option<E> {
        self.taken = self.give();
        self.taken.clone()
    }

    /// For the last use in a step, which needs no copy.
    #[inline]
    pub fn give(&mut self) -> Option<E> {
        self.source.take().map(|source| source()).or_else(|| self.taken.take())
    }
}
