//! The map that an agent makes for itself, from where it could and couldn't walk.
//!
//! The agent moves between the nodes of a square lattice and hopes that every move it hasn't tried
//! will work. The lattice is finer than a wall is thick to an agent of its width, so no wall can
//! hide between two nodes.

mod search;

use std::sync::Arc;

use playproof_protocol::{Cell, Direction, Point};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::mesh::Settings;

/// How often a move may end somewhere new before it is given up.
const MOST_SURPRISES: u8 = 4;

/// What one agent has found out by walking. Clones share everything until one of them changes.
#[derive(Clone, Debug)]
pub struct Trail {
    settings: Settings,
    origin: Point,
    spacing: f64,
    learnt: Arc<Learnt>,
}

/// The tables are only looked up or filtered, so hash order reaches no decision.
#[derive(Clone, Debug, Default)]
struct Learnt {
    moves: FxHashMap<(Cell, u8), Outcome>,
    /// The nodes that the agent has stood on or next to.
    passed: FxHashSet<Cell>,
    /// The squares, half of sight wide, that it has been in.
    districts: FxHashSet<Cell>,
    /// The least and greatest column and row that it has stood on.
    extent: [[i32; 2]; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Outcome {
    Led { layer: i32, surprises: u8 },
    Refused { step: u64 },
}

impl Trail {
    /// An empty map with a node at `origin`, for an agent that moves up to `speed` in a step.
    pub fn new(settings: Settings, speed: f64, origin: Point) -> Self {
        let spacing = (settings.girth() * 1.5).max(speed.min(settings.girth() * 2.0));
        Self { settings, origin, spacing, learnt: Arc::default() }
    }

    /// The distance between neighbouring nodes.
    pub fn spacing(&self) -> f64 {
        self.spacing
    }

    /// The node nearest a point. Layers are as tall as the agent.
    pub fn node_at(&self, point: Point) -> Cell {
        let index = |offset: f64, unit: f64| (offset / unit).round().clamp(-1e9, 1e9) as i32;
        Cell::new(
            index(point.x - self.origin.x, self.spacing),
            index(point.y - self.origin.y, self.settings.height()),
            index(point.z - self.origin.z, self.spacing),
        )
    }

    /// Where a node is. The height is that of its layer.
    pub fn point_of(&self, node: Cell) -> Point {
        Point::new(
            self.origin.x + f64::from(node.x) * self.spacing,
            self.origin.y + f64::from(node.y) * self.settings.height(),
            self.origin.z + f64::from(node.z) * self.spacing,
        )
    }

    /// Notes that the agent stands at a node.
    pub fn stand(&mut self, node: Cell) {
        let around = Direction::ALL.map(|side| node.toward(side));
        let district = self.district_of(node);
        if around.iter().all(|it| self.has_passed(*it)) && self.has_been_near(node) {
            return;
        }
        let learnt = Arc::make_mut(&mut self.learnt);
        learnt.passed.extend(around.into_iter().chain([node]));
        learnt.districts.insert(district);
        let [low, high] = learnt.extent;
        learnt.extent =
            [[low[0].min(node.x), low[1].min(node.z)], [high[0].max(node.x), high[1].max(node.z)]];
    }

    /// Notes that a move worked, and the layer that it ended on.
    pub fn walked(&mut self, from: Cell, side: Direction, layer: i32, step: u64) {
        let surprises = match self.learnt.moves.get(&(from, side as u8)) {
            Some(Outcome::Led { layer: before, .. }) if *before == layer => return,
            Some(Outcome::Led { surprises, .. }) => surprises + 1,
            _ => 0,
        };
        let outcome = if surprises < MOST_SURPRISES {
            Outcome::Led { layer, surprises }
        } else {
            Outcome::Refused { step }
        };
        Arc::make_mut(&mut self.learnt).moves.insert((from, side as u8), outcome);
    }

    /// Notes that a move didn't work at this step.
    pub fn refused(&mut self, from: Cell, side: Direction, step: u64) {
        Arc::make_mut(&mut self.learnt).moves.insert((from, side as u8), Outcome::Refused { step });
    }

    /// Makes the moves refused before `step` worth another try. Says whether there were any.
    pub fn forgive(&mut self, step: u64) -> bool {
        let moves = &mut Arc::make_mut(&mut self.learnt).moves;
        let before = moves.len();
        moves.retain(|_, outcome| !matches!(outcome, Outcome::Refused { step: at } if *at < step));
        moves.len() < before
    }

    /// Makes all ground worth seeing again.
    pub fn forget_survey(&mut self) {
        let learnt = Arc::make_mut(&mut self.learnt);
        learnt.passed.clear();
        learnt.districts.clear();
    }

    /// Whether the agent has stood on or next to a node, so that nothing there can be hidden.
    pub fn has_passed(&self, node: Cell) -> bool {
        self.learnt.passed.contains(&node)
    }

    /// Whether the agent has been near enough a node to see it, unless a wall was in between.
    pub fn has_been_near(&self, node: Cell) -> bool {
        self.learnt.districts.contains(&self.district_of(node))
    }

    /// Where a move is expected to end.
    pub fn after(&self, from: Cell, side: Direction) -> Option<Cell> {
        match self.learnt.moves.get(&(from, side as u8)) {
            Some(Outcome::Refused { .. }) => None,
            Some(Outcome::Led { layer, .. }) => Some(Cell { y: *layer, ..from.toward(side) }),
            None => Some(from.toward(side)),
        }
    }

    fn district_of(&self, node: Cell) -> Cell {
        let width = (self.settings.sight / 2.0 / self.spacing).clamp(1.0, 32.0) as i32;
        Cell::new(node.x.div_euclid(width), node.y, node.z.div_euclid(width))
    }
}
