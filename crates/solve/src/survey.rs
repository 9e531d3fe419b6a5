//! What all stages of a search know of the level.

use playproof_core::belief::{Belief, Known, Recollection, holds};
use playproof_core::episode::Checkpoint;
use playproof_core::goal::Allowance;
use playproof_core::navigate::Layout;
use playproof_core::random::Random;
use playproof_protocol::{Kind, Text, When};

use crate::condition::{Condition, Subjects};

/// What a stage may use to decide.
pub struct Scene<'a> {
    /// What this branch has seen.
    pub branch: &'a Belief,
    /// What all branches have seen. Entities are named by their places in it.
    pub recalled: &'a mut Recollection,
    pub random: &'a mut Random,
    pub survey: &'a mut Survey,
    pub allowance: Allowance,
}

#[derive(Clone)]
pub struct Survey {
    pub condition: Condition,
    pub subjects: Subjects,
    /// Where the search began.
    pub root: Checkpoint,
    pub layout: Layout,
    /// What the layout was drawn from, if that can be told.
    drawn_from: Option<(usize, usize, u64)>,
    /// How many branches have ended with the game over.
    pub dead_ends: u64,
}

impl Survey {
    pub fn new(condition: Condition, root: Checkpoint) -> Self {
        let (subjects, layout) = (Subjects::of(&condition), Layout::default());
        Self { condition, subjects, root, layout, drawn_from: None, dead_ends: 0 }
    }
}

impl Scene<'_> {
    /// Draws the layout again, unless nothing that it shows has changed.
    pub fn update_layout(&mut self) {
        let (recalled, survey) = (&*self.recalled, &mut *self.survey);
        let from = Layout::ground_seen(&recalled.belief)
            .map(|seen| (seen, recalled.reshapings(), fixtures(recalled)));
        let has_spent_frontier = survey.layout.areas.iter().any(|area| {
            area.frontier.is_some_and(|spot| !Layout::is_frontier(&recalled.belief, spot))
        });
        if from.is_none()
            || from != survey.drawn_from
            || has_spent_frontier
            || self.here().is_none()
        {
            let layout = Layout::of(&self.recalled.belief, &[self.survey.root.belief().position()]);
            (self.survey.layout, self.survey.drawn_from) = (layout, from);
        }
    }

    /// The area that the agent is in.
    pub fn here(&self) -> Option<usize> {
        self.survey.layout.locate(&self.recalled.belief, self.branch.position())
    }

    pub fn kind(&self, entity: usize) -> &Kind {
        kind_of(self.recalled, &self.recalled.known()[entity])
    }

    pub fn id(&self, entity: usize) -> &Text {
        self.recalled.known()[entity].id()
    }

    /// Whether touching the entity ends the game.
    pub fn is_ending(&self, entity: usize) -> bool {
        holds(&self.kind(entity).ends_game, self.kind(entity), &self.recalled.known()[entity])
    }

    /// Whether the entity may do something when it is walked on, and isn't known to do harm.
    pub fn is_touchable(&self, entity: usize) -> bool {
        let kind = self.kind(entity);
        kind.blocks == When::Never && kind.hazard.is_none() && !kind.moves
    }
}

pub fn kind_of<'a>(recalled: &'a Recollection, known: &Known) -> &'a Kind {
    &recalled.belief.description().kinds[known.kind().0]
}

/// The field that decides whether an entity of this kind blocks, and its value when it doesn't.
pub fn latch(kind: &Kind) -> Option<(usize, bool)> {
    let (When::If(name) | When::Unless(name)) = &kind.blocks else { return None };
    let field = kind.fields.iter().position(|field| field.name == *name)?;
    Some((field, matches!(kind.blocks, When::Unless(_))))
}

/// A hash of all that the layout takes from entities. Gates may open without changing it.
fn fixtures(recalled: &Recollection) -> u64 {
    use std::hash::{Hash, Hasher};
    let mut hasher = rustc_hash::FxHasher::default();
    for known in recalled.known() {
        let kind = kind_of(recalled, known);
        let is_fixed = !kind.moves && !known.destroyed();
        let ends_game = holds(&kind.ends_game, kind, known);
        is_fixed.then(|| (known.position().cell(), ends_game)).hash(&mut hasher);
    }
    hasher.finish()
}
