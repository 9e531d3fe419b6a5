//! Where a walk leads.

use playproof_protocol::Point;

use super::navigator::{Closeness, Place, can_block, kind_of};
use crate::belief::Belief;

/// Where an errand leads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    /// Onto this point, even if that ends the game.
    Spot(Point),
    /// The same, exploring in its direction while no way is known.
    Toward(Point),
    /// Onto the entity at this place in the belief, or next to it if it can block. If there is no
    /// way, anywhere within reach of it.
    Entity(usize),
    /// To all unseen ground.
    Frontier,
    /// The same, but on a grid it stops short of any hazard.
    SafeFrontier,
    /// To all unseen ground, and each shut blocker that was last seen before this step.
    Doubts(u64),
    /// Past all ground, seen or not.
    Sweep,
}

pub(super) fn place_of(belief: &Belief, entity: usize, is_stretching: bool) -> Place {
    let known = &belief.known[entity];
    let closeness = match can_block(kind_of(belief, known)) {
        _ if is_stretching => Closeness::InReach,
        true => Closeness::Beside,
        false => Closeness::On,
    };
    Place { point: known.position(), closeness, entity: Some(entity) }
}
