use playproof_nav::mesh::{BadPolygon, Mesh, Obstacle, Settings};
use playproof_protocol::{Link, Point};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::{POINT_AGENT, at, floor, mesh_of};

fn joined(other: Vec<Point>) -> bool {
    let inside = at((other[0].x + other[2].x) / 2.0, (other[0].z + other[2].z) / 2.0);
    let goal = Point { y: other[0].y, ..inside };
    mesh_of(POINT_AGENT, &[floor(0.0, [0.0, 0.0, 4.0, 4.0]), other])
        .route(at(1.0, 1.0), goal)
        .is_some()
}

#[test]
fn polygons_join_despite_rounding_t_junctions_and_winding() {
    assert!(joined(floor(0.0, [4.0, 0.0, 8.0, 4.0])));
    assert!(joined(floor(0.004, [4.004, 0.003, 8.0, 3.998])));
    assert!(joined(floor(0.0, [3.996, 0.0, 8.0, 4.0])));
    assert!(joined(floor(0.0, [4.0, 1.0, 8.0, 2.0])));
    assert!(joined(floor(0.0, [4.0, 3.0, 8.0, 9.0])));
    assert!(joined(floor(0.0, [8.0, 0.0, 4.0, 4.0])));
}

#[test]
fn a_gap_a_cliff_or_a_shared_corner_joins_nothing() {
    assert!(!joined(floor(0.0, [4.05, 0.0, 8.0, 4.0])));
    assert!(!joined(floor(1.0, [4.0, 0.0, 8.0, 4.0])));
    assert!(!joined(floor(0.0, [4.0, 3.998, 8.0, 8.0])));
}

#[test]
fn unusable_polygons_are_refused_and_empty_ones_skipped() {
    let mut mesh = Mesh::new(Settings { sight: 3.0, ..POINT_AGENT });
    for bad in [f64::NAN, f64::INFINITY, 1e300] {
        assert_eq!(
            mesh.add_polygon(&floor(0.0, [0.0, 0.0, bad, 1.0])),
            Err(BadPolygon::OutOfRange)
        );
    }
    let dart = [at(0.0, 0.0), at(4.0, 0.0), at(1.0, 1.0), at(0.0, 4.0)];
    let bow_tie = [at(0.0, 0.0), at(4.0, 4.0), at(4.0, 0.0), at(0.0, 4.0)];
    assert_eq!(mesh.add_polygon(&dart), Err(BadPolygon::NotConvex));
    assert_eq!(mesh.add_polygon(&bow_tie), Err(BadPolygon::NotConvex));
    assert_eq!(mesh.add_polygon(&floor(0.0, [0.0, 0.0, 1e7, 1e7])), Err(BadPolygon::TooMuchGround));
    for count in 0..5 {
        let line: Vec<Point> = (0..count).map(|x| at(x.into(), 0.0)).collect();
        assert_eq!(mesh.add_polygon(&line), Ok(()));
    }
    assert_eq!(mesh.locate(at(0.0, 0.0)), None);
}

#[test]
fn a_point_is_placed_on_the_storey_it_stands_on() {
    let person = Settings { radius: 0.4, ..POINT_AGENT };
    let mesh =
        mesh_of(person, &[floor(0.0, [0.0, 0.0, 9.0, 9.0]), floor(3.0, [0.0, 0.0, 4.0, 4.0])]);
    let storey = |x, y| mesh.locate(Point::new(x, y, 2.0)).map(|it| it.y);
    assert_eq!([storey(2.0, -0.4), storey(2.0, 0.0), storey(2.0, 1.0)], [Some(0.0); 3]);
    assert_eq!([storey(2.0, 2.6), storey(2.0, 4.0), storey(4.3, 4.0)], [Some(3.0); 3]);
    assert_eq!([storey(40.0, 0.0), storey(f64::NAN, 0.0)], [None; 2]);
}

#[test]
fn a_soup_of_overlapping_triangles_gives_finite_routes() {
    let mut routes = 0;
    for seed in 0..150 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut point = || {
            let mut part = |n: u32| {
                f64::from(random.next_u32() % n) + f64::from(random.next_u32() % 3) * 0.002
            };
            Point::new(part(5), part(1), part(5))
        };
        let radius = [0.0, 0.2][seed as usize % 2];
        let mut mesh = Mesh::new(Settings { radius, sight: 5.0, ..POINT_AGENT });
        (0..25).for_each(|_| mesh.add_polygon(&[point(), point(), point()]).unwrap());
        mesh.add_link(&Link::new(point(), point()));
        mesh.set_obstacles(vec![
            Obstacle::solid(point(), at(0.5, 0.5)),
            Obstacle::hazard(point(), point(), 3.0, 1.0),
        ]);
        mesh.look_from(point());
        for route in [mesh.route(point(), point()), mesh.route_to_frontier(point(), None)]
            .into_iter()
            .flatten()
        {
            assert!(route.length().is_finite());
            routes += 1;
        }
    }
    assert!(routes > 50, "{routes}");
}
