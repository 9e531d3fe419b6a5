//! The moments of exploring from which the goal is still to be tried.

use playproof_search::branch::Route;
use rustc_hash::FxHashMap;

/// More than any budget gets through. It bounds memory.
const MOST_HELD: usize = 100_000;

/// What makes a suspect unlike others: the entities' state, the place, and the agent's own fields.
pub type Traits = [u64; 3];

#[derive(Default)]
pub struct Suspects {
    all: Vec<(Traits, Route, u64)>,
    places: FxHashMap<u64, usize>,
    /// Whether some of the play was after the goal had been met, where nothing is a suspect.
    pub is_thinned: bool,
}

impl Suspects {
    /// Keeps the shortest route for each `key`.
    pub fn offer(&mut self, key: u64, traits: Traits, route: &Route, length: u64) {
        match self.places.get(&key) {
            Some(&place) if length < self.all[place].2 => {
                self.all[place] = (traits, route.clone(), length);
            }
            None if self.all.len() < MOST_HELD => {
                self.places.insert(key, self.all.len());
                self.all.push((traits, route.clone(), length));
            }
            _ => {}
        }
    }

    /// How many are on a way that has met the goal.
    pub fn cleared(&self) -> usize {
        self.all.iter().filter(|(_, route, _)| route.leads_to_goal()).count()
    }

    /// The others. Those with a trait that fewest before them had come first, since the budget may
    /// not last, and of those the shortest.
    pub fn in_order(mut self) -> Vec<Route> {
        self.all.retain(|(_, route, _)| !route.leads_to_goal());
        self.all.sort_by_key(|(.., length)| *length);
        let mut counts: FxHashMap<(usize, u64), u32> = FxHashMap::default();
        let mut count = |key| {
            let count = counts.entry(key).or_default();
            std::mem::replace(count, *count + 1)
        };
        let rank = |(traits, route, _): (Traits, Route, u64)| {
            (traits.into_iter().enumerate().map(&mut count).min(), route)
        };
        let mut ranked: Vec<_> = self.all.into_iter().map(rank).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, route)| route).collect()
    }
}
