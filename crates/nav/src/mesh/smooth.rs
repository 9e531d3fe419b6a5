//! Turns a corridor of portals into a few straight legs.

use playproof_protocol::Point;

use super::geometry::{NOISE, apart, lerp, nearest_in, nearest_on_segment, turn};
use super::surface::{Piece, Spot, Surface};

/// How often the corridor is straightened and the string pulled again.
const PASSES: usize = 3;

/// A bend in the path, and how many of the corridor's portals lie before its piece.
#[derive(Clone, Copy)]
struct Bend {
    spot: Spot,
    passed: usize,
}

/// The points of a short path from `start` to `end`. It leaves the corridor only for `free` pieces.
pub(super) fn smooth(
    surface: &Surface,
    start: Spot,
    mut corridor: Vec<usize>,
    end: Spot,
    free: &dyn Fn(&Piece) -> bool,
) -> Vec<Point> {
    if let Some(straight) = surface.sweep(start, end.point, |it| it == end.piece, free) {
        corridor = straight;
    }
    let mut bends = pull_string(surface, start, &corridor, end);
    for _ in 0..PASSES {
        let Some(straighter) = straighten(surface, &corridor, &bends, free) else { break };
        corridor = straighter;
        bends = pull_string(surface, start, &corridor, end);
    }
    let mut points: Vec<Point> = bends.iter().map(|bend| bend.spot.point).collect();
    points.dedup_by(|a, b| a.distance(*b) < NOISE);
    points
}

/// The funnel algorithm: the shortest path that keeps to the corridor.
fn pull_string(surface: &Surface, start: Spot, corridor: &[usize], end: Spot) -> Vec<Bend> {
    let mut piece = start.piece;
    let mut gates = vec![([start.point; 2], piece)];
    for portal in corridor.iter().map(|portal| &surface.portals[*portal]) {
        let ends = portal.ends_from(piece);
        piece = portal.across_from(piece);
        gates.push((ends, piece));
    }
    gates.push(([end.point; 2], piece));

    let mut bends = vec![Bend { spot: start, passed: 0 }];
    let (mut apex, mut sides, mut next) = (start.point, [(start.point, 0); 2], 1);
    while let Some(([right, left], _)) = gates.get(next) {
        // A gate that the apex stands in has been passed, and its ends point nowhere useful.
        let open = sides.iter().all(|(side, _)| *side == apex);
        if open && apart(nearest_on_segment(*right, *left, apex), apex) < NOISE {
            next += 1;
            continue;
        }
        for (side, point, inward) in [(0, *right, 1.0), (1, *left, -1.0)] {
            let (other, other_gate) = sides[1 - side];
            if turn(apex, sides[side].0, point) * inward < 0.0 {
                continue;
            }
            if turn(apex, other, point) * inward <= 0.0 {
                sides[side] = (point, next);
            } else {
                let spot = Spot { piece: gates[other_gate].1, point: other };
                bends.push(Bend { spot, passed: other_gate.min(corridor.len()) });
                (apex, sides, next) = (other, [(other, other_gate); 2], other_gate);
                break;
            }
        }
        next += 1;
    }
    bends.push(Bend { spot: end, passed: corridor.len() });
    bends
}

/// A better corridor, if the path bends round a corner that has open ground on its other side.
fn straighten(
    surface: &Surface,
    corridor: &[usize],
    bends: &[Bend],
    free: &dyn Fn(&Piece) -> bool,
) -> Option<Vec<usize>> {
    let (mut better, mut kept) = (Vec::new(), 0);
    let mut changed = false;
    for three in bends.windows(3) {
        // The whole corner is tried first, then smaller and smaller cuts across it.
        let cut = [1.0, 0.5, 0.1].into_iter().find_map(|share| {
            let [from, to] =
                [three[0], three[2]].map(|end| along(surface, corridor, three[1], end, share));
            let (from, to) = (from.filter(|it| it.passed >= kept)?, to?);
            let portals =
                surface.sweep(from.spot, to.spot.point, |it| it == to.spot.piece, free)?;
            Some((from.passed, portals, to.passed))
        });
        if let Some((from, portals, to)) = cut {
            better.extend(corridor[kept..from].iter().chain(&portals));
            (kept, changed) = (to, true);
        }
    }
    better.extend(&corridor[kept..]);
    let mut direct: Vec<usize> = Vec::new();
    for portal in better {
        if direct.pop_if(|last| *last == portal).is_none() {
            direct.push(portal);
        }
    }
    changed.then_some(direct)
}

/// The place a `share` of the way along the leg from one bend to its neighbour.
fn along(surface: &Surface, corridor: &[usize], from: Bend, to: Bend, share: f64) -> Option<Bend> {
    if share == 1.0 {
        return Some(to);
    }
    let point = lerp(from.spot.point, to.spot.point, share);
    let (mut piece, mut passed) = (from.spot.piece, from.passed);
    while apart(nearest_in(&surface.pieces[piece].corners, point), point) > NOISE {
        if passed == to.passed {
            return None;
        }
        let (portal, then) =
            if to.passed > passed { (passed, passed + 1) } else { (passed - 1, passed - 1) };
        (piece, passed) = (surface.portals[corridor[portal]].across_from(piece), then);
    }
    Some(Bend { spot: Spot { piece, point }, passed })
}
