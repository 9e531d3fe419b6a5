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
    source: Source,
    numbers_levels: bool,
    first: f64,
    least_change: f64,
    values: FxHashSet<u64>,
    transitions: FxHashSet<(u64, u64)>,
    at_rest: Vec<(u64, u64)>,
    regions: FxHashSet<[i64; 3]>,
    /// For each change and the place that it teleported the player to, the places that it was from.
    departures: FxHashMap<u64, FxHashSet<[i64; 3]>>,
    /// In how many regions it has changed back, other than at the press of a key as a pause does.
    reversals: FxHashSet<[i64; 3]>,
    /// In how many intervals in a row it has changed on this branch.
    streak: u32,
    /// The value of its last change, if it had never had that.
    latest_new: Option<u64>,
}

/// What the player did between two readings.
#[derive(Clone, Copy, Debug, Default)]
pub struct Interval {
    /// Whether it gave no input and stayed where it was.
    pub is_rest: bool,
    pub has_teleported: bool,
    /// Whether it pressed a key that doesn't move it.
    pub has_other_key: bool,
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
        let place = *self.families.entry((source, family)).or_insert(self.all.len());
        if place == self.all.len() {
            self.all.push(Variable::new(source, &name, is_amount));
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
                (variable.streak, variable.latest_new) = (0, None);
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

    /// Whether a change that put the player back at a start looks like a new level, not like a death.
    pub fn is_another_level(&self, before: &[f64], after: &[f64]) -> bool {
        let changed = self
            .of_role(Role::State, after)
            .filter(|(place, _, it)| *it != value_at(before, *place));
        // A level that begins again brings back what was taken, and those are values seen before.
        let mut new = changed.filter(|(_, it, value)| it.latest_new == Some(value.to_bits()));
        let first = new.next();
        first.is_some_and(|(_, it, _)| it.numbers_levels || it.source != Source::Value)
            || new.count() >= 2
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
    fn new(source: Source, name: &str, is_amount: bool) -> Self {
        let role = match source == Source::Value && is_amount {
            true if names::counts_harm(name) => Role::Harm,
            true if names::counts_gain(name) => Role::Tally,
            _ => Role::State,
        };
        let (values, transitions, at_rest, regions, departures, reversals) = Default::default();
        Self {
            role,
            is_amount,
            source,
            numbers_levels: names::numbers_levels(name),
            first: ABSENT,
            least_change: f64::MAX,
            values,
            transitions,
            at_rest,
            regions,
            departures,
            reversals,
            streak: 0,
            latest_new: None,
        }
    }

    fn note(&mut self, old: f64, new: f64, interval: Interval) {
        let transition = (old.to_bits(), new.to_bits());
        self.latest_new = Some(transition.1).filter(|new| !self.values.contains(new));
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
        let is_reversal = self.transitions.contains(&(transition.1, transition.0));
        remember(&mut self.transitions, transition);
        let Some(region) = interval.to else { return };
        remember(&mut self.regions, region);
        self.streak += u32::from(!interval.has_other_key || self.values.len() > 4);
        if is_reversal && !interval.has_other_key {
            remember(&mut self.reversals, region);
        }
    }

    fn judge(&self) -> Role {
        let blinks = self.at_rest.iter().any(|(old, new)| self.at_rest.contains(&(*new, *old)));
        let ticks = self.at_rest.len() >= if self.role == Role::Tally { 2 } else { 3 };
        let (regions, values, reversals) =
            (self.regions.len(), self.values.len(), self.reversals.len());
        // The same change that takes the player from anywhere to one place is a death.
        let is_deadly = regions == 0
            && !self.numbers_levels
            && self.departures.values().any(|from| from.len() >= 3);
        let is_one_of_many = self.source == Source::Count && self.first >= 5.0 && regions >= 1;
        let is_widespread = regions >= 3 && values >= 4;
        match self.role {
            _ if blinks || ticks => Role::Clock,
            _ if self.streak >= 4 || reversals >= 4 => Role::Follower,
            Role::Tally if reversals >= 1 => Role::Follower,
            Role::State if is_deadly && self.is_amount && self.source == Source::Value => {
                Role::Harm
            }
            Role::State if self.source == Source::Layout && regions >= 2 => Role::Follower,
            Role::State
                if (is_widespread || is_one_of_many) && self.is_amount && reversals == 0 =>
            {
                Role::Tally
            }
            Role::State
                if (regions >= 12 && values >= 8)
                    || (regions >= 1 && values >= MOST_REMEMBERED) =>
            {
                Role::Follower
            }
            role => role,
        }
    }
}
