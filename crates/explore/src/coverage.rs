//! How much of the game play has touched, on all branches together.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use playproof_core::belief::Known;
use playproof_protocol::{Cell, Description, KEYS_ACTION, Movement, Point, Polygon, Text};
use playproof_search::branch::Route;
use rustc_hash::FxHashSet;

use crate::corpus::Find;
use crate::piloted::is_piloted;
use crate::play::CheckedPlay;
use crate::{CodeCoverage, Move};
use playproof_search::key::{digest, of_point};

/// The most cells that the pictures of one seed's floors hold together.
const MOST_DRAWN: u64 = 40_000;
/// A larger polygon is an endless plain, and counts as no ground.
const MOST_ON_A_POLYGON: u64 = 4_000_000;

/// A picture of one floor of one map.
#[derive(Clone, Debug)]
pub struct Floor {
    /// The middle of the first cell of the first row.
    pub corner: Point,
    /// From north to south: `o` where the agent stood, `.` for other ground, a space for neither.
    pub rows: Vec<String>,
}

/// What play has touched.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// The cells stood on. Off a grid, a cell is a square twice as wide as the agent.
    pub cells_visited: usize,
    /// The cells of walkable ground that the game showed, if it has a map.
    pub cells_seen: Option<usize>,
    /// The width of a cell.
    pub cell_size: f64,
    /// Those cells, as far as they fit.
    pub floors: Vec<Floor>,
    /// How many entities were seen.
    pub entities_seen: usize,
    /// Those that were never within reach.
    pub unreached: BTreeSet<Text>,
    /// How many of those seen can be operated.
    pub operable: usize,
    /// Those that were never operated from within reach.
    pub unoperated: BTreeSet<Text>,
    /// How often each action was sent.
    pub actions: Vec<(Text, u64)>,
    /// How often each event happened.
    pub events: Vec<(Text, u64)>,
    /// Whether the game was won on any branch.
    pub has_won: bool,
    /// The lines of the game's own code.
    pub code: CodeCoverage,
    /// In XR, each scene's name, which is empty for the first, and what came of its interactions.
    pub interactions: Vec<(String, crate::touring::Interactions)>,
    /// In XR, the scenes that exploring ended in or before, which may offer more than is listed.
    pub unfinished_scenes: Vec<String>,
    /// In XR, the default checks that those broke.
    pub mishaps: Vec<crate::touring::Mishap>,
}

pub struct Surveyor {
    pub coverage: Coverage,
    /// The width of a cell.
    pub side: f64,
    /// The branches that first ran a line or won, and the steps spent when a line was last new.
    pub firsts: Vec<(Route, Find)>,
    pub covered_at: u64,
    visited: FxHashSet<(u64, Cell)>,
    ground: FxHashSet<(u64, Cell)>,
    polygons: FxHashSet<u64>,
    /// In the order first played.
    maps: Vec<u64>,
    entities: FxHashSet<Text>,
}

impl Surveyor {
    pub fn new(game: &Description) -> Self {
        let side = match game.movement {
            Movement::Mesh { radius, speed, .. } | Movement::Free { radius, speed, .. } => {
                if radius > 0.0 { radius * 4.0 } else { speed * 2.0 }
            }
            _ => 1.0,
        };
        // The pilot gives every key by one action, so leaving the others out is no gap.
        let actions =
            game.actions.iter().filter(|_| game.action(KEYS_ACTION).is_none() || !is_piloted(game));
        let coverage = Coverage {
            actions: actions.map(|action| (action.name.clone(), 0)).collect(),
            events: game.events.iter().map(|name| (name.clone(), 0)).collect(),
            ..Coverage::default()
        };
        let (visited, ground, polygons, entities) = Default::default();
        Self {
            coverage,
            side,
            firsts: Vec::new(),
            covered_at: 0,
            visited,
            ground,
            polygons,
            maps: Vec::new(),
            entities,
        }
    }

    pub fn cell_of(&self, point: Point) -> Cell {
        Point::new(point.x / self.side, point.y / self.side, point.z / self.side).cell()
    }

    pub fn has_sent(&self, action: &Text) -> bool {
        self.coverage.actions.iter().any(|(name, count)| name == action && *count > 0)
    }

    pub fn has_visited(&self, map: u64, cell: Cell) -> bool {
        self.visited.contains(&(map, cell))
    }

    /// Takes in the step that `last` led to, and tells whether it was onto new ground.
    pub fn step(&mut self, play: &CheckedPlay<'_>, last: &Move, spent: u64) -> bool {
        let (belief, seen, map) = (play.belief(), play.seen(), play.now.map);
        let kinds = &belief.description().kinds;
        let coverage = &mut self.coverage;
        let count = |all: &mut Vec<(Text, u64)>, name: &Text| {
            all.iter_mut().filter(|(own, _)| own == name).for_each(|(_, count)| *count += 1);
        };
        last.iter().for_each(|command| count(&mut coverage.actions, &command.action));
        belief.events().iter().for_each(|event| count(&mut coverage.events, &event.name));
        // A step at which the game broke down leaves its lines in the frame alone.
        let insight = play.now.session.frame().insight.as_ref();
        let lines = insight.map(|insight| coverage.code.add(insight)).unwrap_or_default();
        let other = (belief.won() && !coverage.has_won).then(|| "won".to_owned());
        if !lines.is_empty() {
            self.covered_at = spent;
        }
        if !lines.is_empty() || other.is_some() {
            self.firsts.push((play.now.route.clone(), Find { lines, other }));
        }
        coverage.has_won |= belief.won();
        for known in belief.in_sight() {
            if known.first_seen() == belief.step() && self.entities.insert(known.id().clone()) {
                coverage.unreached.insert(known.id().clone());
                if kinds[known.kind().0].operated_by.is_some() {
                    coverage.operable += 1;
                    coverage.unoperated.insert(known.id().clone());
                }
            }
            if belief.is_near(known) {
                coverage.unreached.remove(known.id());
            }
        }
        // What is picked up by a touch may never be seen within reach.
        if belief.description().controls.is_some() {
            let gone = seen.destroyed.iter().filter_map(|id| belief.entity(id));
            let touched = |it: &&Known| {
                belief.gap_to(it.position(), it.size()) <= Some(belief.description().reach)
            };
            gone.filter(|it| belief.has_body() && touched(it))
                .for_each(|it| _ = coverage.unreached.remove(it.id()));
        }
        if let Some(command) = last
            && let Some(known) = command.args.first().and_then(|id| belief.entity(id.as_str()?))
            && kinds[known.kind().0].operated_by.as_ref() == Some(&command.action)
            && belief.distance_to(known) <= belief.description().reach
        {
            coverage.unoperated.remove(known.id());
        }
        let walkable = seen.tiles.iter().filter(|(_, tile)| tile.walkable);
        self.ground.extend(walkable.map(|(cell, _)| (map, *cell)));
        for polygon in &seen.polygons {
            let corners: Vec<_> = polygon.corners.iter().copied().map(of_point).collect();
            if self.polygons.insert(digest((map, corners))) {
                let cells = self.cells_in(polygon);
                self.ground.extend(cells.into_iter().map(|cell| (map, cell)));
            }
        }
        self.maps.extend((!self.maps.contains(&map)).then_some(map));
        self.visited.insert((map, self.cell_of(belief.position())))
    }

    /// The cells whose middle lies on `polygon`, seen from above.
    fn cells_in(&self, Polygon { corners, .. }: &Polygon) -> Vec<Cell> {
        let cells: Vec<Cell> = corners.iter().map(|corner| self.cell_of(*corner)).collect();
        let Some((xs, zs)) = bounds(&cells).filter(|it| size(it) <= MOST_ON_A_POLYGON) else {
            return Vec::new();
        };
        let inside = |(x, z): (i32, i32)| {
            let (x, z) = (f64::from(x) * self.side, f64::from(z) * self.side);
            Some(self.cell_of(Point::new(x, height_at(corners, x, z)?, z)))
        };
        zs.flat_map(|z| xs.clone().map(move |x| (x, z))).filter_map(inside).collect()
    }

    pub fn finish(mut self, game: &Description) -> Coverage {
        match game.movement {
            Movement::Grid { .. } => self.visited.retain(|cell| self.ground.contains(cell)),
            Movement::Mesh { .. } => self.settle_on_the_mesh(),
            Movement::Free { .. } => {}
            _ => self.visited.clear(),
        }
        let has_map = matches!(game.movement, Movement::Grid { .. } | Movement::Mesh { .. });
        Coverage {
            cells_visited: self.visited.len(),
            cells_seen: has_map.then_some(self.ground.len()),
            cell_size: self.side,
            floors: self.floors(),
            entities_seen: self.entities.len(),
            ..self.coverage
        }
    }

    /// An agent's position may be well above its feet, and it may be in the air.
    fn settle_on_the_mesh(&mut self) {
        let ground_under = |&(map, cell): &(u64, Cell)| {
            let lowered = |by: i32| (map, Cell::new(cell.x, cell.y.saturating_sub(by), cell.z));
            [0, 1, -1].map(lowered).into_iter().find(|it| self.ground.contains(it))
        };
        self.visited = self.visited.iter().filter_map(ground_under).collect();
    }

    fn floors(&self) -> Vec<Floor> {
        let mut floors: BTreeMap<_, Vec<Cell>> = BTreeMap::new();
        for (map, cell) in self.ground.union(&self.visited) {
            let order = self.maps.iter().position(|it| it == map);
            floors.entry((order, *map, cell.y)).or_default().push(*cell);
        }
        let mut room = MOST_DRAWN;
        let draw = |((_, map, y), cells): ((_, u64, i32), Vec<Cell>)| {
            let area = bounds(&cells)?;
            room = room.checked_sub(size(&area))?;
            let sign = |cell| match (map, cell) {
                key if self.visited.contains(&key) => 'o',
                key if self.ground.contains(&key) => '.',
                _ => ' ',
            };
            let (xs, zs) = area;
            let [x, height, z] = [*xs.start(), y, *zs.start()].map(|it| f64::from(it) * self.side);
            let rows = zs.map(|z| xs.clone().map(|x| sign(Cell::new(x, y, z))).collect());
            Some(Floor { corner: Point::new(x, height, z), rows: rows.collect() })
        };
        floors.into_iter().filter_map(draw).collect()
    }
}

/// The columns and the rows.
type Bounds = (RangeInclusive<i32>, RangeInclusive<i32>);

fn bounds(cells: &[Cell]) -> Option<Bounds> {
    let span = |axis: fn(&Cell) -> i32| {
        Some(cells.iter().map(axis).min()?..=cells.iter().map(axis).max()?)
    };
    span(|cell| cell.x).zip(span(|cell| cell.z))
}

fn size((xs, zs): &Bounds) -> u64 {
    let length = |span: &RangeInclusive<i32>| u64::from(span.end().abs_diff(*span.start())) + 1;
    length(xs).saturating_mul(length(zs))
}

/// The height of a convex polygon at `(x, z)`, if it is there.
fn height_at(corners: &[Point], x: f64, z: f64) -> Option<f64> {
    let (first, rest) = corners.split_first()?;
    rest.windows(2).find_map(|pair| {
        let opposite = |a: &Point, b: &Point| (a.x - x) * (b.z - z) - (b.x - x) * (a.z - z);
        let (a, b, c) = (first, &pair[0], &pair[1]);
        let weights = [opposite(b, c), opposite(c, a), opposite(a, b)];
        let whole: f64 = weights.iter().sum();
        let is_inside = whole != 0.0 && weights.iter().all(|weight| weight / whole >= 0.0);
        is_inside.then(|| (weights[0] * a.y + weights[1] * b.y + weights[2] * c.y) / whole)
    })
}
