//! `solve` in a game with controls, which is the pilot's job.

use std::sync::Arc;

use playproof_core::belief::Belief;
use playproof_core::goal::{Goal, choose};
use playproof_protocol::Movement;
use playproof_search::pilot::{self, Objective};

use crate::Condition;

impl pilot::Condition for Condition {
    fn holds(&self, belief: &Belief) -> bool {
        Condition::holds(self, belief, u64::MAX)
    }

    fn shortfall(&self, belief: &Belief) -> f64 {
        Condition::shortfall(self, belief)
    }
}

/// The pilot's search for `condition` where the game gives no map, and else `search`.
pub fn unless_piloted(condition: Condition, search: Goal) -> Goal {
    let piloted = pilot::solve(&condition.text.clone(), Objective::Condition(Arc::new(condition)));
    choose(move |belief| {
        let game = belief.description();
        let has_map = !matches!(game.movement, Movement::None | Movement::Free { .. });
        let is_piloted = game.controls.is_some() && !has_map;
        if is_piloted { piloted.clone() } else { search.clone() }
    })
}
