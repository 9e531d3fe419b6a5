//! Carrying out one planned run-up and jump after another.

use playproof_core::random::Random;

use super::Scene;
use super::operating::Operating;
use crate::pilot::inputs::Chord;
use crate::pilot::leaping::{Beat, Outlook, Plan};
use crate::pilot::motion::Stance;
use crate::pilot::vector::Vector;

const LEAST_WORTH: f64 = 0.08;

#[derive(Clone, Debug, Default)]
pub struct Leap {
    heading: Vector,
    plan: Option<Plan>,
    /// The frames of its run-up so far, and of its jump.
    run: u64,
    flown: usize,
    /// Whether it has been at its target, and so goes on to whatever is new.
    has_arrived: bool,
    last: Beat,
    operating: Operating,
    /// The last plan's key and where its jump ended, for the chart.
    pub landing: Option<(u64, Vector)>,
    /// Where a plan that has just been made is meant to land.
    pub hope: Option<Vector>,
}

impl Leap {
    pub fn new(heading: Option<Vector>) -> Self {
        Self { heading: heading.unwrap_or_default(), ..Self::default() }
    }

    /// The key of the jump that is under way.
    pub fn jump(&self) -> Option<u64> {
        self.plan.as_ref().filter(|_| self.flown > 0).map(|plan| plan.key)
    }

    /// The next input, unless no plan is worth carrying out.
    pub fn next(&mut self, scene: &Scene<'_>, random: &mut Random) -> Option<Chord> {
        let (motion, at) = (scene.motion, scene.motion.at.unwrap_or_default());
        let is_at = |target: Vector| (target - at).length() < scene.physics.grain() * 0.7;
        self.has_arrived |= scene.target.is_some_and(is_at);
        let is_standing = motion.stance == Stance::Standing && !motion.has_teleported;
        let is_over = |plan: &Plan| match self.flown {
            0 => plan.beats.is_none() && self.is_due(plan, scene),
            flown => flown > 4,
        };
        if is_standing && self.plan.as_ref().is_none_or(is_over) {
            let target = scene.target.filter(|_| !self.has_arrived);
            let outlook = Outlook { target, heading: self.heading, ..scene.outlook };
            let (is_first, plan) = (self.plan.is_none(), outlook.plan(motion, random));
            let has_stayed = self.landing.is_some_and(|(_, last)| last == at);
            self.landing = self.landing.filter(|_| has_stayed).or(self.jump().map(|key| (key, at)));
            let plan = plan.filter(|it| is_first || it.worth > LEAST_WORTH)?;
            self.hope = Some(plan.hope);
            (self.plan, self.run, self.flown) = (Some(plan), 0, 0);
        }
        self.last = self.beat(scene);
        let keys =
            scene.inputs.steering(true).map(|(bit, push)| (bit, push.x * self.last.steering));
        let key = keys.filter(|(_, along)| *along > 0.0).max_by(|a, b| a.1.total_cmp(&b.1));
        let operating = self.operating.next((scene.is_by_landmark, 0), scene, random);
        Some(key.map_or(0, |(bit, _)| bit) | self.last.others | operating)
    }

    /// Whether the run-up is over. A jump may still be taken just after the ground has ended.
    fn is_due(&self, plan: &Plan, scene: &Scene<'_>) -> bool {
        let (motion, x) = (scene.motion, scene.motion.at.unwrap_or_default().x);
        let is_there = (x + motion.velocity.x * 0.99 - plan.until) * plan.way > 0.0;
        plan.frames == 0
            || (is_there && self.run * 2 >= plan.frames.max(1))
            || self.run > plan.frames + 3
            || motion.stance == Stance::Falling
    }

    fn beat(&mut self, scene: &Scene<'_>) -> Beat {
        let Some(plan) = &self.plan else {
            let drift = scene.motion.velocity.x;
            return Beat { steering: if drift == 0.0 { 0.0 } else { drift.signum() }, others: 0 };
        };
        // A key that is still down from the last jump has to come up first.
        let is_due = self.flown > 0 || (self.last.others == 0 && self.is_due(plan, scene));
        let Some(beats) = plan.beats.as_ref().filter(|_| is_due) else {
            self.run += 1;
            return Beat { steering: plan.way, others: 0 };
        };
        let Some(beat) = beats.get(self.flown) else { return Beat { others: 0, ..self.last } };
        self.flown += 1;
        Beat { steering: beat.steering * plan.way, ..*beat }
    }
}
