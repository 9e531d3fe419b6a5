use playproof_protocol::Point;

use super::navigator::{Closeness, Move, Navigator, Obstruction, Place, Quest};
use crate::belief::Belief;
use crate::goal::Turn;

/// The navigator for games without movement: only what is already within reach can be reached.
#[derive(Clone)]
pub(super) struct Fixed;

impl Navigator for Fixed {
    fn place_at(&self, _: &Belief, point: Point) -> Place {
        Place { point, closeness: Closeness::InReach, entity: None }
    }

    fn is_at(&self, belief: &Belief, place: &Place) -> bool {
        belief.position().distance(place.point) <= belief.description.reach
    }

    fn go_to(&mut self, _: &mut Turn<'_>, _: &Place) -> Option<Move> {
        None
    }

    fn search(&mut self, _: &mut Turn<'_>, _: &Quest) -> Option<Move> {
        None
    }

    fn obstruction(&self, _: &Belief, _: Option<&Place>) -> Obstruction {
        let fault = "the game declares no movement that the built-in goals can use";
        Obstruction { fault: Some(fault.into()), ..Obstruction::default() }
    }
}
