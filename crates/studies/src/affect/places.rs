//! Predicted and reported change, by the squares of each level's map.

use std::collections::BTreeMap;

use playproof_protocol::Value;
use serde_json::json;

use super::plays::Playtest;
use crate::statistics::{Estimate, Sample, correlation};

/// A square with fewer windows is mostly noise.
const LEAST_WINDOWS: u64 = 5;
/// How many squares lie along the map's longer side, unless their size is given.
const USUAL_SQUARES: f64 = 10.0;

pub struct Square {
    level: String,
    place: [i64; 2],
    predicted: f64,
    reported: f64,
}

impl Square {
    pub fn picture(&self) -> serde_json::Value {
        let Self { level, place: [x, y], predicted, reported } = self;
        json!({"level": level, "x": x, "y": y, "predicted": predicted, "reported": reported})
    }
}

/// The columns of the position on the ground, and the map's longer side.
fn ground(playtest: &Playtest) -> Option<([usize; 2], f64)> {
    let axis = |name: &str| {
        let column = ["", "me.", "pos.", "position."]
            .iter()
            .find_map(|it| playtest.column(&format!("{it}{name}")))?;
        let values = || playtest.values(column).filter_map(Value::as_f64);
        let extent = values().reduce(f64::max)? - values().reduce(f64::min)?;
        extent.is_normal().then_some((column, extent))
    };
    let (across, along) = (axis("x")?, axis("z").or_else(|| axis("y"))?);
    Some(([across.0, along.0], across.1.max(along.1)))
}

/// A window lies where the player was halfway through it. Reports have no common unit, so a play's
/// changes are divided by their root mean square.
pub fn squares(playtest: &Playtest, levels: &[Vec<f64>], side: Option<f64>) -> Vec<Square> {
    let Some((axes, extent)) = ground(playtest) else { return Vec::new() };
    let (side, level) = (side.unwrap_or(extent / USUAL_SQUARES), playtest.column("level"));
    let mut all = BTreeMap::<_, [Sample; 2]>::new();
    for (play, levels) in playtest.plays.iter().zip(levels) {
        let reported = play.changes(&play.reported);
        let unit = (reported.iter().map(|it| it * it).sum::<f64>() / reported.len() as f64).sqrt();
        for ((before, last), reported) in play.windows().zip(reported) {
            let row = &play.rows[before.midpoint(last)];
            let [Some(x), Some(y)] = axes.map(|axis| row[axis].as_f64()) else { continue };
            let name =
                level.map(|it| row[it].as_str().map_or_else(|| row[it].to_string(), String::from));
            let key = (name.unwrap_or_default(), [x, y].map(|it| (it / side).floor() as i64));
            let samples = all.entry(key).or_default();
            samples[0].add(levels[last] - levels[before]);
            samples[1].add(reported / unit);
        }
    }
    let full = all.into_iter().filter(|(_, samples)| samples[0].count >= LEAST_WINDOWS);
    full.map(|((level, place), [predicted, reported])| Square {
        level,
        place,
        predicted: predicted.mean(),
        reported: reported.mean(),
    })
    .collect()
}

/// Pearson's correlation over the squares.
pub fn agreement(squares: &[Square]) -> Option<Estimate> {
    let pairs: Vec<_> = squares.iter().map(|it| (it.predicted, it.reported)).collect();
    correlation(&pairs).map(|(estimate, _)| estimate)
}
