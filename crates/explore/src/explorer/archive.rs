//! The moments worth returning to: the quickest way found into each cell, as in Go-Explore.

use playproof_core::random::Random;
use playproof_search::graph::most_held;
use rustc_hash::FxHashMap;

use crate::harness::Harness;
use crate::play::Mark;

/// Fewer are held in a level with much to see, since each has a copy of the belief.
const MOST_HELD: usize = 2000;
/// How many are compared to choose one.
const RIVALS: usize = 24;

pub struct Entry {
    pub mark: Mark,
    cell: u64,
    /// How much was new when play got here.
    merit: f64,
    /// The sum of the user's hints.
    progress: f64,
    returns: u32,
}

#[derive(Default)]
pub struct Archive {
    pub entries: Vec<Entry>,
    /// Every cell met, and its place unless it was dropped.
    cells: FxHashMap<u64, Option<usize>>,
}

impl Entry {
    fn promise(&self) -> f64 {
        self.merit / f64::from(1 + self.returns).powi(2)
    }
}

impl Archive {
    pub fn cells(&self) -> usize {
        self.cells.len()
    }

    /// Keeps this moment if its cell is new, or was reached much more slowly before. A moment with
    /// `merit` brought something new, and is kept whatever its cell.
    pub fn offer(
        &mut self,
        harness: &mut Harness<'_>,
        cell: u64,
        merit: f64,
        progress: f64,
        random: &mut Random,
    ) {
        let step = harness.play.belief().step();
        let held = match self.cells.get(&cell).copied() {
            Some(None) if merit == 0.0 => return,
            Some(Some(place)) => {
                let before = self.entries[place].mark.branch.session.frame().step;
                if merit == 0.0 && step + 2 + step / 8 >= before {
                    return;
                }
                Some(place)
            }
            _ => None,
        };
        let Some(mark) = harness.mark() else { return };
        let most = most_held(harness.play.belief(), MOST_HELD);
        let mut entry = Entry { mark, cell, merit: 1.0 + merit, progress, returns: 0 };
        let place = match held {
            Some(place) => {
                let old = &self.entries[place];
                entry.merit = entry.merit.max(old.merit);
                entry.returns = if merit > 0.0 { 0 } else { old.returns };
                place
            }
            None if self.entries.len() < most => {
                self.cells.insert(cell, Some(self.entries.len()));
                return self.entries.push(entry);
            }
            // The first entry is the start, which stays.
            None => self.best(random, |entry| -entry.promise()).max(1),
        };
        self.cells.insert(self.entries[place].cell, None);
        self.cells.insert(cell, Some(place));
        self.entries[place] = entry;
        while self.entries.len() > most {
            let worst = self.best(random, |entry| -entry.promise()).max(1);
            self.cells.insert(self.entries.swap_remove(worst).cell, None);
            self.cells.extend(self.entries.get(worst).map(|moved| (moved.cell, Some(worst))));
        }
    }

    /// The moment to go on from: mostly one that brought much and was seldom tried, or with hints,
    /// half the time one that is far on.
    pub fn choose(&mut self, has_hints: bool, random: &mut Random) -> Option<&Mark> {
        let place = match random.below(16) {
            _ if self.entries.is_empty() => return None,
            0 => 0,
            1 => random.below(self.entries.len()),
            2..10 if has_hints => {
                let furthest = self.entries[self.best(random, |entry| entry.progress)].progress;
                let far = self.entries.iter().enumerate().filter(|(_, it)| it.progress >= furthest);
                far.max_by(|a, b| a.1.promise().total_cmp(&b.1.promise())).map_or(0, |it| it.0)
            }
            2..5 | 10..12 => {
                let all = self.entries.iter().enumerate();
                all.max_by(|a, b| a.1.promise().total_cmp(&b.1.promise())).map_or(0, |it| it.0)
            }
            _ => self.best(random, Entry::promise),
        };
        self.entries[place].returns += 1;
        Some(&self.entries[place].mark)
    }

    fn best(&self, random: &mut Random, score: impl Fn(&Entry) -> f64) -> usize {
        let rivals = (0..RIVALS).map(|_| random.below(self.entries.len()));
        let by_score =
            |a: &usize, b: &usize| score(&self.entries[*a]).total_cmp(&score(&self.entries[*b]));
        rivals.max_by(by_score).unwrap_or(0)
    }
}
