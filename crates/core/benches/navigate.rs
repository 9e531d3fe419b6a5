//! The cost of a step, through the real episode, as `lab` levels grow tenfold.

use cpu_time::ThreadTime;
use playproof_bench::{Target, ratio};
use playproof_core::episode::{Plan, Step, play};
use playproof_core::goal::{Goal, seq, wait};
use playproof_core::navigate::{explore, reach, reach_point};
use playproof_core::random::Random;
use playproof_lab::{Lab, Level};
use playproof_protocol::Cell;

const ROOM: usize = 8;
/// What counts as about the same cost.
const FLAT: Target = Target::AtMost(1.5);

type GoalForSide<'a> = &'a dyn Fn(usize) -> Goal;

/// A square of rooms, each with a table and a fire, joined by open and closed doors. The top row
/// and every column are open, so all of it can be reached.
fn office(rooms: usize) -> Level {
    let side = rooms * ROOM + 1;
    let mut random = Random::new(1, 0);
    let is_wall = |x: usize, z: usize| x.is_multiple_of(ROOM) || z.is_multiple_of(ROOM);
    let ground = |(x, z)| if is_wall(x, z) { "w" } else { "f" }.to_owned();
    let mut cells: Vec<Vec<_>> =
        (0..side).map(|z| (0..side).map(|x| ground((x, z))).collect()).collect();
    for (x, z) in (0..rooms * rooms).map(|room| (room % rooms * ROOM, room / rooms * ROOM)) {
        cells[z + 2 + random.below(2)][x + 2 + random.below(4)] = "f:t".into();
        cells[z + 5][x + 2 + random.below(4)] = "f:dhf".into();
        if x > 0 {
            let door = if z == 0 || random.below(3) > 0 { "od" } else { "d" };
            cells[z + 1 + random.below(ROOM - 1)][x] = format!("f:{door}^w{x}-{z}");
        }
        if z > 0 {
            cells[z][x + 1 + random.below(ROOM - 1)] = format!("f:od^n{x}-{z}");
        }
    }
    cells[1][1] = "f:a^me".into();
    cells[side - 2][side - 2] = "f:b^far".into();
    let layer = |draw: fn(&str) -> &str| -> String {
        let row = |row: &Vec<String>| row.iter().map(|it| draw(it)).collect::<Vec<_>>().join(",");
        cells.iter().map(|cells| row(cells) + "\n").collect()
    };
    let walls = layer(|cell| if cell == "w" { "w" } else { "" });
    let text = format!("|{}|{walls}|{walls}", layer(|cell| cell));
    Level::from_text("office", &text).expect("the generated level loads")
}

/// The steps that `goal` takes after `before`, and the least CPU time for each, in microseconds.
fn measure(level: &Level, before: Goal, goal: Goal) -> (u64, f64) {
    let run = |goal: Goal, timed: [u64; 2]| {
        let (mut lab, mut plan) = (Lab::new(level.clone()), Plan::solo(0, goal));
        plan.budget = u64::MAX;
        let mut times = Vec::new();
        let outcome = play(&mut lab, &plan, 1, &mut |step: &Step<'_>| {
            times.extend(timed.contains(&step.frame.step).then(ThreadTime::now));
        });
        assert_eq!(outcome.finding, None);
        (outcome.steps, times)
    };
    // A goal's last decision comes after its last step, so each gets a step to own that work.
    let before = seq([before, wait(1)]);
    let both = seq([before.clone(), goal, wait(1)]);
    let [first, last] = [before, both.clone()].map(|goal| run(goal, [0, 0]).0);
    let runs = (0..5).map(|_| run(both.clone(), [first, last]).1);
    let seconds = runs.map(|times| times[1].duration_since(times[0]).as_secs_f64());
    (last - first, seconds.fold(f64::MAX, f64::min) * 1e6 / (last - first) as f64)
}

fn main() {
    let levels = [6, 19, 60].map(|rooms| (rooms * ROOM + 1, office(rooms)));
    let corner = |x: usize, z: usize| reach_point(Cell::new(x as i32, 0, z as i32));
    let tour = |side| seq([corner(1, 1), reach("far"), corner(side - 2, 1), corner(1, side - 2)]);
    let cases: [(&str, Goal, GoalForSide<'_>); 4] = [
        ("explore", seq([]), &|_| explore()),
        ("reach an unseen entity", seq([]), &|_| reach("far")),
        ("reach an unseen point", seq([]), &|side| corner(side - 2, side - 2)),
        ("reach over known ground", explore(), &tour),
    ];
    for (name, before, goal) in cases {
        let costs = levels.each_ref().map(|(side, level)| {
            let (steps, micros) = measure(level, before.clone(), goal(*side));
            println!("{name}: {} cells, {steps} steps, {micros:.1} µs a step", side * side);
            micros
        });
        let baseline = ("a tenth of the cells", costs[1]);
        ratio(&format!("{name}, on a large level"), costs[2], baseline, "µs a step", FLAT);
    }
}
