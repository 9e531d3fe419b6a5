//! The level behind a path in a picture.

use std::collections::BTreeMap;

use playproof_protocol::{Description, Observation, Point, Text};
use serde_json::{Value, json};

use super::rounded;

/// Past these, more would not show at a picture's size.
const MOST_TILES: usize = 40_000;
const MOST_SHAPES: usize = 1000;

/// What an agent has been shown of a level, on any branch.
#[derive(Clone, Debug, Default)]
pub struct Ground {
    /// By layer, row and column: whether the tile can be walked on.
    tiles: BTreeMap<(i32, i32, i32), bool>,
    polygons: Vec<Vec<Point>>,
    /// By id: the kind, and where it was first seen.
    things: BTreeMap<Text, (Text, Point)>,
}

impl Ground {
    /// Takes in an observation.
    pub fn observe(&mut self, game: &Description, seen: &Observation) {
        for (cell, tile) in seen.tiles.iter().filter(|(_, tile)| tile.walkable || tile.solid) {
            if self.tiles.len() < MOST_TILES {
                self.tiles.insert((cell.y, cell.z, cell.x), tile.walkable);
            }
        }
        let room = MOST_SHAPES.saturating_sub(self.polygons.len());
        self.polygons.extend(seen.polygons.iter().take(room).map(|it| it.corners.clone()));
        for entity in seen.entities.iter() {
            let kind = game.kinds.get(entity.kind.0).filter(|kind| !kind.moves);
            if let Some(kind) = kind
                && self.things.len() < MOST_SHAPES
                && !self.things.contains_key(entity.id)
            {
                self.things.insert(entity.id.clone(), (kind.name.clone(), entity.position));
            }
        }
    }

    /// Points are across, down and height. Tiles come in runs: such a point, a length, and 1 for floor.
    pub(super) fn picture(&self) -> Value {
        let mut runs: Vec<[i32; 5]> = Vec::new();
        for (&(y, z, x), &is_floor) in &self.tiles {
            match runs.last_mut() {
                Some(run) if *run == [x.saturating_sub(run[3]), z, y, run[3], is_floor.into()] => {
                    run[3] += 1
                }
                _ => runs.push([x, z, y, 1, is_floor.into()]),
            }
        }
        let point = |at: &Point| [at.x, at.z, at.y].map(rounded);
        let polygons =
            self.polygons.iter().map(|it| json!(it.iter().map(point).collect::<Vec<_>>()));
        let things = self
            .things
            .iter()
            .map(|(id, (kind, at))| json!([id.as_str(), kind.as_str(), point(at)]));
        json!({"tiles": runs, "polygons": polygons.collect::<Value>(), "things": things.collect::<Value>()})
    }
}
