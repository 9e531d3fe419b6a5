//! Changed copies of a level, to measure a suite by.

mod draft;
mod layout;
mod logic;
mod rooms;

use playproof_input::Diagnostic;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::Level;
use draft::Draft;
use rooms::Rooms;

/// How many layouts in a row may repeat earlier ones before a level counts as having no more.
const MOST_REPEATS: usize = 20;

/// A kind of change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    /// Objects move within their rooms, and doors along their walls.
    Move,
    /// Walls come and go, and leave the same rooms.
    Walls,
    /// One link gets another door or another button.
    Rewire,
    /// One link goes.
    Cut,
}

/// A changed level.
#[derive(Clone, Debug)]
pub struct Mutant {
    /// Its file.
    pub text: String,
    /// What was changed, a phrase each.
    pub changes: Vec<String>,
}

/// Up to `count` different mutants. With a change of logic among `changes`, each has one such change
/// and no other. Otherwise each has many changes of its layout.
pub fn mutants(
    level: &Level,
    changes: &[Change],
    count: usize,
    seed: u64,
) -> Result<Vec<Mutant>, Diagnostic> {
    let (draft, dice) = (Draft::of(level.source())?, &mut Dice(ChaCha8Rng::seed_from_u64(seed)));
    let rooms = Rooms::of(level);
    if draft.level().is_none_or(|copy| Rooms::of(&copy) != rooms) {
        let error = Diagnostic::error("this level can't be written again without changing it");
        return Err(error.in_file(&level.source().name).at_line(1));
    }
    if changes.contains(&Change::Rewire) || changes.contains(&Change::Cut) {
        return Ok(logic::mutants(&draft, level, changes, count, dice));
    }
    let (mut made, mut repeats) = (Vec::<Mutant>::new(), 0);
    let mut seen = std::collections::BTreeSet::from([draft.text()]);
    while made.len() < count && repeats < MOST_REPEATS {
        let mutant = layout::mutant(&draft, level, &rooms, changes, dice);
        repeats += 1;
        if seen.insert(mutant.text.clone()) {
            made.push(mutant);
            repeats = 0;
        }
    }
    Ok(made)
}

struct Dice(ChaCha8Rng);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        (self.0.next_u64() % count as u64) as usize
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        (!items.is_empty()).then(|| items[self.below(items.len())])
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).rev().for_each(|last| items.swap(last, self.below(last + 1)));
    }
}
