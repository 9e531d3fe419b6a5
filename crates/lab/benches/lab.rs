//! The cost of a step on levels of growing size, in CPU time.

use cpu_time::ProcessTime;
use playproof_bench::{Target, ratio};
use playproof_lab::{Lab, Level};
use playproof_protocol::{Command, Frame, Game};

const STEPS: u32 = 200_000;
const WALK: u32 = 80;

/// Rooms of 9 by 9 with a doorway in each wall, a button and a chair. Some have a monster.
fn rooms(side: usize) -> Level {
    let cell = |x: usize, z: usize| match (x % 10, z % 10) {
        _ if (x, z) == (5, 15) => "f:a",
        (0, 5) | (5, 0) => "f:od",
        (0, _) | (_, 0) => "w",
        (2, 2) => "f:b",
        (7, 3) => "f:c",
        (8, 8) if z > 20 => "f:m",
        _ => "f",
    };
    let row = |z| (0..side).map(|x| cell(x, z)).collect::<Vec<_>>().join(",") + "\n";
    Level::from_text("rooms", &(0..side).map(row).collect::<String>()).unwrap()
}

fn main() {
    let moves = [1, -1].map(|dx| [Some(Command::new("move").arg(dx).arg(0))]);
    let costs = [100, 316, 1000].map(|side| {
        let mut lab = Lab::new(rooms(side));
        let mut frame = Frame::new(lab.describe(), false);
        lab.reset(1, &mut frame).unwrap();
        let start = lab.save().unwrap();
        let mut time = |prepare: &dyn Fn(&mut Lab, u32) -> usize| {
            lab.restore(&start).unwrap();
            let clock = ProcessTime::now();
            for step in 0..STEPS {
                let way = prepare(&mut lab, step);
                frame.begin(step.into());
                lab.step(&moves[way], &mut frame).unwrap();
            }
            clock.elapsed().as_secs_f64() * 1e6 / f64::from(STEPS)
        };
        let exploring = time(&|lab, step| {
            if step % WALK == 0 {
                lab.restore(&start).unwrap();
            }
            0
        });
        let pacing = time(&|_, step| (step / 10 % 2) as usize);
        let searching = time(&|lab, step| {
            let snapshot = lab.save().unwrap();
            lab.restore(&snapshot).unwrap();
            (step / 10 % 2) as usize
        });
        println!(
            "{:>9} cells: {exploring:.2} µs exploring, {pacing:.2} µs on known ground, \
             {searching:.2} µs with save and restore",
            side * side
        );
        exploring
    });
    let baseline = ("a tenth of the cells", costs[1]);
    ratio("`lab` itself, on a large level", costs[2], baseline, "µs a step", Target::AtMost(1.5));
}
