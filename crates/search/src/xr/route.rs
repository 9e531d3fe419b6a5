//! A way round walls and furniture, from corner to corner of their boxes.

use playproof_core::belief::{Belief, Known};

use super::rig::{HEAD, floor, position};
use super::things::{Bounds, flag, is, is_hidden, is_over_floor, surroundings};
use crate::pilot::vector::Vector;

/// How far the middle of the body keeps from things.
pub const CLEARANCE: f64 = 0.3;
/// What ends below the first of these heights is stepped over, and what starts above the second is walked under.
const BODY: (f64, f64) = (0.35, 1.7);
const NARROWEST: f64 = 0.3;
const MOST_OBSTACLES: usize = 48;

/// What a body can't pass through, nearest to `spot` or the head first.
pub fn obstacles(belief: &Belief, spot: Vector) -> Vec<Bounds> {
    let (ground, head) = (floor(belief), position(belief, HEAD));
    let blocks = |known: &&Known| {
        let (id, it) = (known.id(), Bounds::around(known));
        let is_open = is(belief, id, "hollow") && it.size.x.min(it.size.z) > 0.5;
        it.top() > ground + BODY.0
            && it.bottom() < ground + BODY.1
            && it.size.x.max(it.size.z) >= NARROWEST
            && flag(belief, id, "solid").unwrap_or(!is_hidden(belief, id))
            && !(is_open || is(belief, id, "grabbable"))
    };
    let mut all: Vec<_> = surroundings(belief).filter(blocks).map(Bounds::around).collect();
    let detour = |it: &Bounds| it.level_gap(head) + it.level_gap(spot);
    all.sort_by(|a, b| detour(a).total_cmp(&detour(b)));
    all.truncate(MOST_OBSTACLES);
    all
}

/// Whether the line between two places goes through the box, as seen from above.
pub fn crosses(it: Bounds, from: Vector, to: Vector) -> bool {
    let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
    for axis in [|it: Vector| it.x, |it: Vector| it.z] {
        let (start, run, half) = (axis(from - it.centre), axis(to - from), axis(it.size) / 2.0);
        if run.abs() < 1e-9 {
            leaves = if start.abs() < half { leaves } else { -1.0 };
            continue;
        }
        let (a, b) = ((-half - start) / run, (half - start) / run);
        (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
    }
    enters < leaves
}

/// The places to pass from the head to `spot`, which is the last. It is the only one if no way is known.
pub fn route(belief: &Belief, spot: Vector) -> Vec<Vector> {
    let head = position(belief, HEAD);
    around(&obstacles(belief, spot), head, spot, |corner| is_over_floor(belief, corner))
}

pub fn route_length(belief: &Belief, spot: Vector) -> f64 {
    let leg = |(from, sum): (Vector, f64), to: Vector| (to, sum + (to - from).level().length());
    route(belief, spot).into_iter().fold((position(belief, HEAD), 0.0), leg).1
}

fn widened(it: Bounds, margin: f64) -> Bounds {
    Bounds { size: it.size + Vector::new(2.0, 0.0, 2.0) * margin, ..it }
}

fn around(
    all: &[Bounds],
    from: Vector,
    to: Vector,
    is_safe: impl Fn(Vector) -> bool,
) -> Vec<Vector> {
    // A way may begin or end close to a thing, or in its box.
    let room = |it: &Bounds| it.level_gap(from).min(it.level_gap(to)) * 0.7;
    let all = || all.iter().filter(|it| room(it) > 0.0);
    let blocked: Vec<_> = all().map(|it| widened(*it, room(it).min(CLEARANCE - 0.05))).collect();
    let corners = all().map(|it| widened(*it, CLEARANCE)).flat_map(|Bounds { centre, size }| {
        [(-0.5, -0.5), (-0.5, 0.5), (0.5, -0.5), (0.5, 0.5)]
            .map(|(x, z)| Vector::new(centre.x + size.x * x, to.y, centre.z + size.z * z))
    });
    let places: Vec<_> = [to, from].into_iter().chain(corners.filter(|it| is_safe(*it))).collect();
    // Dijkstra's search, from the end: for each place, its distance and the next place on the way.
    let mut best = vec![(f64::INFINITY, 0); places.len()];
    let mut open: Vec<_> = (0..places.len()).collect();
    best[0].0 = 0.0;
    while let Some(at) =
        (0..open.len()).min_by(|a, b| best[open[*a]].0.total_cmp(&best[open[*b]].0))
    {
        let here = open.remove(at);
        if here == 1 || best[here].0.is_infinite() {
            break;
        }
        for &next in &open {
            let length = best[here].0 + (places[next] - places[here]).level().length();
            if length < best[next].0
                && !blocked.iter().any(|it| crosses(*it, places[here], places[next]))
            {
                best[next] = (length, here);
            }
        }
    }
    let way = std::iter::successors(Some(best[1].1), |at| (*at != 0).then(|| best[*at].1));
    way.map(|at| places[at]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wall(x: f64, width: f64) -> Bounds {
        Bounds { centre: Vector::new(x, 1.0, -2.0), size: Vector::new(width, 2.0, 0.2) }
    }

    #[test]
    fn the_way_to_the_next_room_goes_through_the_doorway() {
        let to = Vector::new(0.0, 0.0, -4.0);
        // The doorway is from 2 to 2.8.
        let way = around(&[wall(-4.0, 12.0), wall(6.8, 8.0)], Vector::ZERO, to, |_| true);
        assert_eq!(way.len(), 3);
        assert!(way[..2].iter().all(|it| (2.25..2.55).contains(&it.x)), "{way:?}");
    }

    #[test]
    fn with_no_floor_round_a_wall_the_way_is_straight() {
        let to = Vector::new(0.0, 0.0, -4.0);
        assert_eq!(around(&[wall(0.0, 8.0)], Vector::ZERO, to, |it| it.x.abs() < 4.0), [to]);
    }
}
