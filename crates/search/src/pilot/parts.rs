//! The parts of a game, such as a menu, a level or the table of scores, told apart by what code runs
//! in them. That needs no body and no guess at what the variables mean.

use playproof_core::belief::Belief;
use playproof_core::random::Random;
use playproof_protocol::Insight;
use rustc_hash::FxHashMap;

use super::archive::Archive;
use super::dice::Dice;
use super::inputs::Chord;
use super::names;
use crate::key::digest;

const MOST_PARTS: usize = 150;
const MOST_MOMENTS: usize = 100;
/// The share of what runs that two frames of one part have in common.
const LIKENESS: f64 = 0.55;
/// The effort that even a new part is taken to have had.
const OUTLAY: f64 = 80.0;

#[derive(Clone, Debug, Default)]
pub struct Part {
    /// What ran when it was first seen, in order.
    signs: Vec<u32>,
    /// Whether it has been seen twice in a row. The frame that loads a level runs much, but once.
    lasts: bool,
    /// How many stays in it have been seen whole, and the frames of the shortest and the longest.
    stays: (u32, u64, u64),
    /// How many tries have given up in it since the last of those.
    pub desertions: u64,
    /// The frames spent in it, which count for less with each find.
    effort: f64,
    moments: Vec<usize>,
    /// How many tries have begun by picking an item, in case it is a menu.
    pub picks: usize,
    /// Whether the player has moved under the inputs in it.
    pub is_live: bool,
    /// How often each key has led from it to a part of much less interest.
    pub exits: FxHashMap<Chord, u32>,
}

#[derive(Clone, Debug, Default)]
pub struct Parts {
    pub all: Vec<Part>,
}

impl Part {
    /// Its claim on more effort. Where much code runs, much is left to run.
    pub fn claim(&self) -> f64 {
        let size = if self.lasts && !self.is_passing() { self.signs.len() } else { 2 };
        (size as f64 + 1.0).powf(0.7) / (OUTLAY + self.effort)
    }

    /// Whether it always ends by itself after about as long, as a fade does.
    fn is_passing(&self) -> bool {
        let (count, least, most) = self.stays;
        count >= 2 && most < least * 2
    }

    pub fn count_stay(&mut self, frames: u64) {
        let (count, least, most) = self.stays;
        let least = if count == 0 { frames } else { least.min(frames) };
        (self.stays, self.desertions) = ((count + 1, least, most.max(frames)), 0);
    }

    /// For how long a try may stay in it with nothing to gain there. A fade always takes about as
    /// long, and what comes after it may be new.
    pub fn patience(&self, usual: u64) -> u64 {
        match self.stays {
            (0, ..) => usual * (1 + self.desertions.min(6)),
            (_, least, most) if most < least * 2 => usual + most.min(usual * 8),
            _ => usual,
        }
    }

    pub fn is_bare(&self) -> bool {
        self.moments.is_empty()
    }

    pub fn spend(&mut self, frames: u64, new_lines: usize) {
        self.effort = (self.effort + frames as f64) / (1.0 + new_lines as f64 / 25.0).min(2.0);
    }

    /// Says that a try which began here has found something elsewhere.
    pub fn reward(&mut self) {
        self.effort *= 0.3;
    }

    pub fn entrance(&self) -> Option<usize> {
        self.moments.first().copied()
    }

    pub fn keep(&mut self, node: usize, archive: &Archive) {
        if self.moments.len() >= MOST_MOMENTS {
            let worth = |place: &usize| {
                let node = &archive.nodes[self.moments[*place]];
                (node.merit >= 1.0 && node.tries < 2.0, node.step)
            };
            self.moments.remove((1..MOST_MOMENTS).min_by_key(worth).unwrap_or(1));
        }
        self.moments.push(node);
    }

    /// Much comes only late, with nothing new on the way to it: a later wave, a time limit. So half
    /// of the tries go on from the latest moment, or from before it once that has led to defeat.
    pub fn moment(&self, archive: &Archive, random: &mut Random) -> Option<usize> {
        let is_for_depth = random.chance(0.5);
        let mut worth = |index: usize| {
            let node = &archive.nodes[index];
            match is_for_depth {
                true => {
                    node.step as f64 - node.tries.powi(2) * node.motion.frames(2.0).max(60) as f64
                }
                false => node.merit.ln_1p().min(3.0) - node.tries + random.between(0.0, 1.5),
            }
        };
        let weighed = self.moments.iter().map(|it| (*it, worth(*it)));
        weighed.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(node, _)| node)
    }
}

impl Parts {
    /// The part that the game is in, which was `last` a moment ago.
    pub fn find(&mut self, insight: &Insight, belief: &Belief, last: Option<usize>) -> usize {
        let signs = signs(insight, belief);
        let likeness = |place: usize| likeness(&self.all[place].signs, &signs);
        if let Some(last) = last.filter(|it| likeness(*it) >= LIKENESS + 0.1) {
            self.all[last].lasts = true;
            return last;
        }
        let weighed = (0..self.all.len()).map(|place| (place, likeness(place)));
        match weighed.max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((place, it)) if it >= LIKENESS || self.all.len() >= MOST_PARTS => {
                self.all[place].lasts |= Some(place) == last;
                place
            }
            _ => {
                self.all.push(Part { signs, ..Part::default() });
                self.all.len() - 1
            }
        }
    }

    /// The one with the best claim, of those that play can go back to.
    pub fn best(&self) -> Option<usize> {
        let kept = self.all.iter().enumerate().filter(|(_, it)| !it.moments.is_empty());
        kept.max_by(|a, b| a.1.claim().total_cmp(&b.1.claim())).map(|(place, _)| place)
    }
}

/// Where a game doesn't say what runs, what it shows has to do.
fn signs(insight: &Insight, belief: &Belief) -> Vec<u32> {
    let mut signs = insight.running.clone();
    if signs.is_empty() {
        let classes = belief.in_sight().map(|it| names::class_of(it.id()));
        let shown = classes.chain(insight.buttons.iter().map(|it| it.as_str()));
        signs.extend(shown.map(|it| digest(it) as u32));
    }
    signs.sort_unstable();
    signs.dedup();
    signs
}

fn likeness(a: &[u32], b: &[u32]) -> f64 {
    let (mut rest, mut shared) = (b.iter().peekable(), 0);
    for sign in a {
        while rest.next_if(|it| *it < sign).is_some() {}
        shared += usize::from(rest.next_if_eq(&sign).is_some());
    }
    (shared + 1) as f64 / (a.len() + b.len() - shared + 1) as f64
}
