use std::cmp::Reverse;
use std::collections::BinaryHeap;

use playproof_protocol::{Cell, Direction, Point};
use rustc_hash::FxHashMap;

use super::Trail;
use crate::mesh::Obstacle;

/// A search stays this many nodes around where the agent has been and wants to be. That is enough to
/// hold ground that it hasn't passed, on every side.
const MARGIN: i32 = 34;
const MOST_NODES: usize = 400_000;
/// The cost of a move that is known to work, and of one that is only hoped to.
const TRIED: u64 = 10;
const UNTRIED: u64 = 12;

impl Trail {
    /// The moves, last first, to the cheapest node that is a `goal`. With `toward`, the distance
    /// from the goal to that point counts too.
    pub fn path(
        &self,
        from: Cell,
        obstacles: &[Obstacle],
        toward: Option<Point>,
        goal: impl Fn(Cell) -> bool,
    ) -> Option<(Vec<Direction>, Cell)> {
        let lure = toward.map(|point| self.node_at(point));
        let ([low, high], far) = (self.learnt.extent, lure.unwrap_or(from));
        let span =
            |axis: usize, far: i32| low[axis].min(far) - MARGIN..=high[axis].max(far) + MARGIN;
        let (columns, rows) = (span(0, far.x), span(1, far.z));
        let rest = |node: Cell| {
            lure.map_or(0, |it| {
                (u64::from(it.x.abs_diff(node.x)) + u64::from(it.z.abs_diff(node.z))) * UNTRIED
            })
        };
        let danger = |node: Cell| -> f64 {
            obstacles.iter().map(|it| it.cost_at(self.point_of(node), &self.settings)).sum()
        };
        let mut best = FxHashMap::from_iter([(from, (0, None::<(Cell, Direction)>))]);
        let mut open = BinaryHeap::from([(Reverse(0), 0, from)]);
        while let Some((_, cost, node)) = open.pop().filter(|_| best.len() < MOST_NODES) {
            if cost > best[&node].0 {
                continue;
            }
            if goal(node) {
                let back = std::iter::successors(best[&node].1, |(before, _)| best[before].1);
                return Some((back.map(|(_, side)| side).collect(), node));
            }
            for side in Direction::ALL.into_iter().take(4) {
                let Some(next) = self.after(node, side) else { continue };
                let danger = danger(next);
                if danger.is_infinite() || !columns.contains(&next.x) || !rows.contains(&next.z) {
                    continue;
                }
                let base = if self.learnt.moves.contains_key(&(node, side as u8)) {
                    TRIED
                } else {
                    UNTRIED
                };
                let cost = cost + base + (danger.min(1e9) * TRIED as f64) as u64;
                if best.get(&next).is_none_or(|(known, _)| cost < *known) {
                    best.insert(next, (cost, Some((node, side))));
                    open.push((Reverse(cost + rest(next)), cost, next));
                }
            }
        }
        None
    }
}
