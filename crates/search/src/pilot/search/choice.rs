//! Choosing the next try, by what came of the earlier ones.

use playproof_core::random::Random;
use playproof_protocol::Description;

use super::{Pilot, cost_of_return};
use crate::pilot::aims::{Aim, Prospects};
use crate::pilot::archive::World;
use crate::pilot::dice::Dice;
use crate::pilot::gait::Gait;
use crate::pilot::knowledge::Knowledge;
use crate::pilot::motion::Stance;
use crate::pilot::objective::Objective;
use crate::pilot::rollout::Rollout;
use crate::pilot::route::{Leg, Playback};
use crate::pilot::style::Style;
use crate::pilot::vector::{Vector, is_flat};

/// After so much effort with no new cell, or that and with nothing new at all, cells are made finer.
const REFINE_WHEN_FULL: u64 = 3_000;
const REFINE_WHEN_STUCK: u64 = 25_000;
const MOST_REFINEMENTS: u32 = 3;
/// Where no known jump has more promise, the way on is by something that hasn't been tried.
const LEAST_PROMISE: f64 = 0.06;

impl Pilot {
    pub(super) fn choose(&mut self, game: &Description, random: &mut Random) -> Rollout {
        self.refine_if_stale();
        if let Some(rollout) = self.roam(game, random) {
            return rollout;
        }
        let knowledge = &self.knowledge;
        let prospects = Prospects {
            physics: &knowledge.physics,
            is_flat: is_flat(game),
            target_id: knowledge.objective.id(),
            target_point: self.target.filter(|_| knowledge.objective.id().is_none()),
            has_tally: knowledge.variables.has_tally(),
            least_shortfall: self.least_filed_shortfall().filter(|_| self.has_gradient),
            is_exploring: matches!(knowledge.objective, Objective::Novelty(_)),
        };
        let mut promises = Vec::new();
        let (aim, node, style) = match prospects.world(&knowledge.archive, random) {
            Some(place) => {
                let world = &knowledge.archive.worlds[place];
                let aim = prospects.aim(world, random);
                let ranked = prospects.nodes(&knowledge.archive, world, (&aim, false), random);
                let is_at_something = |node: usize| {
                    let at = knowledge.archive.nodes[node].motion.at.unwrap_or_default();
                    let is_near = |it: Vector| (it - at).length() < knowledge.physics.grain() * 3.0;
                    aim.place(world).is_some_and(is_near) || aim == Aim::Notable
                };
                let mut node = ranked.first().map_or(0, |(node, _)| *node);
                let can_leap = world.history.is_live && self.can_leap(game);
                let mut style =
                    self.style(world.history.is_live, can_leap, is_at_something(node), random);
                if style == Style::Leap && !is_at_something(node) {
                    let ranked = prospects.nodes(&knowledge.archive, world, (&aim, true), random);
                    match self.best_takeoff(place, &ranked, &mut promises, random) {
                        Some(takeoff) => node = takeoff,
                        None => style = Style::Run,
                    }
                }
                (aim, node, style)
            }
            None => (Aim::Anywhere, 0, Style::Tap),
        };
        for (node, promise) in promises {
            self.knowledge.archive.nodes[node].promise = promise;
        }
        let rollout = Rollout::new(node, aim, style, &mut self.knowledge);
        self.plan(rollout, game, random)
    }

    fn least_filed_shortfall(&self) -> Option<f64> {
        self.knowledge.archive.worlds.iter().map(|world| world.least_shortfall).reduce(f64::min)
    }

    fn can_leap(&self, game: &Description) -> bool {
        let Knowledge { inputs, physics, leaping, .. } = &self.knowledge;
        is_flat(game) && inputs.has_chords && physics.walks() && leaping.is_ready()
    }

    /// The best of the `ranked` nodes once their promise is up to date. It adds that to `promises`.
    fn best_takeoff(
        &self,
        world: usize,
        ranked: &[(usize, f64)],
        promises: &mut Vec<(usize, f64)>,
        random: &mut Random,
    ) -> Option<usize> {
        let (outlook, mut best) = (self.knowledge.outlook(world), None);
        for &(index, cost) in ranked {
            let node = &self.knowledge.archive.nodes[index];
            if best.is_some_and(|(_, least)| least <= cost) {
                break;
            } else if node.motion.stance != Stance::Standing {
                continue;
            }
            let worth = outlook.plan(&node.motion, random).map_or(0.0, |it| it.worth);
            let promise = worth.clamp(0.002, 1.0);
            promises.push((index, promise));
            let cost = cost + Prospects::doubt(promise) - Prospects::doubt(node.promise);
            if promise > LEAST_PROMISE {
                best = best.filter(|(_, least)| *least <= cost).or(Some((index, cost)));
            }
        }
        best.map(|(index, _)| index)
    }

    fn style(
        &self,
        is_live: bool,
        can_leap: bool,
        is_at_something: bool,
        random: &mut Random,
    ) -> Style {
        let Knowledge { inputs, physics, .. } = &self.knowledge;
        let can_run =
            is_live && inputs.has_chords && inputs.steering(physics.has_gravity).next().is_some();
        let is_untried =
            inputs.all.iter().any(|input| input.trials == 0 && input.push() != Vector::ZERO)
                || (physics.has_gravity && inputs.lifting().next().is_none());
        let tap = match () {
            () if !is_live || (is_untried && self.effort < 3_000) => 4.0,
            () if is_at_something => 1.0,
            () if (can_run || is_live && !inputs.has_chords)
                && !matches!(self.knowledge.objective, Objective::Novelty(_)) =>
            {
                0.05
            }
            () => 0.15,
        };
        let priors = [
            (Style::Run, f64::from(can_run)),
            (Style::Leap, 2.5 * f64::from(can_run && can_leap)),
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
        // Where going back means replaying, a try should last long enough to be worth that. But
        // what it then finds has a long way to it, which makes each later replay longer.
        rollout.patience =
            (cost_of_return(node, game) / 2).clamp(motion.frames(1.0), motion.frames(2.0));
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
        } else if is_stable && random.chance(0.15 + 0.2 * staleness.min(0.3) / 0.3) {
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
        // Replaying the way back is no sign that the cells are too coarse.
        let played = self.effort - self.returning;
        let since = |moment: u64| {
            (self.effort - moment.max(self.last_refinement)) * played / self.effort.max(1)
        };
        let is_stale = since(self.last_gain) > REFINE_WHEN_FULL
            || since(self.last_discovery) > REFINE_WHEN_STUCK;
        if is_stale && self.knowledge.refinement < MOST_REFINEMENTS {
            (self.knowledge.refinement, self.last_refinement) =
                (self.knowledge.refinement + 1, self.effort);
            self.knowledge.refile();
        }
    }

    /// Credits a try's world, aim and style with what came of it.
    pub(super) fn conclude(&mut self, rollout: &Rollout, worker: usize, game: &Description) {
        if let Some(candidate) = self.candidate.as_mut().filter(|it| it.awaits(worker)) {
            candidate.safe_at = None;
        }
        let is_fruitful = rollout.has_gained || rollout.has_discovered;
        self.last_gain = if is_fruitful { self.effort } else { self.last_gain };
        self.take_turn(rollout);
        self.dispatch.reward(worker, rollout.frames);
        if rollout.style == Style::Roam {
            return;
        }
        let Knowledge { archive, variables, .. } = &mut self.knowledge;
        // After a death, there is more to be had by better timing.
        archive.nodes[rollout.start].tries += f64::from(!is_fruitful && !rollout.has_died);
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
}
