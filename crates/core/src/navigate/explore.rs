use super::failure;
use super::navigator::{Lazy, Quest, kind_of};
use crate::belief::Belief;
use crate::goal::{Choice, Skill, Turn};

#[derive(Clone, Default)]
pub(super) struct Explore {
    navigator: Lazy,
}

impl Skill for Explore {
    fn is_done(&mut self, belief: &Belief) -> bool {
        // The goal begins now, even if an interrupt takes the first steps.
        self.navigator.get(belief);
        false
    }

    fn decide(&mut self, turn: &mut Turn<'_>) -> Choice {
        let navigator = self.navigator.get(turn.belief);
        if let Some(step) = navigator.search(turn, &Quest::default()) {
            return step.into();
        }
        let belief = &*turn.belief;
        let mut obstruction = navigator.obstruction(belief, None);
        // What lies behind a door isn't reachable. What lies behind a passer-by is.
        obstruction.blockers.retain(|place| kind_of(belief, &belief.known[*place]).moves);
        if obstruction.blockers.is_empty() && obstruction.fault.is_none() {
            return Choice::Done;
        }
        failure::cut_off(belief, "the rest of the level", &obstruction)
    }
}
