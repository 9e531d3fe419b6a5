//! The moments worth going back to: for each world, the best one found in each cell.

use std::cmp::Ordering;

use playproof_protocol::Text;
use rustc_hash::FxHashMap;

use super::aims::Record;
use super::inputs::Chord;
use super::motion::{Motion, Physics, Stance};
use super::route::Leg;
use super::takeoffs::Takeoffs;
use super::variables::{Values, Variables};
use super::vector::Vector;
use crate::key::digest;
use crate::moves::Hold;

/// Past these, only a moment that brought something new is kept.
const MOST_NODES: usize = 200_000;
const MOST_WORLDS: usize = 5_000;
/// The same for one world with no live body, until the cells are made finer.
const MOST_IN_A_MENU: usize = 60;

/// The weight of a world after a defeat, against that of the one before it.
const SETBACK: f64 = 0.05;

/// A moment, known by the way to it.
#[derive(Clone, Debug)]
pub struct Node {
    pub parent: Option<usize>,
    /// The moves since the parent.
    pub moves: Box<[Hold]>,
    pub step: u64,
    pub motion: Motion,
    pub values: Values,
    pub score: f64,
    /// How far the goal is from being met.
    pub shortfall: f64,
    /// The distance to the nearest thing to collect, in grains.
    pub to_loot: f64,
    /// How much was new here besides the place: lines of code, and values.
    pub merit: f64,
    /// How often play has gone on from here, and how much else speaks against it.
    pub tries: f64,
    /// From 0 to 1: the chance of a jump from here to new ground, when that was last weighed.
    pub promise: f64,
    /// Whether the player has just been put back, as after a death.
    pub is_setback: bool,
    /// Whether it is kept for its score, beside the quickest way to its cell.
    pub is_rich: bool,
}

/// Something that stands out in a world, and so may be worth a visit.
#[derive(Clone, Debug)]
pub struct Landmark {
    pub id: Text,
    pub at: Vector,
    pub moves: bool,
}

/// The moments at which the variables that matter have the same values.
#[derive(Clone, Debug, Default)]
pub struct World {
    pub members: Vec<usize>,
    /// The place among those of each cell's moment.
    cells: FxHashMap<u64, usize>,
    /// The best score with which each region was entered, and the frames spent in it.
    regions: FxHashMap<u64, (f64, u32)>,
    /// Its claim on the search's effort.
    pub weight: f64,
    /// The greatest weight on the way to it.
    peak: f64,
    /// Stands for the level that it is in.
    pub level: u64,
    /// The last live world on the way to it.
    pub origin: Option<usize>,
    /// Whether play has got from it to something new.
    pub has_led_on: bool,
    pub least_shortfall: f64,
    pub history: History,
}

/// What play in a world has shown.
#[derive(Clone, Debug, Default)]
pub struct History {
    /// Whether the body has moved under the inputs. It doesn't in a menu, a pause or after a death.
    pub is_live: bool,
    /// The seconds of input to which it didn't.
    pub ignored: f64,
    /// The keys that first led here, other than those that move the player.
    pub entered_by: Chord,
    /// The frames spent here since that last led to something new.
    pub effort: f64,
    pub fruitless: u32,
    pub landmarks: Vec<Landmark>,
    /// Those that the player has been at.
    pub visited: Vec<Text>,
    pub takeoffs: Takeoffs,
    /// How many planned jumps have been meant to land in each region.
    pub hopes: FxHashMap<[i64; 3], u32>,
    pub record: Record,
}

/// How the body comes to be in a region.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entry {
    First,
    /// With a better score than ever.
    Richer,
    Again,
}

/// What tells moments apart.
#[derive(Clone, Copy)]
pub struct Keying<'a> {
    pub variables: &'a Variables,
    pub physics: &'a Physics,
    /// How often the cells have been made finer.
    pub refinement: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Archive {
    pub nodes: Vec<Node>,
    pub worlds: Vec<World>,
    places: FxHashMap<u64, usize>,
    /// How often the worlds have been numbered anew.
    pub refilings: u32,
    /// The grain at the last refiling.
    grain: f64,
    /// For each fact, how many worlds there were before it first held.
    facts: FxHashMap<u64, usize>,
}

impl Keying<'_> {
    fn cell(self, node: &Node, world: &World) -> u64 {
        let is_live = world.history.is_live;
        let Motion { at, stance, velocity, .. } = node.motion;
        let is_stable = self.physics.is_stable(&node.motion);
        let is_roomy = !is_stable || !self.physics.has_gravity;
        let side = self.physics.grain() * if is_roomy { 2.0 } else { 1.0 }
            / f64::from(1 << self.refinement.min(2));
        let place = at.filter(|_| is_live).map(|at| at.cube(side));
        let stance = if self.physics.has_gravity && is_live { stance } else { Stance::Standing };
        let course = (self.refinement >= 1).then(|| velocity.level().unit().cube(1.0));
        let detail =
            (self.refinement >= 2 || !is_live).then(|| self.variables.detail(&node.values));
        let age = (self.refinement >= 3).then(|| node.step.max(1).ilog2());
        digest((place, stance, course, detail, age, node.is_rich))
    }
}

fn region_of(motion: &Motion, physics: &Physics) -> Option<u64> {
    Some(digest((physics.region(motion.at?), physics.is_stable(motion))))
}

impl World {
    /// Whether the body is here but does nothing, whatever is pressed.
    pub fn is_frozen(&self) -> bool {
        !self.history.is_live && self.history.ignored > 0.7
    }

    /// Counts a frame in the body's region.
    pub fn enter(&mut self, motion: &Motion, score: f64, keying: Keying<'_>) -> Entry {
        let Some(region) = region_of(motion, keying.physics).filter(|_| self.history.is_live)
        else {
            return Entry::Again;
        };
        let (best, frames) = self.regions.entry(region).or_insert((f64::MIN, 0));
        *frames += 1;
        match score > std::mem::replace(best, score.max(*best)) {
            _ if *frames == 1 => Entry::First,
            true => Entry::Richer,
            false => Entry::Again,
        }
    }

    /// How many frames have been spent about there.
    pub fn frames_at(&self, motion: &Motion, physics: &Physics) -> u32 {
        region_of(motion, physics).and_then(|it| self.regions.get(&it)).map_or(0, |it| it.1)
    }

    pub fn has_entered(&self, at: Vector, physics: &Physics) -> bool {
        self.regions.contains_key(&digest((physics.region(at), true)))
    }
}

impl Archive {
    pub fn find(&self, values: &[f64], variables: &Variables) -> Option<usize> {
        self.places.get(&variables.world(values)).copied()
    }

    /// The world of these values, which play entered from world `from`. With it comes whether a
    /// variable has a value there that it never had.
    pub fn world(
        &mut self,
        values: &[f64],
        from: Option<usize>,
        is_setback: bool,
        variables: &Variables,
    ) -> (usize, bool) {
        if let Some(world) = self.find(values, variables) {
            return (world, false);
        }
        let (count, known) = (self.worlds.len(), self.facts.len());
        variables.facts(values).for_each(|(fact, _)| _ = self.facts.entry(fact).or_insert(count));
        let is_new = self.facts.len() > known;
        if let Some(from) = from.filter(|_| !is_new && self.worlds.len() >= MOST_WORLDS) {
            return (from, false);
        }
        // What the player brought about is likelier to be progress than what was set in a menu.
        let weight = from.map_or(1.0, |from| {
            let World { peak, history, .. } = &self.worlds[from];
            let factors = if history.is_live { [0.9, 3.0] } else { [0.3, 1.05] };
            peak * if is_setback { SETBACK } else { factors[usize::from(is_new)] }
        });
        from.inspect(|from| self.worlds[*from].has_led_on |= is_new);
        let before = from.map(|from| &self.worlds[from]);
        let origin = before.and_then(|it| if it.history.is_live { from } else { it.origin });
        let peak = before.filter(|_| !is_setback).map_or(0.0, |it| it.peak).max(weight).min(1e12);
        self.places.insert(variables.world(values), self.worlds.len());
        let (weight, least_shortfall) = (weight.clamp(1e-6, 1e12), f64::MAX);
        let level = variables.level(values);
        self.worlds.push(World {
            weight,
            peak,
            level,
            origin,
            least_shortfall,
            ..World::default()
        });
        (self.worlds.len() - 1, is_new)
    }

    /// Whether these values belong to a level that was first seen after world `since`. One that
    /// begins again brings back what was taken, and those are values seen before.
    pub fn is_another_level(&self, since: usize, values: &[f64], variables: &Variables) -> bool {
        let is_new = |fact: &u64| self.facts.get(fact).is_none_or(|first| *first > since);
        let new = variables.facts(values).filter(|(fact, _)| is_new(fact));
        new.map(|(_, marks_levels)| if marks_levels { 3 } else { 1 }).sum::<usize>() >= 3
    }

    /// Makes little of a world that has turned out to be a fresh start after a defeat.
    pub fn set_back(&mut self, world: usize) {
        let Some(origin) = self.worlds[world].origin else { return };
        let weight = (self.worlds[origin].peak * SETBACK).max(1e-6);
        let world = &mut self.worlds[world];
        (world.weight, world.peak) = (weight, weight);
        world.members.iter().for_each(|it| self.nodes[*it].is_setback = true);
    }

    /// Whether `node` would be its cell's moment. One that has been tried in vain may make way for
    /// any other if `refreshes`, since what moves in the level is then somewhere else.
    pub fn wants(&self, world: usize, node: &Node, keying: Keying<'_>, refreshes: bool) -> bool {
        let world = &self.worlds[world];
        let held = world.cells.get(&keying.cell(node, world));
        let is_better = |old: &Node| match node.score.total_cmp(&old.score) {
            Ordering::Less if node.is_rich || node.score < 0.0 => false,
            Ordering::Greater if node.is_rich || old.score < 0.0 => true,
            _ => {
                node.shortfall < old.shortfall - keying.physics.grain()
                    || node.step + 10 + node.step / 16 < old.step
                    || (refreshes && old.tries >= 6.0)
            }
        };
        let is_full = !world.history.is_live
            && world.members.len() >= MOST_IN_A_MENU << keying.refinement.pow(2);
        self.nodes.len() < MOST_NODES
            && !is_full
            && held.is_none_or(|it| is_better(&self.nodes[world.members[*it]]))
    }

    /// Whether the player has moved under the inputs anywhere.
    pub fn has_play(&self) -> bool {
        self.worlds.iter().any(|world| world.history.is_live)
    }

    pub fn add(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// Makes a node its cell's moment, and tells whether the cell is new. One with merit stays a
    /// member when another takes its cell.
    pub fn file(&mut self, world: usize, index: usize, keying: Keying<'_>) -> bool {
        let world = &mut self.worlds[world];
        let cell = keying.cell(&self.nodes[index], world);
        world.least_shortfall = world.least_shortfall.min(self.nodes[index].shortfall);
        let held = world.cells.get(&cell).copied();
        match held.filter(|place| self.nodes[world.members[*place]].merit == 0.0) {
            Some(place) => {
                let old = std::mem::replace(&mut world.members[place], index);
                self.nodes[index].tries += self.nodes[old].tries / 2.0;
            }
            None => {
                world.cells.insert(cell, world.members.len());
                world.members.push(index);
            }
        }
        held.is_none()
    }

    /// Sorts the moments anew, after a change in what tells them apart.
    pub fn refile(&mut self, keying: Keying<'_>) {
        self.refilings += 1;
        let old = std::mem::take(&mut self.worlds);
        let of_world = old.iter().enumerate();
        let mut members: Vec<(usize, usize)> = of_world
            .flat_map(|(place, it)| it.members.iter().map(move |node| (*node, place)))
            .collect();
        members.sort_unstable();
        (self.places, self.facts) = Default::default();
        let has_same_regions = self.grain == keying.physics.grain();
        self.grain = keying.physics.grain();
        let mut heirs = vec![Vec::new(); old.len()];
        for (index, old_world) in members {
            let (variables, values) = (keying.variables, self.nodes[index].values.clone());
            let parent = self.nodes[index].parent.map(|parent| &self.nodes[parent].values);
            let from = parent.and_then(|it| self.find(it, variables));
            let (world, _) = self.world(
                &values,
                from.or(self.worlds.len().checked_sub(1)),
                self.nodes[index].is_setback,
                variables,
            );
            let (history, earlier) = (&mut self.worlds[world].history, &old[old_world].history);
            if (earlier.is_live, earlier.effort) > (history.is_live, history.effort)
                || history.landmarks.is_empty() && earlier.is_live >= history.is_live
            {
                history.clone_from(earlier);
            }
            heirs[old_world].push(world);
            let node = &mut self.nodes[index];
            node.score = variables.score(&values);
            self.worlds[world].enter(&node.motion, node.score, keying);
            if node.merit > 0.0 || self.wants(world, &self.nodes[index], keying, false) {
                self.file(world, index, keying);
            }
        }
        // Most regions were only passed through, and no moment in them is kept.
        for (old, heirs) in old.into_iter().zip(heirs).filter(|_| has_same_regions) {
            if let Some(heir) = heirs.first().filter(|first| heirs.iter().all(|it| it == *first)) {
                self.worlds[*heir].regions.extend(old.regions);
            }
        }
    }

    /// A node, and then its ancestors.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |node| self.nodes[*node].parent)
    }

    /// The way from the first node to this one.
    pub fn legs(&self, index: usize) -> Vec<Leg> {
        let leg = |node: &Node| {
            let from = self.nodes[node.parent?].motion.at.map(|at| [at.x, at.y, at.z]);
            Some(Leg { from, moves: node.moves.to_vec() })
        };
        let mut legs: Vec<Leg> =
            self.lineage(index).filter_map(|it| leg(&self.nodes[it])).collect();
        legs.reverse();
        legs
    }
}
