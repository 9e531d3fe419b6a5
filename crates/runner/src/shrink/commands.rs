//! The ways to make a list of commands shorter. Each keeps a change only if the failure stays.

use std::ops::Range;

use playproof_recording::Commands;

use super::bench::Bench;
use super::routes::Routes;
use super::{Log, goals, held};

/// Lists up to this long are worth trying every two steps of.
const MOST_PAIRED: usize = 64;
/// How many of the commands seen may stand in for two steps.
const MOST_REPLACEMENTS: usize = 12;

/// The shortest play found that fails as `first` does.
pub fn shorten(bench: &mut Bench<'_>, first: Log) -> Log {
    let mut seen: Vec<Commands> = Vec::new();
    for commands in &first.commands {
        if seen.len() < MOST_REPLACEMENTS && !seen.contains(commands) {
            seen.push(commands.clone());
        }
    }
    let mut search = Search { bench, best: first, routes: Default::default(), seen };
    if search.bench.description.controls.is_some() {
        search.until_stuck(Search::simplify_held_keys);
    }
    search.cut_all();
    // Goals can take a way that no cutting finds, though they explore on the way and must be cut too.
    if let Some(by_goals) = goals::shortcut(search.bench, &search.best) {
        let by_commands = std::mem::replace(&mut search.best, by_goals);
        search.cut_all();
        if by_commands.size() <= search.best.size() {
            search.best = by_commands;
        }
    }
    search.until_stuck(|search| {
        search.drop_pairs();
        search.merge_pairs();
        search.cut_all();
    });
    search.wait_instead();
    search.cut_all();
    search.best
}

struct Search<'a, 'b> {
    bench: &'a mut Bench<'b>,
    best: Log,
    /// Between whole states, and between the agents' places.
    routes: [Routes; 2],
    seen: Vec<Commands>,
}

impl Search<'_, '_> {
    fn len(&self) -> usize {
        if self.bench.is_out_of_time() { 0 } else { self.best.commands.len() }
    }

    fn attempt(&mut self, commands: &[Commands]) -> bool {
        let log = self.bench.try_commands(commands).filter(|log| log.size() < self.best.size());
        log.map(|log| self.best = log).is_some()
    }

    fn replace(&mut self, steps: Range<usize>, by: &[Commands]) -> bool {
        let commands = &self.best.commands;
        self.attempt(&[&commands[..steps.start], by, &commands[steps.end..]].concat())
    }

    fn until_stuck(&mut self, round: impl Fn(&mut Self)) {
        loop {
            let size = self.best.size();
            round(self);
            if self.best.size() == size {
                return;
            }
        }
    }

    fn cut_all(&mut self) {
        self.until_stuck(Self::halve);
    }

    /// Where a step is a frame, a play is long and slow to try, so whole keys and holds go first.
    fn simplify_held_keys(&mut self) {
        for key in held::keys(&self.best.commands) {
            self.attempt(&held::without_key(&self.best.commands, &key));
        }
        let mut size = held::holds(&self.best.commands).len() / 2;
        while size > 0 && self.len() > 0 {
            let mut first = 0;
            loop {
                let holds = held::holds(&self.best.commands);
                let Some(start) = holds.get(first).filter(|_| self.len() > 0) else { break };
                let steps = start.start..holds[(first + size).min(holds.len()) - 1].end;
                let before = steps.start.checked_sub(1).map(|it| self.best.commands[it].clone());
                let held_on = before.map(|commands| vec![commands; steps.len()]);
                if !self.replace(steps.clone(), &[])
                    && !held_on.is_some_and(|it| self.replace(steps, &it))
                {
                    first += size;
                }
            }
            size /= 2;
        }
    }

    /// Delta debugging: drops stretches of half the list, then of a quarter, down to single steps.
    /// A stretch that can't go may still have a shorter way.
    fn halve(&mut self) {
        let mut size = self.len();
        while size > 0 {
            self.learn();
            let mut start = 0;
            while start < self.len() {
                let steps = start..(start + size).min(self.best.commands.len());
                if !self.replace(steps.clone(), &[]) && !self.reroute(steps) {
                    // Overlapping stretches catch what straddles a boundary.
                    start += size.div_ceil(2);
                }
            }
            size = if size <= 4 { size - 1 } else { size.div_ceil(2) }.min(self.len());
        }
    }

    fn keys(&self) -> [Vec<u64>; 2] {
        [self.best.states().collect(), self.best.places().collect()]
    }

    fn learn(&mut self) {
        for (keys, routes) in self.keys().iter().zip(&mut self.routes) {
            routes.learn(keys, &self.best.commands);
        }
    }

    /// Goes between the ends of the stretch by the shortest way seen, which removes every loop in it.
    fn reroute(&mut self, steps: Range<usize>) -> bool {
        // The last command is the one that fails, and may have no frame.
        let end = steps.end.min(self.best.commands.len() - 1);
        let keys = self.keys();
        (0..keys.len()).any(|kind| {
            let (Some(from), Some(to)) = (keys[kind].get(steps.start), keys[kind].get(end)) else {
                return false;
            };
            let route = self.routes[kind].shorter_than(*from, *to, end.saturating_sub(steps.start));
            route.is_some_and(|route| self.replace(steps.start..end, &route))
        })
    }

    /// Two steps far apart may cancel out, like a step left and a step right.
    fn drop_pairs(&mut self) {
        self.each_pair(|search, mut commands, first, _| {
            commands.remove(first);
            search.attempt(&commands)
        });
    }

    /// One command may do the work of two, like a diagonal move or a larger amount.
    fn merge_pairs(&mut self) {
        self.each_pair(|search, mut commands, first, second| {
            second <= first + 2
                && (0..search.seen.len()).any(|replacement| {
                    commands[first] = search.seen[replacement].clone();
                    search.attempt(&commands)
                })
        });
    }

    /// Gives `attempt` the commands without the second step of each pair, and the places of both.
    fn each_pair(&mut self, attempt: impl Fn(&mut Self, Vec<Commands>, usize, usize) -> bool) {
        let (mut first, mut second) = (0, 1);
        while first + 1 < self.len() {
            let reach = if self.best.commands.len() <= MOST_PAIRED { MOST_PAIRED } else { 3 };
            if second >= self.best.commands.len().min(first + reach) {
                (first, second) = (first + 1, first + 2);
                continue;
            }
            let mut commands = self.best.commands.clone();
            commands.remove(second);
            second += usize::from(!attempt(self, commands, first, second));
        }
    }

    /// Where only time has to pass, or an agent plays no part, a wait says so.
    fn wait_instead(&mut self) {
        for agent in self.bench.case.plan.parts.iter().map(|part| part.agent) {
            let sizes = std::iter::successors(Some(self.len()), |size| Some(size / 2));
            for size in sizes.take_while(|size| *size > 0) {
                let mut start = 0;
                while start < self.len() {
                    let mut commands = self.best.commands.clone();
                    commands.iter_mut().skip(start).take(size).for_each(|step| step[agent] = None);
                    if commands != self.best.commands {
                        self.attempt(&commands);
                    }
                    start += size;
                }
            }
        }
    }
}
