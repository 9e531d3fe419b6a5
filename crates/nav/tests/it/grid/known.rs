use playproof_nav::grid::{Cost, KnownMap, Search, Tiles};
use playproof_protocol::{Cell, Diagonals, Link, Tile};

use super::{at, drawn};

fn length(map: &KnownMap, from: Cell, to: Cell) -> Option<f64> {
    Search::default().path(map, from, to).map(|path| path.cost.steps())
}

#[test]
fn a_cell_is_blocked_until_its_last_blocker_goes() {
    let mut map = drawn(&["..."], Diagonals::Never);
    map.block(at(1, 0));
    map.block(at(1, 0));
    map.unblock(at(1, 0));
    assert_eq!(length(&map, at(0, 0), at(2, 0)), None);
    map.unblock(at(1, 0));
    assert_eq!(length(&map, at(0, 0), at(2, 0)), Some(2.0));
}

#[test]
fn a_hazard_is_crossed_only_when_the_detour_costs_more() {
    let mut map = drawn(&["...", ".#.", "..."], Diagonals::Never);
    map.add_hazard(at(1, 0), 3);
    assert_eq!(length(&map, at(0, 0), at(2, 0)), Some(5.0));
    map.add_hazard(at(1, 0), 3);
    assert_eq!(length(&map, at(0, 0), at(2, 0)), Some(6.0));
    map.remove_hazard(at(1, 0), 3);
    assert_eq!(length(&map, at(0, 0), at(2, 0)), Some(5.0));
}

#[test]
fn frontiers_are_ranked_by_path_cost_and_not_by_straight_line() {
    let map = drawn(
        &["#######", "#..... ", "#.#####", "#.#. ##", "#...###", "#######"],
        Diagonals::Never,
    );
    let ranked = Search::default().frontiers(&map, at(3, 1), 9);
    assert_eq!(ranked, [(at(5, 1), Cost::of_steps(2)), (at(3, 3), Cost::of_steps(8))]);
}

#[test]
fn the_unseen_end_of_a_link_is_worth_one_visit() {
    let (mut map, far) = (drawn(&["###", "#.#", "###"], Diagonals::Never), Cell::new(9, 4, 9));
    map.add_link(&Link::new(at(1, 1), far));
    assert_eq!(length(&map, at(1, 1), far), Some(1.0));
    assert!(map.is_worth_a_visit(far));
    map.visit(far);
    assert!(!map.is_worth_a_visit(far));
}

#[test]
fn a_clone_keeps_what_it_knew() {
    let mut map = drawn(&[".."], Diagonals::Never);
    let earlier = map.clone();
    map.set_tile(at(1, 0), Tile::BLOCKED);
    map.add_link(&Link::new(at(0, 0), at(5, 5)));
    assert_eq!((earlier.tile(at(1, 0)), earlier.tile(at(5, 5))), (Some(Tile::FLOOR), None));
    assert!(earlier.links().is_empty());
}

#[test]
fn the_ends_of_the_coordinate_range_are_usable_and_not_adjacent() {
    let mut map = KnownMap::new(Diagonals::Always);
    let (low, high) = (at(i32::MIN, i32::MIN), at(i32::MAX, i32::MAX));
    let beside_high = at(i32::MAX - 1, i32::MAX);
    for cell in [low, high, beside_high] {
        map.set_tile(cell, Tile::FLOOR);
    }
    assert_eq!(length(&map, high, low), None);
    map.add_link(&Link::new(high, low));
    assert_eq!(length(&map, beside_high, low), Some(2.0));
}

#[test]
fn a_map_says_when_it_is_full() {
    let mut map = KnownMap::new(Diagonals::Never);
    for layer in 0..KnownMap::MOST_PAGES as i32 {
        map.set_tile(Cell::new(0, layer, 0), Tile::FLOOR);
    }
    assert!(!map.overflowed());
    map.set_tile(Cell::new(0, -1, 0), Tile::FLOOR);
    assert!(map.overflowed());
    assert_eq!(map.cells_seen(), KnownMap::MOST_PAGES);
}

#[test]
fn a_lure_favours_the_frontier_on_its_side_unless_that_is_much_further() {
    let (map, mut search) = (drawn(&[&".".repeat(21)], Diagonals::Never), Search::default());
    let mut chosen = |from| {
        let is_end = |cell: Cell, _| cell.x % 20 == 0;
        search.nearest_toward(&map, at(from, 0), at(500, 0), is_end).unwrap().end()
    };
    assert_eq!((chosen(6), chosen(4)), (at(20, 0), at(0, 0)));
}
