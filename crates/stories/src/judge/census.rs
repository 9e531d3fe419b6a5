//! The names and values that occur in logs, for finding slips and what no scenario covers.

use std::collections::BTreeSet;

use playproof_protocol::Text;
use rustc_hash::FxHashMap;

use crate::spec::test::{is_unset, number};
use crate::spec::{Suite, TYPE, When};

/// Percepts that hold ids or coordinates would otherwise make memory grow with the log.
const MOST_NAMES: usize = 10_000;
const MOST_VALUES: usize = 64;
const LONGEST_NAME: usize = 256;

/// What occurs in one log, or in several.
pub struct Census {
    /// A watched one's place is its slot.
    pub(crate) beliefs: Counts,
    /// How often each was seen.
    pub percepts: Counts,
    /// How often each was made current.
    pub goals: Counts,
    /// The same for plans.
    pub plans: Counts,
    /// The criteria that each watched percept fires.
    pub(crate) watchers: Vec<Vec<usize>>,
    /// By slot.
    pub(crate) values: Vec<Values>,
    /// By atom.
    pub(crate) ever_held: Vec<bool>,
}

/// How often each name occurs.
#[derive(Default)]
pub struct Counts {
    names: FxHashMap<Text, (u64, Option<usize>)>,
    /// The occurrences of names past the limits.
    pub unlisted: u64,
}

/// A sample of one belief's values.
#[derive(Clone, Default)]
pub(crate) struct Values {
    pub sample: BTreeSet<Text>,
    pub has_number: bool,
}

impl Census {
    /// A census of nothing yet.
    pub fn new(suite: &Suite) -> Self {
        let (mut beliefs, mut percepts) = (Counts::default(), Counts::default());
        let slots = suite.slots.iter().enumerate().filter(|(place, _)| *place != TYPE);
        beliefs.names.extend(slots.map(|(place, slot)| (slot.name.clone(), (0, Some(place)))));
        let mut watchers: Vec<Vec<usize>> = Vec::new();
        for (criterion, written) in suite.criteria.iter().enumerate() {
            let When::Sees(percept) = &written.when else { continue };
            let (_, place) = percepts.names.entry(percept.clone()).or_default();
            match *place.get_or_insert(watchers.len()) {
                place if place < watchers.len() => watchers[place].push(criterion),
                _ => watchers.push(vec![criterion]),
            }
        }
        Self {
            beliefs,
            percepts,
            goals: Counts::default(),
            plans: Counts::default(),
            watchers,
            values: vec![Values::default(); suite.slots.len()],
            ever_held: vec![false; suite.atoms.len()],
        }
    }

    /// Adds the census of another log.
    pub fn add(&mut self, other: &Self) {
        self.beliefs.add(&other.beliefs);
        self.percepts.add(&other.percepts);
        self.goals.add(&other.goals);
        self.plans.add(&other.plans);
        for (own, other) in self.values.iter_mut().zip(&other.values) {
            other.sample.iter().for_each(|value| own.note(value));
            own.has_number |= other.has_number;
        }
        self.ever_held.iter_mut().zip(&other.ever_held).for_each(|(own, other)| *own |= other);
    }
}

impl Counts {
    /// Counts one occurrence, and gives the name's place if a scenario watches it.
    #[inline]
    pub(super) fn count(&mut self, name: &str) -> Option<usize> {
        self.count_many(name, 1)
    }

    #[inline]
    fn count_many(&mut self, name: &str, times: u64) -> Option<usize> {
        if let Some((count, place)) = self.names.get_mut(name) {
            *count += times;
            return *place;
        }
        if self.names.len() >= MOST_NAMES || name.len() > LONGEST_NAME {
            self.unlisted += times;
        } else if !is_unset(name) {
            self.names.insert(name.into(), (times, None));
        }
        None
    }

    fn add(&mut self, other: &Self) {
        other.ranked().into_iter().for_each(|(name, count)| _ = self.count_many(name, count));
        self.unlisted += other.unlisted;
    }

    /// Whether the name occurs.
    pub fn has(&self, name: &str) -> bool {
        self.names.get(name).is_some_and(|(count, _)| *count > 0)
    }

    /// The names that occur, most frequent first.
    pub fn ranked(&self) -> Vec<(&str, u64)> {
        let all = self.names.iter().map(|(name, (count, _))| (name.as_str(), *count));
        let mut ranked: Vec<_> = all.filter(|(_, count)| *count > 0).collect();
        ranked.sort_unstable_by_key(|&(name, count)| (std::cmp::Reverse(count), name));
        ranked
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.ranked().into_iter().map(|(name, _)| name)
    }
}

impl Values {
    /// Whether the sample has every value.
    pub fn is_whole(&self) -> bool {
        self.sample.len() < MOST_VALUES
    }

    #[inline]
    pub(super) fn note(&mut self, text: &str) {
        self.has_number = self.has_number || number(text).is_some();
        let has_room = self.sample.len() < MOST_VALUES && text.len() <= LONGEST_NAME;
        if has_room && !is_unset(text) && !self.sample.contains(text) {
            self.sample.insert(text.into());
        }
    }
}
