//! What the pilot has learnt of a game.

use std::collections::BTreeSet;

use playproof_protocol::{Description, Text};
use rustc_hash::{FxHashMap, FxHashSet};

use super::archive::{Archive, Keying};
use super::gait::Tapped;
use super::hazards::Hazards;
use super::inputs::Inputs;
use super::leaping::{Chart, Leaping, Outlook};
use super::motion::Physics;
use super::objective::Objective;
use super::parts::Parts;
use super::variables::Variables;
use super::vector::Vector;

/// All that play has shown, on every branch.
#[derive(Clone)]
pub(super) struct Knowledge {
    pub objective: Objective,
    pub archive: Archive,
    pub variables: Variables,
    pub inputs: Inputs,
    pub physics: Physics,
    pub hazards: Hazards,
    pub leaping: Leaping,
    pub parts: Parts,
    pub tapped: Tapped,
    /// A place in each region that the player has been in, and whether it has stood there.
    pub places: FxHashMap<[i64; 3], (Vector, bool)>,
    /// The ids of entities, to suggest one for a slip.
    pub seen: BTreeSet<Text>,
    pub best_score: f64,
    pub needs_refiling: bool,
    lines: FxHashSet<(Text, u32)>,
    pub refinement: u32,
}

impl Knowledge {
    pub fn new(objective: Objective, game: &Description) -> Self {
        let (archive, variables, physics, hazards, tapped, places, seen, lines) =
            Default::default();
        Self {
            objective,
            archive,
            variables,
            inputs: Inputs::new(game),
            physics,
            hazards,
            leaping: Leaping::default(),
            parts: Parts::default(),
            tapped,
            places,
            seen,
            best_score: 0.0,
            needs_refiling: false,
            lines,
            refinement: 0,
        }
    }

    pub fn filing(&mut self) -> (&mut Archive, Keying<'_>) {
        let Self { archive, variables, physics, refinement, .. } = self;
        (archive, Keying { variables, physics, refinement: *refinement })
    }

    pub fn chart(&mut self, world: usize) -> &mut Chart {
        self.leaping.chart(self.archive.worlds[world].level, self.physics.grain())
    }

    /// For plans with no aim.
    pub fn outlook(&self, world: usize) -> Outlook<'_> {
        let Self { leaping, physics, places, archive, .. } = self;
        let (world, target, heading) = (&archive.worlds[world], None, Vector::ZERO);
        Outlook { leaping, level: world.level, physics, world, places, target, heading }
    }

    pub fn refile(&mut self) {
        let (archive, keying) = self.filing();
        archive.refile(keying);
        self.best_score = self.archive.nodes.iter().map(|node| node.score).fold(0.0, f64::max);
    }

    /// Whether the game tells which of its lines run.
    pub fn has_code(&self) -> bool {
        !self.lines.is_empty()
    }

    pub fn count_new_lines(&mut self, file: &Text, lines: &[u32]) -> usize {
        lines.iter().filter(|line| self.lines.insert((file.clone(), **line))).count()
    }
}
