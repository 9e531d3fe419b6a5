//! One copy of the game at work for a pilot: choose a moment, go back to it, and play on.

use playproof_core::belief::Belief;
use playproof_core::random::Random;
use playproof_protocol::Description;

use super::replay::Replay;
use super::{Pilot, cost_of_return};
use crate::moves::Move;
use crate::pilot::objective::Fit;
use crate::pilot::rollout::Rollout;
use crate::pilot::route::Playback;
use crate::pilot::style::Style;

/// How many checkpoints all workers hold, and the fewest that one may. Any other moment is played to
/// from the nearest one before it.
const MOST_CHECKPOINTS: usize = 192;
const FEWEST_CHECKPOINTS: usize = 24;
/// A moment gets a checkpoint if it is this many frames past the last: when it is chosen, and in passing.
const CHECKPOINT_WHEN_CHOSEN: u64 = 16;
const CHECKPOINT_IN_PASSING: u64 = 90;

/// About how long these take, in plain steps.
pub const TIME_TO_START: u64 = 1_000;
const TIME_FOR_INSIGHT: u64 = 3;
const TIME_TO_SAVE: u64 = 12;
const TIME_TO_RELOAD: u64 = 100;

/// What a worker needs done next.
pub enum Order<C> {
    /// Play one step, and ask for insight with it or not.
    Step(Move, bool),
    /// Make a checkpoint, and hand it to [`Worker::saved`].
    Save,
    /// Go back to this one.
    Restore(C),
    /// The objective is met. The first worker's play is at that moment, and any other can stop.
    Done,
}

/// The part of a search that belongs to one copy of the game. `C` is its caller's kind of checkpoint.
pub struct Worker<C> {
    pub(super) number: usize,
    pub(super) phase: Phase,
    pub(super) replay: Replay,
    /// Nodes with their checkpoints, the least recently used first. The first node's always stays.
    checkpoints: Vec<(usize, C)>,
    /// The node that the next checkpoint is for, and the step of the last on this branch.
    saving: usize,
    saved_at: u64,
    shortfall: f64,
}

pub(super) enum Phase {
    Begin,
    Choose,
    /// On the way to a node. With no try to make from there, the search ends there.
    Travel(Playback, usize, Option<Box<Rollout>>),
    Act(Box<Rollout>),
    Observe(Box<Rollout>),
}

impl<C: Clone> Worker<C> {
    /// One more of `pilot`'s workers. At its first order, its game must be where the search begins.
    pub fn new(pilot: &mut Pilot) -> Self {
        Self {
            number: pilot.dispatch.enrol(),
            phase: Phase::Begin,
            replay: Replay::default(),
            checkpoints: Vec::new(),
            saving: 0,
            saved_at: 0,
            shortfall: f64::MAX,
        }
    }

    /// What to do now that the last order has been carried out.
    pub fn next(&mut self, pilot: &mut Pilot, belief: &Belief, random: &mut Random) -> Order<C> {
        if self.number > 0 && pilot.is_concluding() {
            return Order::Done;
        }
        if let Some(node) = pilot.lead.take() {
            return self.set_out(pilot, node, None, belief.description());
        }
        loop {
            let order = match std::mem::replace(&mut self.phase, Phase::Choose) {
                Phase::Begin => Some(self.begin(pilot, belief)),
                Phase::Choose if self.replay.is_on() => {
                    self.begin_segment(pilot, belief.description())
                }
                Phase::Choose => Some(self.choose(pilot, belief, random)),
                Phase::Travel(way, node, then) => self.travel(pilot, way, (node, then), belief),
                Phase::Act(rollout) => self.act(pilot, rollout, belief, random),
                Phase::Observe(rollout) => self.observe(pilot, rollout, belief, random),
            };
            if let Some(order) = order {
                return order;
            }
        }
    }

    /// About how long the order that it has just given will take, in plain steps.
    pub fn time_for(&self, order: &Order<C>, game: &Description) -> u64 {
        match order {
            Order::Step(_, true) => TIME_FOR_INSIGHT,
            Order::Save | Order::Restore(_) if game.saves => TIME_TO_SAVE,
            Order::Restore(_) if game.reusable => TIME_TO_RELOAD + self.saved_at / 3,
            Order::Restore(_) => TIME_TO_START + self.saved_at / 3,
            _ => 1,
        }
    }

    /// Receives the checkpoint that it asked for.
    pub fn saved(&mut self, checkpoint: C) {
        self.checkpoints.push((self.saving, checkpoint));
    }

    /// Says that play can't go on from here, as after a crash.
    pub fn abandon(&mut self, pilot: &mut Pilot, game: &Description) {
        self.replay.abandon();
        if self.checkpoints.iter().all(|(node, _)| *node != self.saving) {
            pilot.dispatch.set_held(self.saving, self.number, false);
        }
        match std::mem::replace(&mut self.phase, Phase::Choose) {
            Phase::Act(mut rollout) | Phase::Observe(mut rollout) => {
                rollout.crash(&mut pilot.knowledge);
                if !self.replay.is_on() {
                    pilot.conclude(&rollout, self.number, game);
                }
            }
            Phase::Travel(_, node, _) => pilot.shun(node),
            Phase::Begin | Phase::Choose => {}
        }
    }

    /// Stops for good. If its last step `has_failed` the test, the first worker is sent the same way.
    pub fn retire(&mut self, pilot: &mut Pilot, has_failed: bool) {
        self.checkpoints
            .iter()
            .for_each(|(it, _)| pilot.dispatch.set_held(*it, self.number, false));
        let node = match std::mem::replace(&mut self.phase, Phase::Choose) {
            Phase::Act(rollout) | Phase::Observe(rollout) if has_failed => {
                rollout.mark_unseen(&mut pilot.knowledge)
            }
            Phase::Travel(_, node, _) if has_failed => node,
            _ => return,
        };
        pilot.lead.get_or_insert(node);
    }

    /// Whether it has a checkpoint to go back to.
    pub fn has_begun(&self) -> bool {
        !self.checkpoints.is_empty()
    }

    /// Whether it has somewhere to go before the search may end.
    pub(in crate::pilot) fn has_errand(&self, pilot: &Pilot) -> bool {
        pilot.has_lead() || matches!(self.phase, Phase::Travel(_, _, None))
    }

    pub(in crate::pilot) fn start(&self) -> Option<&C> {
        self.checkpoints.first().map(|(_, checkpoint)| checkpoint)
    }

    fn begin(&mut self, pilot: &mut Pilot, belief: &Belief) -> Order<C> {
        if self.number == 0 {
            pilot.add_root(belief);
            if !self.replay.is_on() {
                self.phase = Phase::Act(Box::new(pilot.first_try()));
            }
        }
        self.save(pilot, 0)
    }

    pub(super) fn save(&mut self, pilot: &mut Pilot, node: usize) -> Order<C> {
        let most = (MOST_CHECKPOINTS / pilot.dispatch.workers()).max(FEWEST_CHECKPOINTS);
        while self.checkpoints.len() >= most {
            pilot.dispatch.set_held(self.checkpoints.remove(1).0, self.number, false);
        }
        pilot.dispatch.set_held(node, self.number, true);
        (self.saving, self.saved_at) = (node, pilot.knowledge.archive.nodes[node].step);
        Order::Save
    }

    fn choose(&mut self, pilot: &mut Pilot, belief: &Belief, random: &mut Random) -> Order<C> {
        let game = belief.description();
        match pilot.candidate.filter(|it| it.ends_search(pilot.effort)) {
            Some(_) if self.number > 0 => return Order::Done,
            Some(candidate) => return self.set_out(pilot, candidate.node, None, game),
            None => {}
        }
        let rollout = pilot.assign(self.number, game, random);
        self.set_out(pilot, rollout.start, Some(Box::new(rollout)), game)
    }

    /// Goes back to the nearest checkpoint before `node`.
    pub(super) fn set_out(
        &mut self,
        pilot: &mut Pilot,
        node: usize,
        mut rollout: Option<Box<Rollout>>,
        game: &Description,
    ) -> Order<C> {
        let archive = &pilot.knowledge.archive;
        let is_ahead = |index: &usize| !pilot.dispatch.holds(*index, self.number);
        let ahead: Vec<usize> = archive.lineage(node).take_while(is_ahead).collect();
        let held = archive.lineage(node).nth(ahead.len());
        let place = self.checkpoints.iter().position(|(own, _)| Some(*own) == held).unwrap_or(0);
        let way = ahead.iter().rev().flat_map(|index| archive.nodes[*index].moves.iter().cloned());
        let (from, checkpoint) = self.checkpoints[place].clone();
        if place > 0 {
            self.checkpoints[place..].rotate_left(1);
        }
        let cost = cost_of_return(&archive.nodes[from], game);
        pilot.effort += cost;
        pilot.returning += cost;
        rollout.iter_mut().for_each(|it| it.outlay += cost);
        self.phase = Phase::Travel(way.collect(), node, rollout);
        (self.saved_at, self.shortfall) = (archive.nodes[from].step, f64::MAX);
        Order::Restore(checkpoint)
    }

    fn travel(
        &mut self,
        pilot: &mut Pilot,
        mut way: Playback,
        (node, mut rollout): (usize, Option<Box<Rollout>>),
        belief: &Belief,
    ) -> Option<Order<C>> {
        let arrival = pilot.knowledge.archive.nodes[node].step;
        if let Some(next) = way.next().filter(|_| !belief.over()) {
            rollout.iter_mut().for_each(|it| it.outlay += 1);
            (self.phase, pilot.effort) = (Phase::Travel(way, node, rollout), pilot.effort + 1);
            return Some(Order::Step(next, false));
        }
        let Some(rollout) = rollout else {
            // A game that doesn't repeat itself may have gone another way this time.
            let is_met =
                pilot.knowledge.objective.fit(belief, belief.step() == arrival) > Fit::None;
            pilot.candidate = pilot.candidate.filter(|it| is_met && it.node == node);
            return pilot.candidate.map(|_| Order::Done);
        };
        if belief.over() {
            pilot.shun(node);
            return None;
        }
        self.phase = Phase::Act(rollout);
        (arrival >= self.saved_at + CHECKPOINT_WHEN_CHOSEN).then(|| self.save(pilot, node))
    }

    fn act(
        &mut self,
        pilot: &mut Pilot,
        mut rollout: Box<Rollout>,
        belief: &Belief,
        random: &mut Random,
    ) -> Option<Order<C>> {
        let knowledge = &mut pilot.knowledge;
        rollout.catch_up(knowledge);
        let is_confirming =
            pilot.candidate.is_some_and(|it| it.awaits(self.number)) && !rollout.has_died;
        let goes_on = !belief.over() && (is_confirming || !rollout.is_spent(knowledge));
        let Some((next, wants_insight)) =
            goes_on.then(|| rollout.act(belief, knowledge, random)).flatten()
        else {
            if self.replay.is_playing {
                return self.end_segment(pilot, &mut rollout, belief);
            }
            pilot.conclude(&rollout, self.number, belief.description());
            return None;
        };
        let ends_segment = self.replay.is_playing && rollout.length == Some(rollout.frames + 1);
        (self.phase, pilot.effort) = (Phase::Observe(rollout), pilot.effort + 1);
        Some(Order::Step(next, wants_insight || ends_segment))
    }

    fn observe(
        &mut self,
        pilot: &mut Pilot,
        mut rollout: Box<Rollout>,
        belief: &Belief,
        random: &mut Random,
    ) -> Option<Order<C>> {
        let knowledge = &mut pilot.knowledge;
        rollout.catch_up(knowledge);
        let reach = rollout.motion.velocity.length() * 1.5 + belief.description().reach;
        let fit = knowledge.objective.fit(belief, self.shortfall <= reach);
        let places = knowledge.places.len();
        let node = rollout.observe(belief, knowledge, random);
        rollout.new_places += knowledge.places.len().saturating_sub(places);
        self.shortfall = pilot.follow_shortfall(&mut rollout, belief);
        if pilot.consider(fit, (&mut rollout, self.number), belief) {
            pilot.settle();
            return Some(Order::Done);
        }
        let is_stable = pilot.knowledge.physics.is_stable(&rollout.motion);
        let is_settled = pilot.candidate.is_some_and(|it| it.is_ideal());
        let is_roaming = rollout.style == Style::Roam;
        if rollout.has_discovered {
            pilot.last_discovery = pilot.effort;
        }
        self.phase = if is_settled { Phase::Choose } else { Phase::Act(rollout) };
        let node = node.filter(|_| {
            (is_stable || is_roaming)
                && !is_settled
                && belief.step() >= self.saved_at + CHECKPOINT_IN_PASSING
        });
        node.map(|node| self.save(pilot, node))
    }
}
