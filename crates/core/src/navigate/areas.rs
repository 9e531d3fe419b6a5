//! The known ground as a small graph, on which a search can plan without walking.

use playproof_protocol::{Cell, Point};
use rustc_hash::FxHashMap;

use super::aim::Aim;
use super::navigator::{can_open, kind_of};
use crate::belief::{Belief, Known};

/// The known ground, cut up at each gate: an entity that stays put, blocks, and may stop blocking.
/// It is the same whichever gates are open.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// Its parts.
    pub areas: Vec<Area>,
    /// For each entity, by its place in the belief, where it is within reach from.
    pub access: Vec<Vec<Access>>,
    /// Whether it shows every way there is. Only a grid's does; any other is a guide.
    pub is_exact: bool,
    pub(super) by_cell: FxHashMap<Cell, usize>,
}

/// A zone, in which the agent walks freely, or the spot of a gate, a hazard or an ending.
#[derive(Clone, Debug, Default)]
pub struct Area {
    /// Where one can stand in it: on a grid each cell, with neighbours mostly in a row.
    pub spots: Vec<Point>,
    /// The gates that must be open to enter it, by their places in the belief.
    pub gates: Vec<usize>,
    /// The entity in it whose touch ends the game.
    pub ending: Option<usize>,
    /// What hazards add to the cost of entering it.
    pub danger: u32,
    /// A spot from which there may be more to see.
    pub frontier: Option<Point>,
    /// The areas that it leads to, each with the spot to leave from.
    pub exits: Vec<(usize, Point)>,
}

/// A way to get at an entity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Access {
    /// The area to be in.
    pub area: usize,
    /// Where to walk.
    pub aim: Aim,
    /// Whether the entity is touched, if it can be walked on.
    pub touches: bool,
}

/// Whether `known` stays put, blocks at times, and may stop blocking.
pub fn is_gate(belief: &Belief, known: &Known) -> bool {
    let kind = kind_of(belief, known);
    can_open(kind) && !kind.moves && !known.destroyed()
}
