//! Which of the entities in sight are worth going to.

use playproof_core::belief::{Belief, Known};
use playproof_core::random::Random;
use playproof_protocol::Text;
use rustc_hash::FxHashMap;

use super::Rollout;
use crate::pilot::archive::Landmark;
use crate::pilot::dice::Dice;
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
        let is_scenery = |id: &Text| {
            let width = belief.entity(id).map_or(0.0, |it| it.size().x.min(it.size().y));
            width > knowledge.physics.grain() * 10.0 && width > belief.body_size().x * 5.0
                || (self.insight.screen.is_some() && names::is_control(id))
        };
        let rank = |id: &Text| match counts[names::class_of(id)] {
            _ if knowledge.objective.id() == Some(id) => Some(0),
            count if count <= 2 * FEW && is_scenery(id) => None,
            _ if knowledge.variables.is_collected(names::class_of(id)) => None,
            _ if names::is_for_show(id) || names::is_danger(id) => None,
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

    /// Tells the chart of the things that stay where they are, and so may be platforms.
    pub(super) fn suggest_ground(&self, belief: &Belief, knowledge: &mut Knowledge) {
        let Knowledge { variables, .. } = knowledge;
        let (game, scroll) = (belief.description(), self.motion.scroll);
        let body = Vector::new(belief.body_size().x, belief.body_size().y, 0.0);
        let things = belief.in_sight().filter(|it| {
            let is_moving = it.previous().is_some() && it.changed_at() == belief.step();
            let is_loot = variables.is_collected(names::class_of(it.id()));
            it.size().x >= body.x * 0.7
                && (!is_moving || self.motion.scroll != Vector::ZERO)
                && !(is_loot || names::is_objective(it.id()) || names::is_no_ground(it.id()))
        });
        let sized = |it: &Known| {
            (Vector::of(it.position(), game) + scroll, Vector::new(it.size().x, it.size().y, 0.0))
        };
        let things: Vec<_> = things.map(sized).collect();
        knowledge.chart(self.world).suggest(&things, body);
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

/// Each class is as likely as any other, so that one lever isn't lost among a thousand tiles.
pub(super) fn somewhere_on_a_thing(belief: &Belief, random: &mut Random) -> Option<[f64; 2]> {
    let mut counts = FxHashMap::<&str, f64>::default();
    belief.in_sight().for_each(|it| *counts.entry(names::class_of(it.id())).or_default() += 1.0);
    let weighed = belief.in_sight().map(|it| (it, counts[names::class_of(it.id())].recip()));
    let thing = random.weighted(weighed)?;
    let (at, size) = (thing.position(), thing.size());
    Some([(at.x, size.x), (at.y, size.y)].map(|(at, side)| at + side * random.between(-0.45, 0.45)))
}
