use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use crate::{KindId, Point, Text, Value};

/// A list of entities, stored flat so that filling it every step allocates nothing.
#[derive(Debug, Default)]
pub struct Entities {
    flat: Flat,
    /// What the list begins with.
    still: Option<Still>,
    /// The last such beginning, set aside by `clear` so that it needn't be copied again.
    spare: Option<(Still, Flat)>,
}

/// Entities that stay as they are from step to step. A truth that [begins with](Entities::begin_with)
/// them costs the game, the checks and the recorder nothing for them. Make a new one when any changes.
#[derive(Clone, Debug)]
pub struct Still(Arc<(Entities, OnceLock<HashMap<Text, usize>>)>);

#[derive(Debug, Default, PartialEq)]
struct Flat {
    ids: Vec<Text>,
    heads: Vec<Head>,
    values: Vec<Value>,
    /// As long as it takes to hold the last entity that has a size, so grid games pay nothing.
    sizes: Vec<Point>,
}

impl Flat {
    /// Makes it `source`, of which it has the part `kept` already.
    fn copy(&mut self, source: &Self, kept: &Self) {
        fn copy<T: Clone>(own: &mut Vec<T>, source: &[T], kept: usize) {
            own.truncate(kept);
            own.extend_from_slice(&source[kept..]);
        }
        copy(&mut self.ids, &source.ids, kept.ids.len());
        copy(&mut self.heads, &source.heads, kept.heads.len());
        copy(&mut self.values, &source.values, kept.values.len());
        copy(&mut self.sizes, &source.sizes, kept.sizes.len());
    }
}

impl Still {
    /// Those in this list, as they are now.
    pub fn new(entities: Entities) -> Self {
        Self(Arc::new((entities, OnceLock::new())))
    }

    /// The entity with this id.
    pub fn get(&self, id: &str) -> Option<Entity<'_>> {
        let (entities, places) = &*self.0;
        let places = places.get_or_init(|| entities.flat.ids.iter().cloned().zip(0..).collect());
        entities.at(*places.get(id)?)
    }

    fn flat(&self) -> &Flat {
        &self.0.0.flat
    }
}

/// Only a clone is equal, so comparing takes no time.
impl PartialEq for Still {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl PartialEq for Entities {
    fn eq(&self, other: &Self) -> bool {
        self.flat == other.flat
    }
}

impl Clone for Entities {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    /// Keeps the memory, which the derived method wouldn't.
    fn clone_from(&mut self, source: &Self) {
        match &self.still {
            Some(still) if self.still == source.still => self.flat.copy(&source.flat, still.flat()),
            _ => {
                self.flat.copy(&source.flat, &Flat::default());
                self.still.clone_from(&source.still);
            }
        }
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
        let (position, start) = (position.into(), self.flat.values.len());
        #[expect(clippy::map_identity)]
        self.flat.values.extend(fields.into_iter().map(|value| value));
        let values = start..self.flat.values.len();
        self.flat.heads.extend(std::iter::once_with(|| Head { kind, position, values }));
        self.flat.ids.push(id.into());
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
            self.flat.sizes.resize(self.len(), Point::default());
            self.flat.sizes.push(size);
        }
        self.push(id, kind, position, fields);
    }

    /// Replaces them all by those of `still`. More can then be added.
    pub fn begin_with(&mut self, still: &Still) {
        self.clear();
        match self.spare.take() {
            Some((last, flat)) if last == *still => self.flat = flat,
            _ => self.flat.copy(still.flat(), &Flat::default()),
        }
        self.still = Some(still.clone());
    }

    /// What it was begun with.
    pub fn still(&self) -> Option<&Still> {
        self.still.as_ref()
    }

    /// How many of its first entities are those.
    pub fn still_len(&self) -> usize {
        self.still.as_ref().map_or(0, |still| still.flat().heads.len())
    }

    /// The entities, in the order they were added.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Entity<'_>> + Clone {
        self.flat.heads.iter().enumerate().map(|(index, head)| self.entity(index, head))
    }

    /// The entity at this place in that order.
    #[inline]
    pub fn at(&self, index: usize) -> Option<Entity<'_>> {
        self.flat.heads.get(index).map(|head| self.entity(index, head))
    }

    #[inline]
    fn entity<'a>(&'a self, index: usize, head: &'a Head) -> Entity<'a> {
        Entity {
            id: &self.flat.ids[index],
            kind: head.kind,
            position: head.position,
            size: self.flat.sizes.get(index).copied().unwrap_or_default(),
            fields: &self.flat.values[head.values.clone()],
        }
    }

    /// The entity with this id.
    pub fn get(&self, id: &str) -> Option<Entity<'_>> {
        self.still.as_ref().and_then(|still| still.get(id)).or_else(|| {
            let first = self.still_len();
            self.at(first + self.flat.ids[first..].iter().position(|own| own == id)?)
        })
    }

    /// Whether any has a size.
    pub fn has_sizes(&self) -> bool {
        !self.flat.sizes.is_empty()
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.flat.heads.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.flat.heads.is_empty()
    }

    /// Removes them all, keeping the memory.
    pub fn clear(&mut self) {
        if let Some(still) = self.still.take() {
            self.flat.copy(still.flat(), still.flat());
            self.spare = Some((still, std::mem::take(&mut self.flat)));
        }
        let Flat { ids, heads, values, sizes } = &mut self.flat;
        ids.clear();
        heads.clear();
        values.clear();
        sizes.clear();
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

    #[test]
    fn a_list_that_begins_with_still_entities_is_like_one_that_was_filled() {
        let fill = |entities: &mut Entities, ids: &[&str]| {
            for id in ids {
                let size = Point::new(f64::from(id.len() == 2), 0., 0.);
                entities.push_sized(*id, KindId(0), Point::default(), size, [(*id).into()]);
            }
        };
        let (mut list, mut copy) = (Entities::default(), Entities::default());
        for first in [&["aa", "b"][..], &["b"], &[]] {
            let mut still = Entities::default();
            fill(&mut still, first);
            let still = Still::new(still);
            for rest in [&["c", "dd"][..], &["e"], &[], &["dd"]] {
                let mut filled = Entities::default();
                fill(&mut filled, &[first, rest].concat());
                list.clear();
                assert!(list.is_empty() && list.get("b").is_none());
                list.begin_with(&still);
                fill(&mut list, rest);
                copy.clone_from(&list);
                assert_eq!([&list, &copy], [&filled; 2]);
                assert!(["b", "dd", "z"].iter().all(|id| list.get(id) == filled.get(id)));
            }
        }
    }
}
