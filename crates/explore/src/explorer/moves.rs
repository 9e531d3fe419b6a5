//! What the explorer does next: walks to things, mixed with the game's raw actions.

use std::collections::VecDeque;

use playproof_core::belief::{Belief, Known};
use playproof_core::episode::Pursuit;
use playproof_core::goal::Goal;
use playproof_core::navigate::{self, known_grid};
use playproof_nav::grid::moves_from;
use playproof_protocol::{Action, Cell, Command, Direction, Movement, Text, When};
use rustc_hash::FxHashSet;

use super::Explorer;
use super::novelty::Landmark;
use crate::Move;
use crate::arguments::{pick, random_command};
use crate::refusal::is_free_text;
use playproof_search::key::digest;
use playproof_search::moves::{other_actions, push_of};

/// The most strides of one walk.
const LONGEST_WALK: u64 = 150;
/// How many cells are searched for one with something left to try.
const WIDEST_SWEEP: usize = 1500;

impl Explorer<'_, '_> {
    /// Plays a few steps with one purpose. It may find nothing to do.
    pub(super) fn play_a_little(&mut self) {
        if let Some(command) = self.unsent_deed() {
            self.step(Some(command));
            return;
        }
        let has_ground = !self.strides.is_empty();
        match self.random.below(16) {
            0..3 if has_ground => self.walk_to_the_unseen(),
            3..6 if has_ground => self.sweep(),
            6 if has_ground => self.run_straight(),
            7..12 => match self.choose_entity() {
                Some(id) => self.visit(&id),
                None => self.fiddle(),
            },
            _ => self.fiddle(),
        }
    }

    /// Each action gets an early turn, however short the budget.
    fn unsent_deed(&mut self) -> Option<Command> {
        let mut unsent = other_actions(self.harness.play.stage.description)
            .filter(|it| !self.harness.ledger.surveyor.has_sent(&it.name));
        unsent
            .find_map(|action| random_command(action, self.harness.play.belief(), &mut self.random))
    }

    /// Any action with any arguments, or a wait.
    pub(super) fn random_move(&mut self) -> Move {
        let game = self.harness.play.stage.description;
        let action = game.actions.get(self.random.below(game.actions.len() * 4 + 1) / 4)?;
        if Some(&action.name) == game.movement.action() {
            return self.random_stride();
        }
        self.invent(action).or_else(|| self.random_stride())
    }

    pub(super) fn random_stride(&mut self) -> Move {
        pick(&self.strides, &mut self.random).cloned()
    }

    fn random_deed(&mut self) -> Move {
        let actions: Vec<_> = other_actions(self.harness.play.stage.description).collect();
        let action = pick(&actions, &mut self.random)?;
        self.invent(action)
    }

    /// Random arguments, with text that is often what the game has asked for.
    fn invent(&mut self, action: &Action) -> Move {
        let mut command = random_command(action, self.harness.play.belief(), &mut self.random)?;
        for (param, arg) in action.params.iter().zip(&mut command.args) {
            if is_free_text(param)
                && !self.harness.play.words.is_empty()
                && self.random.below(2) == 0
            {
                *arg = pick(&self.harness.play.words, &mut self.random)?.clone().into();
            }
        }
        Some(command)
    }

    /// How many steps it takes to cross one cell of the ground.
    fn pace(&self) -> u64 {
        match self.harness.play.stage.description.movement {
            Movement::Mesh { speed, .. } | Movement::Free { speed, .. } => {
                (self.harness.ledger.surveyor.side / speed).clamp(1.0, 100.0) as u64
            }
            _ => 1,
        }
    }

    /// Mostly one, and now and then many: some faults take a count that overflows.
    fn repeats(&mut self) -> usize {
        match self.random.below(32) {
            0 => 1 + self.random.below(40),
            1..8 => 2 + self.random.below(4),
            _ => 1,
        }
    }

    fn repeat(&mut self, next: &Move, times: usize) {
        _ = (0..times).all(|_| self.step(next.clone()));
    }

    fn fiddle(&mut self) {
        for _ in 0..1 + self.random.below(4) {
            let (next, times) = (self.random_move(), self.repeats());
            self.repeat(&next, times);
        }
    }

    /// Follows `goal` for at most this many strides.
    fn pursue(&mut self, goal: Goal, strides: u64) {
        self.pursue_until(goal, strides, |_| false);
    }

    fn pursue_until(&mut self, goal: Goal, strides: u64, is_enough: impl Fn(&Belief) -> bool) {
        let mut pursuit = Pursuit::new(goal);
        for _ in 0..strides * self.pace() {
            if !self.harness.may_step() || is_enough(self.harness.play.belief()) {
                break;
            }
            let Some(next) = self.harness.play.now.session.propose(&mut pursuit, &mut self.random)
            else {
                break;
            };
            let game = self.harness.play.stage.description;
            if next.as_ref().is_some_and(|it| game.check_command(it).is_err()) || !self.step(next) {
                break;
            }
        }
    }

    /// Counts a try at something, and tells how many there were before.
    pub(super) fn count(&mut self, what: u64) -> u32 {
        let tries = self.tries.entry(what).or_default();
        std::mem::replace(tries, tries.saturating_add(1))
    }

    fn tried(&self, what: u64) -> u32 {
        self.tries.get(&what).copied().unwrap_or(0)
    }

    /// A branch forgets what other branches saw, so this is rationed once it stops paying.
    fn walk_to_the_unseen(&mut self) {
        let (world, news) =
            (digest((self.harness.play.now.map, self.novelty.world)), self.last_news);
        if self.random.below(1 + self.tried(world) as usize) == 0 {
            self.pursue(navigate::explore(), LONGEST_WALK / 3);
            if self.last_news == news {
                self.count(world);
            }
        }
    }

    /// Keeps going one way, and on against whatever is there.
    fn run_straight(&mut self) {
        let next = self.random_stride();
        for _ in 0..(2 + self.random.below(12) as u64) * self.pace() {
            let from = self.harness.play.belief().position();
            if !self.step(next.clone()) || self.harness.play.belief().position() == from {
                break;
            }
        }
    }

    /// On a grid, steps on the nearest cells that no branch has, and pushes against each wall once.
    fn sweep(&mut self) {
        if known_grid(self.harness.play.belief()).is_none() {
            return self.run_straight();
        }
        for _ in 0..24 {
            let Some((cell, stride)) = self.nearest_untried() else { return };
            self.count(self.edge(cell, &stride));
            if self.harness.play.belief().position().cell() != cell {
                self.pursue(navigate::reach_point(cell), LONGEST_WALK);
            }
            if self.harness.play.belief().position().cell() != cell || !self.step(Some(stride)) {
                return;
            }
        }
    }

    fn edge(&self, cell: Cell, stride: &Command) -> u64 {
        let push = push_of(self.harness.play.stage.description, Some(stride));
        digest((self.harness.play.now.map, cell, push.map(|(dx, dz)| (dx as i8, dz as i8))))
    }

    fn nearest_untried(&self) -> Option<(Cell, Command)> {
        let (grid, start) =
            (known_grid(self.harness.play.belief())?, self.harness.play.belief().position().cell());
        let (mut queue, mut met) = (VecDeque::from([start]), FxHashSet::from_iter([start]));
        let mut exits = Vec::new();
        while let Some(cell) = queue.pop_front().filter(|_| met.len() < WIDEST_SWEEP) {
            exits.clear();
            moves_from(grid, cell, |to, _| exits.push(to));
            let untried = self.strides.iter().zip(Direction::ALL).filter_map(|(stride, side)| {
                let (to, is_open) = (cell.toward(side), exits.contains(&cell.toward(side)));
                let is_dull = is_open
                    && self.harness.ledger.surveyor.has_visited(self.harness.play.now.map, to);
                (!is_dull && self.tried(self.edge(cell, stride)) == 0).then_some((is_open, stride))
            });
            // Walls come first, so that a cell is finished before it is left.
            if let Some((_, stride)) = untried.min_by_key(|(is_open, _)| *is_open) {
                return Some((cell, stride.clone()));
            }
            queue.extend(exits.iter().filter(|to| met.insert(**to)));
        }
        None
    }

    /// Visits something that only other branches have seen. So far things are also met by an agent
    /// that has left alone all that lies on the way.
    pub(super) fn follow_a_rumour(&mut self) {
        let (belief, map) = (self.harness.play.belief(), self.harness.play.now.map);
        let situation = self.novelty.situation(belief);
        let key = |it: &Landmark| digest((&it.id, situation));
        let unseen = self.novelty.landmarks.iter().filter(|it| belief.entity(&it.id).is_none());
        let untried: Vec<_> =
            unseen.filter(|it| it.map == map && self.tried(key(it)) == 0).collect();
        let Some(&landmark) = pick(&untried, &mut self.random) else { return };
        let (id, key) = (landmark.id.clone(), key(landmark));
        let sought = id.clone();
        let is_seen = move |belief: &Belief| belief.entity(&sought).is_some();
        let way = navigate::reach_point(landmark.at);
        self.count(key);
        self.pursue_until(way, LONGEST_WALK, is_seen);
        self.visit(&id);
    }

    /// Goes to an entity, and does things to it.
    fn visit(&mut self, id: &Text) {
        let (belief, game) = (self.harness.play.belief(), self.harness.play.stage.description);
        let Some(known) = belief.entity(id) else { return };
        let (kind, distance) = (&game.kinds[known.kind().0], belief.distance_to(known));
        if !self.strides.is_empty() {
            let strides = (distance / self.harness.ledger.surveyor.side) as u64 * 4 + 20;
            self.pursue(navigate::reach(id.clone()), strides.min(LONGEST_WALK));
        }
        let operation = kind.operated_by.clone().map(|action| Command::new(action).arg(id.clone()));
        let operation = operation.filter(|command| game.check_command(command).is_ok());
        let (is_pushed, mut times) =
            (operation.is_none() || self.random.below(4) == 0, self.repeats());
        if kind.moves && is_pushed {
            times += self.random.below(6);
        }
        for _ in 0..times as u64 * if is_pushed { self.pace() } else { 1 } {
            let belief = self.harness.play.belief();
            let Some(known) = belief.entity(id).filter(|it| belief.is_near(it)) else { break };
            let next = if is_pushed { self.push_toward(known) } else { operation.clone() };
            if next.is_none() || !self.step(next) {
                break;
            }
        }
        if self.random.below(3) == 0 {
            let next = self.random_deed();
            self.step(next);
        }
    }

    /// In many games, walking into a thing is how it is attacked, taken or used.
    fn push_toward(&self, known: &Known) -> Move {
        let (from, to) = (self.harness.play.belief().position(), known.position());
        let gain = |stride: &Command| {
            let (dx, dz) =
                push_of(self.harness.play.stage.description, Some(stride)).unwrap_or_default();
            (dx * (to.x - from.x) + dz * (to.z - from.z)) / dx.hypot(dz)
        };
        self.strides
            .iter()
            .max_by(|a, b| gain(a).total_cmp(&gain(b)))
            .filter(|it| gain(it) > 0.0)
            .cloned()
    }

    /// First a kind, so that a hundred fires don't crowd out one button. Then the one of that kind
    /// that is least tried and near.
    fn choose_entity(&mut self) -> Option<Text> {
        let (belief, kinds) =
            (self.harness.play.belief(), &self.harness.play.stage.description.kinds);
        let mut urn = Vec::new();
        for (place, kind) in kinds.iter().enumerate() {
            let id = playproof_protocol::KindId(place);
            let tickets = match kind {
                _ if belief.of_kind(id).next().is_none() => 0,
                _ if kind.operated_by.is_some() => 8,
                _ if kind.ends_game != When::Never || kind.hazard.is_none() => 2,
                _ => 1,
            };
            urn.extend(std::iter::repeat_n(id, tickets));
        }
        let (kind, situation) = (*pick(&urn, &mut self.random)?, self.novelty.situation(belief));
        let keys = |known: &Known| [digest((known.id(), situation)), digest(known.id())];
        let (mut best, mut least) = (None, f64::INFINITY);
        for known in belief.of_kind(kind) {
            let [here, ever] = keys(known).map(|key| f64::from(self.tried(key)));
            let effort = 4.0 + belief.distance_to(known) / self.harness.ledger.surveyor.side;
            let cost =
                effort * (1.0 + 4.0 * here) * (1.0 + ever).sqrt() * (0.2 + self.random.fraction());
            if cost < least {
                (best, least) = (Some(known), cost);
            }
        }
        let (id, keys) = best.map(|known| (known.id().clone(), keys(known)))?;
        keys.into_iter().for_each(|key| _ = self.count(key));
        Some(id)
    }
}
