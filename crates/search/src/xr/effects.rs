//! Telling whether anything came of an interaction.

use std::collections::BTreeMap;

use playproof_core::belief::Belief;
use playproof_protocol::{Text, Value};

use super::things::{Bounds, is, is_within, surroundings};
use crate::key::digest;

/// An entity, or none for the game itself, and the place of one of its fields.
type Slot = (Option<Text>, usize);
/// Stands for an entity's position among its fields.
const POSITION: usize = usize::MAX;

/// What a world shows.
#[derive(Clone, Default)]
pub struct Appearance(BTreeMap<Slot, u64>);

impl Appearance {
    /// It leaves out `handled`, and where loose things are.
    pub fn of(belief: &Belief, handled: Option<&Text>) -> Self {
        let mut slots = BTreeMap::new();
        let mut add = |owner: Option<&Text>, fields: &[Value]| {
            let each = fields.iter().enumerate();
            slots.extend(each.map(|(place, it)| ((owner.cloned(), place), digest(it.to_string()))));
        };
        add(None, belief.game().fields());
        let is_apart = |id: &Text| !handled.is_some_and(|it| is_within(belief, id, it));
        let things = || surroundings(belief).filter(|it| is_apart(it.id()));
        things().for_each(|it| add(Some(it.id()), it.state().fields()));
        for it in things().filter(|it| !is(belief, it.id(), "grabbable")) {
            let Bounds { centre, size } = Bounds::around(it);
            slots.insert(
                (Some(it.id().clone()), POSITION),
                digest((centre.cube(0.02), size.cube(0.02))),
            );
        }
        Self(slots)
    }

    /// Where the two differ, apart from `noise`.
    pub fn changes(&self, other: &Self, noise: &Noise) -> Noise {
        let slots = self.0.keys().chain(other.0.keys());
        let changed = slots.filter(|it| self.0.get(it) != other.0.get(it) && !noise.0.contains(it));
        Noise(changed.cloned().collect())
    }
}

/// Parts of an appearance, such as those that change with no input.
#[derive(Clone, Default)]
pub struct Noise(std::collections::BTreeSet<Slot>);

impl Noise {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
