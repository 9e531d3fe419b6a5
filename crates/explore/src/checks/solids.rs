//! Passing through walls, and through entities that block both before and after the step.

use playproof_core::belief::holds;
use playproof_core::navigate::known_grid;
use playproof_nav::grid::{KnownMap, Tiles};
use playproof_protocol::{Cell, Direction, Movement, Point, Text};

use super::{Stride, rounded};

/// A longer straight move than this, in cells or in steps at full speed, is taken for a teleport.
const LONGEST_DASH: i32 = 3;

#[derive(Clone, Default)]
pub struct Solids {
    /// The entities in sight that blocked at the last step.
    blockers: Vec<Blocker>,
}

#[derive(Clone, PartialEq)]
struct Blocker {
    id: Text,
    at: Point,
    size: Point,
    moves: bool,
}

impl Solids {
    pub fn step(&mut self, stride: &Stride<'_>) -> Option<String> {
        let Stride { belief, seen, from, to, .. } = *stride;
        let game = belief.description();
        let range = match game.movement {
            Movement::Mesh { speed, radius, .. } | Movement::Free { speed, radius, .. } => {
                speed * f64::from(LONGEST_DASH) + radius
            }
            _ => f64::from(LONGEST_DASH),
        };
        let blockers =
            seen.entities.iter().filter_map(|entity| {
                let (kind, at, size) = (&game.kinds[entity.kind.0], entity.position, entity.size);
                let is_close = at.distance(to) <= range + size.distance(Point::default());
                (is_close && holds(&kind.blocks, kind, belief.entity(entity.id)?))
                    .then(|| Blocker { id: entity.id.clone(), at, size, moves: kind.moves })
            });
        let before = std::mem::replace(&mut self.blockers, blockers.collect());
        let steady = || self.blockers.iter().filter(|blocker| before.contains(blocker));
        let obstacle = match (known_grid(belief), &game.movement) {
            _ if from == to => None,
            (Some(grid), _) => on_grid(grid, stride, &steady().collect::<Vec<_>>()),
            (_, Movement::Mesh { radius, .. } | Movement::Free { radius, .. }) => steady()
                .find(|it| {
                    !it.moves && from.distance(to) <= range && it.is_crossed(stride, *radius)
                })
                .map(|blocker| format!("through `{}`, which blocks", blocker.id)),
            _ => None,
        };
        Some(format!("went from {} to {}, {}", rounded(from), rounded(to), obstacle?))
    }
}

fn on_grid(grid: &KnownMap, stride: &Stride<'_>, blockers: &[&Blocker]) -> Option<String> {
    let (from, to) = (stride.from.cell(), stride.to.cell());
    let filling = |cell: Cell| match blockers.iter().find(|blocker| blocker.at.cell() == cell) {
        Some(blocker) => Some(format!("`{}`, which blocks", blocker.id)),
        None => grid.ground(cell)?.solid.then(|| "a wall".to_owned()),
    };
    // An agent that starts off the known ground may have been in a menu.
    if from == to || !grid.ground(from)?.walkable {
        return None;
    }
    if let Some(filling) = filling(to) {
        return Some(format!("into {filling}"));
    }
    let (dx, dz) = stride.push?;
    let side = Direction::ALL.into_iter().find(|it| it.offset() == (dx as i32, dz as i32))?;
    let line = std::iter::successors(Some(from), |cell| Some(cell.toward(side)));
    let length = line.clone().take(LONGEST_DASH as usize + 1).position(|cell| cell == to)?;
    let is_linked = |cell: Cell| grid.links().get(cell, to).is_some();
    if line.clone().take(length).any(is_linked) {
        return None;
    }
    line.take(length).find_map(|cell| {
        let next = cell.toward(side);
        let is_closed = |cell, side| grid.ground(cell).is_some_and(|tile| !tile.is_open_to(side));
        if is_closed(cell, side) || is_closed(next, side.opposite()) {
            return Some("across a side that is closed".to_owned());
        }
        let has_no_ground = grid.ground(next).is_some_and(|tile| !tile.walkable);
        let gap = (has_no_ground && next != to).then(|| "a blocked cell".to_owned());
        filling(next).or(gap).map(|filling| format!("through {filling}"))
    })
}

impl Blocker {
    /// Whether the agent's centre entered its core. The box of something round or turned has empty
    /// corners, so only the middle counts, unless the box is as thin as a door that faces an axis.
    fn is_crossed(&self, &Stride { from, to, .. }: &Stride<'_>, radius: f64) -> bool {
        let Self { at, size, .. } = *self;
        let is_level = |point: Point| (-0.55 * size.y..=0.25 * size.y).contains(&(point.y - at.y));
        let is_thin = size.x.max(size.z) >= 3.0 * size.x.min(size.z);
        let half = |side: f64| if is_thin { side * 0.4 } else { (side * 0.4).min(radius / 2.0) };
        let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
        for (start, end, half) in
            [(from.x - at.x, to.x - at.x, half(size.x)), (from.z - at.z, to.z - at.z, half(size.z))]
        {
            if start == end {
                leaves = if start.abs() <= half { leaves } else { -1.0 };
                continue;
            }
            let (a, b) = ((-half - start) / (end - start), (half - start) / (end - start));
            (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
        }
        // An agent that was inside already had the thing close on it.
        size != Point::default()
            && is_level(from)
            && is_level(to)
            && 0.0 < enters
            && enters <= leaves
    }
}
