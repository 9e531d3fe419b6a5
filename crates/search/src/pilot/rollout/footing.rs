//! What a try shows of the ground: where the player stands, jumps, falls and dies.

use super::Rollout;
use crate::pilot::aims::Aim;
use crate::pilot::archive::{Entry, Node};
use crate::pilot::gait::Gait;
use crate::pilot::hazards::Hazard;
use crate::pilot::knowledge::Knowledge;
use crate::pilot::motion::{Motion, Stance};
use crate::pilot::vector::Vector;

impl Rollout {
    pub(super) fn note_leap(&mut self, knowledge: &mut Knowledge) {
        let Some(Gait::Leap(leap)) = &mut self.gait else { return };
        if let Some((key, at)) = leap.landing {
            knowledge.chart(self.world).outcomes.insert(key, Some(at));
        }
        if let Some(hope) = leap.hope.take() {
            let hopes = &mut knowledge.archive.worlds[self.world].history.hopes;
            *hopes.entry(knowledge.physics.region(hope)).or_default() += 1;
        }
    }

    pub(super) fn enter_region(&mut self, motion: &Motion, knowledge: &mut Knowledge) {
        let (archive, keying) = knowledge.filing();
        let is_stable = keying.physics.is_stable(motion);
        let entry = archive.worlds[self.world].enter(motion, self.score, keying);
        // Going over old ground with one more coin is progress only for one who is after coins.
        let is_progress = entry == Entry::First
            || (entry == Entry::Richer && self.aim == Aim::Richest && self.is_richest);
        if is_progress && is_stable {
            (self.quiet, self.has_gained) = (0, true);
        }
        if let Some(at) = motion.at {
            let region = knowledge.physics.region(at);
            let (_, has_stood) = knowledge.places.entry(region).or_insert((at, false));
            self.has_discovered |= is_stable && !std::mem::replace(has_stood, true);
        }
    }

    pub(super) fn follow_footing(
        &mut self,
        before: &Motion,
        is_live: bool,
        knowledge: &mut Knowledge,
    ) {
        let Motion { at: Some(at), stance, velocity, has_teleported: false, .. } = self.motion
        else {
            return;
        };
        if is_live {
            knowledge.physics.count(&self.motion);
        }
        match (before.stance, stance, self.footing) {
            (_, Stance::Standing, Some(_)) if velocity == Vector::ZERO => {}
            (_, Stance::Standing, _) => {
                (self.footing, self.last_stood) =
                    (Some((at, velocity.level().unit())), self.frames);
            }
            (_, Stance::Rising, footing) => {
                let takeoffs = &mut knowledge.archive.worlds[self.world].history.takeoffs;
                footing.inspect(|(from, _)| takeoffs.add(*from, velocity, &knowledge.physics));
                self.footing = None;
            }
            (Stance::Standing, Stance::Falling, Some((at, heading)))
                if knowledge.physics.has_gravity =>
            {
                let edge = Hazard { at, heading, is_edge: true, is_deadly: false };
                knowledge.hazards.add(edge, knowledge.physics.grain());
            }
            _ => {}
        }
    }

    /// Ends the try, and marks the place and the moments that led to this.
    pub(super) fn die(&mut self, last: &Motion, knowledge: &mut Knowledge) {
        self.has_died = true;
        // Keys that don't move the player are pressed all the time, so only a prompt death is theirs.
        let others = self.hands.others_since(self.frames.saturating_sub(last.frames(0.05)));
        if others != 0 {
            return knowledge.inputs.blame(others);
        }
        if let Some(at) = last.at.filter(|_| knowledge.physics.walks()) {
            self.tracker.end(&knowledge.physics, &mut knowledge.leaping);
            let chart = knowledge.chart(self.world);
            chart.die(at);
            if let Some(Gait::Leap(leap)) = &self.gait {
                // A player that has died may stay where it is, which looks like a landing.
                let landing = leap.landing.filter(|(_, end)| *end == at).map(|(key, _)| key);
                chart.outcomes.extend(landing.or(leap.jump()).map(|key| (key, None)));
            }
        }
        if let Some((at, heading)) = self.footing.filter(|(_, heading)| *heading != Vector::ZERO) {
            let is_edge = self.frames - self.last_stood > last.frames(0.2);
            knowledge
                .hazards
                .add(Hazard { at, heading, is_edge, is_deadly: true }, knowledge.physics.grain());
        }
        let Knowledge { archive, physics, .. } = knowledge;
        let now = archive.nodes[self.start].step + self.frames;
        let is_doomed =
            |node: &Node| node.step + last.frames(0.12) >= now || !physics.is_stable(&node.motion);
        let doomed = archive.lineage(self.tip).take_while(|it| is_doomed(&archive.nodes[*it]));
        for (earlier, index) in doomed.take(12).collect::<Vec<_>>().into_iter().enumerate() {
            archive.nodes[index].tries += 6.0 / (1.0 + earlier as f64);
        }
    }
}
