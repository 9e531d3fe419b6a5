//! What is new about a moment, and which cell of the archive it belongs to.

use playproof_core::belief::{Belief, Known, all_known};
use playproof_core::check::Probe;
use playproof_core::expr::Context;
use playproof_protocol::{Point, Text};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::play::CheckedPlay;
use playproof_search::key::{Detail, cube, digest};

/// The width of an archive's cell, in the cells of the ground.
const REGION: f64 = 6.0;

/// What each kind of news is worth. A change in the world opens more than one more step does.
const NEW_GROUND: f64 = 2.0;
pub const NEW_NUMBER: f64 = 1.0;
const NEW_SIGHT: f64 = 4.0;
const NEW_CHANGE: f64 = 16.0;
const NEW_BEST: f64 = 32.0;

pub struct Novelty<'a> {
    hints: &'a [Probe],
    best: Vec<f64>,
    facts: FxHashSet<u64>,
    /// Each entity's flags and text when it was first seen on any branch.
    first: FxHashMap<Text, u64>,
    /// Those that stay put, in the order first seen.
    pub landmarks: Vec<Landmark>,
    /// Stands for all that this branch has changed among the entities that stay put.
    pub world: u64,
    side: f64,
}

/// An entity that some branch has seen.
pub struct Landmark {
    pub id: Text,
    pub map: u64,
    pub at: Point,
}

/// Where a moment belongs, and what it is worth.
pub struct Appraisal {
    pub cell: u64,
    pub merit: f64,
    pub progress: f64,
}

fn look_of(known: &Known) -> u64 {
    digest((known.destroyed(), Detail::Discrete.of_all(known.state().fields())))
}

impl<'a> Novelty<'a> {
    pub fn new(hints: &'a [Probe], side: f64) -> Self {
        let (facts, first, landmarks) = Default::default();
        Self {
            hints,
            best: vec![f64::NEG_INFINITY; hints.len()],
            facts,
            first,
            landmarks,
            world: 0,
            side,
        }
    }

    /// Catches up with a branch that play has returned to.
    pub fn align(&mut self, belief: &Belief) {
        let kinds = &belief.description().kinds;
        let fixed = all_known(belief).iter().filter(|known| !kinds[known.kind().0].moves);
        let changed = fixed.filter(|known| self.first.get(known.id()) != Some(&look_of(known)));
        self.world = changed.fold(0, |sum, known| sum ^ digest((known.id(), look_of(known))));
    }

    /// The agent's own state and the world's, roughly.
    pub fn situation(&self, belief: &Belief) -> u64 {
        let has_ground = belief.description().movement.action().is_some();
        let detail = if has_ground { Detail::Coarse } else { Detail::Fine };
        digest((
            self.world,
            detail.of_all(belief.me().fields()),
            detail.of_all(belief.game().fields()),
        ))
    }

    /// The state of the entities, the region, and the agent's own state.
    pub fn traits(&self, play: &CheckedPlay<'_>) -> [u64; 3] {
        let belief = play.belief();
        let region = digest((play.now.map, cube(belief.position(), self.side * REGION)));
        [self.world, region, self.situation(belief)]
    }

    pub fn appraise(&mut self, play: &CheckedPlay<'_>, is_new_ground: bool) -> Appraisal {
        let belief = play.belief();
        let (mut merit, mut has_changed) = (if is_new_ground { NEW_GROUND } else { 0.0 }, false);
        let mut note = |fact: u64, worth: f64| merit += worth * f64::from(self.facts.insert(fact));
        let gone = play.seen().destroyed.iter().filter_map(|id| belief.entity(id));
        for known in belief.in_sight().filter(|it| it.changed_at() == belief.step()).chain(gone) {
            let (look, kind) = (look_of(known), known.kind());
            let moves = belief.description().kinds[kind.0].moves;
            let first = self.first.entry(known.id().clone()).or_insert_with(|| {
                let (id, at) = (known.id().clone(), known.position());
                self.landmarks.extend((!moves).then_some(Landmark { id, map: play.now.map, at }));
                look
            });
            let is_as_first = *first == look;
            has_changed |= !moves
                && (!is_as_first
                    || known.previous().is_some()
                    || known.first_seen() < belief.step());
            note(digest((known.id(), look)), if is_as_first { NEW_SIGHT } else { NEW_CHANGE });
            note(digest((kind, Detail::Fine.of_all(known.state().fields()))), NEW_NUMBER);
        }
        for event in belief.events() {
            note(digest(&event.name), NEW_CHANGE);
            note(digest((&event.name, &event.entity)), NEW_NUMBER);
        }
        for (place, value) in belief.me().fields().iter().chain(belief.game().fields()).enumerate()
        {
            note(digest((place, Detail::Fine.of(value))), NEW_NUMBER);
            note(digest((place, Detail::Coarse.of(value), ())), NEW_SIGHT);
        }
        let (mut hinted, mut progress) = (0, 0.0);
        for (hint, best) in self.hints.iter().zip(&mut self.best) {
            let value = hint.expr.value(&Context::of_decision(belief, &[]));
            hinted = digest((hinted, Detail::Fine.of(&value)));
            let number = value.as_f64().or(value.as_bool().map(f64::from));
            progress += number.unwrap_or(0.0);
            if let Some(number) = number.filter(|number| number > best) {
                (*best, merit) = (number, merit + NEW_BEST);
            }
        }
        if has_changed {
            self.align(belief);
        }
        Appraisal { cell: digest((self.traits(play), hinted)), merit, progress }
    }
}
