//! One try: playing on from a moment of the archive, and keeping what is new.

use std::sync::Arc;

use playproof_core::belief::Belief;
use playproof_core::random::Random;
use playproof_protocol::{Insight, Text};
use rustc_hash::FxHashMap;

use super::aims::Aim;
use super::archive::{Landmark, Node};
use super::dice::Dice;
use super::gait::{Gait, Press, Scene};
use super::hazards::Hazard;
use super::inputs::Chord;
use super::motion::{Motion, Stance};
use super::route;
use super::search::{Knowledge, Style};
use super::variables::{Interval, Values};
use super::vector::Vector;
use super::{Objective, names};
use crate::key::digest;
use crate::moves::{Hold, Move};

/// A class with at most so many entities stands out.
const FEW: usize = 3;
const MOST_LANDMARKS: usize = 16;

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
    /// The last node on this branch, and the moves since.
    pub tip: usize,
    moves: Vec<Hold>,
    pub motion: Motion,
    values: Values,
    score: f64,
    world: usize,
    insight: Arc<Insight>,
    loot: Option<Vector>,
    pub frames: u64,
    quiet: u64,
    pub has_gained: bool,
    pub has_discovered: bool,
    pub has_died: bool,
    since_insight: Stretch,
    hands: Hands,
    /// The latest step on the ground, unless a jump has followed it.
    footing: Option<(Vector, Vector)>,
    last_stood: u64,
}

/// The frames since the game last gave insight.
#[derive(Clone, Default)]
struct Stretch {
    frames: u64,
    due: u64,
    from: Option<Vector>,
    /// The frames since the last input or movement, which may be before the stretch.
    rested: u64,
    steered: u64,
    has_teleported: bool,
}

/// What is being pressed.
#[derive(Clone, Default)]
struct Hands {
    press: Option<(Press, Move)>,
    chord: Chord,
    /// For how many frames it has been the same.
    held: u64,
    /// Where the player was as one input began alone, and how it was moving.
    trial: Option<Motion>,
    /// The last inputs that don't move the player, and the frame at which they were given.
    others: (Chord, u64),
    /// Whether the player has risen since the last input began.
    has_risen: bool,
}

impl Rollout {
    pub fn new(start: usize, aim: Aim, style: Style, knowledge: &mut Knowledge) -> Self {
        let Node { motion, values, score, .. } = knowledge.archive.nodes[start].clone();
        let (world, _) = knowledge.archive.world(&values, None, &knowledge.variables);
        knowledge.variables.change_branch();
        Self {
            start,
            aim,
            style,
            gait: None,
            dwelling: 0,
            patience: 0,
            tip: start,
            moves: Vec::new(),
            motion,
            values,
            score,
            world,
            insight: Arc::default(),
            loot: None,
            frames: 0,
            quiet: 0,
            has_gained: false,
            has_discovered: false,
            has_died: false,
            since_insight: Stretch { from: motion.at, due: 1, ..Stretch::default() },
            hands: Hands::default(),
            footing: None,
            last_stood: 0,
        }
    }

    pub fn is_spent(&self, knowledge: &Knowledge) -> bool {
        let to_land =
            if knowledge.physics.is_stable(&self.motion) { 0 } else { self.motion.frames(1.5) };
        self.has_died || self.quiet > self.patience + to_land
    }

    /// Whether the player has leapt somewhere since the last insight, which will tell if it died.
    pub fn has_teleported(&self) -> bool {
        self.since_insight.has_teleported || self.motion.has_teleported
    }

    /// Ends the try at a failure of the game, which is then no more use to repeat than a death.
    pub fn crash(&mut self, knowledge: &mut Knowledge) {
        self.die(&self.motion.clone(), knowledge);
        self.has_died = false;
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
            let scene = self.scene(belief, knowledge);
            let begin = || self.style.gait(&self.aim, &scene, random);
            let press = gait.get_or_insert_with(begin).next(&scene, &mut tapped, random);
            (self.gait, knowledge.tapped) = (gait, tapped);
            press?
        };
        let next = self.hands.press(press, &self.motion, self.frames, knowledge);
        route::extend(&mut self.moves, &next);
        let stretch = &mut self.since_insight;
        stretch.frames += 1;
        if next.is_some() {
            (stretch.rested, stretch.steered) = (0, stretch.steered + 1);
        }
        Some((next, stretch.frames >= stretch.due))
    }

    fn scene<'a>(&'a self, belief: &'a Belief, knowledge: &'a Knowledge) -> Scene<'a> {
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
            situation: digest((
                self.world,
                at.filter(|_| world.history.is_live).map(|it| physics.region(it)),
            )),
            target,
            is_by_landmark: world.history.landmarks.iter().any(|landmark| is_by(&landmark.id)),
            must_not_operate: world.history.is_live
                && matches!(objective, Objective::Touch(id) if is_by(id)),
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
        let before = self.motion;
        self.motion.follow(belief, &knowledge.physics);
        (self.frames, self.quiet) = (self.frames + 1, self.quiet + 1);
        let is_live = knowledge.archive.worlds[self.world].history.is_live;
        self.hands.learn(&before, &self.motion, is_live, knowledge);
        self.follow_footing(&before, is_live, knowledge);
        let stretch = &mut self.since_insight;
        let is_still = self.motion.velocity.length() <= knowledge.physics.tremor();
        stretch.rested = if is_still { stretch.rested + 1 } else { 0 };
        stretch.has_teleported |= self.motion.has_teleported;
        // A landing and a new scene are looked at without delay.
        if self.motion.has_teleported
            || (before.stance == Stance::Falling && self.motion.stance == Stance::Standing)
        {
            stretch.due = 0;
        }
        let insight = belief.insight().cloned();
        let node = insight.and_then(|insight| self.take_in(insight, belief, knowledge, random));
        if belief.over() {
            self.die(&before, knowledge);
            return None;
        }
        if !self.since_insight.has_teleported {
            self.enter_region(knowledge);
        }
        node
    }

    fn enter_region(&mut self, knowledge: &mut Knowledge) {
        let (archive, keying) = knowledge.filing();
        let is_stable = keying.physics.is_stable(&self.motion);
        if archive.worlds[self.world].enter(&self.motion, self.score, keying) && is_stable {
            (self.quiet, self.has_gained) = (0, true);
        }
        if let Some(at) = self.motion.at {
            let region = knowledge.physics.region(at);
            let (_, has_stood) = knowledge.places.entry(region).or_insert((at, false));
            self.has_discovered |= is_stable && !std::mem::replace(has_stood, true);
        }
    }

    fn follow_footing(&mut self, before: &Motion, is_live: bool, knowledge: &mut Knowledge) {
        let Motion { at: Some(at), stance, velocity, has_teleported: false, .. } = self.motion
        else {
            return;
        };
        if is_live {
            knowledge.physics.count(&self.motion);
        }
        match (before.stance, stance, self.footing) {
            (_, Stance::Standing, _) => {
                (self.footing, self.last_stood) =
                    (Some((at, velocity.level().unit())), self.frames);
            }
            (_, Stance::Rising, _) => self.footing = None,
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
    fn die(&mut self, last: &Motion, knowledge: &mut Knowledge) {
        self.has_died = true;
        let (others, pressed_at) = self.hands.others;
        if others != 0 && self.frames - pressed_at <= last.frames(0.2) {
            return knowledge.inputs.blame(others);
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

    fn take_in(
        &mut self,
        insight: Arc<Insight>,
        belief: &Belief,
        knowledge: &mut Knowledge,
        random: &mut Random,
    ) -> Option<usize> {
        let due = self.motion.frames(random.between(0.09, 0.17));
        let next = Stretch {
            due,
            from: self.motion.at,
            rested: self.since_insight.rested,
            ..Stretch::default()
        };
        let stretch = std::mem::replace(&mut self.since_insight, next);
        knowledge.inputs.extend(&insight, belief.description());
        let new_lines =
            insight.lines.iter().map(|(file, lines)| knowledge.count_new_lines(file, lines));
        let new_lines: usize = new_lines.sum();
        let (values, new_bands) = knowledge.variables.read(belief, &insight);
        self.insight = insight;
        let was_live = self.learn(&stretch, &values, belief, knowledge);

        let old_world = self.world;
        let (world, has_new_fact) =
            knowledge.archive.world(&values, Some(old_world), &knowledge.variables);
        self.score = knowledge.variables.score(&values);
        self.values = if values == self.values { self.values.clone() } else { values };
        self.world = world;
        let is_new_world = knowledge.archive.worlds[world].members.is_empty();
        if is_new_world
            || self.frames <= 1
            || knowledge.archive.worlds[world].history.landmarks.is_empty()
        {
            knowledge.archive.worlds[world].history.landmarks =
                self.landmarks(belief, &knowledge.objective);
        }
        if is_new_world {
            knowledge.seen.extend(belief.in_sight().map(|known| known.id().clone()));
        }
        self.loot = self.nearest_loot(belief, knowledge);
        let is_best = self.score > knowledge.best_score;
        knowledge.best_score = knowledge.best_score.max(self.score);
        let is_exploring = matches!(knowledge.objective, Objective::Novelty(_));
        let merit = new_lines as f64 + if is_exploring { 0.2 * f64::from(new_bands) } else { 0.0 };
        self.has_discovered |= has_new_fact || new_lines > 0 || is_best;
        if belief.over() {
            return None;
        }
        if is_new_world || is_best || merit > 0.0 {
            (self.quiet, self.has_gained) = (0, true);
        }
        let there = &knowledge.archive.worlds[world];
        let is_back = self.motion.at.is_some_and(|at| there.has_entered(at, &knowledge.physics));
        let is_setback =
            (stretch.has_teleported && (is_back || self.motion.at.is_none())) || there.is_frozen();
        if was_live && is_setback && !is_new_world && merit == 0.0 {
            self.die(&self.motion.clone(), knowledge);
            return None;
        }
        let node = self.node(belief, knowledge, merit);
        let refreshes = random.chance(0.3);
        let (archive, keying) = knowledge.filing();
        (merit > 0.0 || is_new_world || archive.wants(world, &node, keying, refreshes)).then(|| {
            self.tip = archive.add(node);
            self.moves.clear();
            let is_new_cell = archive.file(world, self.tip, keying);
            self.has_gained |= is_new_cell && keying.refinement > 0;
            self.tip
        })
    }

    /// Learns from the stretch that led to `values`, and tells whether it was played in a live world.
    fn learn(
        &mut self,
        stretch: &Stretch,
        values: &Values,
        belief: &Belief,
        knowledge: &mut Knowledge,
    ) -> bool {
        let Knowledge { archive, physics, variables, .. } = knowledge;
        let history = &mut archive.worlds[self.world].history;
        let seconds = stretch.frames as f64 * self.motion.frame_seconds();
        let travel = self.motion.at.zip(stretch.from).map(|(to, from)| to - from);
        let travel = travel.filter(|_| !stretch.has_teleported && stretch.steered > 0);
        let has_moved = travel.is_some_and(|it| it.length() > physics.tremor());
        history.is_live |= has_moved;
        history.ignored += if travel.is_some() { seconds } else { 0.0 };
        let was_live = history.is_live;
        let pace = travel.map(|it| {
            if physics.has_gravity || it.level().length() > 0.0 { it.level() } else { it }
        });
        let speed = pace.filter(|_| stretch.steered == stretch.frames && stretch.frames > 2);
        let speed = speed
            .map(|it| it.length() / seconds)
            .filter(|speed| has_moved && *speed > physics.tremor());
        let is_regrained = speed.is_some_and(|speed| physics.measure(speed, belief.body_size().x));
        let region = |at: Option<Vector>| at.map(|at| physics.region(at));
        let interval = Interval {
            is_rest: stretch.rested >= stretch.frames + 2,
            has_teleported: stretch.has_teleported,
            from: region(stretch.from),
            to: region(self.motion.at).filter(|_| was_live || stretch.has_teleported),
        };
        let has_new_roles =
            !self.values.is_empty() && variables.learn(&self.values, values, interval);
        if is_regrained {
            knowledge.places.clear();
        }
        if is_regrained || has_new_roles || std::mem::take(&mut knowledge.needs_refiling) {
            knowledge.refile();
            self.world = knowledge.archive.world(&self.values, None, &knowledge.variables).0;
        }
        was_live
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

    fn others<'a>(&self, belief: &'a Belief) -> impl Iterator<Item = (&'a Text, Vector)> {
        let (game, scroll) = (belief.description(), self.motion.scroll);
        let others =
            belief.in_sight().filter(|it| !belief.has_body() || it.position() != belief.position());
        others.map(move |known| (known.id(), Vector::of(known.position(), game) + scroll))
    }

    fn landmarks(&self, belief: &Belief, objective: &Objective) -> Vec<Landmark> {
        let mut counts = FxHashMap::<&str, usize>::default();
        self.others(belief)
            .for_each(|(id, _)| *counts.entry(names::class_of(id)).or_default() += 1);
        let rank = |id: &Text| match counts[names::class_of(id)] {
            _ if objective.id() == Some(id) => Some(0),
            count if count <= 3 * FEW && names::is_objective(id) => Some(1),
            count => (count <= FEW).then_some(1 + count),
        };
        let mut ranked: Vec<_> =
            self.others(belief).filter_map(|(id, at)| Some((rank(id)?, id, at))).collect();
        ranked.sort_by_key(|(rank, ..)| *rank);
        ranked
            .into_iter()
            .take(MOST_LANDMARKS)
            .map(|(_, id, at)| Landmark { id: id.clone(), at })
            .collect()
    }

    fn nearest_loot(&self, belief: &Belief, knowledge: &Knowledge) -> Option<Vector> {
        let (variables, from) = (&knowledge.variables, self.motion.at?);
        let loot = self
            .others(belief)
            .filter(|(id, _)| variables.has_tally() && variables.is_collected(names::class_of(id)));
        loot.map(|(_, at)| at).min_by(|a, b| (*a - from).length().total_cmp(&(*b - from).length()))
    }
}

impl Hands {
    fn press(
        &mut self,
        press: Press,
        motion: &Motion,
        frame: u64,
        knowledge: &mut Knowledge,
    ) -> Move {
        if let Some((_, command)) = self.press.as_ref().filter(|(last, _)| *last == press) {
            self.held += 1;
            return command.clone();
        }
        let (chord, command) = match &press {
            Press::Chord(chord) => (*chord, knowledge.inputs.command(*chord)),
            Press::Other(command) => (0, command.clone()),
        };
        let (began, has_gravity) = (chord & !self.chord, knowledge.physics.has_gravity);
        knowledge.inputs.count_press(began);
        let others =
            knowledge.inputs.others(has_gravity).fold(0, |all, (bit, _)| all | (bit & began));
        self.others = if others != 0 { (others, frame) } else { self.others };
        let was_idle =
            self.press.as_ref().is_some_and(|(_, last)| last.is_none()) && self.held >= 2;
        let is_alone = chord.is_power_of_two() && (was_idle || !knowledge.inputs.has_chords);
        self.trial = is_alone.then_some(*motion);
        self.has_risen &= began == 0;
        (self.chord, self.held, self.press) = (chord, 1, Some((press, command.clone())));
        command
    }

    /// Learns what a single input does, and whether what goes up comes down.
    fn learn(&mut self, before: &Motion, now: &Motion, is_live: bool, knowledge: &mut Knowledge) {
        self.has_risen = !now.has_teleported && (self.has_risen || now.stance == Stance::Rising);
        let is_speeding_down = now.stance == Stance::Falling && now.velocity.y < before.velocity.y;
        if self.has_risen && is_speeding_down && !knowledge.physics.has_gravity {
            (knowledge.physics.has_gravity, knowledge.needs_refiling) = (true, true);
        }
        self.trial = self.trial.filter(|_| !now.has_teleported);
        let Some(start) = self.trial.take_if(|_| self.held >= now.frames(0.18)) else { return };
        let Some(travel) = now.at.zip(start.at).map(|(to, from)| to - from) else { return };
        let tremor = knowledge.physics.tremor() * self.held as f64;
        let mut effect = travel - start.velocity.level() * self.held as f64;
        // A fall goes on whatever is pressed, and so does a rise.
        let is_given = match start.stance {
            Stance::Standing => knowledge.physics.has_gravity && effect.y < 0.0,
            Stance::Falling => effect.y < 0.0,
            Stance::Rising => true,
        };
        effect.y = if is_given { 0.0 } else { effect.y };
        let is_coasting = start.velocity.level().length() > knowledge.physics.tremor();
        let effect = if is_coasting && effect.y > tremor { Vector::UP } else { effect };
        let is_fair = start.stance == Stance::Standing && !is_coasting;
        match effect.length() > tremor {
            true if is_fair || effect.y > tremor => knowledge.inputs.learn(self.chord, effect),
            false if is_live && is_fair => knowledge.inputs.learn(self.chord, Vector::ZERO),
            _ => {}
        }
    }
}
