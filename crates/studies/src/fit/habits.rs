//! A few numbers that tell how a level was played, read from the frames alone.

use std::collections::BTreeSet;

use playproof_core::belief::Known;
use playproof_core::episode::{Observer, Step};
use playproof_protocol::{Description, Point, Text};
use playproof_recording::Branching;

/// So many like steps in a row are a hesitation or a walk back.
const LONG_RUN: usize = 4;
const SHARES: [&str; 3] = ["standing", "retracing", "turning round"];
const COUNTS: [&str; 4] = ["steps", "places visited", "pauses", "walks back"];
const OF_ENTITIES: [&str; 3] = ["things visited", "standing by foes", "time in danger"];

#[derive(Clone, Default)]
pub struct Moment {
    pub at: Point,
    /// The values of the lens's fields.
    pub fields: Vec<Option<f64>>,
    pub is_endangered: bool,
    pub is_by_foe: bool,
    /// The harmless thing that the player stands by.
    pub beside: Option<Text>,
}

/// What is known of the plays that are fitted, and so what is looked at in a persona's.
pub struct Lens {
    pub sees_entities: bool,
    /// Places among the fields of `me`.
    pub fields: Vec<usize>,
}

/// Follows the first agent of an episode.
pub struct Habits<'a>(Branching<Moment>, &'a Lens);

impl<'a> Habits<'a> {
    pub fn new(lens: &'a Lens) -> Self {
        Self(Branching::default(), lens)
    }

    pub fn finish(mut self) -> Vec<f64> {
        self.0.settle();
        self.1.habits(self.0.settled())
    }
}

impl Lens {
    pub fn names<'a>(&self, game: &'a Description) -> Vec<&'a str> {
        let of_entities = OF_ENTITIES.into_iter().filter(|_| self.sees_entities);
        let fields = self.fields.iter().map(|it| game.agent_fields[*it].name.as_str());
        SHARES.into_iter().chain(COUNTS).chain(of_entities).chain(fields).collect()
    }

    /// In the order of their names.
    pub fn habits(&self, moments: &[Moment]) -> Vec<f64> {
        let mut cells = BTreeSet::new();
        let steps = || moments.windows(2).map(|it| (it[0].at == it[1].at, &it[1]));
        let is_old: Vec<_> =
            steps().map(|(is_still, it)| !cells.insert(it.at.cell()) && !is_still).collect();
        let is_still: Vec<_> = steps().map(|it| it.0).collect();
        let count = |has: fn(bool, &Moment) -> bool| steps().filter(|it| has(it.0, it.1)).count();
        let runs =
            |flags: &[bool]| flags.split(|flag| !flag).filter(|run| run.len() >= LONG_RUN).count();
        let turns = moments.windows(3).filter(|it| it[0].at == it[2].at && it[0].at != it[1].at);
        let share = |count: usize| count as f64 / moments.len().max(1) as f64;
        let mut counts = vec![moments.len(), cells.len(), runs(&is_still), runs(&is_old)];
        if self.sees_entities {
            let things: BTreeSet<_> = moments.iter().filter_map(|it| it.beside.as_ref()).collect();
            let by_foes = count(|is_still, it| is_still && it.is_by_foe);
            counts.extend([things.len(), by_foes, count(|_, it| it.is_endangered)]);
        }
        let old = is_old.iter().filter(|it| **it).count();
        let shares = [count(|is_still, _| is_still), old, turns.count()].map(share);
        let last = |field: usize| moments.iter().rev().find_map(|it| it.fields[field]);
        let fields = (0..self.fields.len()).map(|field| last(field).unwrap_or(0.0));
        shares.into_iter().chain(counts.into_iter().map(|it| it as f64)).chain(fields).collect()
    }

    /// For each habit, the step in which the values of these players come.
    pub fn grains(&self, players: &[Vec<f64>]) -> Vec<f64> {
        let steps = players.iter().map(|it| it[SHARES.len()]).sum::<f64>() / players.len() as f64;
        let grain = |habit: usize| {
            let mut values: Vec<_> = players.iter().map(|it| it[habit]).collect();
            values.sort_by(f64::total_cmp);
            let gaps = values.windows(2).map(|it| it[1] - it[0]).filter(|it| *it > 0.0);
            let gap = gaps.reduce(f64::min).unwrap_or(0.0);
            match habit {
                _ if habit < SHARES.len() => 1.0 / steps,
                // A wrong step costs two.
                _ if habit < players[0].len() - self.fields.len() => gap.clamp(1.0, 2.0),
                _ => gap,
            }
        };
        (0..players[0].len()).map(grain).collect()
    }
}

/// All but shares become logarithms, so that one long play doesn't outweigh the others.
pub fn evened(habits: &[f64]) -> impl Iterator<Item = f64> {
    let (shares, amounts) = habits.split_at(SHARES.len());
    shares.iter().copied().chain(amounts.iter().map(|it| it.abs().ln_1p().copysign(*it)))
}

impl Observer for Habits<'_> {
    fn step(&mut self, step: &Step<'_>) {
        let Some(agent) = step.agents.first() else { return };
        let belief = agent.belief();
        let kind = |known: &Known| &belief.description().kinds[known.kind().0];
        let is_threat = |known: &Known| {
            kind(known).hazard.is_some_and(|it| belief.distance_to(known) <= it.radius)
        };
        let is_close_foe = |known: &Known| kind(known).hazard.is_some() && belief.is_near(known);
        let is_harmless =
            |known: &&Known| kind(known).hazard.is_none() && belief.distance_to(known) <= 1.0;
        self.0.end().push(Moment {
            at: belief.position(),
            fields: self
                .1
                .fields
                .iter()
                .map(|it| belief.me().fields().get(*it)?.as_f64())
                .collect(),
            is_endangered: belief.in_sight().any(is_threat),
            is_by_foe: belief.in_sight().any(is_close_foe),
            beside: belief.in_sight().find(is_harmless).map(|known| known.id().clone()),
        });
    }

    fn saved(&mut self, id: u64) {
        self.0.saved(id);
    }

    fn restored(&mut self, id: u64) {
        self.0.restored(id);
    }

    fn forgotten(&mut self, id: u64) {
        self.0.forgotten(id);
    }
}
