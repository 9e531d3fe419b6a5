use playproof_core::goal::{seq, wait};
use playproof_core::navigate::{explore, interact, reach, reach_point};
use playproof_core::random::Random;

use super::crowded::crowded;
use super::{at, run, run_all};

/// Plays both ways round, so that each side has the right of way once.
#[track_caller]
fn swap_places(rows: &[&str], longest: u64) {
    let find = |symbol| {
        (0..).zip(rows).find_map(|(z, row)| Some(at(row.find(symbol)? as i32, z))).unwrap()
    };
    let mirrored: Vec<String> = rows.iter().map(|row| row.chars().rev().collect()).collect();
    let (first, second) = (find('@'), find('&'));
    let flip = |cell: playproof_protocol::Cell| at(rows[0].len() as i32 - 1 - cell.x, cell.z);
    let mirrored: Vec<&str> = mirrored.iter().map(String::as_str).collect();
    for (rows, ends) in [(rows, [second, first]), (&mirrored, [flip(second), flip(first)])] {
        for seed in 1..=5 {
            let played = run_all(crowded("", rows), ends.map(reach_point).into(), seed).passed();
            assert_eq!([0, 1].map(|agent| *played.trails[agent].last().unwrap()), ends);
            assert!(played.outcome.steps <= longest, "{} steps", played.outcome.steps);
        }
    }
}

#[test]
fn two_agents_pass_in_a_wide_hall() {
    swap_places(&["##########", "#@......&#", "#........#", "##########"], 14);
    swap_places(&["#########", "#@.....&#", "#.......#", "#########"], 14);
}

#[test]
fn two_agents_pass_in_a_corridor_whichever_of_them_has_the_niche() {
    swap_places(&["##############", "#@..........&#", "##########.###", "##############"], 40);
    swap_places(&["##############", "#@..........&#", "###.##########", "##############"], 40);
}

#[test]
fn two_agents_pass_between_two_rooms() {
    swap_places(
        &[
            "################",
            "#...########...#",
            "#@............&#",
            "#...########...#",
            "################",
        ],
        45,
    );
}

#[test]
fn two_agents_on_a_ring_do_not_both_turn_back() {
    swap_places(&["###########", "#@.......&#", "#.#######.#", "#.........#", "###########"], 30);
}

#[test]
fn two_agents_that_cannot_pass_give_up() {
    let level = crowded("", &["########", "#g@..&a#", "########"]);
    let played = run_all(level, vec![reach("a"), reach("g")], 1);
    assert!(played.no_way_found().contains("(agent)"));
    assert!(played.outcome.steps < 100);
}

#[test]
fn two_agents_that_want_one_cell_end_on_it_and_next_to_it() {
    let level = || crowded("", &["#######", "#@.a.&#", "#######"]);
    for seed in 1..=20 {
        let played = run_all(level(), vec![reach_point(at(3, 1)); 2], seed).passed();
        let ends = [0, 1].map(|agent| played.trails[agent].last().unwrap().x);
        assert!(ends == [3, 4] || ends == [2, 3], "{ends:?}");
        run_all(level(), vec![interact("a"); 2], seed).passed();
    }
}

#[test]
fn an_agent_that_stands_still_is_walked_round_however_far_that_is() {
    let rows = [
        "#########",
        "#@..&..g#",
        "#.#####.#",
        "#.#####.#",
        "#.#####.#",
        "#.#####.#",
        "#.#####.#",
        "#.......#",
        "#########",
    ];
    assert!(run(crowded("", &rows), reach("g")).passed().stood_on(4, 7));
}

#[test]
fn an_agent_in_a_corridor_is_waited_for_but_not_for_ever() {
    let level = || crowded("", &["########", "#@.&.g.#", "########"]);
    run_all(level(), vec![reach("g"), seq([wait(10), reach_point(at(6, 1))])], 1).passed();
    assert_eq!(
        run(level(), reach("g")).no_way_found(),
        "`g`, last seen at (5, 0, 1), is cut off by `two` (agent)"
    );
}

#[test]
fn explore_does_not_pass_with_ground_unseen_behind_another_agent() {
    let level = crowded("", &["######", "#@.&.#", "####.#", "#....#", "######"]);
    assert_eq!(
        run(level, explore()).no_way_found(),
        "the rest of the level is cut off by `two` (agent)"
    );
}

#[test]
fn an_agent_that_left_is_searched_for() {
    let rows = [
        "###########",
        "#g.@&.....#",
        "#.#######.#",
        "#.#.....#.#",
        "#.#.#####.#",
        "#a#.......#",
        "###########",
    ];
    let seeker = seq([reach("a"), wait(40), reach("two")]);
    let played = run_all(crowded("", &rows), vec![seeker, reach_point(at(7, 3))], 1).passed();
    assert_eq!(played.end(), (6, 3));
}

#[test]
fn a_walker_is_caught_up_with_and_a_monster_in_a_doorway_is_got_past() {
    let patrol = ["############", "#@..n.....1#", "#.########.#", "#2.........#", "############"];
    let guarded = ["###########", "#....######", "#@....m..g#", "#....######", "###########"];
    for seed in 1..=10 {
        run_all(crowded("n,1,2", &patrol), vec![seq([wait(15), reach("n"), explore()])], seed)
            .passed();
        run_all(crowded("", &guarded), vec![reach("g")], seed).passed();
    }
}

/// Random caves with loops, dead ends and corridors.
#[test]
fn two_agents_swap_places_in_random_caves() {
    let mut joined = 0;
    for seed in 0..60 {
        let mut random = Random::new(seed, 0);
        let mut draw = |x, z| match (x, z) {
            (1, 1) => '@',
            (10, 6) => '&',
            (0 | 11, _) | (_, 0 | 7) => '#',
            _ if random.below(4) == 0 => '#',
            _ => '.',
        };
        let rows: Vec<String> = (0..8).map(|z| (0..12).map(|x| draw(x, z)).collect()).collect();
        let rows: Vec<&str> = rows.iter().map(String::as_str).collect();
        let ends = [at(10, 6), at(1, 1)].map(reach_point);
        if run(super::lab("", &rows), ends[0].clone()).outcome.finding.is_some() {
            continue;
        }
        run_all(crowded("", &rows), ends.into(), seed).passed();
        joined += 1;
    }
    assert!(joined > 20, "only {joined} caves were joined");
}
