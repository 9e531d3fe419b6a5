use playproof_nav::mesh::{Mesh, Obstacle, Settings};
use playproof_protocol::{Link, Point};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::{POINT_AGENT, at, distance_to_box, floor, mesh_of, samples};

const PERSON: Settings = Settings { radius: 0.4, sight: 9.0, ..POINT_AGENT };

fn two_rooms(doorway: f64) -> Mesh {
    let passage = [10.0, 4.0, 10.2, 4.0 + doorway];
    mesh_of(
        PERSON,
        &[[0.0, 0.0, 10.0, 10.0], passage, [10.2, 0.0, 20.0, 10.0]].map(|it| floor(0.0, it)),
    )
}

#[test]
fn a_route_bends_only_at_the_corner_it_must_go_round() {
    let ell = [floor(0.0, [0.0, 0.0, 10.0, 2.0]), floor(0.0, [8.0, 2.0, 10.0, 10.0])];
    for sight in [1e6, 3.0] {
        let route = mesh_of(Settings { sight, ..POINT_AGENT }, &ell)
            .route(at(1.0, 1.0), at(9.0, 9.0))
            .unwrap();
        assert!((route.length() - 2.0 * 50f64.sqrt()).abs() < 1e-6, "{route:?}");
    }
}

#[test]
fn an_agent_fits_through_a_doorway_only_if_it_is_wider() {
    let passes = |width| two_rooms(width).route(at(1.0, 1.0), at(19.0, 1.0)).is_some();
    assert_eq!([passes(0.78), passes(0.85)], [false, true]);
    let shrunk = mesh_of(Settings { shrunk: true, ..PERSON }, &[floor(0.0, [0.0, 0.0, 9.0, 0.1])]);
    assert!(shrunk.route(at(0.0, 0.0), at(9.0, 0.0)).is_some());
}

#[test]
fn a_door_blocks_its_own_storey_until_it_goes_and_clones_keep_their_own_doors() {
    let mut mesh = two_rooms(2.0);
    mesh.add_polygon(&floor(3.0, [0.0, 0.0, 20.0, 10.0])).unwrap();
    let open = mesh.clone();
    mesh.set_obstacles(vec![Obstacle::solid(
        Point::new(10.1, 1.5, 5.0),
        Point::new(0.2, 3.0, 2.0),
    )]);
    assert_eq!(mesh.route(at(1.0, 5.0), at(19.0, 5.0)), None);
    assert_eq!(
        mesh.route(Point::new(1.0, 3.0, 5.0), Point::new(19.0, 3.0, 5.0)).unwrap().length(),
        18.0
    );
    assert_eq!(open.route(at(1.0, 5.0), at(19.0, 5.0)).unwrap().length(), 18.0);
    mesh.set_obstacles(Vec::new());
    assert!(mesh.route(at(1.0, 5.0), at(19.0, 5.0)).is_some());
}

#[test]
fn a_hazard_is_skirted_only_when_the_detour_is_cheaper() {
    let mut mesh = mesh_of(PERSON, &[floor(0.0, [0.0, 0.0, 20.0, 30.0])]);
    let mut length_with = |cost| {
        mesh.set_obstacles(vec![Obstacle::hazard(at(10.0, 10.0), at(1.0, 20.0), cost, 0.0)]);
        mesh.route(at(1.0, 5.0), at(19.0, 5.0)).unwrap().length()
    };
    assert!(length_with(1.0) < 19.0);
    assert!(length_with(50.0) > 35.0);
}

#[test]
fn a_ramp_leads_up_and_a_drop_leads_only_down() {
    let (top, bottom) = (Point::new(2.0, 3.0, 2.0), at(2.0, 7.0));
    let mut mesh =
        mesh_of(PERSON, &[floor(0.0, [0.0, 0.0, 4.0, 8.0]), floor(3.0, [0.0, 0.0, 4.0, 4.0])]);
    mesh.add_link(&Link::new(Point::new(2.0, 3.0, 4.0), at(2.0, 5.0)));
    let down = mesh.route(top, bottom).unwrap();
    assert_eq!(down.waypoints.iter().filter(|it| it.link.is_some()).count(), 1);
    assert_eq!(mesh.route(bottom, top), None);

    mesh.add_polygon(&floor(0.0, [4.0, 6.0, 14.0, 8.0])).unwrap();
    mesh.add_polygon(&floor(0.0, [12.0, 0.0, 14.0, 6.0])).unwrap();
    mesh.add_polygon(&[
        Point::new(4.0, 3.0, 0.0),
        at(12.0, 0.0),
        at(12.0, 2.0),
        Point::new(4.0, 3.0, 2.0),
    ])
    .unwrap();
    let up = mesh.route(bottom, top).unwrap();
    assert!(up.end().distance(top) < 1e-9 && up.waypoints.iter().any(|it| it.point.x > 12.0));
}

#[test]
fn a_button_on_a_thin_wall_is_approached_from_its_own_side() {
    let button = Point::new(10.2, 1.2, 1.0);
    let route = two_rooms(2.0)
        .approach(at(9.0, 1.0), (button, Point::default()), 2.0, |it| it.distance(button) < 2.0);
    assert!(route.unwrap().end().x > 10.2);
}

/// The model is a flood fill over a lattice of points, with a slightly fatter agent.
#[test]
fn among_random_boxes_routes_keep_clear_and_exist_when_a_flood_fill_says_so() {
    let (mut found, mut refused) = (0, 0);
    for seed in 0..200 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut number = |limit: u32| f64::from(random.next_u32() % (limit * 4)) / 4.0;
        let corners =
            std::iter::repeat_with(|| (number(12), number(12), number(4) + 0.25, number(2) + 0.25));
        let (from, to) = (at(0.5, 0.5), at(11.5, 11.5));
        let boxes: Vec<[f64; 4]> = (corners
            .map(|(x, z, w, d)| [x - w / 2.0, z - d / 2.0, x + w / 2.0, z + d / 2.0]))
        .filter(|it| distance_to_box(from, *it).min(distance_to_box(to, *it)) > 0.6)
        .take(14)
        .collect();
        let room = |it: Point| {
            let walls = it.x.min(it.z).min(12.0 - it.x).min(12.0 - it.z);
            boxes.iter().map(|each| distance_to_box(it, *each)).fold(walls, f64::min)
        };
        let mut mesh = mesh_of(PERSON, &[floor(0.0, [0.0, 0.0, 12.0, 12.0])]);
        let solid = |&[x0, z0, x1, z1]: &[f64; 4]| {
            Obstacle::solid(at((x0 + x1) / 2.0, (z0 + z1) / 2.0), at(x1 - x0, z1 - z0))
        };
        mesh.set_obstacles(boxes.iter().map(solid).collect());
        if let Some(route) = mesh.route(from, to) {
            assert!(samples(&route).all(|it| room(it) >= 0.4), "seed {seed}: {route:?}");
            found += 1;
        } else {
            let free =
                |&(x, z): &(i32, i32)| room(at(f64::from(x) / 10.0, f64::from(z) / 10.0)) > 0.46;
            let next = |&(x, z): &(i32, i32)| {
                [(x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)].into_iter().filter(free)
            };
            assert!(
                pathfinding::prelude::bfs(&(5, 5), next, |it| *it == (115, 115)).is_none(),
                "seed {seed}"
            );
            refused += 1;
        }
    }
    assert!(found > 30 && refused > 30, "{found} found, {refused} refused");
}
