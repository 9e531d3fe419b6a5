//! `solve game.won` on generated levels of up to 16 rooms, against a brute-force search.
//!
//! `cargo bench --profile dist -p playproof-solve -- [LEVELS [FIRST_SEED]]`. It fails if a verdict is wrong.

#[path = "../tests/it/harness.rs"]
mod harness;
#[path = "../tests/it/puzzle.rs"]
mod puzzle;

use std::collections::BTreeMap;
use std::process::ExitCode;

use cpu_time::ThreadTime;
use playproof_bench::{Target, ratio};

fn main() -> ExitCode {
    let numbers: Vec<u64> = std::env::args().filter_map(|it| it.parse().ok()).collect();
    let (count, first) =
        (numbers.first().map_or(500, |it| *it), numbers.get(1).map_or(1, |it| *it));
    let (mut groups, mut wrong) = (BTreeMap::<_, Vec<(f64, u64)>>::new(), 0);
    for seed in first..first + count {
        let puzzle = puzzle::generate(seed, 16);
        let began = ThreadTime::now();
        let outcome = harness::run(&mut harness::lab(&puzzle.csv), "solve game.won");
        let (seconds, verdict) = (began.elapsed().as_secs_f64(), harness::verdict(&outcome));
        let is_right = match (puzzle.is_solvable, puzzle.rooms) {
            (true, _) => verdict == "pass",
            (false, ..=9) => verdict == "unreachable",
            (false, _) => verdict == "unreachable" || verdict == "budget",
        };
        if !is_right || seconds > 1.0 {
            let (rooms, steps) = (puzzle.rooms, outcome.steps);
            let mark = if is_right { "slow" } else { "WRONG" };
            println!(
                "{mark}: seed {seed}, {rooms} rooms, {verdict} after {steps} steps and {seconds:.2} s"
            );
        }
        wrong += u32::from(!is_right);
        groups
            .entry((puzzle.is_solvable, puzzle.rooms > 9, verdict))
            .or_default()
            .push((seconds, outcome.steps));
    }
    let solvable = groups.iter().filter(|((is_solvable, ..), _)| *is_solvable);
    let slowest = solvable.flat_map(|(_, runs)| runs).map(|run| run.0).fold(0.0, f64::max);
    ratio("the slowest level to solve", slowest, ("the allowance", 5.0), "s", Target::AtMost(1.0));
    for ((is_solvable, is_large, verdict), mut runs) in groups {
        runs.sort_by(|a, b| a.0.total_cmp(&b.0));
        println!(
            "{:10} {:>5} rooms {verdict:11} {:4} levels: median {:.3} s, slowest {:.2} s, at most {} steps",
            if is_solvable { "solvable" } else { "unsolvable" },
            if is_large { "12-16" } else { "2-9" },
            runs.len(),
            runs[runs.len() / 2].0,
            runs[runs.len() - 1].0,
            runs.iter().map(|run| run.1).max().unwrap_or(0),
        );
    }
    println!("{wrong} wrong of {count}");
    if wrong == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
