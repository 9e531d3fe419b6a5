//! A few numbers that tell how a level was played, read from the frames alone.

use std::collections::BTreeSet;

use playproof_core::belief::Known;
use playproof_core::episode::{Observer, Step};
use playproof_protocol::{Point, Text};
use playproof_recording::Branching;

/// How many habits there are.
pub const HABITS: usize = 10;
/// So many like steps in a row are a hesitation or a walk back.
const LONG_RUN: usize = 4;

#[derive(Clone)]
struct Moment {
    at: Point,
    is_endangered: bool,
    is_by_foe: bool,
    /// The harmless thing that the player stands by.
    beside: Option<Text>,
}

/// Follows the first agent of an episode.
#[derive(Default)]
pub struct Habits(Branching<Moment>);

impl Habits {
    /// Counts are logarithms, so that one long play doesn't outweigh the others.
    pub fn finish(mut self) -> [f64; HABITS] {
        self.0.settle();
        let moments = &*self.0.settled();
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
        let log = |count: usize| (count as f64).ln_1p();
        [
            log(moments.len()),
            log(cells.len()),
            log(moments.iter().filter_map(|it| it.beside.as_ref()).collect::<BTreeSet<_>>().len()),
            log(count(|is_still, it| is_still && it.is_by_foe)),
            log(count(|_, it| it.is_endangered)),
            log(runs(&is_still)),
            log(runs(&is_old)),
            share(count(|is_still, _| is_still)),
            share(is_old.iter().filter(|it| **it).count()),
            share(turns.count()),
        ]
    }
}

impl Observer for Habits {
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
