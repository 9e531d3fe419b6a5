//! What the workers of one search share: what is known, and what has come of their tries.

mod candidate;
mod choice;
mod dispatch;
mod replay;
mod roaming;
mod worker;

use playproof_core::belief::Belief;
use playproof_core::driver::reset_cost;
use playproof_protocol::Description;

use self::candidate::Candidate;
use self::dispatch::Dispatch;
pub use self::dispatch::MOST_WORKERS;
pub use self::replay::Segment;
use self::roaming::Turns;
pub use self::worker::{Order, TIME_TO_START, Worker};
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
use crate::moves::Hold;

/// A search through a game's inputs, which one [`Worker`] or several carry out.
pub struct Pilot {
    knowledge: Knowledge,
    /// A route that once met the objective.
    guide: Vec<Leg>,
    /// How often each style has lately found something.
    styles: [f64; 6],
    candidate: Option<Candidate>,
    turns: Turns,
    dispatch: Dispatch,
    /// A moment at which another worker failed the test, for the first to go to.
    lead: Option<usize>,
    /// The least shortfall and where it was, and whether there has been more than one.
    nearest: Option<(f64, Option<Vector>)>,
    has_gradient: bool,
    target: Option<Vector>,
    /// The frames played, with what going back is worth.
    effort: u64,
    /// The part of that which is for going back.
    returning: u64,
    last_gain: u64,
    last_discovery: u64,
    last_refinement: u64,
}

impl Pilot {
    /// A search that begins at the moment of its first worker's first order.
    pub fn new(objective: Objective, game: &Description) -> Self {
        Self {
            knowledge: Knowledge::new(objective, game),
            guide: Vec::new(),
            styles: [0.5; 6],
            candidate: None,
            turns: Turns::default(),
            dispatch: Dispatch::default(),
            lead: None,
            nearest: None,
            has_gradient: false,
            target: None,
            effort: 0,
            returning: 0,
            last_gain: 0,
            last_discovery: 0,
            last_refinement: 0,
        }
    }

    /// The same, trying these legs first, and again from wherever play comes near them.
    pub(super) fn guided_by(self, guide: Vec<Leg>) -> Self {
        Self { guide, ..self }
    }

    /// Turns away from a moment that play couldn't get back to.
    fn shun(&mut self, node: usize) {
        self.knowledge.archive.nodes[node].tries += 100.0;
    }

    fn add_root(&mut self, belief: &Belief) {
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
    }

    fn first_try(&mut self) -> Rollout {
        let mut rollout = Rollout::new(0, Aim::Anywhere, Style::Tap, &mut self.knowledge);
        rollout.patience = rollout.motion.frames(2.0);
        if !self.guide.is_empty() {
            let way = Playback::of_legs(&self.guide);
            (rollout.style, rollout.patience) = (Style::Follow, way.steps());
            rollout.gait = Some(Gait::Follow(way));
        } else {
            rollout.dwelling = 1;
        }
        rollout
    }

    /// Gives the shortfall of this frame.
    fn follow_shortfall(&mut self, rollout: &mut Rollout, belief: &Belief) -> f64 {
        let objective = &self.knowledge.objective;
        let shortfall = objective.shortfall(belief);
        let place = objective
            .place(belief)
            .map(|it| Vector::of(it, belief.description()) + rollout.motion.scroll);
        self.target = place.or(self.target);
        if shortfall < self.nearest.map_or(f64::MAX, |(least, _)| least) {
            self.has_gradient |= self.nearest.is_some();
            rollout.has_discovered |= self.nearest.is_some() && place.is_none();
            self.nearest = Some((shortfall, rollout.motion.at));
        }
        shortfall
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

    /// The way to the world that seems furthest on, which no new line of code need mark.
    pub fn furthest(&self) -> Vec<Hold> {
        let archive = &self.knowledge.archive;
        let worlds = archive.worlds.iter().filter_map(|it| Some((it.weight, *it.members.first()?)));
        let best = worlds.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
        best.iter().flat_map(|(_, node)| archive.legs(*node)).flat_map(|leg| leg.moves).collect()
    }

    /// Ends the search as soon as it can, if it has any moment that meets the objective.
    pub(super) fn settle(&mut self) -> bool {
        if let Some(candidate) = &mut self.candidate {
            (candidate.fit, candidate.is_safe) = (Fit::Met, true);
        }
        self.candidate.is_some()
    }

    /// Whether the first worker has yet to go where another failed the test.
    pub(super) fn has_lead(&self) -> bool {
        self.lead.is_some()
    }

    /// Whether all that is left is the first worker's to do.
    pub(super) fn is_concluding(&self) -> bool {
        self.has_lead() || self.candidate.is_some_and(|it| it.ends_search(self.effort))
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
