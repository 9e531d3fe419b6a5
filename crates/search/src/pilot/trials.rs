//! Experiments: playing different inputs from one moment, to compare what comes of them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use playproof_core::belief::Belief;
use playproof_core::episode::Checkpoint;
use playproof_core::goal::{Choice, Turn};
use playproof_protocol::{Insight, Point, Text, Value};

use super::route::Playback;
use super::seek::step;
use crate::moves::Hold;

/// All that a game shows of one moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    pub(super) values: BTreeMap<Text, Value>,
    pub(super) places: BTreeMap<Text, Point>,
    body: Option<Point>,
    pub(super) is_over: bool,
}

impl Reading {
    /// What the last frame showed, with its insight if it had any.
    pub fn of(belief: &Belief) -> Self {
        let game = belief.description();
        let fields = game
            .game_fields
            .iter()
            .zip(belief.game().fields())
            .chain(game.agent_fields.iter().zip(belief.me().fields()));
        let fields = fields
            .map(|(field, value)| (Text::from(format!("{FIELD}{}", field.name)), value.clone()));
        let variables =
            belief.insight().into_iter().flat_map(|insight| insight.values.iter().cloned());
        Self {
            body: belief.has_body().then(|| belief.position()),
            values: fields.chain(variables).collect(),
            places: belief.in_sight().map(|known| (known.id().clone(), known.position())).collect(),
            is_over: belief.over(),
        }
    }

    /// The names of the variables and entities that aren't the same in `other`.
    pub(super) fn differences<'a>(&'a self, other: &'a Self) -> BTreeSet<&'a Text> {
        let values = self.values.keys().chain(other.values.keys());
        let places = self.places.keys().chain(other.places.keys());
        let values = values.filter(|name| self.values.get(*name) != other.values.get(*name));
        values.chain(places.filter(|id| self.places.get(*id) != other.places.get(*id))).collect()
    }
}

/// Begins the names of declared fields, which are no expressions of the game's.
pub const FIELD: &str = "field ";

/// What came of one list of moves: a reading as each of them ended.
#[derive(Clone, Debug, Default)]
pub struct Trial {
    pub moves: Vec<Hold>,
    pub readings: Vec<Reading>,
    pub insights: Vec<Arc<Insight>>,
}

#[derive(Clone)]
pub struct Trials {
    pub from: Checkpoint,
    pending: VecDeque<Vec<Hold>>,
    /// The trial under way, and the rest of its present move.
    playing: Option<(Trial, Playback)>,
    pub done: Vec<Trial>,
}

impl Trial {
    /// Whether a reading is taken as the move at this place ends. Only the last three get one.
    fn is_read(&self, place: usize) -> bool {
        place + 3 >= self.moves.len()
    }

    pub fn last(&self) -> Option<&Reading> {
        self.readings.last()
    }
}

impl Trials {
    pub fn new(from: Checkpoint, pending: impl IntoIterator<Item = Vec<Hold>>) -> Self {
        Self { from, pending: pending.into_iter().collect(), playing: None, done: Vec::new() }
    }

    pub fn add(&mut self, moves: Vec<Hold>) {
        self.pending.push_back(moves);
    }

    /// The next choice. There is none as each trial ends, and play is then where that ended.
    pub fn next(&mut self, turn: &mut Turn<'_>) -> Option<Choice> {
        let Some((trial, way)) = &mut self.playing else {
            let moves = self.pending.pop_front()?;
            let way = moves.first().cloned().into_iter().collect();
            self.playing = Some((Trial { moves, ..Trial::default() }, way));
            return Some(Choice::Restore(self.from.clone()));
        };
        if way.steps() == 0 || turn.belief.over() {
            let is_wanted = trial.is_read(trial.readings.len());
            trial.readings.push(if is_wanted {
                Reading::of(turn.belief)
            } else {
                Reading::default()
            });
            trial.insights.extend(turn.belief.insight().cloned());
            *way = trial.moves.get(trial.readings.len()).cloned().into_iter().collect();
        }
        match way.next().filter(|_| !turn.belief.over()) {
            Some(next) => {
                Some(step(next, way.steps() == 0 && trial.is_read(trial.readings.len()), turn))
            }
            None => {
                self.done.extend(self.playing.take().map(|(trial, _)| trial));
                None
            }
        }
    }

    pub fn is_finished(&self) -> bool {
        self.pending.is_empty() && self.playing.is_none()
    }
}
