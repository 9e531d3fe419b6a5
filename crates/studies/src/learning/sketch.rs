//! The data of a picture of a learnt level.

use std::collections::BTreeSet;

use playproof_experience::diary::rounded;
use playproof_protocol::Point;
use serde_json::{Value, json};

use super::Graph;

const MOST_PLACES: usize = 2000;

impl Graph {
    /// Where players can be, with some named paths and marks. A level that is taller than it is deep is
    /// seen from the side.
    pub fn sketch(
        &self,
        players: usize,
        paths: &[(String, Vec<Point>)],
        marks: &[(&str, Point)],
    ) -> Value {
        let places = || self.nodes.iter().flat_map(|node| &node.places[..players]);
        let extent = |axis: fn(&Point) -> f64| {
            places().map(axis).fold(f64::MIN, f64::max)
                - places().map(axis).fold(f64::MAX, f64::min)
        };
        let is_side_view = extent(|it| it.y) > extent(|it| it.z);
        let flat = |at: &Point| [at.x, if is_side_view { -at.y } else { at.z }].map(rounded);
        let distinct: BTreeSet<_> = places().map(|at| flat(at).map(f64::to_bits)).collect();
        let shown = distinct.iter().step_by(distinct.len().div_ceil(MOST_PLACES).max(1));
        let path = |(name, points): &(String, Vec<Point>)| json!({"name": name, "points": points.iter().take(MOST_PLACES).map(flat).collect::<Vec<_>>()});
        json!({
            "type": "paths",
            "side": is_side_view,
            "places": shown.map(|at| at.map(f64::from_bits)).collect::<Vec<_>>(),
            "paths": paths.iter().map(path).collect::<Value>(),
            "marks": marks.iter().map(|(name, at)| json!([name, flat(at)])).collect::<Value>(),
        })
    }
}
