//! The shortest way between two states, over the steps that were seen.

use std::collections::{BTreeMap, VecDeque};

use playproof_recording::Commands;

/// Which commands led from which state to which.
#[derive(Default)]
pub struct Routes(BTreeMap<u64, Vec<(u64, Commands)>>);

impl Routes {
    pub fn learn(&mut self, states: &[u64], commands: &[Commands]) {
        for (pair, commands) in states.windows(2).zip(commands) {
            let exits = self.0.entry(pair[0]).or_default();
            if exits.iter().all(|(to, _)| *to != pair[1]) {
                exits.push((pair[1], commands.clone()));
            }
        }
    }

    /// The shortest route, if it has fewer than `steps` steps.
    pub fn shorter_than(&self, from: u64, to: u64, steps: usize) -> Option<Vec<Commands>> {
        let mut came_by: BTreeMap<u64, (u64, &Commands)> = BTreeMap::new();
        let mut queue = VecDeque::from([(from, 0)]);
        while let Some((state, distance)) = queue.pop_front().filter(|(_, it)| *it < steps) {
            if state == to {
                let back = std::iter::successors(came_by.get(&to), |(it, _)| came_by.get(it));
                let mut route: Vec<_> = back.map(|(_, commands)| (*commands).clone()).collect();
                route.reverse();
                return Some(route);
            }
            for (next, commands) in self.0.get(&state).into_iter().flatten() {
                if *next != from && !came_by.contains_key(next) {
                    came_by.insert(*next, (state, commands));
                    queue.push_back((*next, distance + 1));
                }
            }
        }
        None
    }
}
