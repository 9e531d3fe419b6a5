use crate::{KindId, Point, Text, Value};

/// A list of entities, stored flat so that filling it every step allocates nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entities {
    heads: Vec<Head>,
    values: Vec<Value>,
}

#[derive(Clone, Debug, PartialEq)]
struct Head {
    id: Text,
    kind: KindId,
    position: Point,
    values: std::ops::Range<usize>,
}

/// One entity at one step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entity<'a> {
    /// Unique in the game, and the same for as long as the entity exists.
    pub id: &'a Text,
    /// Its kind.
    pub kind: KindId,
    /// Where it is.
    pub position: Point,
    /// One value for each field of its kind.
    pub fields: &'a [Value],
}

impl Entities {
    /// Adds an entity, with its fields in the order that its kind declares them.
    #[inline]
    pub fn push(
        &mut self,
        id: impl Into<Text>,
        kind: KindId,
        position: impl Into<Point>,
        fields: impl IntoIterator<Item = Value>,
    ) {
        let start = self.values.len();
        self.values.extend(fields);
        let values = start..self.values.len();
        self.heads.push(Head { id: id.into(), kind, position: position.into(), values });
    }

    /// The entities, in the order they were added.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Entity<'_>> + Clone {
        self.heads.iter().map(|head| Entity {
            id: &head.id,
            kind: head.kind,
            position: head.position,
            fields: &self.values[head.values.clone()],
        })
    }

    /// The entity with this id.
    pub fn get(&self, id: &str) -> Option<Entity<'_>> {
        self.iter().find(|entity| entity.id == id)
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.heads.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.heads.is_empty()
    }

    /// Removes them all, keeping the memory.
    pub fn clear(&mut self) {
        self.heads.clear();
        self.values.clear();
    }
}
