//! Telling states apart.

use std::collections::BTreeMap;

use playproof_core::belief::{Belief, Known};
use playproof_core::navigate::{danger, is_gate};
use playproof_protocol::Value;
use playproof_search::key::{Detail, digest, fields};

use crate::bits::Bits;
use crate::survey::{Scene, latch};

/// Whether only a look can tell an entity's state, since nothing that the agent does to it does.
pub fn is_remote(scene: &Scene<'_>, entity: usize) -> bool {
    let kind = scene.kind(entity);
    is_gate(&scene.recalled.belief, &scene.recalled.known()[entity])
        && kind.operated_by.is_none()
        && latch(kind).is_some()
}

/// A hash of each entity that isn't as it was first seen. Remote gates are left out, and so is where
/// something is that moves by itself.
pub fn changes(scene: &Scene<'_>) -> BTreeMap<usize, u64> {
    let change = |(entity, known): (usize, &Known)| {
        let (first, at) = (scene.recalled.first_sight(entity), known.position());
        let has_moved = !scene.kind(entity).moves && at != first.position();
        let is_same = !has_moved
            && (known.state().fields(), known.destroyed())
                == (first.state().fields(), first.destroyed());
        if is_same || is_remote(scene, entity) {
            return None;
        }
        // What is carried is wherever the agent is.
        let place = (has_moved && at.distance(scene.branch.position()) > 0.5).then(|| at.cell());
        let fields = Detail::Exact.of_all(known.state().fields());
        Some((entity, digest((entity, (!known.destroyed()).then_some((place, fields))))))
    };
    scene.recalled.known().iter().enumerate().filter_map(change).collect()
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
            let known = &scene.recalled.known()[*entity];
            known.destroyed()
                || known.previous().is_some_and(|was| was.fields() != known.state().fields())
        };
        let is_quiet = is_idle
            && !scene.branch.over()
            && scene.branch.events().is_empty()
            && !scene.recalled.changed().iter().any(did_something)
            && danger(&scene.recalled.belief, scene.branch.position()) == 0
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
        Detail::Exact.of_all(steady.map(|(_, value)| value))
    }
}
