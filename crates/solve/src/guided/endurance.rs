//! Learning how much danger the agent of a wired game survives, and what restores it.
//!
//! Until a death shows otherwise, it hopes to survive anything, and that each touch restores it. So
//! what can't be reached on these terms can't be reached at all.

use playproof_core::navigate::danger;
use playproof_protocol::{Point, Value};

use crate::bits::Bits;
use crate::survey::Scene;

/// How far beyond its radius a moving hazard may have been the cause of harm.
const MARGIN: f64 = 2.0;

/// What a branch has been through.
#[derive(Clone, Default)]
pub struct Wear {
    /// The danger met since the search began, or since the agent was last restored.
    pub danger: u32,
    pub is_restored: bool,
    /// The entities that have been touched, and so restore no more.
    pub touched: Bits,
}

#[derive(Clone, Default)]
pub struct Endurance {
    pub wear: Wear,
    /// The least danger that has killed an agent that may have been hurt before, and a whole one.
    lethal: [Option<u32>; 2],
    /// The entities whose touch did nothing for a hurt agent.
    useless: Bits,
    /// The agent's fields that every hazard has changed.
    vitals: Option<Bits>,
    /// Whether something else may have hurt or healed the agent on this branch.
    is_clouded: bool,
    position: Point,
    fields: Vec<Value>,
}

impl Endurance {
    /// Whether hazards are known to kill, so that plans must count them.
    pub fn is_limited(&self) -> bool {
        self.lethal != [None; 2]
    }

    pub fn survives(&self, danger: u32, is_restored: bool) -> bool {
        self.lethal[usize::from(is_restored)..].iter().flatten().all(|lethal| danger < *lethal)
    }

    pub fn may_restore(&self, scene: &Scene<'_>, entity: usize) -> bool {
        scene.is_touchable(entity)
            && scene.kind(entity).operated_by.is_none()
            && !scene.is_ending(entity)
            && !self.useless.has(entity)
    }

    /// Play is where the search began.
    pub fn rewind(&mut self, scene: &Scene<'_>) {
        (self.wear, self.is_clouded) = Default::default();
        self.stand(scene);
    }

    /// Play is at a place that it didn't walk to.
    pub fn stand(&mut self, scene: &Scene<'_>) {
        self.position = scene.branch.position();
        scene.branch.me().fields().clone_into(&mut self.fields);
    }

    /// Takes in a step, and tells whether it showed a hope to be false.
    pub fn notice(&mut self, scene: &Scene<'_>, is_own: bool) -> bool {
        let (position, recalled) = (scene.branch.position(), &*scene.recalled);
        let is_threat = |it: &usize| {
            let (kind, distance) =
                (scene.kind(*it), position.distance(recalled.known()[*it].position()));
            kind.moves && kind.hazard.as_ref().is_some_and(|it| distance <= it.radius + MARGIN)
        };
        self.is_clouded |= !is_own || recalled.visible().iter().any(is_threat);
        let has_learnt = position != self.position && self.enter(scene, position);
        self.stand(scene);
        has_learnt
    }

    fn enter(&mut self, scene: &Scene<'_>, position: Point) -> bool {
        let (harm, now) = (danger(&scene.recalled.belief, position), scene.branch.me().fields());
        self.wear.danger = self.wear.danger.saturating_add(harm);
        let can_learn = scene.branch.description().wired && !self.is_clouded;
        let is_here = |it: &usize| scene.recalled.known()[*it].position() == position;
        let mut underfoot = scene.recalled.visible().iter().copied().filter(is_here);
        if scene.branch.over() {
            let Wear { danger, is_restored, .. } = self.wear;
            let is_death =
                harm > 0 && !scene.branch.won() && !underfoot.any(|it| scene.is_ending(it));
            let is_news = can_learn && is_death && self.survives(danger, is_restored);
            if is_news {
                let was_whole = is_restored || scene.survey.root.belief().step() == 0;
                self.lethal[usize::from(was_whole)] = Some(danger);
            }
            return is_news;
        }
        let changed: Bits =
            (0..now.len()).filter(|it| self.fields.get(*it) != Some(&now[*it])).collect();
        let Some(entity) =
            underfoot.find(|it| self.may_restore(scene, *it) && !self.wear.touched.has(*it))
        else {
            if harm > 0 {
                let vitals = self.vitals.as_ref().unwrap_or(&changed);
                self.vitals = Some(vitals.iter().filter(|it| changed.has(*it)).collect());
            }
            return false;
        };
        self.wear.touched.set(entity, true);
        // With no vital field known, or with a burn on the same spot, the touch's effect can't be read.
        let vitals = self.vitals.as_ref().filter(|it| !it.is_empty() && harm == 0);
        match vitals.map(|vitals| vitals.iter().any(|it| changed.has(it))) {
            Some(true) => (self.wear.danger, self.wear.is_restored) = (0, true),
            Some(false) if self.wear.danger > 0 && can_learn => {
                return self.useless.set(entity, true);
            }
            Some(false) => {}
            None => self.is_clouded = true,
        }
        false
    }
}
