//! What recording adds to an in-process `lab` run, in CPU time.
//!
//! `cargo bench --profile dist -p playproof --bench recording [TEXT]`, for the work that has that text

use std::path::Path;

use cpu_time::ProcessTime;
use playproof::lab::{Lab, Level};
use playproof::{Command, Goal, Test, achieve, act, any_of, explore, interact, reach, seq};
use playproof_bench::{Target, ratio};

const ROUNDS: usize = 15;

/// Rooms of 9 by 9 with a doorway in each wall, a button and a chair, and perhaps a monster.
fn rooms(side: usize, has_monsters: bool) -> Level {
    let cell = |x: usize, z: usize| match (x % 10, z % 10) {
        _ if (x, z) == (5, 5) => "f:a",
        _ if x.min(z) == 0 || x.max(z) == side => "w",
        (0, 5) | (5, 0) => "f:od",
        (0, _) | (_, 0) => "w",
        (2, 2) => "f:b",
        (7, 3) => "f:c",
        (8, 8) if has_monsters && z > 20 => "f:m",
        _ => "f",
    };
    let row = |z| (0..=side).map(|x| cell(x, z)).collect::<Vec<_>>().join(",") + "\n";
    Level::from_text("rooms", &(0..=side).map(row).collect::<String>()).unwrap()
}

fn wander(steps: u64) -> Goal {
    let step = |(dx, dz)| act("move", move |_| Command::new("move").arg(dx).arg(dz));
    let moves = any_of([(1, 0), (-1, 0), (0, 1), (0, -1)].map(step));
    achieve("wander", move |belief| belief.step() == steps || belief.over(), moves)
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let office = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/levels/office.csv");
    let exit = seq([interact("b1"), interact("b2"), interact("b3"), reach("exit")]);
    for (work, level, goal, seeds) in [
        ("the office example, 1,000 seeds", Level::read(&office).unwrap(), exit, 1000),
        ("exploring 100 rooms, 10 seeds", rooms(100, false), explore(), 10),
        ("100,000 random steps", rooms(100, false), wander(100_000), 1),
        ("random steps among monsters, 10 seeds", rooms(100, true), wander(10_000), 10),
    ] {
        if !std::env::args().skip(1).all(|text| text == "--bench" || work.contains(&text)) {
            continue;
        }
        let plain = Test::new("bench").goal(goal).seeds(1..=seeds);
        let plain = plain.property("score", "always me.score >= prev(me.score)");
        let tests = [
            plain.clone(),
            plain.clone().record_failures(folder.path()),
            plain.record_all(folder.path()),
        ];
        let (mut best, mut steps, mut bytes) = ([f64::MAX; 3], 0, 0);
        for _ in 0..ROUNDS {
            for (test, best) in tests.iter().zip(&mut best) {
                let (mut lab, start) = (Lab::new(level.clone()), ProcessTime::now());
                let results = test.run(&mut lab).unwrap();
                *best = best.min(start.elapsed().as_secs_f64());
                results.assert_passed();
                steps = results.iter().map(|it| it.steps()).sum::<u64>();
                bytes = results
                    .iter()
                    .flat_map(|it| it.recording())
                    .map(|it| it.metadata().unwrap().len())
                    .sum();
            }
        }
        let [plain, failures, all] = best.map(|time| time * 1e6 / steps as f64);
        let baseline = ("no recording", plain);
        ratio(&format!("recording {work}"), failures, baseline, "µs a step", Target::AtMost(1.25));
        let (added, size) = (all / plain, bytes as f64 / steps as f64);
        println!("  {added:.2} times if all is kept, at {size:.1} bytes a step");
    }
}
