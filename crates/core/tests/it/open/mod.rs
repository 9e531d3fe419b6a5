//! The built-in goals on meshes and with no map, against engines that behave in different ways.

mod house;
mod new_map;

use house::{Block, Engine, House, Map, RADIUS};
use playproof_core::episode::{Plan, Step, play};
use playproof_core::finding::{Finding, Reason};
use playproof_core::goal::{Goal, seq};
use playproof_core::navigate::{explore, interact, look, reach, reach_point};
use playproof_protocol::{Command, Link, Point, Polygon};

const PLAIN: Engine = Engine {
    map: Map::Exact,
    speed: 0.2,
    inertia: 0.0,
    slides: true,
    is_digital: false,
    lift: 0.0,
};
const ON_MESH: [Engine; 7] = [
    PLAIN,
    Engine { slides: false, speed: 0.7, ..PLAIN },
    Engine { inertia: 0.9, speed: 0.1, ..PLAIN },
    Engine { is_digital: true, speed: 0.3, ..PLAIN },
    Engine { map: Map::Baked, lift: 0.9, inertia: 0.7, ..PLAIN },
    Engine { map: Map::Baked, is_digital: true, speed: 0.08, ..PLAIN },
    Engine { map: Map::Streamed, ..PLAIN },
];
const MAPLESS: [Engine; 3] = [
    Engine { map: Map::None, ..PLAIN },
    Engine { map: Map::None, slides: false, speed: 0.5, ..PLAIN },
    Engine { map: Map::None, inertia: 0.7, lift: 0.9, ..PLAIN },
];

fn all_engines() -> impl Iterator<Item = Engine> {
    ON_MESH.into_iter().chain(MAPLESS)
}

fn attempt(house: &mut House, goal: Goal) -> Option<Box<Finding>> {
    let plan = Plan { budget: 40_000, ..Plan::solo(0, goal) };
    play(house, &plan, 1, &mut |_: &Step<'_>| {}).finding
}

/// Plays the goal, which must pass, and gives the house as it was left.
#[track_caller]
fn passes(engine: Engine, arrange: impl Fn(&mut House), goal: Goal) -> House {
    let mut house = House::new(engine);
    arrange(&mut house);
    let finding = attempt(&mut house, goal);
    assert!(
        finding.is_none(),
        "{engine:?} at {} after {}: {finding:?}",
        house.feet,
        house.path.len()
    );
    house
}

/// Plays the goal, which must find no way, and gives the message.
#[track_caller]
fn fails(engine: Engine, arrange: impl Fn(&mut House), goal: Goal) -> String {
    let mut house = House::new(engine);
    arrange(&mut house);
    let finding =
        attempt(&mut house, goal).unwrap_or_else(|| panic!("{engine:?} passes at {}", house.feet));
    assert_eq!(finding.reason, Reason::NoWayFound, "{engine:?} at {}: {finding:?}", house.feet);
    finding.message.lines().next().unwrap().to_owned()
}

fn at(x: f64, z: f64) -> Point {
    Point::new(x, 0.0, z)
}

fn walked(house: &House) -> f64 {
    house.path.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

#[test]
fn an_agent_finds_the_button_opens_the_door_and_climbs_to_the_flag() {
    for engine in all_engines() {
        for button in
            [Point::new(10.0, 1.1, 1.0), Point::new(0.0, 1.1, 0.3), Point::new(6.0, 0.0, 9.0)]
        {
            let house =
                passes(engine, |it| it.button = button, seq([interact("button"), reach("flag")]));
            assert!(
                house.feet.distance(Point::new(21.0, 3.0, 4.0)) < 0.6,
                "{engine:?}: {}",
                house.feet
            );
        }
    }
}

#[test]
fn with_the_wiring_cut_no_way_to_the_flag_is_found_and_the_door_is_blamed() {
    for engine in all_engines() {
        let message =
            fails(engine, |it| it.is_wired = false, seq([interact("button"), reach("flag")]));
        assert!(message.contains("cut off by `door`"), "{engine:?}: {message}");
    }
}

#[test]
fn a_door_seen_shut_is_tried_again_once_the_button_is_pressed_out_of_its_sight() {
    for engine in all_engines() {
        let goal = seq([reach("door"), explore(), interact("button"), reach("flag")]);
        passes(engine, |it| it.button = Point::new(0.0, 1.1, 0.5), goal);
    }
}

#[test]
fn reaching_a_door_stops_next_to_it_and_operates_nothing() {
    for engine in all_engines() {
        let house = passes(engine, |_| {}, reach("door"));
        assert!(
            !house.is_open && house.feet.distance(at(10.0, house.feet.z.clamp(4.0, 6.0))) < 0.9,
            "{engine:?}: {}",
            house.feet
        );
    }
}

#[test]
fn looking_stops_as_soon_as_the_thing_is_in_sight() {
    for engine in all_engines() {
        let house = passes(
            engine,
            |_| {},
            seq([look("button"), reach_point(at(1.0, 9.0)), look("button")]),
        );
        assert!(
            (4.0..6.6).contains(&house.feet.distance(house.button)),
            "{engine:?}: {}",
            house.feet
        );
    }
}

#[test]
fn exploring_sees_into_every_corner_of_both_storeys() {
    let spots = [
        (0.3, 0.0, 0.3),
        (10.5, 0.0, 9.7),
        (18.3, 0.0, 0.3),
        (23.7, 0.0, 9.7),
        (18.3, 3.0, 5.7),
        (23.7, 3.0, 0.3),
    ];
    for engine in all_engines() {
        let mut house = House::new(engine);
        house.is_open = true;
        let coins = spots.into_iter().zip(["a", "b", "c", "d", "e", "f"]);
        house.props =
            coins.map(|((x, y, z), id)| (id, "flag", Block([x, z, x, z], y, y))).collect();
        let mut seen = std::collections::BTreeSet::new();
        let mut note = |step: &Step<'_>| {
            seen.extend(step.frame.observations[0].entities.iter().map(|it| it.id.clone()))
        };
        let outcome = play(&mut house, &Plan::solo(0, explore()), 1, &mut note);
        assert_eq!((outcome.finding, seen.len()), (None, spots.len() + 2), "{engine:?}: {seen:?}");
        println!("{engine:?}: explored in {} steps", outcome.steps);
    }
}

#[test]
fn the_drop_is_a_short_cut_down_but_no_way_up() {
    let (top, bottom) = (Point::new(21.0, 3.0, 4.0), at(21.0, 8.5));
    for engine in ON_MESH {
        let tour = || seq([explore(), reach_point(top)]);
        let before = walked(&passes(engine, |it| it.is_open = true, tour()));
        let then = |goal, has_link| {
            walked(&passes(
                engine,
                |it| (it.is_open, it.has_drop_link) = (true, has_link),
                seq([tour(), goal]),
            )) - before
        };
        assert!(then(reach_point(bottom), true) < 9.0, "{engine:?}");
        assert!(then(seq([reach_point(bottom), reach_point(top)]), true) > 25.0, "{engine:?}");
    }
}

#[test]
fn what_is_overhead_or_just_behind_a_wall_is_not_reached() {
    for engine in all_engines() {
        fails(engine, |_| {}, reach_point(at(10.7, 8.0)));
        let no_ramp = |it: &mut House| {
            (it.start, it.clutter) = (at(21.0, 4.0), vec![Block([11.8, 0.0, 12.0, 2.2], 0.0, 9.0)]);
        };
        fails(engine, no_ramp, reach_point(Point::new(21.0, 3.0, 4.0)));
    }
}

#[test]
fn a_known_way_is_walked_nearly_straight() {
    for engine in ON_MESH {
        let house = passes(engine, |_| {}, reach_point(at(6.0, 4.0)));
        assert!(walked(&house) < 5.1, "{engine:?}: {}", walked(&house));
    }
}

#[test]
fn an_agent_gets_round_clutter_that_the_mesh_does_not_show() {
    for engine in ON_MESH {
        for block in [[4.0, 5.0, 4.5, 9.0], [4.0, 6.9, 4.2, 7.1], [3.0, 2.0, 5.0, 10.0]] {
            passes(
                engine,
                |it| it.clutter = vec![Block(block, 0.0, 1.0)],
                reach_point(at(7.0, 7.0)),
            );
        }
    }
}

#[test]
fn an_invisible_wall_across_the_doorway_is_reported() {
    for engine in ON_MESH {
        let seal = |it: &mut House| {
            (it.is_open, it.clutter) = (true, vec![Block([10.0, 4.0, 10.2, 6.0], 0.0, 3.0)])
        };
        let message = fails(engine, seal, reach("flag"));
        assert!(message.contains("the game refusing to move from (9."), "{engine:?}: {message}");
    }
}

#[test]
fn a_guard_who_never_leaves_the_doorway_is_blamed() {
    for engine in all_engines() {
        let post = |it: &mut House| {
            it.is_open = true;
            it.props.push(("guard", "guard", Block([9.7, 4.5, 10.5, 5.5], 0.0, 1.8)));
        };
        assert!(fails(engine, post, explore()).contains("`guard`"), "{engine:?}");
    }
}

#[test]
fn fire_chests_and_exits_are_kept_clear_of_but_can_be_reached() {
    let block = Block([4.0, 6.0, 5.0, 8.0], 0.0, 1.0);
    for engine in all_engines() {
        for kind in ["fire", "exit", "chest"] {
            let place = |it: &mut House| it.props.push(("thing", kind, block));
            let house = passes(engine, place, reach_point(at(7.5, 7.0)));
            let is_clear = |it: &Point| {
                (it.x - it.x.clamp(4.0, 5.0)).hypot(it.z - it.z.clamp(6.0, 8.0)) > RADIUS / 2.0
            };
            assert!(house.path.iter().all(is_clear), "{engine:?} touches the {kind}");
            if kind != "exit" {
                passes(engine, place, reach("thing"));
            }
        }
        let door_mat =
            |it: &mut House| it.props.push(("exit", "exit", Block([7.0, 7.0, 7.0, 7.0], 0.0, 0.0)));
        passes(engine, door_mat, reach("exit"));
        let big = |it: &mut House| it.props.push(("exit", "exit", block));
        passes(engine, big, reach("exit"));
    }
}

#[test]
fn an_agent_that_starts_in_the_air_or_against_a_wall_sets_out() {
    for engine in all_engines() {
        for start in [Point::new(2.0, 6.0, 7.0), at(RADIUS, RADIUS)] {
            assert!(
                passes(engine, |it| it.start = start, interact("button")).is_open,
                "{engine:?}"
            );
        }
    }
}

#[test]
fn an_agent_far_from_the_mesh_says_so() {
    let message = fails(PLAIN, |it| it.start = at(-20.0, 5.0), reach("flag"));
    assert!(message.contains("is not on any polygon"), "{message}");
}

#[test]
fn a_dented_polygon_is_the_games_error() {
    let mut house = House::new(PLAIN);
    house.extra_polygons.push(Polygon::new([
        at(0.0, 0.0),
        at(4.0, 0.0),
        at(1.0, 1.0),
        at(0.0, 4.0),
    ]));
    let finding = attempt(&mut house, explore()).unwrap();
    assert_eq!(finding.reason.verdict(), playproof_core::finding::Verdict::Error);
    assert!(finding.message.contains("(1, 0, 1) (0, 0, 4) is not convex"), "{}", finding.message);
}

#[test]
fn the_same_game_is_walked_the_same_way_twice() {
    for engine in [ON_MESH[4], MAPLESS[0]] {
        let run = || passes(engine, |_| {}, seq([interact("button"), reach("flag")])).path;
        assert_eq!(run(), run());
    }
}

#[test]
fn a_teleport_is_taken_by_stepping_on_it_or_by_its_command() {
    let pad = Link::new(at(5.0, 2.0), Point::new(23.0, 3.0, 1.0));
    for engine in ON_MESH.into_iter().filter(|it| it.map != Map::Streamed) {
        for link in [pad.clone(), pad.clone().by(Command::new("jump"))] {
            passes(engine, |it| it.teleport = Some((link.clone(), true)), reach("flag"));
            let message =
                fails(engine, |it| it.teleport = Some((link.clone(), false)), reach("flag"));
            assert!(message.contains("refusing to move from (5, "), "{engine:?}: {message}");
        }
    }
}

#[test]
fn something_that_moves_is_caught() {
    for engine in all_engines() {
        let house = passes(
            engine,
            |it| {
                (it.props[0], it.drift) =
                    (("cat", "cat", Block([5.0, 4.0, 5.0, 4.0], 0.0, 0.0)), engine.speed / 3.0)
            },
            reach("cat"),
        );
        assert!(
            house.feet.distance(at(house.props[0].2.0[0], 4.0)) < 0.6 && house.path.len() < 400,
            "{engine:?}"
        );
    }
}

#[test]
fn a_guard_in_the_middle_of_a_room_hides_nothing() {
    let guard = ("guard", "guard", Block([4.0, 4.0, 4.8, 4.8], 0.0, 1.8));
    for engine in all_engines() {
        passes(engine, |it| it.props.push(guard), explore());
    }
}
