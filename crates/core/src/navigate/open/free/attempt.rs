//! One move that is being tried.

use playproof_protocol::{Cell, Direction, Point};

use crate::navigate::navigator::Place;

/// A short straight walk that may or may not work.
#[derive(Clone)]
pub(super) struct Attempt {
    pub(super) purpose: Purpose,
    pub(super) to: Point,
    pub(super) nearest: f64,
    pub(super) idle: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    /// To the next node.
    Step(Cell, Direction),
    /// Back to the last node, so that the next move starts where the map says.
    Return,
    /// From a node to a place near it.
    Close(Cell, Place),
}
