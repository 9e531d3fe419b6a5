use playproof_core::goal::seq;
use playproof_core::navigate::{explore, interact, look, reach};

use super::{lab, run};

/// The buttons are out of sight of the doors.
const WING: [&str; 7] = [
    "###########",
    "#@..A....g#",
    "#.#########",
    "#...B.....#",
    "#.#########",
    "#....ab####",
    "###########",
];

#[test]
fn a_door_that_opened_out_of_sight_is_looked_at_again() {
    let goals = seq([explore(), interact("a"), reach("g")]);
    assert_eq!(run(lab("a,A", &WING), goals).passed().end(), (9, 1));
}

#[test]
fn explore_goes_through_doors_that_opened_since_the_last_explore() {
    let played = run(lab("a,A", &WING), seq([explore(), interact("a"), explore()])).passed();
    assert!(played.belief.entity("g").is_some());
}

#[test]
fn before_giving_up_the_agent_has_seen_every_closed_door_again() {
    let played = run(lab("", &WING), seq([explore(), interact("a"), reach("vault")]));
    assert_eq!(
        played.unreachable(),
        "`vault` was never seen in all that can be reached; the rest is cut off by `A` (door) and `B` (door)"
    );
    let pressed = played.belief.entity("a").unwrap().changed_at();
    for door in ["A", "B"] {
        assert!(played.belief.entity(door).unwrap().last_seen() > pressed);
    }
}

#[test]
fn a_door_that_shut_out_of_sight_is_named_as_the_cause() {
    let goals = seq([interact("a"), reach("g"), interact("a"), reach("g")]);
    assert_eq!(
        run(lab("a,A", &WING), goals).unreachable(),
        "`g`, last seen at (9, 0, 1), is cut off by `A` (door)"
    );
}

#[test]
fn a_known_target_is_sought_through_the_door_that_leads_to_it() {
    let goals = [interact("a"), reach("g"), interact("a"), look("A"), interact("a")];
    let before = run(lab("a,A", &WING), seq(goals.clone())).passed().outcome.steps;
    let after = run(lab("a,A", &WING), seq([seq(goals), reach("g")])).passed().outcome.steps;
    assert_eq!(after - before, 4 + 4 + 8);
}

#[test]
fn look_fails_when_no_reachable_place_shows_its_target() {
    let goals = seq([interact("a"), reach("g"), interact("a"), look("g")]);
    assert!(run(lab("a,A", &WING), goals).unreachable().ends_with("cut off by `A` (door)"));
}
