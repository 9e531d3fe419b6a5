//! A behaviour's Q-values, and the ways to learn them.

use rustc_hash::FxHashMap;

use super::rewards::Wages;
use super::vote::{rank, vote};
use super::{Learner, Training};
use crate::Progress;
use crate::learning::{Dice, Graph};

/// An individual's world changes as its partner learns, so it must average what it meets.
const SOLO_LEARNING_RATE: f32 = 0.1;
/// How many remembered steps Dyna-Q goes over for each real one.
const REPLAYS: usize = 3;
/// The share of the episodes over which exploring falls from always to never.
const EXPLORING: f64 = 0.8;
const MOST_SWEEPS: usize = 5000;

/// One decider: the team, or one player.
struct QTable {
    /// The row of values for each of the graph's states.
    rows: Vec<u32>,
    width: usize,
    values: Vec<f32>,
}

/// What last came of a move: its reward, and the next row unless play ended.
type Outcome = (f32, Option<u32>);

impl QTable {
    fn team(graph: &Graph) -> Self {
        let states = graph.nodes.len();
        Self {
            rows: (0..states as u32).collect(),
            width: graph.width,
            values: vec![0.0; states * graph.width],
        }
    }

    /// It can't tell apart states that differ only in its partner.
    fn player(graph: &Graph, player: usize) -> Self {
        let mut numbers = FxHashMap::default();
        let rows = graph.nodes.iter().map(|node| {
            let next = numbers.len() as u32;
            *numbers.entry(node.views[player]).or_insert(next)
        });
        Self {
            rows: rows.collect(),
            width: graph.choices,
            values: vec![0.0; numbers.len() * graph.choices],
        }
    }

    #[inline]
    fn row(&self, row: u32) -> &[f32] {
        &self.values[row as usize * self.width..][..self.width]
    }

    #[inline]
    fn update(&mut self, pair: usize, (reward, next): Outcome, rate: f32, discount: f32) {
        let best = next.map_or(0.0, |next| self.row(next).iter().copied().fold(f32::MIN, f32::max));
        self.values[pair] += rate * (reward + discount * best - self.values[pair]);
    }
}

/// One table for the team, or one for each player.
pub struct Policy {
    tables: Vec<QTable>,
    /// Values closer than this share a rank.
    tie: f32,
}

impl Policy {
    /// The team's values once replaying the whole model changes none: Dyna-Q's planning, run to its end.
    pub fn planned(
        graph: &Graph,
        reward: impl Fn(usize, usize) -> f32,
        discount: f32,
        tie: f32,
        progress: Progress<'_>,
    ) -> Self {
        let mut table = QTable::team(graph);
        let open = || (0..graph.nodes.len()).rev().filter(|state| graph.is_open(*state));
        // From below, values settle in as many sweeps as the best way has turns back.
        let least = open()
            .flat_map(|state| (0..graph.width).map(move |joint| (state, joint)))
            .map(|it| reward(it.0, it.1));
        let floor = least.fold(0.0, f32::min) / (1.0 - discount);
        let mut best: Vec<f32> =
            (0..graph.nodes.len()).map(|it| if graph.is_open(it) { floor } else { 0.0 }).collect();
        for sweep in 0..MOST_SWEEPS {
            progress(format_args!("planning, sweep {sweep}"));
            let mut is_settled = true;
            for state in open() {
                let before = best[state];
                for joint in 0..graph.width {
                    let (next, reward) = (graph.edge(state, joint).0, reward(state, joint));
                    let value = reward + discount * best[next];
                    table.values[state * graph.width + joint] = value;
                    best[state] = best[state].max(if next == state {
                        reward / (1.0 - discount)
                    } else {
                        value
                    });
                }
                is_settled &= best[state] == before;
            }
            if is_settled {
                break;
            }
        }
        Self { tables: vec![table], tie }
    }

    /// Learns by playing episodes, the individuals at the same time and each for itself.
    pub fn trained(
        graph: &Graph,
        wages: &Wages,
        (is_team, tie): (bool, f32),
        training: &Training,
        dice: &mut Dice,
        progress: Progress<'_>,
    ) -> Self {
        let mut tables = if is_team {
            vec![QTable::team(graph)]
        } else {
            [0, 1].map(|it| QTable::player(graph, it)).into()
        };
        let (rate, discount) = (if is_team { 1.0 } else { SOLO_LEARNING_RATE }, training.discount);
        let replays = if training.learner == Learner::DynaQ { REPLAYS } else { 0 };
        let blank = |table: &QTable| {
            (Vec::new(), vec![None::<Outcome>; if replays > 0 { table.values.len() } else { 0 }])
        };
        let mut memories: Vec<_> = tables.iter().map(blank).collect();
        let most_steps = 64 + 2 * graph.quickest_win();
        for episode in 0..training.episodes {
            if episode % 256 == 0 {
                progress(format_args!("episode {episode} of {}", training.episodes));
            }
            let exploring = 1.0 - episode as f64 / (EXPLORING * training.episodes as f64);
            // The vote needs values off the best way too, so an exploring episode starts anywhere.
            let mut state = if dice.chance(exploring) { dice.below(graph.nodes.len()) } else { 0 };
            for _ in 0..most_steps {
                if !graph.is_open(state) {
                    break;
                }
                let mut choices = [0; 2];
                for (table, choice) in tables.iter().zip(&mut choices) {
                    *choice = if dice.chance(exploring) {
                        dice.below(table.width)
                    } else {
                        dice.best(table.row(table.rows[state]))
                    };
                }
                let joint = graph.join(choices);
                let (next, yielded) = graph.edge(state, joint);
                let paid = wages.of(joint, yielded);
                for (player, (table, (tried, outcomes))) in
                    tables.iter_mut().zip(&mut memories).enumerate()
                {
                    let pair = table.rows[state] as usize * table.width + choices[player];
                    let reward = if is_team { paid[0] + paid[1] } else { paid[player] };
                    let outcome = (reward, graph.is_open(next).then(|| table.rows[next]));
                    table.update(pair, outcome, rate, discount);
                    if replays > 0 && outcomes[pair].replace(outcome).is_none() {
                        tried.push(pair);
                    }
                    for _ in 0..replays {
                        let pair = tried[dice.below(tried.len())];
                        outcomes[pair]
                            .inspect(|outcome| table.update(pair, *outcome, rate, discount));
                    }
                }
                state = next;
            }
        }
        Self { tables, tie }
    }

    /// Each table's values in a state, and its part of a joint move.
    fn parts(
        &self,
        graph: &Graph,
        state: usize,
        joint: usize,
    ) -> impl Iterator<Item = (&[f32], usize)> {
        let choices = if self.tables.len() == 1 { [joint, 0] } else { graph.split(joint) };
        self.tables.iter().map(move |table| table.row(table.rows[state])).zip(choices)
    }

    pub fn vote(&self, graph: &Graph, state: usize, joint: usize) -> f64 {
        let ranks: Vec<_> = self
            .parts(graph, state, joint)
            .map(|(values, it)| rank(values, it, self.tie))
            .collect();
        vote(&ranks, self.tables[0].width)
    }

    pub fn best_vote(&self) -> f64 {
        vote(&vec![1; self.tables.len()], self.tables[0].width)
    }

    /// Its best play, as states and joint moves, until play ends or would repeat. Of equally good
    /// moves it takes the one that `other` likes best, so that only forced differences count.
    pub fn best_play(&self, graph: &Graph, other: &Self) -> Vec<(usize, usize)> {
        let (mut play, mut state, mut seen) = (Vec::new(), 0, vec![false; graph.nodes.len()]);
        while graph.is_open(state) && !std::mem::replace(&mut seen[state], true) {
            let is_best = |joint: &usize| {
                self.parts(graph, state, *joint)
                    .all(|(values, it)| rank(values, it, self.tie / 1000.0) == 1)
            };
            let appeal =
                |joint: usize| (!seen[graph.edge(state, joint).0], other.vote(graph, state, joint));
            let joint = (0..graph.width)
                .filter(is_best)
                .reduce(|a, b| if appeal(b) > appeal(a) { b } else { a })
                .unwrap_or(0);
            play.push((state, joint));
            state = graph.edge(state, joint).0;
        }
        play
    }
}
