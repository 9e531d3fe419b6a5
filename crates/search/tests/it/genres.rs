//! The same pilot on games that are no platformers. Each is won by construction.

use std::collections::BTreeMap;
use std::sync::Arc;

use playproof_core::episode::{Plan, Step, play};
use playproof_core::random::Random;
use playproof_protocol::*;

use crate::pilot::win;

type State = BTreeMap<&'static str, f64>;

/// The keys that are down, and those that weren't a frame ago.
struct Keys<'a>(&'a str, &'a str);

impl Keys<'_> {
    fn down(&self, key: &str) -> f64 {
        f64::from(self.0.split(' ').any(|it| it == key))
    }

    fn hit(&self, key: &str) -> f64 {
        self.down(key) * f64::from(self.1.split(' ').all(|it| it != key))
    }
}

/// A game with no entities. Its body is `x`, `y` and perhaps `z`, if it has those.
struct Toy<R> {
    description: Description,
    keys: &'static str,
    now: (State, String),
    rules: R,
}

impl<R: Fn(&mut State, &Keys<'_>)> Game for Toy<R> {
    fn describe(&self) -> &Description {
        &self.description
    }

    fn reset(&mut self, _seed: u64, frame: &mut Frame) -> Result<(), GameError> {
        self.step(&[None], frame)
    }

    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        let (state, held) = &mut self.now;
        let keys = commands[0].as_ref().and_then(|it| it.args[0].as_str()).unwrap_or("");
        (self.rules)(state, &Keys(keys, held));
        *held = keys.to_owned();
        let value = |name| state.get(name).copied().unwrap_or(0.0);
        (frame.won, frame.over) = (value("won") > 0.0, value("lost") > 0.0);
        frame.observations[0].position = Point::new(value("x"), value("y"), value("z"));
        frame.observations[0].fields.push(state.contains_key("x").into());
        let mut insight = Insight::default();
        insight.keys = self.keys.split(' ').map(Text::from).collect();
        insight.values = state.iter().map(|(name, it)| ((*name).into(), (*it).into())).collect();
        frame.insight = frame.wants_insight.then(|| Arc::new(insight));
        Ok(())
    }

    fn save(&mut self) -> Result<Snapshot, GameError> {
        Ok(Snapshot::new(self.now.clone()))
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), GameError> {
        self.now.clone_from(snapshot.get()?);
        Ok(())
    }
}

fn assert_won(
    view: View,
    keys: &'static str,
    start: &[(&'static str, f64)],
    rules: impl Fn(&mut State, &Keys<'_>),
) {
    let mut description = Description::new("toy");
    description.add_agent("player");
    description.add_agent_field(PRESENT_FIELD, Type::Bool);
    description.add_action(Action::new(KEYS_ACTION).param(Param::new("names", Type::Text)));
    description.controls = Some(Controls::new(view));
    (description.body_comes_and_goes, description.saves) = (true, true);
    let now = (start.iter().copied().collect(), String::new());
    let mut game = Toy { description, keys, now, rules };
    let outcome = play(&mut game, &Plan::solo(0, win()), 1, &mut |_: &Step<'_>| {});
    assert_eq!(outcome.finding, None);
}

const MAZE: [&str; 11] = [
    "#####################",
    "#   #       #      k#",
    "# # # ##### # ### ###",
    "# #   #   #   # #   #",
    "# ##### # ##### ### #",
    "#     # #     #   # #",
    "##### # ##### # # # #",
    "#   # #   #     #   #",
    "# # # ### # #########",
    "#d#       #         #",
    "#####################",
];

/// Walks by this much unless a wall is there, and picks up the key and opens the door.
fn walk(state: &mut State, [dx, dy]: [f64; 2], half_width: f64) {
    let tile = |x: f64, y: f64| MAZE[(y / 32.0) as usize].as_bytes()[(x / 32.0) as usize];
    for (axis, step) in [("x", dx), ("y", dy)] {
        let before = state.insert(axis, state[axis] + step).unwrap();
        let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]];
        if corners
            .iter()
            .any(|[a, b]| tile(state["x"] + a * half_width, state["y"] + b * half_width) == b'#')
        {
            state.insert(axis, before);
        }
    }
    match tile(state["x"], state["y"]) {
        b'k' => state.insert("carrying", 1.0),
        b'd' => state.insert("won", state["carrying"]),
        _ => None,
    };
}

const IN_THE_MAZE: [(&str, f64); 3] = [("x", 48.0), ("y", 48.0), ("carrying", 0.0)];

#[test]
fn a_maze_seen_from_above() {
    assert_won(View::Flat, "w a s d e", &IN_THE_MAZE, |state, keys| {
        let way = [keys.down("d") - keys.down("a"), keys.down("s") - keys.down("w")];
        walk(state, way.map(|it| it * 3.0), 11.0);
    });
}

#[test]
fn a_maze_in_which_each_press_is_one_step() {
    assert_won(View::Flat, "left right up down", &IN_THE_MAZE, |state, keys| {
        let way = [keys.hit("right") - keys.hit("left"), keys.hit("down") - keys.hit("up")];
        walk(state, way.map(|it| it * 32.0), 1.0);
    });
}

#[test]
fn a_bird_that_flaps_through_gaps() {
    assert_won(View::Flat, "space", &[("x", 0.0), ("y", 250.0), ("fall", 0.0)], |state, keys| {
        let fall = if keys.hit("space") > 0.0 { -7.0 } else { state["fall"] + 0.45 };
        let (x, y) = (state["x"] + 3.0, state["y"] + fall);
        let gap = 150.0 + 200.0 * Random::new((x / 240.0) as u64, 0).fraction();
        let is_hit = (x % 240.0 > 180.0 && (y - gap).abs() > 55.0) || !(0.0..500.0).contains(&y);
        state.extend([
            ("x", x),
            ("y", y),
            ("fall", fall),
            ("lost", is_hit.into()),
            ("won", (x > 2400.0).into()),
        ]);
    });
}

#[test]
fn islands_in_three_dimensions() {
    const ISLANDS: [[f64; 3]; 6] = [
        [0., 0., 0.],
        [0., 0., -5.],
        [5., 0.8, -5.],
        [5., 1.6, -10.],
        [10., 1.6, -10.],
        [10., 0.8, -15.],
    ];
    let start = [("x", 0.0), ("y", 0.0), ("z", 0.0), ("rise", 0.0)];
    assert_won(
        View::Spatial,
        "move_left move_right move_forward move_back jump",
        &start,
        |state, keys| {
            let x = state["x"] + 0.08 * (keys.down("move_right") - keys.down("move_left"));
            let z = state["z"] + 0.08 * (keys.down("move_back") - keys.down("move_forward"));
            let is_under = |it: &[f64; 3]| {
                (it[0] - x).abs() < 1.5 && (it[2] - z).abs() < 1.5 && state["y"] >= it[1]
            };
            let under = ISLANDS.iter().position(is_under);
            let (floor, is_standing) =
                under.map_or((-9.0, false), |it| (ISLANDS[it][1], state["y"] == ISLANDS[it][1]));
            let rise = if is_standing { 0.14 * keys.hit("jump") } else { state["rise"] - 0.007 };
            let (y, won) = ((state["y"] + rise).max(floor), is_standing && under == Some(5));
            state.extend([
                ("x", x),
                ("y", y),
                ("z", z),
                ("rise", rise),
                ("lost", (y < -5.0).into()),
                ("won", won.into()),
            ]);
        },
    );
}

#[test]
fn nested_menus_after_a_logo_that_shows_nothing() {
    let start = [("logo", 400.0), ("page", 0.0), ("cursor", 0.0)];
    assert_won(View::Flat, "up down return escape", &start, |state, keys| {
        state.insert("logo", (state["logo"] - 1.0).max(0.0));
        if state["logo"] > 0.0 {
            return;
        }
        state.insert(
            "cursor",
            (state["cursor"] + keys.hit("down") - keys.hit("up")).clamp(0.0, 4.0),
        );
        if keys.hit("return") > 0.0 {
            let is_right = state["cursor"] == [2.0, 4.0, 1.0][state["page"] as usize % 3];
            state.extend([
                ("page", if is_right { state["page"] + 1.0 } else { 0.0 }),
                ("cursor", 0.0),
            ]);
        }
        state.extend([("won", (state["page"] == 3.0).into()), ("lost", keys.hit("escape"))]);
    });
}

#[test]
fn floors_that_only_ladders_join() {
    let start = [("x", 40.0), ("y", 600.0), ("fall", 0.0)];
    assert_won(View::Flat, "left right up down space", &start, |state, keys| {
        let x = (state["x"] + 3.0 * (keys.down("right") - keys.down("left"))).clamp(0.0, 800.0);
        let (y, climb) = (state["y"], keys.down("up"));
        let floor = (y / 200.0).ceil() * 200.0;
        let ladder = if floor == 400.0 { 120.0 } else { 650.0 };
        let is_climbing = (x - ladder).abs() < 16.0 && climb > 0.0 && y > 200.0;
        let fall = match () {
            () if is_climbing => -2.0,
            () if y == floor => -8.0 * keys.hit("space"),
            () => state["fall"] + 0.5,
        };
        let y = (y + fall).min(floor);
        state.extend([
            ("x", x),
            ("y", y),
            ("fall", fall),
            ("won", (y == 200.0 && x > 700.0).into()),
        ]);
    });
}
