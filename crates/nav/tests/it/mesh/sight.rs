use playproof_nav::mesh::{Mesh, Obstacle, Settings};
use playproof_protocol::Point;

use super::{at, floor, mesh_of};

const EXPLORER: Settings = Settings { radius: 0.4, shrunk: false, sight: 6.0, knows_all: false };

/// Two long corridors, a thin wall apart and joined at their east ends.
fn hairpin() -> Mesh {
    mesh_of(
        EXPLORER,
        &[[0.0, 0.0, 20.0, 2.0], [18.0, 2.0, 20.0, 2.2], [0.0, 2.2, 20.0, 4.2]]
            .map(|it| floor(0.0, it)),
    )
}

fn explore(mesh: &mut Mesh, mut position: Point) -> Point {
    for _ in 0..200 {
        mesh.look_from(position);
        let Some(route) = mesh.route_to_frontier(position, None) else { return position };
        position = route.end();
        mesh.mark_visited(position);
    }
    panic!("exploring never ends");
}

#[test]
fn ground_that_is_too_far_or_behind_a_wall_is_unknown() {
    let mut mesh = hairpin();
    mesh.look_from(at(1.0, 1.0));
    assert!(mesh.route(at(1.0, 1.0), at(5.0, 1.0)).is_some());
    assert_eq!(mesh.route(at(1.0, 1.0), at(12.0, 1.0)), None);
    assert!(mesh.is_frontier(at(1.0, 3.0)) && !mesh.is_frontier(at(3.0, 1.0)));
}

#[test]
fn the_nearest_frontier_is_the_shortest_walk_away() {
    let mut mesh = hairpin();
    mesh.look_from(at(1.0, 1.0));
    let end = mesh.route_to_frontier(at(1.0, 1.0), None).unwrap().end();
    assert!(end.z < 2.0 && end.x > 5.0, "{end}");
}

#[test]
fn exploring_stops_at_a_door_and_goes_on_when_it_opens() {
    let mut mesh = hairpin();
    mesh.set_obstacles(vec![Obstacle::solid(
        Point::new(11.0, 1.0, 1.0),
        Point::new(0.2, 2.0, 2.0),
    )]);
    let stop = explore(&mut mesh, at(1.0, 1.0));
    assert!(stop.x < 11.0 && mesh.is_frontier(at(13.0, 1.0)));
    mesh.set_obstacles(Vec::new());
    explore(&mut mesh, stop);
    assert!(mesh.route(at(1.0, 1.0), at(1.0, 3.0)).is_some());
    assert!((0..20).all(|x| !mesh.is_frontier(at(f64::from(x) + 0.5, 3.0))));
}
