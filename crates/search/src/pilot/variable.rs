//! What one of the game's variables is, judged by where and when it changes.
//!
//! A key is picked up in one place, coins in many, a timer runs while the player rests, and the
//! direction faced flips everywhere.

use rustc_hash::{FxHashMap, FxHashSet};

use super::names;
use crate::key::digest;

/// The most values, places or transitions that are remembered of each.
pub const MOST_REMEMBERED: usize = 64;
/// Stands for a variable that isn't there.
pub const ABSENT: f64 = f64::MIN;
/// After play in so many regions, what has flipped in only a few of them is a switch.
pub const WIDELY_PLAYED: usize = 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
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

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub enum Source {
    Value,
    /// How many entities of a class there are, and where.
    Count,
    Layout,
}

/// What the player did between two readings.
#[derive(Clone, Copy, Debug, Default)]
pub struct Interval {
    /// Whether it gave no input and stayed where it was.
    pub is_rest: bool,
    pub has_teleported: bool,
    /// Whether it pressed a key that doesn't move it.
    pub has_other_key: bool,
    /// The regions in which it began and ended, if it had a body there that can move.
    pub from: Option<[i64; 3]>,
    pub to: Option<[i64; 3]>,
    /// How many regions it has been in, on all branches.
    pub regions_played: usize,
}

/// How a variable has lately changed on one branch.
#[derive(Clone, Copy, Debug)]
pub struct Trend {
    /// How many intervals of play ago it did.
    pub age: u32,
    /// In how many intervals in a row it has.
    pub streak: u32,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub role: Role,
    /// Whether a greater change in it is more of something.
    pub is_amount: bool,
    pub source: Source,
    pub numbers_levels: bool,
    pub counts_lives: bool,
    pub first: f64,
    pub least_change: f64,
    pub values: FxHashSet<u64>,
    /// The role that its name suggests.
    guess: Role,
    /// Whether it stands for all the items of a list.
    is_of_a_list: bool,
    is_busy: bool,
    /// How often it has changed back at once, as what tells of a key being down does.
    flickers: u32,
    /// Whether it has gone down, and up.
    has_gone: [bool; 2],
    transitions: FxHashSet<(u64, u64)>,
    /// The changes that have come with a teleport, as the end of a screen of defeat does.
    restarts: FxHashSet<(u64, u64)>,
    at_rest: Vec<(u64, u64)>,
    regions: FxHashSet<[i64; 3]>,
    /// Where it has changed back, other than at the press of a key as a pause does.
    reversals: FxHashSet<[i64; 3]>,
    /// For each change and the place that it teleported the player to, the places that it was from.
    departures: FxHashMap<u64, FxHashSet<[i64; 3]>>,
}

fn remember<T: Eq + std::hash::Hash>(set: &mut FxHashSet<T>, item: T) {
    if set.len() < MOST_REMEMBERED {
        set.insert(item);
    }
}

impl Variable {
    /// Whether a value tells a state of the world. One of the game's own variables comes and goes
    /// with the object that has it, which says nothing, so it counts once it has another value.
    pub fn tells(&self, value: f64) -> bool {
        value != ABSENT && (self.source != Source::Value || value != self.first)
    }

    pub fn new(source: Source, name: &str, is_amount: bool) -> Self {
        let is_amount = is_amount && !(source == Source::Value && names::names_a_mode(name));
        let guess = match source == Source::Value && is_amount {
            _ if names::is_for_show(name) => Role::Follower,
            _ if source == Source::Value && names::tells_of_motion(name) => Role::Follower,
            true if names::counts_harm(name) => Role::Harm,
            true if names::counts_gain(name) => Role::Tally,
            _ => Role::State,
        };
        let (values, transitions, at_rest, regions, departures, reversals) = Default::default();
        Self {
            role: guess,
            is_amount,
            source,
            numbers_levels: names::numbers_levels(name),
            counts_lives: names::counts_lives(name),
            first: ABSENT,
            least_change: f64::MAX,
            values,
            guess,
            is_of_a_list: names::family_of(name) != name,
            is_busy: false,
            flickers: 0,
            has_gone: [false; 2],
            transitions,
            restarts: FxHashSet::default(),
            at_rest,
            regions,
            reversals,
            departures,
        }
    }

    pub fn note(&mut self, old: f64, new: f64, interval: Interval, trend: &mut Trend) {
        let transition = (old.to_bits(), new.to_bits());
        for value in [old, new].into_iter().filter(|value| *value != ABSENT) {
            remember(&mut self.values, value.to_bits());
        }
        if old != ABSENT && new != ABSENT {
            self.least_change = self.least_change.min((new - old).abs().max(0.01));
        } else if self.source == Source::Value {
            return;
        }
        let age =
            std::mem::replace(&mut trend.age, if interval.to.is_some() { 0 } else { u32::MAX });
        if interval.has_teleported {
            remember(&mut self.restarts, transition);
            if self.departures.len() < MOST_REMEMBERED {
                let from = self.departures.entry(digest((transition, interval.to))).or_default();
                from.extend(interval.from.filter(|_| interval.to.is_some()));
            }
            return trend.streak = 0;
        }
        if interval.is_rest && !self.at_rest.contains(&transition) {
            self.at_rest.push(transition);
        }
        // Coming into being is no rise, but going again is a fall.
        self.has_gone[usize::from(new > old)] |= old != ABSENT || self.has_gone[0];
        let reverse = (transition.1, transition.0);
        let is_reversal = self.transitions.contains(&reverse) && !self.restarts.contains(&reverse);
        remember(&mut self.transitions, transition);
        trend.streak += u32::from(self.is_amount || self.values.len() > 6);
        self.is_busy |= trend.streak >= 4;
        if let Some(region) = interval.to {
            remember(&mut self.regions, region);
            if is_reversal && !interval.has_other_key {
                remember(&mut self.reversals, region);
                self.flickers += u32::from(age <= 3);
            }
        }
    }

    /// Its role, by all that is known of it.
    pub fn judge(&self, regions_played: usize) -> Role {
        let blinks = self.at_rest.iter().any(|(old, new)| self.at_rest.contains(&(*new, *old)));
        let ticks = self.at_rest.len() >= if self.role == Role::Tally { 2 } else { 3 };
        let (regions, values) = (self.regions.len(), self.values.len());
        let flips = self.is_amount && self.has_gone == [true; 2];
        let is_switch = (1..=(regions_played / 16).clamp(3, 6)).contains(&regions)
            && values <= 6
            && regions_played >= WIDELY_PLAYED;
        // The same change that takes the player from anywhere to one place is a death.
        let is_deadly = regions == 0 && self.departures.values().any(|from| from.len() >= 3);
        let is_one_of_many = self.source == Source::Count && self.first >= 5.0 && regions >= 1;
        match self.guess {
            _ if self.role == Role::Clock || blinks || ticks => Role::Clock,
            _ if self.flickers >= 2 => Role::Follower,
            Role::State
                if self.numbers_levels
                    && self.source == Source::Value
                    && values < 64
                    && !self.is_busy =>
            {
                Role::State
            }
            Role::State if flips && is_switch => Role::State,
            _ if self.is_busy || self.reversals.len() >= 4 => Role::Follower,
            Role::State if flips => Role::Follower,
            Role::State if is_deadly && self.is_amount && self.source == Source::Value => {
                Role::Harm
            }
            Role::State if self.source == Source::Layout && regions >= 2 => Role::Follower,
            Role::State if self.is_amount && (is_one_of_many || (regions >= 3 && values >= 4)) => {
                Role::Tally
            }
            // Texts in a list change whenever a coin leaves it, and its length tells of that.
            Role::State if self.is_of_a_list && regions >= 3 && values >= 4 => Role::Follower,
            // With no place to tell by, each new value may be a step on, as in a dialogue.
            Role::State if values >= if regions > 0 { 10 } else { 24 } => Role::Follower,
            role => role,
        }
    }
}
