//! Which of the game's variables tell states of the world apart, and which are noise.

use std::sync::Arc;

use playproof_core::belief::Belief;
use playproof_protocol::{Insight, Text, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::names;
use super::variable::{
    ABSENT, Interval, MOST_REMEMBERED, Role, Source, Trend, Variable, WIDELY_PLAYED,
};
use crate::key::{Detail, digest};

/// The most variables that are followed.
const MOST: usize = 4000;

/// Every variable's value at one moment. Those that were met later are absent.
pub type Values = Arc<[f64]>;

#[derive(Clone, Debug, Default)]
pub struct Variables {
    all: Vec<Variable>,
    /// For each name that the game gave: its family's place, and its weight in the family's sum.
    members: FxHashMap<(Source, Text), (usize, f64)>,
    families: FxHashMap<(Source, String), usize>,
    bands: FxHashSet<u64>,
    /// Whether a variable has become a tally since the player last rested long enough to see it tick.
    pub wants_rest: bool,
    is_widely_played: bool,
}

fn value_at(values: &[f64], place: usize) -> f64 {
    values.get(place).copied().unwrap_or(ABSENT)
}

impl Variables {
    /// Reads them all, and counts those that are in a band of values that they never were in.
    pub fn read(&mut self, belief: &Belief, insight: &Insight, setting: u64) -> (Values, u32) {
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
        self.add(&mut values, (Source::Value, "has a body".into()), body.is_some().into(), false);
        for known in belief.in_sight() {
            let (class, at) = (Text::from(names::class_of(known.id())), known.position());
            self.add(&mut values, (Source::Count, class.clone()), 1.0, true);
            if Some(at) != body {
                let place = f64::from(digest(crate::key::of_point(at)) as u16);
                self.add(&mut values, (Source::Layout, class), place, false);
            }
        }
        let mut new_bands = 0;
        for (place, (variable, value)) in self.all.iter_mut().zip(&mut values).enumerate() {
            if variable.first == ABSENT {
                variable.first = *value;
            }
            let is_few =
                variable.role != Role::Clock && variable.values.len() < MOST_REMEMBERED / 2;
            let detail = match variable.role {
                _ if is_few => Detail::Exact,
                _ if !variable.is_amount => Detail::Discrete,
                Role::Tally | Role::Harm => Detail::Fine,
                _ => Detail::Coarse,
            };
            let band = digest((place, detail.of(&Value::Float(*value))));
            // What follows the inputs, such as a menu's cursor, is new again in each setting.
            let setting = if variable.role == Role::Follower && variable.values.len() <= 12 {
                setting
            } else {
                0
            };
            new_bands += u32::from(self.bands.insert(band ^ setting));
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
    pub fn learn(
        &mut self,
        [before, after]: [&[f64]; 2],
        interval: Interval,
        trends: &mut Vec<Trend>,
    ) -> bool {
        let is_now_wide = !self.is_widely_played && interval.regions_played >= WIDELY_PLAYED;
        self.is_widely_played |= is_now_wide;
        let mut has_changed = false;
        trends.resize(self.all.len(), Trend { age: u32::MAX, streak: 0 });
        for (place, (variable, trend)) in self.all.iter_mut().zip(trends).enumerate() {
            let (old, new) = (value_at(before, place), value_at(after, place));
            if old == new || variable.role == Role::Clock {
                *trend = Trend { age: trend.age.saturating_add(1), streak: 0 };
            } else {
                variable.note(old, new, interval, trend);
            }
            if old != new || is_now_wide {
                let role = variable.judge(interval.regions_played);
                let is_noise = |role| matches!(role, Role::Follower | Role::Clock);
                has_changed |=
                    role != variable.role && !(is_noise(role) && is_noise(variable.role));
                self.wants_rest |= role != variable.role && role == Role::Tally;
                variable.role = role;
            }
        }
        has_changed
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

    /// What is true of the world, as one number for each variable, and whether a new level shows in it.
    pub fn facts<'a>(&'a self, values: &'a [f64]) -> impl Iterator<Item = (u64, bool)> {
        let told = self.of_role(Role::State, values).filter(|(_, it, value)| it.tells(*value));
        told.map(|(place, it, value)| {
            (digest((place, value.to_bits())), it.numbers_levels || it.source != Source::Value)
        })
    }

    /// Stands for the variables that number levels.
    pub fn level(&self, values: &[f64]) -> u64 {
        let told = self.of_role(Role::State, values).filter(|(_, it, value)| it.tells(*value));
        let numbers = told.filter(|(_, it, _)| it.numbers_levels && it.source == Source::Value);
        numbers.fold(0, |sum, (place, _, value)| digest((sum, place, value.to_bits())))
    }

    /// Stands for all of the [`facts`](Self::facts).
    pub fn world(&self, values: &[f64]) -> u64 {
        self.facts(values).fold(0, |sum, (fact, _)| sum.wrapping_add(fact))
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
        self.count(Role::Tally, values) - self.harm(values)
    }

    pub fn harm(&self, values: &[f64]) -> f64 {
        self.count(Role::Harm, values)
    }

    /// Whether a count of lives has gone further from where it began.
    pub fn has_lost_a_life(&self, before: &[f64], after: &[f64]) -> bool {
        let counts = self.of_role(Role::Harm, after).filter(|(_, it, _)| it.counts_lives);
        counts.into_iter().any(|(place, it, now)| {
            let then = value_at(before, place);
            let is_gift = now > then && it.first > 0.0;
            then != ABSENT && !is_gift && (now - it.first).abs() > (then - it.first).abs()
        })
    }

    /// By how many of their least steps the variables of one role have changed.
    fn count(&self, role: Role, values: &[f64]) -> f64 {
        let changes = self.of_role(role, values).filter(|(_, it, _)| it.first != ABSENT);
        changes.map(|(_, it, value)| ((value - it.first).abs() / it.least_change).round()).sum()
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
