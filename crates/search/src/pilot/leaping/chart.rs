//! What the player's own movement has shown of a level. Places are those of its centre.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::pilot::vector::Vector;

pub type Square = [i32; 2];

const MOST_CELLS: usize = 400_000;

#[derive(Clone, Copy, Debug, Default)]
pub struct Cell {
    /// From where to where the player has stood in it.
    pub ground: Option<[f32; 2]>,
    /// Whether the player has fallen through it.
    pub is_open: bool,
    /// Whether it is on top of an entity, which may be a platform.
    pub is_on_top: bool,
    /// Whether the player has been stopped in it: going left, going right, and going up.
    pub walls: [bool; 2],
    pub has_ceiling: bool,
    deaths: u8,
    escapes: u8,
}

#[derive(Clone, Debug)]
pub struct Chart {
    pub side: f64,
    cells: FxHashMap<(i32, i32), Cell>,
    /// Where each planned jump has really ended, unless that was in a death.
    pub outcomes: FxHashMap<u64, Option<Vector>>,
    /// The rows with ground, and its height. Levels are built of tiles, so more of it is likeliest in those.
    pub floors: FxHashMap<i32, f64>,
    pub lowest: i32,
}

impl Cell {
    /// The chance of getting through it alive.
    pub fn safety(self) -> f64 {
        let escapes = f64::from(self.escapes) + 0.1;
        escapes / (escapes + f64::from(self.deaths))
    }
}

impl Chart {
    pub fn new(grain: f64) -> Self {
        let (cells, floors, outcomes) = Default::default();
        Self { side: grain / 2.0, cells, outcomes, floors, lowest: i32::MAX }
    }

    pub fn suits(&self, grain: f64) -> bool {
        self.side == grain / 2.0
    }

    /// Floors are often at round heights, so the rows begin a little off those.
    pub fn square(&self, at: Vector) -> Square {
        [(at.x / self.side).floor() as i32, (at.y / self.side + 0.37).floor() as i32]
    }

    pub fn cell(&self, square: Square) -> Cell {
        self.cells.get(&square.into()).copied().unwrap_or_default()
    }

    fn change(&mut self, square: Square, change: impl FnOnce(&mut Cell)) {
        if self.cells.len() < MOST_CELLS || self.cells.contains_key(&square.into()) {
            change(self.cells.entry(square.into()).or_default());
        }
    }

    pub fn stand(&mut self, at: Vector) {
        let (square, x) = (self.square(at), at.x as f32);
        self.change(square, |cell| {
            let [left, right] = cell.ground.unwrap_or([x, x]);
            cell.ground = Some([left.min(x), right.max(x)]);
        });
        self.floors.insert(square[1], at.y);
        self.lowest = self.lowest.min(square[1]);
    }

    /// Takes in one frame's travel.
    pub fn pass(&mut self, from: Vector, to: Vector) {
        let (start, end) = (self.square(from), self.square(to));
        for row in (end[1].saturating_add(1)..=start[1]).rev().take(8) {
            self.change([end[0], row], |cell| cell.is_open = true);
        }
        if let Some(cell) = self.cells.get_mut(&start.into()).filter(|_| start != end) {
            cell.escapes = cell.escapes.saturating_add(u8::from(cell.deaths > 0));
            cell.walls[usize::from(end[0] > start[0])] &= end[0] == start[0];
            cell.has_ceiling &= end[1] <= start[1];
        }
    }

    pub fn bump(&mut self, at: Vector, way: f64) {
        self.change(self.square(at), |cell| cell.walls[usize::from(way > 0.0)] = true);
    }

    pub fn hit_ceiling(&mut self, at: Vector) {
        self.change(self.square(at), |cell| cell.has_ceiling = true);
    }

    pub fn die(&mut self, at: Vector) {
        // What kills is wider than one cell.
        for offset in [-1.0, 0.0, 1.0] {
            let square = self.square(at + Vector::RIGHT * (offset * self.side));
            self.change(square, |cell| {
                let is_spared = offset != 0.0 && cell.ground.is_some();
                cell.deaths = cell.deaths.saturating_add(u8::from(!is_spared));
            });
        }
    }

    /// Takes in the centres and sizes of things that a `body` of this size might stand on.
    pub fn suggest(&mut self, things: &[(Vector, Vector)], body: Vector) {
        let inside: FxHashSet<Square> = things.iter().map(|(at, _)| self.square(*at)).collect();
        for (at, size) in things {
            if !inside.contains(&self.square(*at + Vector::UP * size.y)) {
                let (up, across) = ((size.y + body.y) / 2.0, size.x / 2.0);
                let [left, right] =
                    [-across, across].map(|x| self.square(*at + Vector::new(x, up, 0.0)));
                for column in (left[0]..=right[0]).take(400) {
                    self.change([column, left[1]], |cell| cell.is_on_top = true);
                }
            }
        }
    }
}
