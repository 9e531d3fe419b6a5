//! The entities on the screen. NetHack shows no identities, so an id is a name, and a number if the
//! name is taken; it lasts for as long as the thing is shown.

use playproof::game::{Cell, KindId, Observation};
use playproof::{Text, Value};

use super::schema::{ITEM, MONSTER};

#[derive(Clone, PartialEq)]
pub struct Thing {
    pub kind: KindId,
    pub cell: Cell,
    pub name: Text,
    /// A monster's attitude, or an item's symbol.
    pub detail: Option<Text>,
}

struct Shown {
    id: Text,
    thing: Thing,
    is_gone: bool,
}

/// In the order of appearance, which lets the protocol send only what changed.
#[derive(Default)]
pub struct Things {
    shown: Vec<Shown>,
    arrivals: Vec<Thing>,
}

impl Things {
    pub fn iter(&self) -> impl Iterator<Item = (&Text, &Thing)> {
        self.shown.iter().map(|it| (&it.id, &it.thing))
    }

    pub fn remove(&mut self, is_gone: impl Fn(&Thing) -> bool) {
        self.shown.iter_mut().for_each(|it| it.is_gone |= is_gone(&it.thing));
        self.arrivals.retain(|it| !is_gone(it));
    }

    pub fn add(&mut self, thing: Thing) {
        self.arrivals.push(thing);
    }

    /// Ends a step. A thing that left one place and came to another is taken to have moved.
    pub fn report(&mut self, seen: &mut Observation) {
        for thing in std::mem::take(&mut self.arrivals) {
            let is_alike = |old: &Thing| old.kind == thing.kind && old.name == thing.name;
            let left = self.shown.iter_mut().filter(|it| it.is_gone && is_alike(&it.thing));
            let distance =
                |old: &Thing| old.cell.x.abs_diff(thing.cell.x) + old.cell.z.abs_diff(thing.cell.z);
            match left.min_by_key(|it| distance(&it.thing)) {
                Some(old) => (old.thing, old.is_gone) = (thing, false),
                None => self.shown.push(Shown { id: self.free_id(&thing), thing, is_gone: false }),
            }
        }
        seen.destroyed.extend(self.shown.extract_if(.., |it| it.is_gone).map(|it| it.id));
        for Shown { id, thing, .. } in &self.shown {
            let fields = std::iter::once(&thing.name).chain(&thing.detail).cloned();
            seen.entities.push(id.clone(), thing.kind, thing.cell, fields.map(Value::from));
        }
    }

    fn free_id(&self, thing: &Thing) -> Text {
        let stem = if thing.kind == ITEM { "item".into() } else { thing.name.clone() };
        let namesakes = self.shown.iter().filter_map(|it| match it.id.strip_prefix(&*stem)? {
            "" => Some(1),
            number => number.strip_prefix('#')?.parse::<usize>().ok(),
        });
        let mut taken: Vec<usize> = namesakes.collect();
        taken.sort_unstable();
        match (1..).find(|number| taken.get(number - 1) != Some(number)) {
            Some(number @ 2..) => format!("{stem}#{number}").into(),
            _ => stem,
        }
    }
}

impl Thing {
    pub fn is_foe(&self) -> bool {
        self.kind == MONSTER && self.detail.as_deref() == Some("hostile")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn jackal(x: i32) -> Thing {
        Thing { kind: MONSTER, cell: Cell::new(x, 0, 0), name: "jackal".into(), detail: None }
    }

    #[test]
    fn a_monster_keeps_its_id_as_it_moves_and_is_destroyed_when_it_leaves_the_screen() {
        let (mut things, mut seen) = (Things::default(), Observation::default());
        [1, 9].into_iter().for_each(|x| things.add(jackal(x)));
        things.report(&mut Observation::default());
        things.remove(|_| true);
        things.add(jackal(8));
        things.report(&mut seen);
        let shown: Vec<_> =
            seen.entities.iter().map(|it| (it.id.as_str(), it.position.x)).collect();
        assert_eq!((shown, &seen.destroyed[..]), (vec![("jackal#2", 8.0)], &["jackal".into()][..]));
    }
}
