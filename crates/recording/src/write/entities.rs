//! Writing a list of entities as edits to that of the step before.

use playproof_core::belief::{Belief, are_same, known_at, places_in_sight};
use playproof_protocol::{Entities, Entity, Point, Value};

use super::bytes::Bytes;
use crate::format::edit;

/// How far down the last step's list an entity is looked for before it counts as new.
const LOOKAHEAD: usize = 8;

/// Writes the edits that make `now` of `before`, unless there are none, and tells whether it did.
pub fn entities(before: &mut Entities, now: &Entities, out: &mut Bytes) -> bool {
    let kept = if before.still() == now.still() { now.still_len() } else { 0 };
    let compare = |old: usize, new: usize| {
        let (old, new) = (before.at(old)?, now.at(new)?);
        (old.kind == new.kind && old.id == new.id)
            .then(|| differences(new, old.position, old.size, old.fields))
    };
    let differs = edits((before.len(), kept), now, compare, out);
    if differs {
        before.clone_from(now);
    }
    differs
}

/// What an agent of the test saw at the step before. Its belief has compared each entity already and
/// holds the earlier state, so nothing need be compared or copied again.
#[derive(Default)]
pub struct Sightings {
    /// The entities' places in the belief.
    places: Vec<usize>,
    /// The belief leaves these out. It is empty if none has one.
    sizes: Vec<Point>,
}

impl Sightings {
    /// The same as [`entities`], for the list that `belief` has just taken in.
    #[inline]
    pub fn write(&mut self, belief: &Belief, now: &Entities, out: &mut Bytes) -> bool {
        let (places, has_changes) = places_in_sight(belief);
        let has_sizes = now.has_sizes() || !self.sizes.is_empty();
        let compare = |old: usize, new: usize| {
            if self.places[old] != places[new] {
                return None;
            } else if !has_changes && !has_sizes {
                return Some(0);
            }
            let (entity, known) = (now.at(new)?, known_at(belief, places[new]));
            let size = self.sizes.get(old).copied().unwrap_or_default();
            if known.changed_at() != belief.step() {
                return Some(u64::from(entity.size != size) * edit::SIZE);
            }
            known.previous().map(|old| differences(entity, old.position(), size, old.fields()))
        };
        let differs = edits((self.places.len(), 0), now, compare, out);
        if differs {
            places.clone_into(&mut self.places);
            self.sizes.clear();
            self.sizes.extend(now.iter().take_while(|_| now.has_sizes()).map(|it| it.size));
        }
        differs
    }
}

/// There were `before` entities, and the first `kept` are known to be the same. `compare` takes a place
/// in each list, and if it is one entity gives the parts of it that differ.
#[inline(always)]
fn edits(
    (before, mut kept): (usize, usize),
    now: &Entities,
    compare: impl Fn(usize, usize) -> Option<u64>,
    out: &mut Bytes,
) -> bool {
    while kept < before.min(now.len()) && compare(kept, kept) == Some(0) {
        kept += 1;
    }
    if kept == before.max(now.len()) {
        return false;
    }
    let (first, mut next) = (kept, kept);
    let run = |out: &mut Bytes, edit: u64, count: usize| {
        if count > 0 {
            out.number((count as u64) << edit::BITS | edit);
        }
    };
    for new in first..now.len() {
        let earlier =
            (next..before.min(next + LOOKAHEAD)).find_map(|old| Some((old, compare(old, new)?)));
        if let Some((old, _)) = earlier {
            if old > next {
                run(out, edit::KEEP, std::mem::take(&mut kept));
                run(out, edit::DROP, old - next);
            }
            next = old + 1;
        }
        let changed = earlier.map(|(_, parts)| parts);
        if changed == Some(0) {
            kept += 1;
        } else if let Some(entity) = now.at(new) {
            run(out, edit::KEEP, std::mem::take(&mut kept));
            write(entity, changed, out);
        }
    }
    run(out, edit::KEEP, kept);
    out.number(edit::END);
    true
}

#[inline(always)]
fn differences(entity: Entity<'_>, position: Point, size: Point, fields: &[Value]) -> u64 {
    (u64::from(entity.position != position) * edit::POSITION)
        | (u64::from(entity.size != size) * edit::SIZE)
        | (u64::from(!are_same(entity.fields, fields)) * edit::FIELDS)
}

/// Writes the parts that have `changed`, or else a new entity.
fn write(entity: Entity<'_>, changed: Option<u64>, out: &mut Bytes) {
    let parts =
        changed.unwrap_or_else(|| differences(entity, Point::default(), Point::default(), &[]));
    out.number(parts << edit::BITS | if changed.is_some() { edit::CHANGE } else { edit::ADD });
    if changed.is_none() {
        out.text(entity.id);
        out.number(entity.kind.0 as u64);
    }
    if parts & edit::POSITION != 0 {
        out.point(entity.position);
    }
    if parts & edit::SIZE != 0 {
        out.point(entity.size);
    }
    if parts & edit::FIELDS != 0 {
        out.values(entity.fields);
    }
}
