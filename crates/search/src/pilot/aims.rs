//! Choosing where to go on from: a world, something to aim for in it, and the moment nearest to that.

use playproof_core::random::Random;
use playproof_protocol::Text;

use super::archive::{Archive, Landmark, Node, World};
use super::dice::Dice;
use super::motion::Physics;
use super::names;
use super::vector::Vector;

/// What one try from a moment weighs against it, and what being in the air does, in grains.
const PER_TRY: f64 = 1.5;
const AIRBORNE: f64 = 60.0;
const PER_PROMISE: f64 = 8.0;
const SHORTLIST: usize = 10;

#[derive(Clone, Debug, PartialEq)]
pub enum Aim {
    /// As far as it goes in one direction.
    Direction(Vector),
    Landmark(Text),
    /// The place that the goal names.
    Point(Vector),
    /// Wherever has been tried least.
    Anywhere,
    /// On from where play last got to.
    Onward,
    /// Where new code ran, or a variable took a new value.
    Notable,
    /// The best score, and the next thing to collect.
    Richest,
    /// Where the goal's condition is closest to holding.
    Closest,
}

/// How well each aim has done in one world.
#[derive(Clone, Debug, Default)]
pub struct Record(Vec<(Aim, Standing)>);

#[derive(Clone, Copy, Debug)]
struct Standing {
    success: f64,
    /// The tries in a row that found nothing, though the player came to no harm.
    dead_ends: u32,
    /// All the tries since it last found something.
    misses: u32,
}

impl Record {
    /// A direction can be used up. What is `open`, since it hasn't been got to, is given up slowly.
    fn promise(&self, aim: &Aim, is_open: bool) -> f64 {
        let standing = self.0.iter().find(|(own, _)| own == aim).map(|(_, standing)| standing);
        standing.map_or(0.8, |it| match is_open {
            true => it.success.max(0.45 / (1.0 + f64::from(it.misses) / 80.0)),
            false => it.success + 0.15 / (1.0 + f64::from(it.dead_ends) / 4.0).min(8.0),
        })
    }

    pub fn add(&mut self, aim: &Aim, is_fruitful: bool, has_died: bool) {
        let place = self.0.iter().position(|(own, _)| own == aim).unwrap_or_else(|| {
            self.0.push((aim.clone(), Standing { success: 0.5, dead_ends: 0, misses: 0 }));
            self.0.len() - 1
        });
        let standing = &mut self.0[place].1;
        // A death says that there is more to be had there, by better timing.
        let rate = if has_died && !is_fruitful { 0.12 } else { 0.35 };
        standing.success += (f64::from(is_fruitful) - standing.success) * rate;
        standing.misses = if is_fruitful { standing.misses / 2 } else { standing.misses + 1 };
        standing.dead_ends = match (is_fruitful, has_died) {
            (true, _) => 0,
            (false, true) => standing.dead_ends / 2,
            (false, false) => standing.dead_ends + 1,
        };
    }
}

/// What there is to aim for.
#[derive(Clone, Copy)]
pub struct Prospects<'a> {
    pub physics: &'a Physics,
    pub is_flat: bool,
    pub target_id: Option<&'a Text>,
    pub target_point: Option<Vector>,
    pub has_tally: bool,
    /// The least shortfall so far, if the goal has shown more than one.
    pub least_shortfall: Option<f64>,
    pub is_exploring: bool,
}

impl Prospects<'_> {
    /// The world that has had least of its share of the effort.
    pub fn world(&self, archive: &Archive, random: &mut Random) -> Option<usize> {
        // Menus have many settings, which would crowd out the game that lies behind them.
        let wants_menus =
            !archive.has_play() || random.chance(if self.is_exploring { 0.08 } else { 0.02 });
        let is_menu = |world: &World| !world.history.is_live && world.origin.is_none();
        // What seemed the way on may be a dead end, so some tries care little how far on a world is.
        let is_broad = self.is_exploring || random.chance(0.25);
        let mut priority = |world: &World| {
            let history = &world.history;
            let spent = 1.0
                + f64::from(history.fruitless)
                    / (6.0 + world.members.len() as f64 * if history.is_live { 1.0 } else { 0.3 });
            let is_closest = self.least_shortfall == Some(world.least_shortfall);
            let weight = if is_broad { world.weight.powf(0.2) } else { world.weight };
            let weight = match () {
                () if history.is_live => weight * 4.0,
                () if world.is_frozen() && history.entered_by != 0 => weight * 0.05,
                () if world.has_led_on => weight * 0.3,
                () => weight,
            };
            let weight = weight * if is_menu(world) == wants_menus { 1.0 } else { 1e-20 };
            weight * [1.0, 4.0][usize::from(is_closest)] * random.between(0.7, 1.0)
                / ((200.0 + history.effort) * spent.powi(4))
        };
        let inhabited = archive.worlds.iter().enumerate().filter(|(_, it)| !it.members.is_empty());
        let ranked = inhabited.map(|(place, world)| (place, priority(world)));
        ranked.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(place, _)| place)
    }

    pub fn aim(&self, world: &World, random: &mut Random) -> Aim {
        let mut aims =
            vec![(Aim::Anywhere, 1.2), (Aim::Notable, [0.15, 1.0][usize::from(self.is_exploring)])];
        aims.extend(
            self.least_shortfall.filter(|_| self.target_id.is_none()).map(|_| (Aim::Closest, 2.0)),
        );
        aims.extend(self.has_tally.then_some((Aim::Richest, 0.3)));
        aims.push((Aim::Onward, if world.history.is_live { 0.4 } else { 2.0 }));
        if world.history.is_live {
            let upward = if self.physics.has_gravity { 0.4 } else { f64::from(self.is_flat) };
            let axes = [
                (Vector::RIGHT, 1.0),
                (Vector::UP, upward),
                (Vector::BACK, f64::from(!self.is_flat)),
            ];
            let both_ways =
                axes.into_iter().flat_map(|(axis, it)| [(axis, it), (axis * -1.0, it * 0.4)]);
            let both_ways = both_ways.filter(|(way, _)| way.y >= 0.0 || !self.physics.walks());
            aims.extend(both_ways.map(|(way, weight)| (Aim::Direction(way), weight)));
            aims.extend(self.target_point.map(|point| (Aim::Point(point), 8.0)));
            let landmarks = &world.history.landmarks;
            let is_open = |it: &&Landmark| !it.moves && !world.history.visited.contains(&it.id);
            let share = (2.5 / landmarks.iter().filter(is_open).count() as f64).min(1.0);
            aims.extend(landmarks.iter().map(|landmark| {
                let weight = match () {
                    () if self.target_id == Some(&landmark.id) => 8.0,
                    () if world.history.visited.contains(&landmark.id) => {
                        if names::is_objective(&landmark.id) { 1.5 } else { 0.3 }
                    }
                    () if names::is_objective(&landmark.id) => 3.0,
                    () if landmark.moves => share * 0.1,
                    () => share * 2.0,
                };
                (Aim::Landmark(landmark.id.clone()), weight)
            }));
        }
        let promising = aims.into_iter().map(|(aim, weight)| {
            let is_open = match &aim {
                Aim::Landmark(id) => {
                    let landmarks = &world.history.landmarks;
                    let stays = landmarks.iter().any(|it| it.id == *id && !it.moves);
                    self.target_id == Some(id) || (stays && !world.history.visited.contains(id))
                }
                aim => matches!(aim, Aim::Point(_)),
            };
            let least = if aim == Aim::Anywhere { 0.2 } else { 0.0 };
            let promise = world.history.record.promise(&aim, is_open).max(least);
            (aim, weight * promise.powf(1.5))
        });
        random.weighted(promising).unwrap_or(Aim::Anywhere)
    }

    /// What a node's lack of promise weighs against it.
    pub fn doubt(promise: f64) -> f64 {
        -PER_PROMISE * promise.ln()
    }

    /// The best few moments of `world` to go on from, each with what speaks against it.
    pub fn nodes(
        &self,
        archive: &Archive,
        world: &World,
        (aim, is_leaping): (&Aim, bool),
        random: &mut Random,
    ) -> Vec<(usize, f64)> {
        let (grain, target) = (self.physics.grain(), aim.place(world));
        // Most moments in the air lead nowhere that a jump from the ground doesn't.
        let in_the_air = if !is_leaping && random.chance(0.06) { 0.0 } else { AIRBORNE };
        // Where there is gravity, height is much harder to gain than ground.
        let climb = if self.physics.has_gravity { random.one_of(&[1.0, 2.0, 4.0]) } else { 1.0 };
        let curiosity =
            random.one_of(if *aim == Aim::Anywhere { &[2.0, 4.0] } else { &[0.3, 1.5] });
        let mut cost = |index: usize, node: &Node| {
            let at = node.motion.at.unwrap_or_default();
            let airborne = if self.physics.is_stable(&node.motion) { 0.0 } else { in_the_air };
            let jumps = world.history.takeoffs.fewest(at, self.is_flat, self.physics);
            let familiarity = f64::from(world.frames_at(&node.motion, self.physics)).ln_1p()
                + 2.0 * f64::from(jumps).sqrt();
            let penalty = node.tries * if is_leaping { PER_TRY / 2.0 } else { PER_TRY }
                + airborne
                + if node.is_rich && *aim != Aim::Richest { 3.0 } else { 0.0 }
                + familiarity * if is_leaping { 0.0 } else { curiosity }
                + Self::doubt(node.promise) * if is_leaping { 1.0 } else { 0.2 }
                + random.between(0.0, 3.0);
            match (aim, target) {
                (Aim::Direction(_), _) | (_, Some(_)) if node.motion.at.is_none() => f64::MAX,
                (_, Some(target)) => {
                    let way = target - at;
                    let rise = if way.y > 0.0 { way.y * climb } else { way.y };
                    penalty + Vector { y: rise, ..way }.length() / grain
                }
                (Aim::Direction(way), _) => penalty - at.dot(*way) / grain,
                (Aim::Onward, _) => penalty * 2.0 - index as f64,
                (Aim::Notable, _) => penalty - 6.0 * node.merit.ln_1p() - 6.0 * node.merit.min(1.0),
                (Aim::Richest, _) => penalty + node.to_loot - 20.0 * node.score,
                (Aim::Closest, _) => {
                    penalty + 30.0 * (node.shortfall - world.least_shortfall).ln_1p()
                }
                _ => penalty,
            }
        };
        let costs = world.members.iter().map(|&index| (index, cost(index, &archive.nodes[index])));
        let mut ranked: Vec<_> = costs.collect();
        ranked.sort_by(|a, b| a.1.total_cmp(&b.1));
        ranked.truncate(SHORTLIST);
        ranked
    }
}

impl Aim {
    pub fn direction(&self) -> Option<Vector> {
        if let Self::Direction(way) = self { Some(*way) } else { None }
    }

    pub fn place(&self, world: &World) -> Option<Vector> {
        match self {
            Self::Point(point) => Some(*point),
            Self::Landmark(id) => {
                world.history.landmarks.iter().find(|it| it.id == *id).map(|it| it.at)
            }
            _ => None,
        }
    }
}
