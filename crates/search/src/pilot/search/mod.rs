//! The pilot's loop: choose a moment, go back to it, play on, and judge what came of that.

mod candidate;
mod choice;
mod replay;
mod roaming;

use playproof_core::belief::Belief;
use playproof_core::driver::reset_cost;
use playproof_core::random::Random;
use playproof_protocol::Description;

use self::candidate::Candidate;
use self::replay::Replay;
pub use self::replay::Segment;
use self::roaming::Turns;
use super::aims::Aim;
use super::archive::Node;
use super::gait::Gait;
use super::knowledge::Knowledge;
use super::motion::Motion;
use super::objective::{Fit, Objective};
use super::rollout::Rollout;
use super::route::{Extent, Leg, Playback};
use super::style::Style;
use super::vector::Vector;
use crate::moves::{Hold, Move};

/// How many checkpoints are held. Any other moment is played to from the nearest one before it.
const MOST_CHECKPOINTS: usize = 160;
/// A moment gets a checkpoint if it is this many frames past the last: when it is chosen, and in passing.
const CHECKPOINT_WHEN_CHOSEN: u64 = 16;
const CHECKPOINT_IN_PASSING: u64 = 90;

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
    styles: [f64; 6],
    candidate: Option<Candidate>,
    turns: Turns,
    replay: Replay,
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

impl<C: Clone> Pilot<C> {
    /// A search that begins at the moment of the first call to [`next`](Self::next).
    pub fn new(objective: Objective, game: &Description) -> Self {
        Self {
            knowledge: Knowledge::new(objective, game),
            phase: Phase::Begin,
            checkpoints: Vec::new(),
            saving: 0,
            saved_at: 0,
            guide: Vec::new(),
            styles: [0.5; 6],
            candidate: None,
            turns: Turns::default(),
            replay: Replay::default(),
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
                Phase::Choose if self.replay.is_on() => self.begin_segment(belief.description()),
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
        self.replay.abandon();
        match std::mem::replace(&mut self.phase, Phase::Choose) {
            Phase::Act(mut rollout) | Phase::Observe(mut rollout) => {
                rollout.crash(&mut self.knowledge);
                if !self.replay.is_on() {
                    self.conclude(&rollout, game);
                }
            }
            Phase::Travel(_, node, _) => self.shun(node),
            Phase::Begin | Phase::Choose => {}
        }
    }

    /// Turns away from a moment that play couldn't get back to.
    fn shun(&mut self, node: usize) {
        self.knowledge.archive.nodes[node].tries += 100.0;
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
            promise: 1.0,
            is_setback: false,
            is_rich: false,
        };
        self.knowledge.archive.add(root);
        if self.replay.is_on() {
            return self.save(0);
        }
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
            self.shun(node);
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
            if self.replay.is_playing {
                return self.end_segment(&mut rollout, belief);
            }
            self.conclude(&rollout, belief.description());
            return None;
        };
        let ends_segment = self.replay.is_playing && rollout.length == Some(rollout.frames + 1);
        (self.phase, self.effort) = (Phase::Observe(rollout), self.effort + 1);
        Some(Order::Step(next, wants_insight || ends_segment))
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
        let is_settled = self.candidate.is_some_and(Candidate::is_ideal);
        let is_roaming = rollout.style == Style::Roam;
        if rollout.has_discovered {
            self.last_discovery = self.effort;
        }
        self.phase = if is_settled { Phase::Choose } else { Phase::Act(rollout) };
        let node = node.filter(|_| {
            (is_stable || is_roaming)
                && !is_settled
                && belief.step() >= self.saved_at + CHECKPOINT_IN_PASSING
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
