//! One try: playing on from a moment of the archive, and keeping what is new.

mod footing;
mod hands;
mod insight;
mod stall;
mod surroundings;
mod touring;

use std::sync::Arc;

use playproof_core::belief::Belief;
use playproof_core::random::Random;
use playproof_protocol::{Insight, Text};

use super::Objective;
use super::aims::Aim;
use super::archive::{History, Node};
use super::gait::{Gait, Press, Scene};
use super::knowledge::Knowledge;
use super::leaping::Tracker;
use super::motion::{Motion, Stance};
use super::route;
use super::style::Style;
use super::variable::Trend;
use super::variables::Values;
use super::vector::{Vector, is_flat};
use crate::key::digest;
use crate::moves::{Hold, Move};
use hands::Hands;
use insight::Stretch;
use stall::Stall;

/// The branch being played.
#[derive(Clone)]
pub struct Rollout {
    pub start: usize,
    pub aim: Aim,
    pub style: Style,
    pub gait: Option<Gait>,
    /// For how many frames it first does nothing.
    pub dwelling: u64,
    /// How many frames with nothing new it goes on for.
    pub patience: u64,
    /// How many frames it lasts, if it goes on whatever happens.
    pub length: Option<u64>,
    /// The last node on this branch, and the moves since.
    pub tip: usize,
    moves: Vec<Hold>,
    pub motion: Motion,
    values: Values,
    score: f64,
    world: usize,
    /// The refiling by which that world is numbered.
    refilings: u32,
    trends: Vec<Trend>,
    insight: Arc<Insight>,
    loot: Option<Vector>,
    pub frames: u64,
    quiet: u64,
    pub has_gained: bool,
    pub has_discovered: bool,
    pub has_died: bool,
    /// Whether it has had the best score of all.
    is_richest: bool,
    /// Whether it has been in a world in which the player moves.
    began_live: bool,
    since_insight: Stretch,
    hands: Hands,
    stall: Stall,
    tracker: Tracker,
    /// The latest step on the ground, unless a jump has followed it.
    footing: Option<(Vector, Vector)>,
    last_stood: u64,
    /// The frame up to which a stop is taken for a defeat.
    hurt_until: u64,
    /// While exploring: the part of the game that it is in, and the one that it was to roam.
    pub part: Option<usize>,
    pub first_part: Option<usize>,
    pub frames_in_first_part: u64,
    /// Whether it is only to see where one item of a menu leads.
    pub is_picking: bool,
    /// For how many frames it has been in parts of little interest.
    lingered: u64,
    has_lingered: bool,
    /// The frame at which it came into its part from another.
    entered_at: Option<u64>,
    /// The frame of the last moment that was kept for a part.
    kept_at: u64,
    /// How much new code it has run.
    pub finds: f64,
    pub new_places: usize,
    /// The effort of getting to its start.
    pub outlay: u64,
}

impl Rollout {
    pub fn new(start: usize, aim: Aim, style: Style, knowledge: &mut Knowledge) -> Self {
        let Node { motion, values, score, .. } = knowledge.archive.nodes[start].clone();
        let (world, _) = knowledge.archive.world(&values, None, false, &knowledge.variables);
        Self {
            start,
            aim,
            style,
            gait: None,
            dwelling: 0,
            patience: 0,
            length: None,
            tip: start,
            moves: Vec::new(),
            motion,
            values,
            score,
            world,
            refilings: knowledge.archive.refilings,
            trends: Vec::new(),
            insight: Arc::default(),
            loot: None,
            frames: 0,
            quiet: 0,
            has_gained: false,
            has_discovered: false,
            has_died: false,
            began_live: false,
            is_richest: score >= knowledge.best_score,
            since_insight: Stretch { from: motion.at, due: 1, ..Stretch::default() },
            hands: Hands::default(),
            stall: Stall::default(),
            tracker: Tracker::default(),
            footing: motion
                .at
                .filter(|_| motion.stance == Stance::Standing)
                .map(|at| (at, Vector::ZERO)),
            last_stood: 0,
            hurt_until: 0,
            part: None,
            first_part: None,
            frames_in_first_part: 0,
            is_picking: false,
            lingered: 0,
            has_lingered: false,
            entered_at: None,
            kept_at: 0,
            finds: 0.0,
            new_places: 0,
            outlay: 0,
        }
    }

    /// Finds its world again, if the archive has been sorted anew.
    pub fn catch_up(&mut self, Knowledge { archive, variables, .. }: &mut Knowledge) {
        if std::mem::replace(&mut self.refilings, archive.refilings) != archive.refilings {
            self.world = archive.world(&self.values, None, false, variables).0;
        }
    }

    pub fn is_spent(&self, knowledge: &Knowledge) -> bool {
        let to_land =
            if knowledge.physics.is_stable(&self.motion) { 0 } else { self.motion.frames(1.5) };
        match self.length {
            Some(length) if self.style == Style::Roam => {
                self.has_lingered || self.frames >= length + self.kept_at.min(length)
            }
            Some(length) => self.frames >= length,
            None => self.has_died || self.quiet > self.patience + to_land,
        }
    }

    /// Whether the player has leapt somewhere since the last insight, which will tell if it died.
    pub fn has_teleported(&self) -> bool {
        self.since_insight.departure.is_some() || self.motion.has_teleported
    }

    /// Ends the try at a failure of the game, which is then no more use to repeat than a death.
    pub fn crash(&mut self, knowledge: &mut Knowledge) {
        self.catch_up(knowledge);
        self.die(&self.motion.clone(), knowledge);
        self.has_died = false;
        knowledge.inputs.count_crash(self.hands.others_since(self.frames.saturating_sub(1)));
        knowledge.archive.nodes[self.start].tries += 3.0;
    }

    /// The next move, and whether to ask for insight with it. There is none once its gait has ended.
    pub fn act(
        &mut self,
        belief: &Belief,
        knowledge: &mut Knowledge,
        random: &mut Random,
    ) -> Option<(Move, bool)> {
        let press = if self.dwelling > 0 {
            (self.dwelling, self.quiet) = (self.dwelling - 1, 0);
            Press::Chord(0)
        } else {
            let mut tapped = std::mem::take(&mut knowledge.tapped);
            let mut gait = self.gait.take();
            let thing = |random: &mut Random| surroundings::somewhere_on_a_thing(belief, random);
            let scene = self.scene(belief, knowledge, &thing);
            let style = if self.stall.is_on { Style::Tap } else { self.style };
            let begin = || style.gait(&self.aim, &scene, random);
            let press = gait.get_or_insert_with(begin).next(&scene, &mut tapped, random);
            (self.gait, knowledge.tapped) = (gait, tapped);
            self.note_leap(knowledge);
            match press {
                Some(press) => press,
                // The moment at which it stops may be worth keeping, which takes insight.
                None if self.since_insight.frames > 0 && self.length.is_none() => {
                    (self.since_insight.due, self.patience) = (0, 0);
                    Press::Chord(0)
                }
                None => return None,
            }
        };
        let is_live = knowledge.archive.worlds[self.world].history.is_live;
        let next = self.hands.press(press, &self.motion, (self.frames, is_live), knowledge);
        route::extend(&mut self.moves, &next);
        // The way round a wall may lead over old ground for long.
        if matches!(self.gait, Some(Gait::Walk(_))) {
            self.quiet = 0;
        }
        let stretch = &mut self.since_insight;
        stretch.frames += 1;
        if next.is_some() {
            (stretch.rested, stretch.steered) = (0, stretch.steered + 1);
        }
        Some((next, stretch.frames >= stretch.due))
    }

    fn scene<'a>(
        &'a self,
        belief: &'a Belief,
        knowledge: &'a Knowledge,
        thing: &'a dyn Fn(&mut Random) -> Option<[f64; 2]>,
    ) -> Scene<'a> {
        let Knowledge { archive, physics, objective, .. } = knowledge;
        let (game, world, at) = (belief.description(), &archive.worlds[self.world], self.motion.at);
        let in_sight = |id: &Text| belief.entity(id).filter(|known| known.in_sight());
        let target = match &self.aim {
            Aim::Landmark(id) => {
                in_sight(id).map(|it| Vector::of(it.position(), game) + self.motion.scroll)
            }
            Aim::Richest => self.loot,
            aim => aim.place(world),
        };
        let is_by = |id: &Text| {
            let gap = in_sight(id).and_then(|known| belief.gap_to(known.position(), known.size()));
            gap.is_some_and(|gap| gap < physics.grain() * 1.5)
        };
        Scene {
            game,
            insight: &self.insight,
            inputs: &knowledge.inputs,
            physics,
            hazards: &knowledge.hazards,
            motion: &self.motion,
            world,
            outlook: knowledge.outlook(self.world),
            situation: match self.style {
                Style::Roam => digest(self.part),
                _ => digest((
                    self.world,
                    at.filter(|_| world.history.is_live).map(|it| physics.region(it)),
                    (!world.history.is_live).then(|| knowledge.variables.detail(&self.values)),
                )),
            },
            target,
            is_by_landmark: world.history.landmarks.iter().any(|landmark| is_by(&landmark.id)),
            must_not_operate: world.history.is_live
                && matches!(objective, Objective::Touch(id) if is_by(id)),
            is_live: world.history.is_live && !self.stall.is_on,
            part: self.part.map(|it| &knowledge.parts.all[it]),
            thing,
            is_exploring: matches!(objective, Objective::Novelty(_)),
        }
    }

    /// Takes in the frame that the last move led to, and gives the node if it made one.
    pub fn observe(
        &mut self,
        belief: &Belief,
        knowledge: &mut Knowledge,
        random: &mut Random,
    ) -> Option<usize> {
        let (before, was_asked) =
            (self.motion, self.since_insight.frames >= self.since_insight.due);
        self.motion.follow(belief, &knowledge.physics);
        (self.frames, self.quiet) = (self.frames + 1, self.quiet + 1);
        let History { is_live, entered_by, .. } = knowledge.archive.worlds[self.world].history;
        let is_paused = (!is_live && entered_by != 0) || (is_live && self.is_held_by_another_key());
        self.hands.learn(
            &before,
            &self.motion,
            (is_live && !self.stall.is_on, is_paused),
            belief.body_size().x,
            knowledge,
        );
        self.follow_footing(&before, is_live, knowledge);
        self.follow_stall(is_live, knowledge);
        let Knowledge { archive, inputs, physics, leaping, .. } = knowledge;
        if is_live && !self.stall.is_on && physics.walks() && is_flat(belief.description()) {
            let known = (&*inputs, &*physics, archive.worlds[self.world].level);
            self.tracker.follow(self.hands.chord(), [&before, &self.motion], known, leaping);
        }
        let stretch = &mut self.since_insight;
        let is_still = self.motion.velocity.length() <= knowledge.physics.tremor();
        stretch.rested = if is_still { stretch.rested + 1 } else { 0 };
        // A landing and a new scene are looked at without delay.
        if self.motion.has_teleported {
            stretch.departure = Some(before);
        }
        if self.motion.has_teleported
            || (before.stance == Stance::Falling && self.motion.stance == Stance::Standing)
        {
            stretch.due = 0;
        }
        // A game that has no insight to give still has its fields and entities.
        let insight = belief.insight().cloned().or_else(|| was_asked.then(Arc::default));
        let node = insight.and_then(|insight| self.take_in(insight, belief, knowledge, random));
        if belief.over() {
            self.die(&before, knowledge);
            return None;
        }
        // A pause or a death in the air looks like standing there.
        if self.since_insight.departure.is_none() && !is_still {
            if before.stance == Stance::Standing && self.motion.stance == Stance::Rising {
                self.enter_region(&before, knowledge);
            }
            self.enter_region(&self.motion.clone(), knowledge);
        }
        node
    }

    fn node(&self, belief: &Belief, knowledge: &Knowledge, merit: f64) -> Node {
        let to_loot = self.loot.zip(self.motion.at).map_or(0.0, |(loot, at)| (loot - at).length());
        Node {
            parent: Some(self.tip),
            moves: self.moves.as_slice().into(),
            step: belief.step(),
            motion: self.motion,
            values: self.values.clone(),
            score: self.score,
            shortfall: knowledge.objective.shortfall(belief),
            to_loot: to_loot / knowledge.physics.grain(),
            merit,
            tries: 0.0,
            promise: 1.0,
            is_setback: false,
            is_rich: false,
        }
    }

    /// A node for this very frame, which is no cell's moment.
    pub fn mark(&mut self, belief: &Belief, knowledge: &mut Knowledge) -> usize {
        if !self.moves.is_empty() {
            let node = self.node(belief, knowledge, 0.0);
            self.tip = knowledge.archive.add(node);
            self.moves.clear();
        }
        self.tip
    }

    /// The same for the frame that its last move led to, though that was never observed.
    pub fn mark_unseen(&self, Knowledge { archive, .. }: &mut Knowledge) -> usize {
        let tip = archive.nodes[self.tip].clone();
        let step = self.moves.iter().fold(tip.step, |step, hold| step + hold.steps);
        archive.add(Node { parent: Some(self.tip), moves: self.moves[..].into(), step, ..tip })
    }
}
