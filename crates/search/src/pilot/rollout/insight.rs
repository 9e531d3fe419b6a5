//! Taking in what the game tells of itself every few frames: which world play is in, and whether
//! the moment is worth keeping.

use std::sync::Arc;

use playproof_core::belief::Belief;
use playproof_core::random::Random;
use playproof_protocol::Insight;

use super::Rollout;
use crate::pilot::Objective;
use crate::pilot::aims::Aim;
use crate::pilot::archive::{Archive, History, Landmark, Node};
use crate::pilot::dice::Dice;
use crate::pilot::gait::Gait;
use crate::pilot::knowledge::Knowledge;
use crate::pilot::motion::{Motion, Physics};
use crate::pilot::style::Style;
use crate::pilot::variable::Interval;
use crate::pilot::variables::{Values, Variables};
use crate::pilot::vector::Vector;

/// The frames since the game last gave insight.
#[derive(Clone, Default)]
pub struct Stretch {
    pub frames: u64,
    pub due: u64,
    pub from: Option<Vector>,
    /// The frames since the last input or movement, which may be before the stretch.
    pub rested: u64,
    pub steered: u64,
    /// How the player last moved before it teleported, if it did.
    pub departure: Option<Motion>,
}

impl Rollout {
    /// Gives the node, if this moment is kept.
    pub(super) fn take_in(
        &mut self,
        insight: Arc<Insight>,
        belief: &Belief,
        knowledge: &mut Knowledge,
        random: &mut Random,
    ) -> Option<usize> {
        let (due, rested) = (
            self.motion.frames(
                random.between(0.09, 0.17) * if self.style == Style::Roam { 2.0 } else { 1.0 },
            ),
            self.since_insight.rested,
        );
        let next = Stretch { due, from: self.motion.at, rested, ..Stretch::default() };
        let stretch = std::mem::replace(&mut self.since_insight, next);
        knowledge.inputs.extend(&insight, belief.description());
        let new_lines =
            insight.lines.iter().map(|(file, lines)| knowledge.count_new_lines(file, lines));
        let new_lines: usize = new_lines.sum();
        let is_idle = self.stall.is_on || !knowledge.archive.worlds[self.world].history.is_live;
        let setting = if is_idle { knowledge.variables.world(&self.values) } else { 0 };
        let (values, new_bands) = knowledge.variables.read(belief, &insight, setting);
        let is_exploring = matches!(knowledge.objective, Objective::Novelty(_));
        let is_for_part =
            is_exploring && self.follow_part((&insight, belief), (&stretch, new_lines), knowledge);
        self.insight = insight;
        self.learn(&stretch, &values, belief, knowledge);

        let Knowledge { archive, physics, variables, inputs, .. } = knowledge;
        let left = &archive.worlds[self.world];
        let (was_live, old_world) = (left.history.is_live, self.world);
        // A screen of defeat may come between a death and the fresh start.
        let played = if was_live { Some(old_world) } else { left.origin };
        let is_on_old_ground = |world: &usize| match self.motion.at {
            Some(at) => archive.worlds[*world].has_entered(at, physics),
            None => was_live,
        };
        let played = played.filter(|it| stretch.departure.is_some() && is_on_old_ground(it));
        let is_back = played.is_some() && was_live;
        let is_put_back = self.motion.at.is_some()
            && played.is_some_and(|it| !archive.is_another_level(it, &values, variables));
        // What follows a hurt or the key that quits is a screen of defeat, however new it is.
        if variables.harm(&values) > variables.harm(&self.values)
            || inputs.are_harmful(self.others_in(&stretch))
        {
            self.hurt_until = self.frames + self.motion.frames(2.0);
        }
        let is_defeat = self.frames <= self.hurt_until
            && was_live
            && (self.motion.at.is_none() || self.may_be_paused());
        let is_killed = variables.has_lost_a_life(&self.values, &values);
        let is_setback = is_put_back || is_defeat || is_killed;
        let (world, has_new_fact) = match belief.over() {
            true => (old_world, false),
            false => archive.world(&values, Some(old_world), is_setback, variables),
        };
        (self.world, self.score) = (world, variables.score(&values));
        self.values = if values == self.values { self.values.clone() } else { values };
        let is_new_world = archive.worlds[world].members.is_empty();
        // A key that was down at the first death would else be taken for a pause for ever.
        if was_live && (is_new_world || (world != old_world && self.others_in(&stretch) == 0)) {
            archive.worlds[world].history.entered_by = self.others_in(&stretch);
        }
        self.look_around(is_new_world, belief, knowledge);

        let is_best = self.score > knowledge.best_score;
        (knowledge.best_score, self.is_richest) =
            (knowledge.best_score.max(self.score), self.is_richest || is_best);
        let merit = new_lines as f64
            + if is_exploring || is_idle { 0.2 * f64::from(new_bands) } else { 0.0 };
        if let Some(Gait::Tap(tap)) = self.gait.as_mut().filter(|_| is_idle && merit > 0.0) {
            tap.reward();
        }
        let is_richer = is_best && (is_exploring || self.aim == Aim::Richest);
        self.has_discovered |= (has_new_fact && !is_setback) || new_lines > 0 || is_richer;
        if belief.over() {
            return None;
        }
        if (is_new_world && !is_setback) || is_richer || merit > 0.0 {
            (self.quiet, self.has_gained) = (0, true);
        }
        let there = &knowledge.archive.worlds[world];
        let (is_frozen, entered_by) = (there.is_frozen(), there.history.entered_by);
        let has_left_play =
            world != old_world && was_live && (is_frozen || self.motion.at.is_none());
        let is_lost = is_put_back
            || is_killed
            || (is_defeat && self.motion.at.is_none())
            || (!is_new_world && (has_left_play || is_back));
        if is_frozen && entered_by != 0 && self.began_live {
            // The key that led here is a pause, or opens a map.
            knowledge.inputs.blame(entered_by);
            self.quiet = u64::MAX / 2;
        } else if is_lost || (is_frozen && self.began_live && merit == 0.0 && !is_new_world) {
            self.die(&stretch.departure.unwrap_or(self.motion), knowledge);
        }
        let may_be_rich = self.score > 0.0 && self.score >= knowledge.best_score;
        let mut node = Node { is_setback, ..self.node(belief, knowledge, merit) };
        let refreshes = random.chance(0.3);
        let (archive, keying) = knowledge.filing();
        let is_lost = is_lost || (was_live && self.may_be_paused());
        let mut is_wanted = !is_lost && archive.wants(world, &node, keying, refreshes);
        if may_be_rich && !is_wanted && !is_lost {
            node.is_rich = true;
            is_wanted = archive.wants(world, &node, keying, false);
        }
        let is_filed = merit > 0.0 || is_new_world || is_wanted;
        if !is_filed && !is_for_part {
            return None;
        }
        self.tip = archive.add(node);
        self.moves.clear();
        let is_new_cell = is_filed && archive.file(world, self.tip, keying);
        self.has_gained |= is_new_cell && (keying.refinement > 1 || !self.began_live);
        if let Some(part) = self.part.filter(|_| is_for_part) {
            knowledge.parts.all[part].keep(self.tip, &knowledge.archive);
        }
        Some(self.tip)
    }

    /// The keys that don't move the player and were pressed in this stretch, or just before it.
    pub(super) fn others_in(&self, stretch: &Stretch) -> u128 {
        self.hands.others_since(self.frames.saturating_sub(stretch.frames + 2))
    }

    fn look_around(&mut self, is_new_world: bool, belief: &Belief, knowledge: &mut Knowledge) {
        if is_new_world {
            knowledge.seen.extend(belief.in_sight().map(|known| known.id().clone()));
        }
        if (is_new_world || self.frames <= 1) && knowledge.physics.walks() {
            self.suggest_ground(belief, knowledge);
        }
        if is_new_world || self.frames <= 1 {
            knowledge.archive.worlds[self.world].history.landmarks =
                self.landmarks(belief, knowledge);
        }
        let History { landmarks, visited, .. } = &mut knowledge.archive.worlds[self.world].history;
        for Landmark { id, .. } in landmarks {
            if !visited.contains(id) && belief.entity(id).is_some_and(|it| belief.is_near(it)) {
                visited.push(id.clone());
            }
        }
        self.loot = self.nearest_loot(belief, knowledge);
    }

    /// Whether the player has come to life far from where it last was, and on old ground.
    fn has_begun_again(
        &self,
        values: &[f64],
        archive: &Archive,
        physics: &Physics,
        variables: &Variables,
    ) -> bool {
        let Some((origin, at)) = archive.worlds[self.world].origin.zip(self.motion.at) else {
            return false;
        };
        let mut way = archive.lineage(self.tip).map(|it| &archive.nodes[it]);
        way.find(|it| archive.find(&it.values, variables) == Some(origin)).is_some_and(|last| {
            let is_hurt = variables.harm(values) > variables.harm(&last.values);
            let is_back = archive.worlds[origin].has_entered(at, physics)
                && last.motion.at.is_some_and(|it| (it - at).length() > physics.grain() * 8.0);
            is_back && (is_hurt || !archive.is_another_level(origin, values, variables))
        })
    }

    /// Learns from the stretch that led to `values`, and sorts the archive anew if that calls for it.
    fn learn(
        &mut self,
        stretch: &Stretch,
        values: &Values,
        belief: &Belief,
        knowledge: &mut Knowledge,
    ) {
        let Knowledge { archive, physics, variables, .. } = knowledge;
        let was_live = archive.worlds[self.world].history.is_live;
        let history = &mut archive.worlds[self.world].history;
        let seconds = stretch.frames as f64 * self.motion.frame_seconds();
        let has_teleported = stretch.departure.is_some();
        let travel = self.motion.at.zip(stretch.from).map(|(to, from)| to - from);
        let travel = travel.filter(|_| !has_teleported && stretch.steered > 0);
        // A player that walks may also fall, dead or alive.
        let willed =
            travel.map(|it| if physics.walks() && physics.is_measured() { it.level() } else { it });
        let has_moved = willed.is_some_and(|it| it.length() > physics.tremor());
        // A stretch that ends a pause moves the player too.
        if variables.world(values) == variables.world(&self.values) {
            history.is_live |= has_moved;
            history.ignored += if travel.is_some() { seconds } else { 0.0 };
        }
        self.began_live |= history.is_live;
        let is_level = |way: &Vector| physics.has_gravity || way.level().length() > 0.0;
        let distance = travel.map(|way| if is_level(&way) { way.level() } else { way }.length());
        let is_steady = stretch.steered == stretch.frames && stretch.frames > 2;
        let distance =
            distance.filter(|it| is_steady && *it > physics.tremor() * stretch.frames as f64);
        let is_regrained =
            distance.is_some_and(|it| physics.measure(it / seconds, belief.body_size().x));
        let region = |at: Option<Vector>| at.map(|at| physics.region(at));
        let interval = Interval {
            is_rest: stretch.rested >= stretch.frames + 2,
            has_teleported,
            regions_played: knowledge.places.len(),
            has_other_key: self.others_in(stretch) != 0,
            from: region(stretch.departure.and_then(|it| it.at).or(stretch.from)),
            to: region(self.motion.at).filter(|_| history.is_live || has_moved || has_teleported),
        };
        let has_new_roles = !self.values.is_empty()
            && variables.learn([&self.values, values], interval, &mut self.trends);
        if history.is_live && !was_live && self.has_begun_again(values, archive, physics, variables)
        {
            archive.set_back(self.world);
            self.has_died = true;
        }
        if is_regrained {
            let mut places: Vec<_> = knowledge.places.drain().collect();
            places.sort_by_key(|(region, (_, has_stood))| (*has_stood, *region));
            knowledge.places.extend(places.into_iter().map(|(_, it)| (physics.region(it.0), it)));
        }
        if is_regrained || has_new_roles || std::mem::take(&mut knowledge.needs_refiling) {
            knowledge.refile();
            self.catch_up(knowledge);
        }
    }
}
