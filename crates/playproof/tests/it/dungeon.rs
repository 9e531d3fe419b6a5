//! The agent tests in `examples/dungeon`, on the sound game and on each planted fault.

use crate::project::{Project, Ran, example};

fn run(path: &str, flags: &[&str]) -> Ran {
    let path = example(&format!("dungeon/{path}"));
    Project::empty().playproof(&[&["run", "--json", path.to_str().unwrap()], flags].concat())
}

#[test]
fn the_sound_dungeon_raises_no_alarm() {
    let ran = run("", &[]);
    assert_eq!(ran.status, 0, "{}", ran.stderr);
}

#[test]
fn each_planted_fault_is_caught_for_what_it_is() {
    let catches = [
        ("fights", "never hits back", "monsters hit only their neighbours"),
        ("items", "empty bag", "no engine error"),
        ("items", "wasted", "health stays in range"),
        ("items", "full bag", "the bag never overflows"),
        ("items", "rage lasts", "the attack is doubled while rage lasts"),
        ("walls", "first maze", "me.x == at_x"),
        ("walls", "first maze", "no_way_found"),
        ("items", "empty hands", "crash"),
        ("items", "full bag", "what doesn't fit stays where it is"),
        ("fights", "four kills", "kill scores 100"),
        ("fights", "never hits back", "a player lives as long as it has health"),
        ("win", "won", "only a holy scroll cleanses"),
        ("walls", "second maze", "the player stays in the maze"),
        ("walls", "leads back", "nothing else changes the score"),
    ];
    for (fault, (file, test, cause)) in (1..).zip(catches) {
        let flags = ["--filter", test, "--set", &format!("fault={fault}")];
        let ran = run(&format!("{file}.play"), &flags);
        let is_caught = ran.results().iter().any(|result| {
            let account = format!("{} {}", result["reason"], result["check"]);
            result["verdict"] == "fail" && account.contains(cause)
        });
        assert!(is_caught && ran.status == 1, "fault {fault}: {}", ran.stderr);
        assert!(!ran.stderr.contains("panicked"), "{}", ran.stderr);
    }
}

#[test]
fn a_bad_parameter_is_refused_where_it_is_written() {
    for (settings, cause) in [
        ("monstres = 3", "did you mean `monsters`?"),
        ("size = 2.5", "takes a whole number"),
        ("players = 3", "takes 1 to 2"),
        ("size = 8", "don't fit"),
        ("4", "only named parameters"),
    ] {
        let project = Project::empty();
        project.write("t.play", format!("game dungeon({settings})\ntest \"t\" {{ wait }}"));
        let ran = project.run(&[]);
        assert_eq!(ran.status, 2);
        assert!(ran.stderr.contains("t.play:1:") && ran.stderr.contains(cause), "{}", ran.stderr);
    }
}
