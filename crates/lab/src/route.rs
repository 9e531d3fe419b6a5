//! Shortest routes for monsters and walkers.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use playproof_protocol::Cell;

use crate::level::World;
use crate::state::State;
use crate::terrain::SIDES;

/// The cells after `from` on a shortest way to `to`, if there is one of at most `longest` moves.
pub(crate) fn find(
    world: &World,
    state: &State,
    from: Cell,
    to: Cell,
    longest: u32,
) -> Option<Vec<Cell>> {
    let terrain = &world.terrain;
    let left = |cell: Cell| cell.x.abs_diff(to.x) + cell.z.abs_diff(to.z);
    let mut reached = HashMap::with_capacity(64);
    reached.insert(terrain.index(from), (0, from));
    let mut open = BinaryHeap::from([Reverse((left(from), left(from), from))]);
    while let Some(Reverse((total, remaining, cell))) = open.pop() {
        if cell == to {
            let back =
                std::iter::successors(Some(to), |cell| Some(reached[&terrain.index(*cell)].1));
            let mut route: Vec<Cell> = back.take_while(|cell| *cell != from).collect();
            route.reverse();
            return Some(route);
        }
        let moves = total - remaining + 1;
        for next in SIDES.into_iter().filter_map(|side| terrain.exit(cell, side)) {
            if moves + left(next) > longest || state.is_blocked(world, next) {
                continue;
            }
            let best = reached.entry(terrain.index(next)).or_insert((u32::MAX, cell));
            if moves < best.0 {
                *best = (moves, cell);
                open.push(Reverse((moves + left(next), left(next), next)));
            }
        }
    }
    None
}
