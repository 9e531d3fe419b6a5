//! Dropping, delaying, duplicating and reordering messages under a seed.

use std::collections::BTreeMap;

use playproof_core::random::Random;
use playproof_protocol::{AgentMessage, Fate, Text};

/// The most steps that a message may be held up.
pub const LONGEST_DELAY: u64 = 10_000;
/// The network's random stream. Test agents count theirs up from 1.
const STREAM: u64 = u64::MAX;

/// What goes wrong with the system's own messages.
#[derive(Clone, Debug, PartialEq)]
pub struct Faults {
    /// The chance of each of [`KINDS`](Self::KINDS).
    pub chances: [f64; 4],
    /// The most steps by which a delayed message or a duplicate is late.
    pub longest: u64,
    /// The only sender, receiver and performative that are hit. Empty text stands for any.
    pub only: [Text; 3],
}

impl Faults {
    /// The faults, as tests name them.
    pub const KINDS: [&str; 4] = ["drop", "delay", "duplicate", "reorder"];
    /// What [`only`](Self::only) limits, as tests name it.
    pub const LIMITS: [&str; 3] = ["from", "to", "performative"];
}

impl Default for Faults {
    fn default() -> Self {
        Self { chances: [0.0; 4], longest: 3, only: Default::default() }
    }
}

#[derive(Clone)]
pub struct Network {
    pub faults: Faults,
    random: Random,
    /// When the last delayed message from one agent to another arrives.
    held_until: BTreeMap<(Text, Text), u64>,
}

impl Network {
    pub fn new(seed: u64) -> Self {
        Self { faults: Faults::default(), random: Random::new(seed, STREAM), held_until: [].into() }
    }

    /// The fate of a message that would arrive at step `due`.
    pub fn fate(&mut self, message: &AgentMessage, due: u64) -> Fate {
        let Faults { chances, longest, only } = &self.faults;
        let names = [&message.sender, &message.receiver, &message.performative];
        let is_hit = only.iter().zip(names).all(|(only, name)| only.is_empty() || only == name);
        let [is_dropped, is_delayed, is_duplicated, is_reordered] =
            chances.map(|chance| is_hit && chance > 0.0 && self.random.fraction() < chance);
        if is_dropped {
            return Fate::default();
        }
        let mut lateness = || 1 + self.random.below(*longest as usize) as u64;
        // A delay holds up what follows on the same line, so only `reorder` changes the order.
        let line = (message.sender.clone(), message.receiver.clone());
        let mut arrival = self.held_until.get(&line).map_or(due, |held| due.max(*held));
        if is_delayed {
            arrival = arrival.max(due + lateness());
            self.held_until.insert(line, arrival);
        }
        arrival += u64::from(is_reordered);
        let duplicate = is_duplicated.then(|| arrival + lateness());
        let arrivals = [arrival].into_iter().chain(duplicate).collect();
        Fate { is_reordered, arrivals, ..Fate::default() }
    }
}
