use playproof_core::goal::seq;
use playproof_core::navigate::{explore, interact, look, reach, reach_point};
use playproof_protocol::{Point, Value};

use super::{at, lab, run};

const ROOMS: [&str; 5] = ["#########", "#@..#..g#", "#.#.#.###", "#a#...O.#", "#########"];

#[test]
fn reach_ends_on_what_can_be_walked_over_and_operates_nothing() {
    let played = run(lab("", &ROOMS), reach("a")).passed();
    assert_eq!((played.end(), played.outcome.steps), ((1, 3), 2));
    assert_eq!(played.belief.entity("a").unwrap().state().fields()[0], Value::Bool(false));
}

#[test]
fn reach_explores_until_it_finds_its_target() {
    assert_eq!(run(lab("", &ROOMS), reach("g")).passed().end(), (7, 1));
}

#[test]
fn reach_ends_next_to_a_door_even_an_open_one() {
    let level = || lab("", &["#######", "#@..O.#", "#######"]);
    assert_eq!(run(level(), reach("O")).passed().end(), (3, 1));
    assert_eq!(run(level(), reach_point(at(4, 1))).passed().end(), (3, 1));
}

#[test]
fn a_solid_thing_is_not_reached_across_the_corner_of_two_walls() {
    let level = lab("", &["#####", "#@###", "#.#T#", "#..##", "#####"]);
    run(level, reach("T")).unreachable();
}

#[test]
fn a_wall_is_reached_from_beside_it_but_thin_air_is_unreachable() {
    let level = || lab("", &["######", "#@... ", "######"]);
    assert_eq!(run(level(), reach_point(at(4, 0))).passed().end(), (3, 1));
    assert_eq!(
        run(level(), reach_point(at(5, 1))).unreachable(),
        "(5, 0, 1) has no ground to stand on"
    );
    for nowhere in [at(90, 90).into(), Point::new(2.0, 5.0, 1.0), Point::new(f64::NAN, 0.0, 1.0)] {
        run(level(), reach_point(nowhere)).unreachable();
    }
}

#[test]
fn a_goal_that_is_already_met_takes_no_step() {
    let level = lab("", &["####", "#@T#", "####"]);
    let goals = seq([reach("T"), reach_point(at(1, 1)), look("T"), explore()]);
    assert_eq!(run(level, goals).passed().outcome.steps, 0);
}

#[test]
fn interact_operates_once() {
    let played = run(lab("", &ROOMS), interact("a")).passed();
    assert_eq!(played.outcome.steps, 3);
    assert_eq!(played.belief.entity("a").unwrap().state().fields()[0], Value::Bool(true));
}

#[test]
fn interact_refuses_a_kind_that_nothing_operates() {
    assert_eq!(
        run(lab("", &ROOMS), interact("O")).unreachable(),
        "the game can't operate `O`, which is of kind `door`; it operates only `button`"
    );
}

#[test]
fn an_id_that_is_never_seen_gets_the_nearest_known_one() {
    assert_eq!(
        run(lab("", &["#####", "#@.F#", "#####"]), reach("finsh")).unreachable(),
        "`finsh` was never seen in all that can be reached; did you mean `Finish`?"
    );
}

#[test]
fn look_stops_as_soon_as_its_target_is_in_sight() {
    let level = lab("", &[&"#".repeat(32), &format!("#@g{}a#", ".".repeat(27)), &"#".repeat(32)]);
    assert_eq!(run(level, seq([reach("a"), look("g")])).passed().end(), (12, 1));
}

#[test]
fn look_goes_back_to_where_it_saw_something_that_cannot_be_reached() {
    let rows = ["########", "#@..  g#", "#.######", "#.....a#", "########"];
    let played = run(lab("", &rows), seq([reach("a"), look("g")])).passed();
    assert!(played.belief.entity("g").unwrap().in_sight());
    assert_eq!(played.end().0, 1);
}

#[test]
fn the_finish_is_stepped_on_only_when_it_is_the_target() {
    let level = || lab("", &["#######", "#@.F.g#", "#.###.#", "#.....#", "#######"]);
    assert!(!run(level(), seq([explore(), reach("g")])).passed().stood_on(3, 1));
    assert!(run(level(), reach("Finish")).passed().belief.won());
    assert!(run(level(), reach_point(at(3, 1))).passed().belief.won());
    assert_eq!(
        run(lab("", &["#######", "#@.F.g#", "#######"]), reach("g")).unreachable(),
        "`g`, last seen at (5, 0, 1), is cut off by `Finish` (flag, which would end the game)"
    );
}

#[test]
fn fire_is_walked_round_if_it_can_be_and_through_if_it_must() {
    let round = lab("", &["#######", "#@.*.g#", "#.....#", "#######"]);
    assert!(!run(round, reach("g")).passed().stood_on(3, 1));
    assert!(run(lab("", &["#######", "#@.*.g#", "#######"]), reach("g")).passed().stood_on(3, 1));
}

#[test]
fn a_frontier_behind_fire_waits_for_the_safe_ones() {
    let row = format!("#g{}@*{}#", ".".repeat(24), ".".repeat(3));
    let rows = [
        &"#".repeat(32),
        &row,
        &format!("{}.#", "#".repeat(30)),
        &format!("{}.....#", "#".repeat(26)),
        &"#".repeat(32),
    ];
    assert!(!run(lab("", &rows.map(String::as_str)), reach("g")).passed().stood_on(27, 1));
}
