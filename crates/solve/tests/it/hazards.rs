//! Levels on which the agent may die. By the rules, the twentieth burn kills and a flag heals once.

use crate::harness::{lab, run, verdict};

/// A corridor: `@` is the agent, `^` a fire, `+` a flag, `F` the finish, and a number repeats what
/// follows it. `b` flips `d`, and `?` is a waypoint, which looks as if it might heal.
fn corridor(plan: &str) -> String {
    let cells = plan.split(' ').flat_map(|word| {
        let (count, sign) = word.split_at(word.len() - 1);
        let cell = match sign {
            "@" => "f:a^me",
            "^" => "f:dhf",
            "+" => "f:g",
            "?" => "f:ng",
            "F" => "f:g^Finish",
            "b" => "f:b^b",
            "d" => "f:d^d",
            _ => "f",
        };
        std::iter::repeat_n(cell, count.parse().unwrap_or(1))
    });
    format!("b,d\n|{}", cells.collect::<Vec<_>>().join(","))
}

#[test]
fn the_verdict_turns_on_the_last_burn() {
    for (plan, expected) in [
        ("@ 19^ F", "pass"),
        ("@ 20^ F", "unreachable"),
        ("@ 19^ + 19^ F", "pass"),
        ("@ 19^ + 20^ F", "unreachable"),
        ("@ 10^ ? 10^ F", "unreachable"),
        // The button can be pressed from the last fire.
        ("b 5^ @ 10^ d F", "pass"),
        ("b 5^ @ 11^ d F", "unreachable"),
        // The flag must be left until the way back from the button.
        ("F d 19^ + @ 8^ b", "pass"),
    ] {
        let outcome = run(&mut lab(&corridor(plan)), "solve game.won");
        assert_eq!(verdict(&outcome), expected, "{plan}");
        assert!(outcome.steps < 2000, "{plan}: {} steps", outcome.steps);
    }
}

#[test]
fn a_search_that_begins_hurt_counts_on_being_healed() {
    for (plan, expected) in [("@ 15^ . 4^ + 19^ F", "pass"), ("@ 15^ . 5^ + F", "unreachable")] {
        let outcome = run(&mut lab(&corridor(plan)), "reach(16, 0, 0); solve game.won");
        assert_eq!(verdict(&outcome), expected, "{plan}");
    }
}

#[test]
fn a_safe_way_is_found_before_any_fire_is_entered() {
    let level = "b,d\n|f:b^b,f,f:a^me,f:dhf,f\n,,f,w,f:b^far\n,,f,f:d^d,f";
    let outcome = run(&mut lab(level), "solve entity(\"far\").on; assert me.health == 100");
    assert_eq!(verdict(&outcome), "pass");
}
