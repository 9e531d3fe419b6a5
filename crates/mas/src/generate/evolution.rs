//! Selection, crossover and mutation.

use playproof_core::random::Random;
use playproof_protocol::Value;

use super::cases::Case;
use super::settings::{Domain, Varied};
use super::{GENES_PER_CONVERSATION, Tape};

/// How far a mutation may move a number, as a share of its range.
const REACH: f64 = 0.4;
/// The chance that a mutation draws a new value instead.
const LEAP: f64 = 0.1;
/// How often parents are tried before it is clear that they have nothing new to give.
const ATTEMPTS: usize = 100;

pub struct Population {
    size: usize,
    stale: usize,
    /// The fittest so far, best first.
    members: Vec<(Case, f64)>,
    /// The values of every case so far.
    tried: Vec<Vec<Value>>,
    /// How many had been tried when the best was found, or when breeding began.
    improved_at: usize,
    founders: usize,
    twin: Option<Case>,
    pub generations: usize,
}

impl Population {
    pub fn new(size: usize, stale: usize) -> Self {
        let (members, tried, improved_at, founders, twin, generations) = Default::default();
        Self { size, stale, members, tried, improved_at, founders, twin, generations }
    }

    pub fn is_founded(&self) -> bool {
        self.members.len() >= self.size
    }

    /// A newcomer goes before its equals, so that the population drifts over a plateau.
    pub fn add(&mut self, case: Case, fitness: Option<f64>) {
        self.tried.push(case.values.clone());
        if !self.is_founded() {
            (self.founders, self.improved_at) = (self.tried.len(), self.tried.len());
        }
        self.generations = (self.tried.len() - self.founders).div_ceil(self.size);
        let Some(fitness) = fitness else { return };
        if self.members.first().is_none_or(|(_, best)| fitness > *best) {
            self.improved_at = self.tried.len();
        }
        let place = self.members.partition_point(|(_, other)| *other > fitness);
        self.members.insert(place, (case, fitness));
        self.members.truncate(self.size);
    }

    /// The next offspring, unless there has been no improvement for too long.
    pub fn breed(&mut self, varied: &[Varied], random: &mut Random) -> Option<Case> {
        if self.tried.len() - self.improved_at >= self.stale.saturating_mul(self.size) {
            return None;
        }
        (0..ATTEMPTS).find_map(|_| {
            let mut child = self.twin.take().unwrap_or_else(|| {
                let [first, second] = crossed([self.select(random), self.select(random)], random);
                self.twin = Some(second);
                first
            });
            mutate(&mut child, varied, random);
            (!child.tape.0.is_empty() || !self.tried.contains(&child.values)).then_some(child)
        })
    }

    /// The fittest of three.
    fn select(&self, random: &mut Random) -> Case {
        let place = [(); 3].map(|()| random.below(self.members.len())).into_iter().min();
        self.members[place.unwrap_or(0)].0.clone()
    }
}

/// Each setting and each conversation comes whole from one parent.
fn crossed([mut a, mut b]: [Case; 2], random: &mut Random) -> [Case; 2] {
    for (a, b) in a.values.iter_mut().zip(&mut b.values).filter(|_| random.below(2) == 0) {
        std::mem::swap(a, b);
    }
    let pairs = a
        .tape
        .0
        .chunks_mut(GENES_PER_CONVERSATION)
        .zip(b.tape.0.chunks_mut(GENES_PER_CONVERSATION));
    pairs.filter(|_| random.below(2) == 0).for_each(|(a, b)| a.swap_with_slice(b));
    [a, b]
}

fn mutate(Case { values, tape: Tape(tape) }: &mut Case, varied: &[Varied], random: &mut Random) {
    let chance = 1.5 / varied.len().max(2) as f64;
    for (value, Varied { domain, .. }) in values.iter_mut().zip(varied) {
        if random.fraction() < chance {
            let near = domain.fraction_of(value).filter(|_| !matches!(domain, Domain::Listed(_)));
            *value = domain.at(moved(near, random));
        }
    }
    // Few of a conversation's numbers are ever read, so each gets a fair chance.
    let chance = 0.3 / (tape.len() as f64 / GENES_PER_CONVERSATION as f64).sqrt();
    for gene in tape {
        if random.fraction() < chance {
            *gene = moved(Some(*gene), random);
        }
    }
}

/// A step beyond an end stops at it, which is where faults gather.
fn moved(from: Option<f64>, random: &mut Random) -> f64 {
    match from.filter(|_| random.fraction() >= LEAP) {
        Some(from) => (from + REACH * (random.fraction() - random.fraction())).clamp(0.0, 1.0),
        None => random.fraction(),
    }
}
