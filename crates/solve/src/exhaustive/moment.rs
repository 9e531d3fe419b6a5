//! Telling states apart.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use playproof_core::belief::{Belief, Known};
use playproof_core::navigate::{danger, is_gate};
use playproof_protocol::Value;

use crate::bits::Bits;
use crate::survey::{Scene, latch};

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

pub fn hash_value(value: &Value) -> u64 {
    match value {
        Value::Bool(flag) => hash(flag),
        Value::Int(number) => hash(number),
        Value::Float(number) => hash(number.to_bits()),
        Value::Text(text) => hash(text),
        _ => 0,
    }
}

/// Whether only a look can tell an entity's state, since nothing that the agent does to it does.
pub fn is_remote(scene: &Scene<'_>, entity: usize) -> bool {
    let kind = scene.kind(entity);
    is_gate(&scene.mind.belief, &scene.mind.known()[entity])
        && kind.operated_by.is_none()
        && latch(kind).is_some()
}

/// A hash of each entity that isn't as it was first seen. Remote gates are left out, and so is where
/// something is that moves by itself.
pub fn changes(scene: &Scene<'_>) -> BTreeMap<usize, u64> {
    let change = |(entity, known): (usize, &Known)| {
        let (first, at) = (scene.mind.first_sight(entity), known.position());
        let has_moved = !scene.kind(entity).moves && at != first.position();
        let is_same = !has_moved
            && (known.state().fields(), known.destroyed())
                == (first.state().fields(), first.destroyed());
        if is_same || is_remote(scene, entity) {
            return None;
        }
        // What is carried is wherever the agent is.
        let place = (has_moved && at.distance(scene.branch.position()) > 0.5).then(|| at.cell());
        let fields: Vec<u64> = known.state().fields().iter().map(hash_value).collect();
        Some((entity, hash((entity, (!known.destroyed()).then_some((place, fields))))))
    };
    scene.mind.known().iter().enumerate().filter_map(change).collect()
}

/// The agent's fields, and then the game's.
pub fn fields(belief: &Belief) -> impl Iterator<Item = &Value> {
    belief.me().fields().iter().chain(belief.game().fields())
}

/// The fields that change when nothing happens, such as a clock or the way the agent faces. They are
/// no part of a state.
#[derive(Clone, Default)]
pub struct Drift {
    drifting: Bits,
    last: Vec<Value>,
}

impl Drift {
    /// Takes in a step. With `is_idle` it was a move or a wait.
    pub fn notice(&mut self, scene: &Scene<'_>, is_idle: bool) {
        let did_something = |entity: &usize| {
            let known = &scene.mind.known()[*entity];
            known.destroyed()
                || known.previous().is_some_and(|was| was.fields() != known.state().fields())
        };
        let is_quiet = is_idle
            && !scene.branch.over()
            && scene.branch.events().is_empty()
            && !scene.mind.changed().iter().any(did_something)
            && danger(&scene.mind.belief, scene.branch.position()) == 0
            && !scene.branch.in_sight().any(|it| {
                let kind = &scene.branch.description().kinds[it.kind().0];
                scene.branch.is_near(it) && (kind.hazard.is_some() || kind.operated_by.is_none())
            });
        for (place, (was, now)) in self.last.iter().zip(fields(scene.branch)).enumerate() {
            if is_quiet && was != now {
                self.drifting.set(place, true);
            }
        }
        self.start_from(scene.branch);
    }

    pub fn start_from(&mut self, belief: &Belief) {
        self.last.clear();
        self.last.extend(fields(belief).cloned());
    }

    /// A hash of the other fields.
    pub fn steady(&self, belief: &Belief) -> u64 {
        let steady = fields(belief).enumerate().filter(|(place, _)| !self.drifting.has(*place));
        hash(steady.map(|(_, value)| hash_value(value)).collect::<Vec<_>>())
    }
}
