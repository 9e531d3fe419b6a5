//! The pilot's loop: choose a moment, go back to it, play on, and judge what came of that.

use std::collections::BTreeSet;

use playproof_core::belief::Belief;
use playproof_core::driver::reset_cost;
use playproof_core::random::Random;
use playproof_protocol::{Description, Text};
use rustc_hash::{FxHashMap, FxHashSet};

use super::aims::{Aim, Prospects};
use super::archive::{Archive, Keying, Node, World};
use super::dice::Dice;
use super::gait::{Gait, Run, Scene, Tap, Tapped};
use super::hazards::Hazards;
use super::inputs::Inputs;
use super::motion::{Motion, Physics};
use super::objective::{Fit, Objective};
use super::rollout::Rollout;
use super::route::{Extent, Leg, Playback};
use super::variables::Variables;
use super::vector::{Vector, is_flat};
use crate::moves::{Hold, Move};

/// How many checkpoints are held. Any other moment is played to from the nearest one before it.
const MOST_CHECKPOINTS: usize = 160;
/// A moment gets a checkpoint if it is this many frames past the last: when it is chosen, and in passing.
const CHECKPOINT_WHEN_CHOSEN: u64 = 16;
const CHECKPOINT_IN_PASSING: u64 = 90;
/// After so much effort with no new cell, or that and with nothing new at all, cells are made finer.
const REFINE_WHEN_FULL: u64 = 3_000;
const REFINE_WHEN_STUCK: u64 = 25_000;
const MOST_REFINEMENTS: u32 = 3;
/// For how much more effort it looks for a better way to meet a goal that is barely met.
const GRACE: u64 = 2_500;

/// What the pilot needs done next.
pub enum Order<C> {
    /// Play one step, and ask for insight with it or not.
    Step(Move, bool),
    /// Make a checkpoint, and hand it to [`Pilot::saved`].
    Save,
    /// Go back to this one.
    Restore(C),
    /// The objective is met, and play is at that moment.
    Done,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Style {
    Run,
    Tap,
    Mash,
    Follow,
}

/// All that play has shown, on every branch.
#[derive(Clone)]
pub(super) struct Knowledge {
    pub objective: Objective,
    pub archive: Archive,
    pub variables: Variables,
    pub inputs: Inputs,
    pub physics: Physics,
    pub hazards: Hazards,
    pub tapped: Tapped,
    /// A place in each region that the player has been in, and whether it has stood there.
    pub places: FxHashMap<[i64; 3], (Vector, bool)>,
    /// The ids of entities, to suggest one for a slip.
    pub seen: BTreeSet<Text>,
    pub best_score: f64,
    pub needs_refiling: bool,
    lines: FxHashSet<(Text, u32)>,
    refinement: u32,
}

/// A search through a game's inputs. `C` is its caller's kind of checkpoint.
#[derive(Clone)]
pub struct Pilot<C> {
    knowledge: Knowledge,
    phase: Phase,
    /// Nodes with their checkpoints, the least recently used first. The first node's always stays.
    checkpoints: Vec<(usize, C)>,
    /// The node that the next checkpoint is for, and the step of the last on this branch.
    saving: usize,
    saved_at: u64,
    /// A route that once met the objective.
    guide: Vec<Leg>,
    /// How often each style has lately found something.
    styles: [f64; 4],
    candidate: Option<Candidate>,
    shortfall: f64,
    /// The least shortfall and where it was, and whether there has been more than one.
    nearest: Option<(f64, Option<Vector>)>,
    has_gradient: bool,
    target: Option<Vector>,
    /// The frames played, with what going back is worth.
    effort: u64,
    last_gain: u64,
    last_discovery: u64,
    last_refinement: u64,
}

#[derive(Clone)]
enum Phase {
    Begin,
    Choose,
    /// On the way to a node. With no try to make from there, the search ends there.
    Travel(Playback, usize, Option<Box<Rollout>>),
    Act(Box<Rollout>),
    Observe(Box<Rollout>),
}

/// A moment that meets the objective, kept until it is known that the player lives through it.
#[derive(Clone, Copy)]
struct Candidate {
    node: usize,
    fit: Fit,
    is_safe: bool,
    /// The step at which that is taken to be so, while its branch is being played.
    safe_at: Option<u64>,
    first_found: u64,
}

impl Knowledge {
    pub fn filing(&mut self) -> (&mut Archive, Keying<'_>) {
        let Self { archive, variables, physics, refinement, .. } = self;
        (archive, Keying { variables, physics, refinement: *refinement })
    }

    pub fn refile(&mut self) {
        let (archive, keying) = self.filing();
        archive.refile(keying);
        self.best_score = self.archive.nodes.iter().map(|node| node.score).fold(0.0, f64::max);
    }

    pub fn count_new_lines(&mut self, file: &Text, lines: &[u32]) -> usize {
        lines.iter().filter(|line| self.lines.insert((file.clone(), **line))).count()
    }
}

impl Style {
    pub fn gait(self, aim: &Aim, scene: &Scene<'_>, random: &mut Random) -> Gait {
        let heading = match aim {
            Aim::Direction(way) if way.y == 0.0 || !scene.physics.has_gravity => Some(*way),
            Aim::Onward => {
                Some(scene.motion.velocity.unit()).filter(|way| way.level() != Vector::ZERO)
            }
            _ => None,
        };
        let way = scene.target.zip(scene.motion.at).map(|(target, at)| target - at);
        let grain = scene.physics.grain();
        let is_curious = match way {
            Some(way) => way.y > grain && way.level().length() < way.y + grain * 12.0,
            None => heading.is_none(),
        };
        match self {
            Self::Run => Gait::Run(Run::new(heading, is_curious, scene, random)),
            Self::Mash => Gait::Mash(Default::default()),
            Self::Tap | Self::Follow => Gait::Tap(Tap::default()),
        }
    }
}

impl<C: Clone> Pilot<C> {
    /// A search that begins at the moment of the first call to [`next`](Self::next).
    pub fn new(objective: Objective, game: &Description) -> Self {
        let (archive, variables, physics, hazards, tapped, places, seen, lines) =
            Default::default();
        let knowledge = Knowledge {
            objective,
            archive,
            variables,
            inputs: Inputs::new(game),
            physics,
            hazards,
            tapped,
            places,
            seen,
            best_score: 0.0,
            needs_refiling: false,
            lines,
            refinement: 0,
        };
        Self {
            knowledge,
            phase: Phase::Begin,
            checkpoints: Vec::new(),
            saving: 0,
            saved_at: 0,
            guide: Vec::new(),
            styles: [0.5; 4],
            candidate: None,
            shortfall: f64::MAX,
            nearest: None,
            has_gradient: false,
            target: None,
            effort: 0,
            last_gain: 0,
            last_discovery: 0,
            last_refinement: 0,
        }
    }

    /// The same, trying these legs first, and again from wherever play comes near them.
    pub(super) fn guided_by(self, guide: Vec<Leg>) -> Self {
        Self { guide, ..self }
    }

    /// What to do now that the last order has been carried out.
    pub fn next(&mut self, belief: &Belief, random: &mut Random) -> Order<C> {
        loop {
            let order = match std::mem::replace(&mut self.phase, Phase::Choose) {
                Phase::Begin => Some(self.begin(belief)),
                Phase::Choose => Some(self.choose(belief, random)),
                Phase::Travel(way, node, rollout) => self.travel(way, node, rollout, belief),
                Phase::Act(rollout) => self.act(rollout, belief, random),
                Phase::Observe(rollout) => self.observe(rollout, belief, random),
            };
            if let Some(order) = order {
                return order;
            }
        }
    }

    /// Receives the checkpoint that it asked for.
    pub fn saved(&mut self, checkpoint: C) {
        if self.checkpoints.len() >= MOST_CHECKPOINTS {
            self.checkpoints.remove(1);
        }
        self.checkpoints.push((self.saving, checkpoint));
    }

    /// Says that play can't go on from here, as after a crash.
    pub fn abandon(&mut self, game: &Description) {
        match std::mem::replace(&mut self.phase, Phase::Choose) {
            Phase::Act(mut rollout) | Phase::Observe(mut rollout) => {
                rollout.crash(&mut self.knowledge);
                self.conclude(&rollout, game);
            }
            Phase::Travel(_, node, _) => self.knowledge.archive.nodes[node].tries += 100.0,
            Phase::Begin | Phase::Choose => {}
        }
    }

    fn begin(&mut self, belief: &Belief) -> Order<C> {
        let mut motion = Motion::default();
        motion.follow(belief, &self.knowledge.physics);
        let (moves, values) = Default::default();
        let [score, to_loot, merit, tries] = [0.0; 4];
        let (step, shortfall) = (belief.step(), self.knowledge.objective.shortfall(belief));
        let root = Node {
            parent: None,
            moves,
            step,
            motion,
            values,
            score,
            shortfall,
            to_loot,
            merit,
            tries,
            is_setback: false,
            is_rich: false,
        };
        self.knowledge.archive.add(root);
        let mut rollout = Rollout::new(0, Aim::Anywhere, Style::Tap, &mut self.knowledge);
        rollout.patience = motion.frames(2.0);
        if !self.guide.is_empty() {
            let way = Playback::of_legs(&self.guide);
            (rollout.style, rollout.patience) = (Style::Follow, way.steps());
            rollout.gait = Some(Gait::Follow(way));
        } else {
            rollout.dwelling = 1;
        }
        self.phase = Phase::Act(Box::new(rollout));
        self.save(0)
    }

    fn save(&mut self, node: usize) -> Order<C> {
        (self.saving, self.saved_at) = (node, self.knowledge.archive.nodes[node].step);
        Order::Save
    }

    fn choose(&mut self, belief: &Belief, random: &mut Random) -> Order<C> {
        let is_settled = |it: &Candidate| {
            (it.fit == Fit::Met && it.is_safe) || self.effort > it.first_found + GRACE
        };
        if let Some(candidate) = self.candidate.filter(is_settled) {
            return self.set_out(candidate.node, None, belief.description());
        }
        self.refine_if_stale();
        let (game, knowledge) = (belief.description(), &self.knowledge);
        let prospects = Prospects {
            physics: &knowledge.physics,
            is_flat: is_flat(game),
            target_id: knowledge.objective.id(),
            target_point: self.target.filter(|_| knowledge.objective.id().is_none()),
            has_tally: knowledge.variables.has_tally(),
            least_shortfall: self.least_filed_shortfall().filter(|_| self.has_gradient),
            is_exploring: matches!(knowledge.objective, Objective::Novelty(_)),
        };
        let (aim, node, style) = match prospects.world(&knowledge.archive, random) {
            Some(world) => {
                let world = &knowledge.archive.worlds[world];
                let aim = prospects.aim(world, random);
                let node = prospects.node(&knowledge.archive, world, &aim, random);
                let at = knowledge.archive.nodes[node].motion.at.unwrap_or_default();
                let is_there = aim
                    .place(world)
                    .is_some_and(|it| (it - at).length() < knowledge.physics.grain() * 3.0);
                let style =
                    self.style(world.history.is_live, is_there || aim == Aim::Notable, random);
                (aim, node, style)
            }
            None => (Aim::Anywhere, 0, Style::Tap),
        };
        let rollout = Rollout::new(node, aim, style, &mut self.knowledge);
        let rollout = self.plan(rollout, game, random);
        self.set_out(node, Some(Box::new(rollout)), game)
    }

    fn least_filed_shortfall(&self) -> Option<f64> {
        self.knowledge.archive.worlds.iter().map(|world| world.least_shortfall).reduce(f64::min)
    }

    fn style(&self, is_live: bool, is_at_something: bool, random: &mut Random) -> Style {
        let Knowledge { inputs, physics, .. } = &self.knowledge;
        let can_run =
            is_live && inputs.has_chords && inputs.steering(physics.has_gravity).next().is_some();
        let is_untried =
            inputs.all.iter().any(|input| input.trials == 0 && input.push() != Vector::ZERO)
                || (physics.has_gravity && inputs.lifting().next().is_none());
        let tap = match () {
            () if !is_live || (is_untried && self.effort < 3_000) => 4.0,
            () if is_at_something => 1.0,
            () if can_run && !matches!(self.knowledge.objective, Objective::Novelty(_)) => 0.05,
            () => 0.3,
        };
        let priors = [
            (Style::Run, f64::from(can_run)),
            (Style::Tap, tap),
            (Style::Mash, if can_run { 0.05 } else { 1.0 }),
            (Style::Follow, 0.6 * f64::from(!self.guide.is_empty())),
        ];
        let weighed =
            priors.map(|(style, prior)| (style, prior * (0.1 + self.styles[style as usize])));
        random.weighted(weighed).unwrap_or(Style::Tap)
    }

    fn plan(&mut self, mut rollout: Rollout, game: &Description, random: &mut Random) -> Rollout {
        let node = &mut self.knowledge.archive.nodes[rollout.start];
        node.tries += 1.0;
        let motion = node.motion;
        // Where going back means replaying, a try should last long enough to be worth that.
        rollout.patience = motion.frames(1.0).max(cost_of_return(node, game) / 2);
        let Knowledge { archive, variables, .. } = &self.knowledge;
        let world = archive.find(&archive.nodes[rollout.start].values, variables);
        let history = world.map(|world| &archive.worlds[world].history);
        // A logo or a cut scene may show nothing new for a long while.
        if let Some(history) = history.filter(|it| !it.is_live && it.entered_by == 0) {
            rollout.patience += motion.frames(0.5) * u64::from(history.fruitless.min(12));
        }
        // Some things come only with time, or after many steps that show nothing.
        let staleness = ((self.effort - self.last_discovery) as f64 / 10_000.0).min(3.0);
        if random.chance(0.03) {
            rollout.patience *= 8;
        }
        let is_stable = self.knowledge.physics.is_stable(&motion);
        if is_stable && std::mem::take(&mut self.knowledge.variables.wants_rest) {
            rollout.dwelling = motion.frames(2.5);
        } else if random.chance(0.005 + 0.01 * staleness) {
            rollout.dwelling = motion.frames(random.between(0.0, 3.0 + staleness).exp2());
        } else if is_stable && random.chance(0.15) {
            rollout.dwelling = motion.frames(random.between(0.0, 1.0).powi(2) * 1.5);
        }
        if rollout.style == Style::Follow {
            let at = motion.at.unwrap_or_default();
            let mut distance = |leg: &Leg| {
                let from = leg.from.map_or(Vector::ZERO, |[x, y, z]| Vector::new(x, y, z));
                (from - at).length() / self.knowledge.physics.grain() + random.between(0.0, 1.5)
            };
            let distances = self.guide.iter().map(&mut distance).enumerate();
            let nearest =
                distances.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(place, _)| place);
            rollout.gait = Some(Gait::Follow(Playback::of_legs(&self.guide[nearest..])));
        }
        rollout
    }

    fn refine_if_stale(&mut self) {
        let since = |moment: u64| self.effort - moment.max(self.last_refinement);
        let is_stale = since(self.last_gain) > REFINE_WHEN_FULL
            || since(self.last_discovery) > REFINE_WHEN_STUCK;
        if is_stale && self.knowledge.refinement < MOST_REFINEMENTS {
            (self.knowledge.refinement, self.last_refinement) =
                (self.knowledge.refinement + 1, self.effort);
            self.knowledge.refile();
        }
    }

    /// Goes back to the nearest checkpoint before `node`.
    fn set_out(
        &mut self,
        node: usize,
        rollout: Option<Box<Rollout>>,
        game: &Description,
    ) -> Order<C> {
        let archive = &self.knowledge.archive;
        let held = |index: usize| self.checkpoints.iter().position(|(own, _)| *own == index);
        let ahead: Vec<usize> =
            archive.lineage(node).take_while(|index| held(*index).is_none()).collect();
        let place = archive.lineage(node).nth(ahead.len()).and_then(held).unwrap_or(0);
        let way = ahead.iter().rev().flat_map(|index| archive.nodes[*index].moves.iter().cloned());
        self.phase = Phase::Travel(way.collect(), node, rollout);
        let (from, checkpoint) = self.checkpoints[place].clone();
        if place > 0 {
            self.checkpoints[place..].rotate_left(1);
        }
        self.effort += cost_of_return(&archive.nodes[from], game);
        (self.saved_at, self.shortfall) = (archive.nodes[from].step, f64::MAX);
        Order::Restore(checkpoint)
    }

    fn travel(
        &mut self,
        mut way: Playback,
        node: usize,
        rollout: Option<Box<Rollout>>,
        belief: &Belief,
    ) -> Option<Order<C>> {
        let arrival = &self.knowledge.archive.nodes[node];
        if let Some(next) = way.next().filter(|_| !belief.over()) {
            (self.phase, self.effort) = (Phase::Travel(way, node, rollout), self.effort + 1);
            return Some(Order::Step(next, false));
        }
        let Some(rollout) = rollout else {
            // A game that doesn't repeat itself may have gone another way this time.
            let is_met =
                self.knowledge.objective.fit(belief, belief.step() == arrival.step) > Fit::None;
            self.candidate = self.candidate.filter(|_| is_met);
            return is_met.then_some(Order::Done);
        };
        if belief.over() {
            self.knowledge.archive.nodes[node].tries += 100.0;
            return None;
        }
        self.phase = Phase::Act(rollout);
        (arrival.step >= self.saved_at + CHECKPOINT_WHEN_CHOSEN).then(|| self.save(node))
    }

    fn act(
        &mut self,
        mut rollout: Box<Rollout>,
        belief: &Belief,
        random: &mut Random,
    ) -> Option<Order<C>> {
        let is_confirming =
            self.candidate.is_some_and(|it| it.safe_at.is_some()) && !rollout.has_died;
        let goes_on = !belief.over() && (is_confirming || !rollout.is_spent(&self.knowledge));
        let Some((next, wants_insight)) =
            goes_on.then(|| rollout.act(belief, &mut self.knowledge, random)).flatten()
        else {
            self.conclude(&rollout, belief.description());
            return None;
        };
        (self.phase, self.effort) = (Phase::Observe(rollout), self.effort + 1);
        Some(Order::Step(next, wants_insight))
    }

    fn observe(
        &mut self,
        mut rollout: Box<Rollout>,
        belief: &Belief,
        random: &mut Random,
    ) -> Option<Order<C>> {
        let reach = rollout.motion.velocity.length() * 1.5 + belief.description().reach;
        let fit = self.knowledge.objective.fit(belief, self.shortfall <= reach);
        let node = rollout.observe(belief, &mut self.knowledge, random);
        self.follow_shortfall(&mut rollout, belief);
        if self.consider(fit, &mut rollout, belief) {
            return Some(Order::Done);
        }
        let is_stable = self.knowledge.physics.is_stable(&rollout.motion);
        let is_settled = self.candidate.is_some_and(|it| it.fit == Fit::Met && it.is_safe);
        if rollout.has_discovered {
            self.last_discovery = self.effort;
        }
        self.phase = if is_settled { Phase::Choose } else { Phase::Act(rollout) };
        let node = node.filter(|_| {
            is_stable && !is_settled && belief.step() >= self.saved_at + CHECKPOINT_IN_PASSING
        });
        node.map(|node| self.save(node))
    }

    fn follow_shortfall(&mut self, rollout: &mut Rollout, belief: &Belief) {
        let objective = &self.knowledge.objective;
        self.shortfall = objective.shortfall(belief);
        let place = objective
            .place(belief)
            .map(|it| Vector::of(it, belief.description()) + rollout.motion.scroll);
        self.target = place.or(self.target);
        if self.shortfall < self.nearest.map_or(f64::MAX, |(least, _)| least) {
            self.has_gradient |= self.nearest.is_some();
            rollout.has_discovered |= self.nearest.is_some() && place.is_none();
            self.nearest = Some((self.shortfall, rollout.motion.at));
        }
    }

    /// Weighs a frame as the end of the search, and tells whether it is the end.
    fn consider(&mut self, fit: Fit, rollout: &mut Rollout, belief: &Belief) -> bool {
        let physics = &self.knowledge.physics;
        let is_on_foot =
            physics.is_stable(&rollout.motion) && !(physics.walks() && rollout.may_be_paused());
        // Meeting a goal in the air over a pit would leave the next goal no way on.
        let is_safe =
            belief.won() || (!belief.over() && (rollout.motion.at.is_none() || is_on_foot));
        let is_better = |old: Candidate| {
            (fit, is_safe) > (old.fit, old.is_safe)
                || (fit == old.fit && !old.is_safe && old.safe_at.is_none())
        };
        if fit > Fit::None && self.candidate.is_none_or(is_better) {
            let node = rollout.mark(belief, &mut self.knowledge);
            let safe_at = (!is_safe).then(|| belief.step() + rollout.motion.frames(2.0));
            let first_found = self.candidate.map_or(self.effort, |old| old.first_found);
            self.candidate = Some(Candidate { node, fit, is_safe, safe_at, first_found });
            let wants_an_end =
                belief.over() && matches!(self.knowledge.objective, Objective::Condition(_));
            return fit == Fit::Met && (is_safe || wants_an_end);
        }
        if let Some(candidate) = self.candidate.as_mut().filter(|_| !rollout.has_died)
            && let Some(safe_at) = candidate.safe_at
            && !rollout.has_teleported()
            && (is_safe || belief.step() >= safe_at)
        {
            (candidate.is_safe, candidate.safe_at) = (true, None);
        }
        false
    }

    /// Credits a try's world, aim and style with what came of it.
    fn conclude(&mut self, rollout: &Rollout, game: &Description) {
        if let Some(candidate) = &mut self.candidate {
            candidate.safe_at = None;
        }
        let is_fruitful = rollout.has_gained || rollout.has_discovered;
        self.last_gain = if is_fruitful { self.effort } else { self.last_gain };
        let Knowledge { archive, variables, .. } = &mut self.knowledge;
        let start = &archive.nodes[rollout.start];
        let cost = (rollout.frames + cost_of_return(start, game)) as f64;
        let Some(world) = archive.find(&start.values, variables) else { return };
        let World { history, has_led_on, .. } = &mut archive.worlds[world];
        let has_led_on = *has_led_on;
        // A scene that play has got past shows something slightly new for ever.
        let is_fruitful =
            rollout.has_discovered || (is_fruitful && (history.is_live || !has_led_on));
        history.record.add(&rollout.aim, is_fruitful, rollout.has_died);
        history.fruitless = if is_fruitful { history.fruitless / 2 } else { history.fruitless + 1 };
        history.effort = match (rollout.has_discovered, is_fruitful) {
            (true, _) => history.effort / 4.0,
            (false, true) => history.effort + cost / 4.0,
            (false, false) => history.effort + cost,
        };
        if history.is_live {
            let success = &mut self.styles[rollout.style as usize];
            *success += (f64::from(is_fruitful) - *success) * 0.1;
        }
    }

    /// The frames played, and the frames played when something was last new.
    pub fn effort(&self) -> (u64, u64) {
        (self.effort, self.last_discovery)
    }

    /// How many moments it tells apart.
    pub fn states(&self) -> usize {
        self.knowledge.archive.worlds.iter().map(|world| world.members.len()).sum()
    }

    /// The ways to `count` moments, from early ones to the last that it kept.
    pub fn sample(&self, count: usize) -> Vec<Vec<Hold>> {
        let (archive, all) = (&self.knowledge.archive, self.knowledge.archive.nodes.len());
        let spread = |place: usize| (all as f64).powf(0.3 + 0.7 * place as f64 / count as f64);
        let mut nodes: Vec<usize> =
            (1..=count).map(|it| (spread(it) as usize).max(1) - 1).collect();
        nodes.dedup();
        let moves = |node| archive.legs(node).into_iter().flat_map(|leg| leg.moves).collect();
        nodes.into_iter().filter(|_| all > 0).map(moves).collect()
    }

    /// Ends the search as soon as it can, if it has any moment that meets the objective.
    pub(super) fn settle(&mut self) -> bool {
        if let Some(candidate) = &mut self.candidate {
            (candidate.fit, candidate.is_safe) = (Fit::Met, true);
        }
        self.candidate.is_some()
    }

    pub(super) fn start(&self) -> Option<&C> {
        self.checkpoints.first().map(|(_, checkpoint)| checkpoint)
    }

    /// The way to the moment that met the objective.
    pub(super) fn legs(&self) -> Vec<Leg> {
        self.candidate.map(|it| self.knowledge.archive.legs(it.node)).unwrap_or_default()
    }

    pub(super) fn knowledge(&self) -> &Knowledge {
        &self.knowledge
    }

    /// Everywhere that the player got to.
    pub fn extent(&self, game: &Description) -> Extent {
        let mut places: Vec<_> = self.knowledge.places.iter().collect();
        places.sort_by_key(|(region, _)| **region);
        let start =
            self.knowledge.archive.nodes.iter().find_map(|node| node.motion.at).unwrap_or_default();
        let stood = places.iter().filter(|(_, (_, has_stood))| *has_stood).map(|(_, (at, _))| *at);
        let furthest = stood.max_by(|a, b| (*a - start).length().total_cmp(&(*b - start).length()));
        let nearest = self.nearest.and_then(|(_, at)| at).filter(|_| self.target.is_some());
        Extent {
            places: places.iter().map(|(_, (at, _))| at.in_game(game)).collect(),
            nearest: nearest.or(furthest).map(|at| at.in_game(game)),
            target: self.target.map(|at| at.in_game(game)),
        }
    }
}

/// What going back to `node` is worth in frames. A replay takes less time than frames that are looked at.
fn cost_of_return(node: &Node, game: &Description) -> u64 {
    if game.saves { 10 } else { 10 + reset_cost(game) + node.step / 3 }
}
