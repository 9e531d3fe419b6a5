//! Affect rules fitted to what players reported, and how well they predict other players.
//!
//! `plays` reads the traces, `candidates` lists the rules that their columns allow, `regression`
//! picks some and weighs them, and `engine` plays the written rules back for `scores` to judge.

mod candidates;
mod engine;
mod places;
mod plays;
mod regression;
mod scores;

use std::collections::BTreeSet;

use playproof_core::random::Random;
use playproof_lang::Script;
use serde_json::{Value, json};

use crate::Result;
use crate::statistics::{Estimate, Sample};
use candidates::Candidates;
pub use engine::block;
pub use plays::{Playtest, Reading};
use regression::Design;

/// With fewer, there is no telling how much players differ.
pub const LEAST_PLAYERS: usize = 3;
/// How many times the reports are shifted. A fit beats them all by luck once in 40 times.
pub const SHIFTS: usize = 39;
const FOLDS: usize = 5;
const SEED: u64 = 1;
const MOST_PLAYS_DRAWN: usize = 8;

/// The rules for one dimension, and what they are worth. A score is the balanced accuracy with which
/// a rise of the model tells the windows in which the report rose.
pub struct Fit {
    /// The lines of an `affect` block, learnt from all players.
    pub rules: Vec<String>,
    /// The score on players left out.
    pub score: Estimate,
    /// The mean score of the same fit to shifted reports.
    pub chance: f64,
    /// The best of those scores.
    pub luckiest: f64,
    /// The score of the rules to compare with, if they have this dimension.
    pub baseline: Option<Estimate>,
    /// The correlation of predicted and reported change over the squares of the map.
    pub by_place: Option<Estimate>,
    /// How many players there are.
    pub players: usize,
    /// How many windows they gave.
    pub windows: usize,
    /// The data of the report's pictures.
    pub picture: Value,
}

impl Fit {
    /// Whether it beat every shift, and its whole interval lies above chance.
    pub fn beats_chance(&self) -> bool {
        self.score.value > self.luckiest
            && self.score.interval.is_some_and(|[low, _]| low > self.chance)
    }
}

/// Fits `dimension`, unless there are too few players, or the reports rise never or always. With no
/// `baseline`, the default rules are compared. `square` is the side of the map's squares.
pub fn fit(
    playtest: &Playtest,
    dimension: &str,
    baseline: Option<&Script>,
    square: Option<f64>,
) -> Result<Option<Fit>> {
    let plays = &playtest.plays;
    let mut players = Vec::from_iter(plays.iter().map(|it| &it.player).collect::<BTreeSet<_>>());
    Random::new(SEED, 0).shuffle(&mut players);
    let place_of = |name: &String| players.iter().position(|it| *it == name).unwrap_or(0);
    let owners: Vec<_> =
        plays.iter().flat_map(|it| it.windows().map(|_| place_of(&it.player))).collect();
    let rises: Vec<_> =
        plays.iter().flat_map(|it| it.changes(&it.reported)).map(|it| it > 0.0).collect();
    if players.len() < LEAST_PLAYERS || !rises.contains(&true) || !rises.contains(&false) {
        return Ok(None);
    }
    let candidates = Candidates::of(playtest);
    let design = Design::new(&candidates.amounts, &candidates.seconds);
    let folds = FOLDS.min(players.len());
    let without =
        |fold: usize, rises: &[bool]| design.learn(rises, |window| owners[window] % folds != fold);

    let mut levels = vec![Vec::new(); plays.len()];
    for fold in 0..folds {
        let (rules, scale) = candidates.written(&without(fold, &rises), dimension);
        let script = engine::script_of(&rules)?;
        for (play, levels) in plays.iter().zip(&mut levels) {
            if place_of(&play.player) % folds == fold {
                let played = engine::levels(&script, dimension, playtest, play)?;
                *levels = played.into_iter().map(|level| level / scale).collect();
            }
        }
    }
    let score_of = |levels: &[Vec<f64>]| {
        let changes = plays.iter().zip(levels).flat_map(|(play, levels)| play.changes(levels));
        scores::with_interval(&changes.collect::<Vec<_>>(), &rises, &owners)
    };

    let mut random = Random::new(SEED, 1);
    let shifted_score = |_| {
        let (mut shifted, mut start) = (rises.clone(), 0);
        for count in plays.iter().map(|it| it.windows().count()) {
            shifted[start..start + count].rotate_left(random.below(count));
            start += count;
        }
        let models: Vec<_> = (0..folds).map(|fold| without(fold, &shifted)).collect();
        let change =
            |(window, owner): (usize, &usize)| candidates.change(&models[owner % folds], window);
        scores::balanced_accuracy(
            &owners.iter().enumerate().map(change).collect::<Vec<_>>(),
            &shifted,
        )
    };
    let shifted: Vec<_> = (0..SHIFTS).map(shifted_score).collect();

    let defaults = engine::defaults(playtest, dimension)?;
    let play_all = |script| {
        plays
            .iter()
            .map(|play| engine::levels(script, dimension, playtest, play))
            .collect::<Result<Vec<_>>>()
    };
    let baseline = baseline.or(defaults.as_ref()).map(play_all).transpose()?;
    let squares = places::squares(playtest, &levels, square);
    let drawn =
        plays.iter().zip(&levels).take(MOST_PLAYS_DRAWN).map(|(play, levels)| play.picture(levels));
    Ok(Some(Fit {
        rules: candidates.written(&design.learn(&rises, |_| true), dimension).0,
        score: score_of(&levels),
        chance: shifted.iter().copied().collect::<Sample>().mean(),
        luckiest: shifted.iter().copied().fold(0.0, f64::max),
        baseline: baseline.map(|levels| score_of(&levels)),
        by_place: places::agreement(&squares),
        players: players.len(),
        windows: rises.len(),
        picture: json!({
            "type": "fitted",
            "plays": drawn.collect::<Vec<_>>(),
            "squares": squares.iter().map(places::Square::picture).collect::<Vec<_>>(),
        }),
    }))
}
