//! What both stages of a search know of the level.

use playproof_core::belief::{Belief, Known, Recollection, holds};
use playproof_core::episode::Checkpoint;
use playproof_core::navigate::Layout;
use playproof_core::random::Random;
use playproof_protocol::{Kind, Text, When};

use crate::wish::{Subjects, Wish};

/// What a stage may use to decide.
pub struct Scene<'a> {
    /// What this branch has seen.
    pub branch: &'a Belief,
    /// What all branches have seen. Entities are named by their places in it.
    pub mind: &'a mut Recollection,
    pub random: &'a mut Random,
    pub survey: &'a mut Survey,
}

#[derive(Clone)]
pub struct Survey {
    pub wish: Wish,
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
    pub fn new(wish: Wish, root: Checkpoint) -> Self {
        let (subjects, layout) = (Subjects::of(&wish), Layout::default());
        Self { wish, subjects, root, layout, drawn_from: None, dead_ends: 0 }
    }
}

impl Scene<'_> {
    /// Draws the layout again, unless nothing that it shows has changed.
    pub fn update_layout(&mut self) {
        let (mind, survey) = (&*self.mind, &mut *self.survey);
        let from =
            Layout::ground_seen(&mind.belief).map(|seen| (seen, mind.reshapings(), fixtures(mind)));
        let has_spent_frontier =
            survey.layout.areas.iter().any(|area| {
                area.frontier.is_some_and(|spot| !Layout::is_frontier(&mind.belief, spot))
            });
        if from.is_none()
            || from != survey.drawn_from
            || has_spent_frontier
            || self.here().is_none()
        {
            let layout = Layout::of(&self.mind.belief, &[self.survey.root.belief().position()]);
            (self.survey.layout, self.survey.drawn_from) = (layout, from);
        }
    }

    /// The area that the agent is in.
    pub fn here(&self) -> Option<usize> {
        self.survey.layout.locate(&self.mind.belief, self.branch.position())
    }

    pub fn kind(&self, entity: usize) -> &Kind {
        kind_of(self.mind, &self.mind.known()[entity])
    }

    pub fn id(&self, entity: usize) -> &Text {
        self.mind.known()[entity].id()
    }

    /// Whether touching the entity ends the game.
    pub fn is_ending(&self, entity: usize) -> bool {
        holds(&self.kind(entity).ends_game, self.kind(entity), &self.mind.known()[entity])
    }

    /// Whether the entity may do something when it is walked on, and isn't known to do harm.
    pub fn is_touchable(&self, entity: usize) -> bool {
        let kind = self.kind(entity);
        kind.blocks == When::Never && kind.hazard.is_none() && !kind.moves
    }
}

pub fn kind_of<'a>(mind: &'a Recollection, known: &Known) -> &'a Kind {
    &mind.belief.description().kinds[known.kind().0]
}

/// The field that decides whether an entity of this kind blocks, and its value when it doesn't.
pub fn latch(kind: &Kind) -> Option<(usize, bool)> {
    let (When::If(name) | When::Unless(name)) = &kind.blocks else { return None };
    let field = kind.fields.iter().position(|field| field.name == *name)?;
    Some((field, matches!(kind.blocks, When::Unless(_))))
}

/// A hash of all that the layout takes from entities. Gates may open without changing it.
fn fixtures(mind: &Recollection) -> u64 {
    use std::hash::{Hash, Hasher};
    let mut hasher = rustc_hash::FxHasher::default();
    for known in mind.known() {
        let kind = kind_of(mind, known);
        let is_fixed = !kind.moves && !known.destroyed();
        let ends_game = holds(&kind.ends_game, kind, known);
        is_fixed.then(|| (known.position().cell(), ends_game)).hash(&mut hasher);
    }
    hasher.finish()
}
