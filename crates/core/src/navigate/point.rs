use playproof_protocol::Point;

use super::failure;
use super::navigator::{Lazy, Quest};
use crate::belief::Belief;
use crate::goal::{Choice, Skill, Turn};

/// `reach(x, y, z)`.
#[derive(Clone)]
pub(super) struct Approach {
    point: Point,
    navigator: Lazy,
}

impl Approach {
    pub fn new(point: Point) -> Self {
        Self { point, navigator: Lazy::default() }
    }

    fn is_a_position(&self) -> bool {
        [self.point.x, self.point.y, self.point.z].iter().all(|axis| axis.is_finite())
    }
}

impl Skill for Approach {
    fn is_done(&mut self, belief: &Belief) -> bool {
        let (is_a_position, navigator) = (self.is_a_position(), self.navigator.get(belief));
        is_a_position && navigator.is_at(belief, &navigator.place_at(belief, self.point))
    }

    fn decide(&mut self, turn: &mut Turn<'_>) -> Choice {
        if !self.is_a_position() {
            return failure::unreachable(format!("{} is no position", self.point));
        }
        let navigator = self.navigator.get(turn.belief);
        let place = navigator.place_at(turn.belief, self.point);
        let quest = Quest { wanted: Some(place), lure: Some(self.point), sweep: None };
        match navigator.go_to(turn, &place).or_else(|| navigator.search(turn, &quest)) {
            Some(step) => step.into(),
            None => {
                let obstruction = navigator.obstruction(turn.belief, Some(&place));
                failure::cut_off(turn.belief, &self.point.to_string(), &obstruction)
            }
        }
    }
}
