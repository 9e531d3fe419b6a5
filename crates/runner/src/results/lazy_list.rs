//! A list that would take too much memory as JSON values.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

/// A list whose items are made one by one as they are written.
#[derive(Clone)]
pub struct LazyList {
    length: usize,
    item: Arc<dyn Fn(usize) -> Value + Send + Sync>,
}

impl LazyList {
    /// The list that has `item(place)` at each place below `length`.
    pub fn new(length: usize, item: impl Fn(usize) -> Value + Send + Sync + 'static) -> Self {
        Self { length, item: Arc::new(item) }
    }

    /// Keeps only the first items.
    pub fn truncate(&mut self, length: usize) {
        self.length = self.length.min(length);
    }

    fn items(&self) -> impl Iterator<Item = Value> {
        (0..self.length).map(&*self.item)
    }
}

impl PartialEq for LazyList {
    fn eq(&self, other: &Self) -> bool {
        self.items().eq(other.items())
    }
}

impl fmt::Debug for LazyList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.items()).finish()
    }
}

impl Serialize for LazyList {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.items())
    }
}

impl<'de> Deserialize<'de> for LazyList {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let items = Vec::<Value>::deserialize(deserializer)?;
        Ok(Self::new(items.len(), move |place| items[place].clone()))
    }
}
