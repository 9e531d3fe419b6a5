//! The numbers that a result carries besides its verdict, and following an episode to get them.

use std::collections::BTreeMap;

use playproof_core::belief::memory_of;
use playproof_core::episode::{Observer, Plan, Step};
use playproof_core::expr::Tracked;
use playproof_experience::diary::{Diary, Entry, Ground};
use playproof_protocol::Text;
use playproof_recording::Branching;
use serde_json::Value;

use crate::results::TestResult;

/// How many seeds of a test, or traces of a check, get pictures.
pub const MOST_PICTURED: usize = 24;

/// What was measured of one episode or trace.
#[derive(Clone, Debug, Default)]
pub struct Measured {
    /// Each measure's value.
    pub values: BTreeMap<String, f64>,
    /// The intervals of some of them.
    pub intervals: BTreeMap<String, [f64; 2]>,
    /// The data of its pictures.
    pub pictures: Vec<Value>,
}

impl Measured {
    /// The mean of each measure over several players. One that any of them lacks is left out.
    pub fn mean_of(players: impl IntoIterator<Item = Vec<(String, f64)>>) -> Self {
        let (mut sums, mut count) = (BTreeMap::<_, (f64, usize)>::new(), 0);
        for (name, value) in players.into_iter().inspect(|_| count += 1).flatten() {
            let sum = sums.entry(name).or_default();
            *sum = (sum.0 + value, sum.1 + 1);
        }
        let whole = sums.into_iter().filter(|(_, sum)| sum.1 == count);
        Self {
            values: whole.map(|(name, sum)| (name, sum.0 / count as f64)).collect(),
            ..Self::default()
        }
    }

    /// Adds it to a result.
    pub fn attach(self, result: &mut TestResult) {
        if !self.values.is_empty() {
            result.details_mut().measures = Some(serde_json::json!(self.values));
        }
        if !self.intervals.is_empty() {
            result.details_mut().intervals = Some(serde_json::json!(self.intervals));
        }
        if !self.pictures.is_empty() {
            result.details_mut().pictures = Some(self.pictures);
        }
    }
}

/// How much of an episode to measure, besides the models that it follows.
#[derive(Clone, Copy, Debug, Default)]
pub struct Detail {
    /// Whether to give the agents' own numbers at the end, and so to measure it even with no model.
    pub fields: bool,
    /// Whether to keep pictures.
    pub pictures: bool,
}

/// Follows the final branch of an episode.
pub struct Measuring {
    detail: Detail,
    steps: Branching<Sample>,
    players: Vec<Player>,
    field_names: Vec<String>,
}

#[derive(Clone)]
struct Sample {
    player: usize,
    step: u64,
    entry: Entry,
    fields: Vec<Option<f64>>,
}

#[derive(Default)]
struct Player {
    id: Text,
    diary: Diary,
    ground: Ground,
    step: u64,
    fields: Vec<Option<f64>>,
}

impl Measuring {
    /// The observer for `plan`, unless there is nothing to measure.
    pub fn of(plan: &Plan, detail: Detail) -> Option<Self> {
        let has_model = plan
            .trackers
            .iter()
            .any(|it| matches!(&it.what, Tracked::Model(it) if it.is_measure()));
        let (steps, players, field_names) = Default::default();
        (has_model || detail.fields).then_some(Self { detail, steps, players, field_names })
    }

    fn take_settled(&mut self) {
        for Sample { player, step, entry, fields } in self.steps.settled().drain(..) {
            let player = &mut self.players[player];
            player.diary.add(entry);
            (player.step, player.fields) = (step, fields);
        }
    }

    /// What it has measured.
    pub fn finish(mut self) -> Measured {
        self.steps.settle();
        self.take_settled();
        let mut measured = Measured::mean_of(self.players.iter().map(|player| {
            let fields = self.field_names.iter().zip(&player.fields);
            let fields = fields
                .filter_map(|(name, it)| Some((name.clone(), it.filter(|it| it.is_finite())?)));
            let steps = ("game.step".to_owned(), player.step as f64);
            player.diary.measures().into_iter().chain(fields).chain([steps]).collect()
        }));
        for Player { id, diary, ground, .. } in self.players.iter().filter(|_| self.detail.pictures)
        {
            measured.pictures.extend(diary.pictures(id, Some(ground)));
        }
        measured
    }
}

impl Observer for Measuring {
    fn step(&mut self, step: &Step<'_>) {
        for (player, agent) in step.agents.iter().enumerate() {
            let (belief, now) = (agent.belief(), step.frame.step);
            let game = belief.description();
            if player == self.players.len() {
                self.players.push(Player { id: belief.id().clone(), ..Player::default() });
                self.field_names =
                    game.agent_fields.iter().map(|it| format!("me.{}", it.name)).collect();
            }
            if self.detail.pictures {
                self.players[player].ground.observe(game, &step.frame.observations[agent.place()]);
            }
            let fields = belief.me().fields().iter().filter(|_| self.detail.fields);
            let entry = Entry::of(memory_of(belief), now, Some(belief.position()));
            let fields = fields.map(|it| it.as_f64()).collect();
            self.steps.end().push(Sample { player, step: now, entry, fields });
        }
        self.take_settled();
    }

    fn saved(&mut self, id: u64) {
        self.steps.saved(id);
    }

    fn restored(&mut self, id: u64) {
        self.steps.restored(id);
    }

    fn forgotten(&mut self, id: u64) {
        self.steps.forgotten(id);
    }
}
