use playproof_nav::grid::{Area, KnownMap, Obstacles, Router, Search};
use playproof_protocol::{Cell, Diagonals, Link, Tile};

use super::{at, drawn};

/// Floors of 20 by 20, each with stairs in the corner opposite those that arrive.
fn tower(floors: i32) -> KnownMap {
    let mut map = KnownMap::new(Diagonals::Never);
    for y in 0..floors {
        for index in 0..400 {
            map.set_tile(Cell::new(index % 20, y, index / 20), Tile::FLOOR);
        }
        let corner = if y % 2 == 0 { 19 } else { 0 };
        map.add_link(&Link::new(Cell::new(corner, y, corner), Cell::new(corner, y + 1, corner)));
    }
    map
}

#[test]
fn a_second_route_crosses_unchanged_layers_without_searching_them() {
    let (mut map, mut router, mut flat) = (tower(21), Router::default(), Search::default());
    let (bottom, top) = (at(0, 0), Cell::new(0, 20, 0));
    assert_eq!(router.path(&map, bottom, top).unwrap().cost.steps(), 20.0 * 39.0);
    router.path(&map, at(1, 1), top).unwrap();
    flat.path(&map, at(1, 1), top).unwrap();
    let warm = router.visited();
    assert!(warm * 10 < flat.visited(), "{warm} against {}", flat.visited());

    map.block(Cell::new(5, 7, 5));
    router.path(&map, at(1, 1), top).unwrap();
    assert!((warm + 1..=warm + 800).contains(&router.visited()), "one layer is searched again");
}

#[test]
fn one_router_serves_clones_that_changed_differently() {
    let (mut open, mut router) = (tower(3), Router::default());
    let mut shut = open.clone();
    open.block(Cell::new(5, 1, 5));
    shut.block(Cell::new(0, 1, 0));
    let top = Cell::new(3, 2, 3);
    assert!(router.path(&open, at(0, 0), top).is_some());
    assert!(router.path(&shut, at(0, 0), top).is_none());
}

#[test]
fn passing_obstacles_count_on_cached_layers() {
    let (map, mut router, mut obstacles) = (tower(3), Router::default(), Obstacles::default());
    let top = Cell::new(3, 2, 3);
    assert!(router.path(&obstacles.over(&map), at(0, 0), top).is_some());
    obstacles.block(Cell::new(0, 1, 1));
    obstacles.forbid(Cell::new(1, 1, 0), Cell::new(0, 1, 0));
    assert!(router.path(&obstacles.over(&map), at(0, 0), top).is_none());
    assert!(router.path(&map, at(0, 0), top).is_some());
}

#[test]
fn a_teleport_behind_the_start_beats_the_straight_walk() {
    let mut map = drawn(&[&".".repeat(40)], Diagonals::Never);
    map.add_link(&Link::new(at(0, 0), at(39, 0)));
    let mut search = Search::default();
    assert_eq!(search.path(&map, at(3, 0), at(37, 0)).unwrap().cost.steps(), 6.0);
    assert_eq!(search.path(&map, at(37, 0), at(3, 0)).unwrap().cost.steps(), 34.0);
}

#[test]
fn a_short_query_visits_few_cells_of_a_large_map() {
    let row = ".".repeat(200);
    let (map, mut search) = (drawn(&[row.as_str(); 200], Diagonals::Never), Search::default());
    search.path(&map, at(100, 100), at(103, 104)).unwrap();
    assert_eq!(search.visited(), 8);
}

/// Walls every ten columns, each with a gap every ten rows, staggered so that A* fans out.
fn baffles() -> KnownMap {
    let is_wall = |x: i32, z: i32| x % 10 == 5 && (z + x / 10 * 3) % 10 != 0;
    let row = |z| (0..200).map(|x| if is_wall(x, z) { '#' } else { '.' }).collect();
    let rows: Vec<String> = (0..200).map(row).collect();
    drawn(&rows.iter().map(String::as_str).collect::<Vec<_>>(), Diagonals::Never)
}

#[test]
fn a_quick_route_is_the_cheapest_nearby_and_at_most_half_as_long_again_afar() {
    let (map, mut router, mut flat) = (baffles(), Router::default(), Search::default());
    for (to, slack) in [(at(40, 110), 1.0), (at(199, 120), 1.5)] {
        let quick = router.quick_path_into(&map, at(0, 100), Area::at(to), |_| true).unwrap();
        let best = flat.path(&map, at(0, 100), to).unwrap();
        assert!(quick.cost.steps() <= best.cost.steps() * slack);
        assert_eq!((quick.end(), quick.cost.steps()), (to, quick.cells.len() as f64 - 1.0));
    }
    assert!(router.visited() < flat.visited(), "{} against {}", router.visited(), flat.visited());
}

#[test]
fn a_quick_route_takes_no_hazard_that_the_cheapest_avoids() {
    let (mut map, to) = (baffles(), at(199, 120));
    (90..150).for_each(|z| map.add_hazard(at(190, z), 50));
    let quick = Router::default().quick_path_into(&map, at(0, 100), Area::at(to), |_| true);
    assert!(quick.unwrap().cells.iter().all(|cell| cell.x != 190 || !(90..150).contains(&cell.z)));
}
