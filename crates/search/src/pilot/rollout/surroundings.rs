//! Which of the entities in sight are worth going to.

use playproof_core::belief::Belief;
use playproof_protocol::Text;
use rustc_hash::FxHashMap;

use super::Rollout;
use crate::pilot::archive::Landmark;
use crate::pilot::knowledge::Knowledge;
use crate::pilot::names;
use crate::pilot::vector::Vector;

/// A class with at most so many entities stands out.
const FEW: usize = 6;
const MOST_LANDMARKS: usize = 16;

impl Rollout {
    fn others<'a>(&self, belief: &'a Belief) -> impl Iterator<Item = (&'a Text, Vector)> {
        let (game, scroll) = (belief.description(), self.motion.scroll);
        let others =
            belief.in_sight().filter(|it| !belief.has_body() || it.position() != belief.position());
        others.map(move |known| (known.id(), Vector::of(known.position(), game) + scroll))
    }

    pub(super) fn landmarks(&self, belief: &Belief, knowledge: &Knowledge) -> Vec<Landmark> {
        let mut counts = FxHashMap::<&str, usize>::default();
        self.others(belief)
            .for_each(|(id, _)| *counts.entry(names::class_of(id)).or_default() += 1);
        let rank = |id: &Text| match counts[names::class_of(id)] {
            _ if knowledge.objective.id() == Some(id) => Some(0),
            _ if knowledge.variables.is_collected(names::class_of(id)) => None,
            _ if names::is_for_show(id) => None,
            count if count <= 2 * FEW && names::is_objective(id) => Some(1),
            count => (count <= FEW).then_some(1 + count),
        };
        let mut ranked: Vec<_> =
            self.others(belief).filter_map(|(id, at)| Some((rank(id)?, id, at))).collect();
        let moves = |id: &Text| {
            belief
                .entity(id)
                .is_some_and(|it| it.previous().is_some() && it.changed_at() + 20 > belief.step())
                && self.motion.scroll == Vector::ZERO
        };
        ranked.sort_by_key(|(rank, ..)| *rank);
        ranked
            .into_iter()
            .take(MOST_LANDMARKS)
            .map(|(_, id, at)| Landmark { id: id.clone(), at, moves: moves(id) })
            .collect()
    }

    pub(super) fn nearest_loot(&self, belief: &Belief, knowledge: &Knowledge) -> Option<Vector> {
        let (variables, from) = (&knowledge.variables, self.motion.at?);
        let loot = self
            .others(belief)
            .filter(|(id, _)| variables.has_tally() && variables.is_collected(names::class_of(id)));
        let distance = |at: &Vector| (*at - from).length();
        let nearest = loot.map(|(_, at)| at).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        // With everything collected, the way out may have opened.
        let landmarks = &knowledge.archive.worlds[self.world].history.landmarks;
        nearest.or_else(|| landmarks.iter().find(|it| !it.moves).map(|it| it.at))
    }
}
