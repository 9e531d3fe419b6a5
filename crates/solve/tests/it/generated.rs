//! Generated and published levels. The benchmark plays the full five hundred.

use std::path::Path;

use playproof_lab::{Lab, Level};

use crate::harness::{lab, outcome_of, plan_of, run, verdict};
use crate::puzzle::generate;

#[test]
fn solve_agrees_with_brute_force_on_generated_levels() {
    let mut counts = [0; 2];
    for seed in 1..=40 {
        let puzzle = generate(seed, 12);
        let expected = if puzzle.is_solvable { "pass" } else { "unreachable" };
        let outcome = run(&mut lab(&puzzle.csv), "solve game.won");
        assert_eq!(verdict(&outcome), expected, "seed {seed}, {} rooms", puzzle.rooms);
        counts[usize::from(puzzle.is_solvable)] += 1;
    }
    assert!(counts.iter().all(|count| *count >= 10), "{counts:?}");
}

#[test]
fn solve_reaches_the_flags_of_three_published_levels() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus/lab-levels");
    if !folder.exists() {
        return println!("skipped: the corpus is absent");
    }
    for (file, flag) in
        [("lab1.csv", "finish"), ("samira_8room.csv", "treasure"), ("tower.csv", "Finish")]
    {
        let mut game = Lab::new(Level::read(&folder.join(file)).unwrap());
        let outcome = run(&mut game, &format!("solve near(\"{flag}\")"));
        assert_eq!(outcome.finding, None, "{file}");
        println!("{file}: {} steps", outcome.steps);
    }
}

#[test]
fn wiring_proves_nothing_about_a_partner_or_the_clock() {
    let verdict_of = |level: &str, goal: &str| {
        let mut game = lab(&format!("b,d\n|f:a^me,f:d^d,f:g^Finish,{level}"));
        let plan = plan_of(&game, &format!("test \"it\" (budget = 20000) {{ solve {goal} }}"));
        verdict(&outcome_of(&mut game, &plan))
    };
    assert_eq!(verdict_of("f:b^b", "game.won"), "unreachable");
    assert_eq!(verdict_of("f:b^b,f:a^partner", "game.won"), "no_way_found");
    assert_eq!(verdict_of("f:b^b", "game.step > 500"), "pass");
}
