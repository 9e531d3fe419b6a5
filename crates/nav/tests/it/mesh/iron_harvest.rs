//! The Iron Harvest benchmark of Harabor, Hechenberger and Jahn, with its published optimal lengths.

use std::fs;
use std::path::Path;

use playproof_nav::mesh::Settings;
use playproof_protocol::Point;

use super::{POINT_AGENT, at, mesh_of};

fn read(name: &str, skip: usize) -> Option<Vec<Vec<f64>>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus/navigation");
    let text = fs::read_to_string(folder.join(name)).ok()?;
    let numbers = |line: &str| line.split_whitespace().filter_map(|it| it.parse().ok()).collect();
    Some(text.lines().skip(skip).map(numbers).collect())
}

/// Clips the leg to each triangle, and sees whether the parts add up to the whole.
fn is_covered(triangles: &[(Vec<Point>, [f64; 4])], a: Point, b: Point) -> bool {
    let (x0, z0, x1, z1) = (a.x.min(b.x), a.z.min(b.z), a.x.max(b.x), a.z.max(b.z));
    let near =
        triangles.iter().filter(|(_, it)| it[0] <= x1 && it[1] <= z1 && it[2] >= x0 && it[3] >= z0);
    let mut parts: Vec<(f64, f64)> = near
        .filter_map(|(corners, _)| {
            let (mut from, mut to) = (0f64, 1f64);
            for index in 0..3 {
                let (p, q) = (corners[index], corners[(index + 1) % 3]);
                let inside = |r: Point| {
                    ((q.x - p.x) * (r.z - p.z) - (q.z - p.z) * (r.x - p.x)) / p.distance(q) + 1e-4
                };
                match (inside(a), inside(b)) {
                    (s, t) if s < 0.0 && t < 0.0 => return None,
                    (s, t) if s < 0.0 => from = from.max(s / (s - t)),
                    (s, t) if t < 0.0 => to = to.min(s / (s - t)),
                    _ => {}
                }
            }
            (from <= to).then_some((from, to))
        })
        .collect();
    parts.sort_by(|one, other| one.0.total_cmp(&other.0));
    parts
        .iter()
        .fold(0.0, |reached, &(from, to)| if from <= reached { to.max(reached) } else { reached })
        == 1.0
}

fn check(settings: Settings, every: usize) {
    let (Some(rows), Some(queries)) =
        (read("scene_mp_2p_01.mesh", 2), read("scene_mp_2p_01.mesh.scen", 1))
    else {
        return eprintln!("skipped: the corpus is absent");
    };
    let (vertices, faces) = rows[1..].split_at(rows[0][0] as usize);
    let corner =
        |number: &f64| at(vertices[*number as usize - 1][0], vertices[*number as usize - 1][1]);
    let walkable = faces.iter().filter(|face| face[0] == 1.0);
    let polygons: Vec<Vec<Point>> =
        walkable.map(|face| face[2..5].iter().map(corner).collect()).collect();
    let boxed = |corners: &Vec<Point>| {
        let grow = |[x0, z0, x1, z1]: [f64; 4], it: &Point| {
            [x0.min(it.x - 1e-3), z0.min(it.z - 1e-3), x1.max(it.x + 1e-3), z1.max(it.z + 1e-3)]
        };
        (corners.clone(), corners.iter().fold([f64::MAX, f64::MAX, f64::MIN, f64::MIN], grow))
    };
    let triangles: Vec<_> = polygons.iter().map(boxed).collect();
    let mesh = mesh_of(settings, &polygons);

    assert_eq!(queries.len(), 2000);
    let mut excesses = Vec::new();
    for query in queries.iter().step_by(every) {
        let (from, to, optimum) = (at(query[3], query[4]), at(query[5], query[6]), query[7]);
        let route = mesh.route(from, to).unwrap_or_else(|| panic!("no route for {query:?}"));
        assert!(route.waypoints[0].point.distance(from) < 1e-6 && route.end().distance(to) < 1e-6);
        for leg in route.waypoints.windows(2) {
            assert!(
                is_covered(&triangles, leg[0].point, leg[1].point),
                "{query:?} leaves the mesh: {leg:?}"
            );
        }
        assert!(route.length() > optimum - 1e-3, "{query:?} beats the optimum: {}", route.length());
        excesses.push((route.length() / optimum - 1.0) * 100.0);
    }
    let mean = excesses.iter().sum::<f64>() / excesses.len() as f64;
    let worst = excesses.iter().copied().fold(0.0, f64::max);
    println!(
        "{} queries, sight {}: mean {mean:.3}% over the optimum, worst {worst:.2}%",
        excesses.len(),
        settings.sight
    );
    assert!(mean < 2.0);
}

#[test]
fn every_query_has_a_path_on_the_mesh_and_they_average_within_two_percent_of_the_optimum() {
    check(POINT_AGENT, 1);
}

#[test]
fn paths_are_as_good_when_a_short_sight_cuts_the_polygons_small() {
    check(Settings { sight: 12.0, ..POINT_AGENT }, 10);
}
