//! Gives everyone their turn in order of time, and writes what they say.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io::{self, Write};

use playproof_core::random::Random;

use super::person::Person;

pub struct Town {
    pub agents: usize,
    pub seed: u64,
    pub fire_at: i64,
    pub until: i64,
    pub careless: f64,
}

impl Default for Town {
    fn default() -> Self {
        Self { agents: 2000, seed: 1, fire_at: 3600, until: i64::MAX, careless: 0.0 }
    }
}

impl Town {
    pub fn simulate(&self, out: &mut impl Write) -> io::Result<()> {
        let person =
            |id| Person::new(Random::new(self.seed, id as u64), self.fire_at, self.careless);
        let mut people: Vec<_> = (0..self.agents).map(person).collect();
        let mut turns: BinaryHeap<_> = (0..self.agents).map(|id| Reverse((-1_i64, id))).collect();
        while let Some(Reverse((step, id))) = turns.pop().filter(|turn| turn.0.0 <= self.until) {
            let person = &mut people[id];
            turns.extend(person.live(step).map(|next| Reverse((next, id))));
            let (sign, seconds) = (if step < 0 { "-" } else { "" }, step.abs());
            let time =
                format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
            let start = format!("{step:05}|{time}|{}|{id}|", person.kind);
            person.said.drain(..).try_for_each(|details| writeln!(out, "{start}{details}"))?;
        }
        Ok(())
    }
}
