//! Which of the game's variables tell states of the world apart, and which are noise.
//!
//! A key is picked up in one place, coins in many, a timer runs while the player rests, and the
//! direction faced flips everywhere. So a variable is judged by where and when it changes.

use std::sync::Arc;

use playproof_core::belief::Belief;
use playproof_protocol::{Insight, Text, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::names;
use crate::key::{Detail, digest};

/// The most variables that are followed.
const MOST: usize = 4000;
/// The most values, places or transitions that are remembered of each.
const MOST_REMEMBERED: usize = 64;
/// Stands for a variable that isn't there.
const ABSENT: f64 = f64::MIN;

/// Every variable's value at one moment. Those that were met later are absent.
pub type Values = Arc<[f64]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    /// Each value is another world: a level, a key in hand, a menu.
    State,
    /// It counts something gained in many places.
    Tally,
    /// It counts losses.
    Harm,
    /// It follows the inputs too closely to mark progress.
    Follower,
    /// It changes by itself.
    Clock,
}

#[derive(Clone, Debug)]
struct Variable {
    role: Role,
    /// Whether a greater change in it is more of something.
    is_amount: bool,
    first: f64,
    least_change: f64,
    values: FxHashSet<u64>,
    transitions: FxHashSet<(u64, u64)>,
    at_rest: Vec<(u64, u64)>,
    regions: FxHashSet<[i64; 3]>,
    /// For each change and the place that it teleported the player to, the places that it was from.
    departures: FxHashMap<u64, FxHashSet<[i64; 3]>>,
    reverts: bool,
    /// In how many intervals in a row it has changed on this branch.
    streak: u32,
}

/// What the player did between two readings.
#[derive(Clone, Copy, Debug, Default)]
pub struct Interval {
    /// Whether it gave no input and stayed where it was.
    pub is_rest: bool,
    pub has_teleported: bool,
    /// The regions in which it began and ended, if it had a body there.
    pub from: Option<[i64; 3]>,
    pub to: Option<[i64; 3]>,
}

#[derive(Clone, Debug, Default)]
pub struct Variables {
    all: Vec<Variable>,
    /// For each name that the game gave: its family's place, and its weight in the family's sum.
    members: FxHashMap<(Source, Text), (usize, f64)>,
    families: FxHashMap<(Source, String), usize>,
    bands: FxHashSet<u64>,
    /// Whether a variable has become a tally since the player last rested long enough to see it tick.
    pub wants_rest: bool,
}

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
enum Source {
    Value,
    /// How many entities of a class there are, and where.
    Count,
    Layout,
}

fn value_at(values: &[f64], place: usize) -> f64 {
    values.get(place).copied().unwrap_or(ABSENT)
}

fn remember<T: Eq + std::hash::Hash>(set: &mut FxHashSet<T>, item: T) {
    if set.len() < MOST_REMEMBERED {
        set.insert(item);
    }
}

impl Variables {
    /// Reads them all, and counts those that are in a band of values that they never were in.
    pub fn read(&mut self, belief: &Belief, insight: &Insight) -> (Values, u32) {
        let (game, mut values) = (belief.description(), vec![ABSENT; self.all.len()]);
        let fields = game.game_fields.iter().map(|field| &field.name).zip(belief.game().fields());
        for (name, value) in insight.values.iter().map(|(name, it)| (name, it)).chain(fields) {
            let text = || value.as_str().map(|text| f64::from(digest(text) as u32));
            let Some(number) = value.as_f64().or(value.as_bool().map(f64::from)).or_else(text)
            else {
                continue;
            };
            self.add(&mut values, (Source::Value, name.clone()), number, value.as_str().is_none());
        }
        let pressable = insight.buttons.iter().map(|label| digest(label) as u16).map(f64::from);
        self.add(&mut values, (Source::Layout, "buttons".into()), pressable.sum(), false);
        let body = Some(belief.position()).filter(|_| belief.has_body());
        for known in belief.in_sight() {
            let (class, at) = (Text::from(names::class_of(known.id())), known.position());
            self.add(&mut values, (Source::Count, class.clone()), 1.0, true);
            if Some(at) != body {
                let place = f64::from(digest(crate::key::of_point(at)) as u16);
                self.add(&mut values, (Source::Layout, class), place, false);
            }
        }
        let mut new_bands = 0;
        for (place, (variable, value)) in self.all.iter().zip(&mut values).enumerate() {
            let detail = if variable.role <= Role::Harm { Detail::Fine } else { Detail::Coarse };
            let band = digest((place, detail.of(&Value::Float(*value))));
            new_bands += u32::from(variable.is_amount && self.bands.insert(band));
            if variable.role == Role::Clock {
                *value = ABSENT;
            }
        }
        (values.into(), new_bands)
    }

    fn add(&mut self, values: &mut Vec<f64>, name: (Source, Text), number: f64, is_amount: bool) {
        let member = self.members.get(&name).copied().or_else(|| self.meet(name, is_amount));
        let Some((place, weight)) = member.filter(|_| number.is_finite()) else { return };
        values.resize(self.all.len(), ABSENT);
        values[place] = number * weight + if values[place] == ABSENT { 0.0 } else { values[place] };
    }

    fn meet(&mut self, (source, name): (Source, Text), is_amount: bool) -> Option<(usize, f64)> {
        if self.members.len() >= MOST {
            return None;
        }
        let family = names::family_of(&name);
        // Slightly different weights keep the sum a count, and still tell which items make it up.
        let weight =
            if family == name { 1.0 } else { 1.0 + f64::from(digest(&name) as u16) * 1e-9 };
        let is_harm = source == Source::Value && is_amount && names::counts_harm(&name);
        let place = *self.families.entry((source, family)).or_insert(self.all.len());
        if place == self.all.len() {
            let role = if is_harm { Role::Harm } else { Role::State };
            self.all.push(Variable::new(role, is_amount));
        }
        self.members.insert((source, name), (place, weight));
        Some((place, weight))
    }

    /// Learns from what changed, and tells whether a variable has another role now.
    pub fn learn(&mut self, before: &[f64], after: &[f64], interval: Interval) -> bool {
        let mut has_changed = false;
        for (place, variable) in self.all.iter_mut().enumerate() {
            let (old, new) = (value_at(before, place), value_at(after, place));
            if variable.first == ABSENT {
                variable.first = new;
            }
            if old == new || variable.role == Role::Clock {
                variable.streak = 0;
                continue;
            }
            variable.note(old, new, interval);
            let role = variable.judge().max(variable.role);
            has_changed |= role != variable.role && variable.role <= Role::Harm;
            self.wants_rest |= role != variable.role && role == Role::Tally;
            variable.role = role;
        }
        has_changed
    }

    /// Says that play has gone on from another moment.
    pub fn change_branch(&mut self) {
        self.all.iter_mut().for_each(|variable| variable.streak = 0);
    }

    fn of_role<'a>(
        &'a self,
        role: Role,
        values: &'a [f64],
    ) -> impl Iterator<Item = (usize, &'a Variable, f64)> {
        let all = self.all.iter().zip(values).enumerate();
        all.filter(move |(_, (variable, value))| variable.role == role && **value != ABSENT)
            .map(|(place, (variable, value))| (place, variable, *value))
    }

    /// What is true of the world, as one number for each variable.
    pub fn facts<'a>(&'a self, values: &'a [f64]) -> impl Iterator<Item = u64> {
        self.of_role(Role::State, values).map(|(place, _, value)| digest((place, value.to_bits())))
    }

    /// Stands for all of the [`facts`](Self::facts).
    pub fn world(&self, values: &[f64]) -> u64 {
        self.facts(values).fold(0, u64::wrapping_add)
    }

    /// Stands for what follows the inputs and has few values, such as where the crates are.
    pub fn detail(&self, values: &[f64]) -> u64 {
        let all = self.of_role(Role::Follower, values).chain(self.of_role(Role::Tally, values));
        all.filter(|(_, variable, _)| {
            variable.values.len() < MOST_REMEMBERED || !variable.is_amount
        })
        .fold(0, |sum, (place, _, value)| digest((sum, place, value.to_bits())))
    }

    /// What has been gained, less what has been lost.
    pub fn score(&self, values: &[f64]) -> f64 {
        let count = |role| -> f64 {
            let changes = self.of_role(role, values).filter(|(_, it, _)| it.first != ABSENT);
            changes.map(|(_, it, value)| ((value - it.first).abs() / it.least_change).round()).sum()
        };
        count(Role::Tally) - count(Role::Harm)
    }

    /// Whether the entities of this class are things to collect.
    pub fn is_collected(&self, class: &str) -> bool {
        let place = self.members.get(&(Source::Count, class.into()));
        place.is_some_and(|(place, _)| self.all[*place].role == Role::Tally)
    }

    pub fn has_tally(&self) -> bool {
        self.all.iter().any(|variable| variable.role == Role::Tally)
    }
}

impl Variable {
    fn new(role: Role, is_amount: bool) -> Self {
        let (values, transitions, at_rest, regions, departures) = Default::default();
        let (first, least_change, reverts, streak) = (ABSENT, f64::MAX, false, 0);
        Self {
            role,
            is_amount,
            first,
            least_change,
            values,
            transitions,
            at_rest,
            regions,
            departures,
            reverts,
            streak,
        }
    }

    fn note(&mut self, old: f64, new: f64, interval: Interval) {
        let transition = (old.to_bits(), new.to_bits());
        for value in [old, new].into_iter().filter(|value| *value != ABSENT) {
            remember(&mut self.values, value.to_bits());
        }
        if old != ABSENT && new != ABSENT {
            self.least_change = self.least_change.min((new - old).abs().max(0.01));
        }
        if interval.has_teleported {
            if self.departures.len() < MOST_REMEMBERED {
                let from = self.departures.entry(digest((transition, interval.to))).or_default();
                from.extend(interval.from.filter(|_| interval.to.is_some()));
            }
            return self.streak = 0;
        }
        if interval.is_rest && !self.at_rest.contains(&transition) {
            self.at_rest.push(transition);
        }
        self.reverts |= self.transitions.contains(&(transition.1, transition.0));
        remember(&mut self.transitions, transition);
        if let Some(region) = interval.to {
            remember(&mut self.regions, region);
            self.streak += 1;
        }
    }

    fn judge(&self) -> Role {
        let blinks = self.at_rest.iter().any(|(old, new)| self.at_rest.contains(&(*new, *old)));
        let ticks = self.at_rest.len() >= if self.role == Role::Tally { 2 } else { 3 };
        let is_widespread = self.regions.len() >= 4 && self.values.len() >= 3;
        match () {
            () if blinks || ticks => Role::Clock,
            () if self.streak >= 4 || (self.reverts && self.regions.len() >= 7) => Role::Follower,
            // The same change that takes the player from anywhere to one place is a death.
            () if self.departures.values().any(|from| from.len() >= 3) => match self.is_amount {
                true if self.regions.is_empty() => Role::Harm,
                _ if self.regions.is_empty() => Role::Follower,
                _ => self.role,
            },
            () if is_widespread && self.is_amount && !self.reverts => Role::Tally,
            () if self.role == Role::Tally && self.reverts => Role::Follower,
            () if self.regions.len() >= 12
                && self.values.len() >= 8
                && self.role == Role::State =>
            {
                Role::Follower
            }
            () if self.values.len() >= MOST_REMEMBERED && !self.regions.is_empty() => {
                if self.role == Role::State { Role::Follower } else { self.role }
            }
            () => self.role,
        }
    }
}
