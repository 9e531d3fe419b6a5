//! A* from portal to portal. It picks the corridor; smoothing picks the line within it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use playproof_protocol::Point;

use super::geometry::{apart, lerp};
use super::map::{Leap, Terrain};
use super::surface::Spot;

/// Where along a portal a path may cross it. Middles alone misjudge long thin triangles badly.
const CROSSINGS: [f64; 3] = [0.0, 0.5, 1.0];

/// One move of a path that isn't smoothed yet.
#[derive(Clone, Copy, Debug)]
pub(super) enum Move {
    Through(usize),
    Leap(Leap),
}

/// What a search looks for.
pub(super) struct Quest<'a> {
    /// Where on a piece the search may end, and what ending there adds to the cost.
    pub goal: &'a dyn Fn(usize) -> Option<(Point, f64)>,
    /// Whether a patch may be walked across. One that may not can still hold the goal.
    pub known: &'a dyn Fn(usize) -> bool,
    /// A point whose distance from each goal is part of that goal's cost, if there is one.
    pub toward: Option<Point>,
}

struct Node {
    spot: Spot,
    cost: f64,
    /// Its place among the best costs.
    slot: usize,
    came: Option<(usize, Move)>,
}

/// The cheapest moves from `start` to a goal, and the goal.
pub(super) fn search(
    terrain: &Terrain,
    start: Spot,
    quest: &Quest<'_>,
) -> Option<(Vec<Move>, Spot)> {
    let surface = &terrain.surface;
    let crossings = surface.portals.len() * CROSSINGS.len() * 2;
    let links = terrain.leaps.values().flatten().map(|leap| leap.link + 1).max().unwrap_or(0);
    let mut best = vec![f64::INFINITY; crossings + links + 1];
    let mut nodes = vec![Node { spot: start, cost: 0.0, slot: crossings + links, came: None }];
    // Costs are never negative, so their bits sort as they do.
    let mut open = BinaryHeap::from([Reverse((0_u64, 0_usize))]);
    let mut found: Option<(f64, usize, Spot)> = None;
    while let Some(Reverse((bound, index))) = open.pop() {
        let Node { spot, cost, slot, came } = nodes[index];
        if found.is_some_and(|(total, ..)| total <= f64::from_bits(bound)) {
            break;
        }
        if cost > best[slot] {
            continue;
        }
        let piece = &surface.pieces[spot.piece];
        let cost_to = |point: Point| cost + spot.point.distance(point) * piece.weight;
        if let Some((point, extra)) = (quest.goal)(spot.piece)
            && found.is_none_or(|(total, ..)| cost_to(point) + extra < total)
        {
            found = Some((cost_to(point) + extra, index, Spot { point, ..spot }));
        }
        if !(quest.known)(piece.patch) && came.is_some() {
            continue;
        }
        let mut offer = |spot: Spot, cost: f64, slot: usize, by: Move| {
            if cost < best[slot] {
                best[slot] = cost;
                let rest = quest.toward.map_or(0.0, |to| apart(spot.point, to));
                open.push(Reverse(((cost + rest).to_bits(), nodes.len())));
                nodes.push(Node { spot, cost, slot, came: Some((index, by)) });
            }
        };
        for &id in &piece.portals {
            let portal = &surface.portals[id];
            let next = portal.across_from(spot.piece);
            let back = matches!(came, Some((_, Move::Through(last))) if last == id);
            if back || !surface.pieces[next].is_open() {
                continue;
            }
            let first = (id * 2 + usize::from(next == portal.pieces[0])) * CROSSINGS.len();
            for (slot, share) in (first..).zip(CROSSINGS) {
                let point = lerp(portal.ends[0], portal.ends[1], share);
                offer(Spot { piece: next, point }, cost_to(point), slot, Move::Through(id));
            }
        }
        for leap in terrain.leaps.get(&spot.piece).into_iter().flatten() {
            let cost = cost_to(leap.from.point) + leap.from.point.distance(leap.to.point);
            offer(leap.to, cost, crossings + leap.link, Move::Leap(*leap));
        }
    }
    let (_, last, goal) = found?;
    let trail = std::iter::successors(nodes[last].came, |(before, _)| nodes[*before].came);
    let mut moves: Vec<Move> = trail.map(|(_, by)| by).collect();
    moves.reverse();
    Some((moves, goal))
}
