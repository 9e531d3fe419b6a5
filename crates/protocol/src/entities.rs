use crate::{KindId, Point, Text, Value};

/// A list of entities, stored flat so that filling it every step allocates nothing.
#[derive(Debug, Default, PartialEq)]
pub struct Entities {
    ids: Vec<Text>,
    heads: Vec<Head>,
    values: Vec<Value>,
    /// As long as it takes to hold the last entity that has a size, so grid games pay nothing.
    sizes: Vec<Point>,
}

impl Clone for Entities {
    fn clone(&self) -> Self {
        Self {
            ids: self.ids.clone(),
            heads: self.heads.clone(),
            values: self.values.clone(),
            sizes: self.sizes.clone(),
        }
    }

    /// Keeps the memory, which the derived method wouldn't.
    fn clone_from(&mut self, source: &Self) {
        self.ids.clone_from(&source.ids);
        self.heads.clone_from(&source.heads);
        self.values.clone_from(&source.values);
        self.sizes.clone_from(&source.sizes);
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Head {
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
    /// The width, height and depth of an axis-aligned box centred on `position`. It is zero unless
    /// the game gave one. Grids ignore it.
    pub size: Point,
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
        // Written so that each part goes straight to its place. A whole array or struct is first built
        // on the stack, and reading that back at once stalls the processor: it takes twice the time.
        let (position, start) = (position.into(), self.values.len());
        #[expect(clippy::map_identity)]
        self.values.extend(fields.into_iter().map(|value| value));
        let values = start..self.values.len();
        self.heads.extend(std::iter::once_with(|| Head { kind, position, values }));
        self.ids.push(id.into());
    }

    /// Adds an entity that fills an axis-aligned box of this `size`, centred on `position`.
    pub fn push_sized(
        &mut self,
        id: impl Into<Text>,
        kind: KindId,
        position: impl Into<Point>,
        size: Point,
        fields: impl IntoIterator<Item = Value>,
    ) {
        if size != Point::default() {
            self.sizes.resize(self.heads.len(), Point::default());
            self.sizes.push(size);
        }
        self.push(id, kind, position, fields);
    }

    /// The entities, in the order they were added.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Entity<'_>> + Clone {
        self.heads.iter().enumerate().map(|(index, head)| self.entity(index, head))
    }

    /// The entity at this place in that order.
    #[inline]
    pub fn at(&self, index: usize) -> Option<Entity<'_>> {
        self.heads.get(index).map(|head| self.entity(index, head))
    }

    #[inline]
    fn entity<'a>(&'a self, index: usize, head: &'a Head) -> Entity<'a> {
        Entity {
            id: &self.ids[index],
            kind: head.kind,
            position: head.position,
            size: self.sizes.get(index).copied().unwrap_or_default(),
            fields: &self.values[head.values.clone()],
        }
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
        self.ids.clear();
        self.heads.clear();
        self.values.clear();
        self.sizes.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_stays_with_its_own_entity() {
        let (mut entities, at, size) =
            (Entities::default(), Point::default(), Point::new(2., 3., 1.));
        entities.push("before", KindId(0), at, []);
        entities.push_sized("door", KindId(0), at, size, []);
        entities.push("after", KindId(0), at, []);
        let sizes: Vec<Point> = entities.iter().map(|entity| entity.size).collect();
        assert_eq!(sizes, [Point::default(), size, Point::default()]);
    }
}
