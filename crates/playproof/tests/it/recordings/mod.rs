//! Recordings, and the commands that make and use them.

mod checking;
mod planted;
mod playing;
#[cfg(unix)]
mod programs;
mod replaying;
mod shrinking;
mod starting;

use serde_json::Value;

use crate::project::{Project, Ran};

const WANDER: &str = "any_of { do move(1, 0); do move(-1, 0); do move(0, 1); do move(0, -1); \
                      do interact(\"b1\") }";
const BURN: &str = "playproof-out/burn-seed1.rec";

/// The office, where random play has walked into the fire.
fn burnt() -> (Project, Value) {
    let tests = format!(
        "let full = 100\nproperty \"unhurt\": always me.health == full\n\
         test \"burn\" {{ achieve false {{ {WANDER} }} }}"
    );
    let project = Project::on("office", &tests);
    let result = only(&project.run(&[]));
    assert_eq!((&result["check"], &result["recording"]), (&"unhurt".into(), &BURN.into()));
    (project, result)
}

fn only(ran: &Ran) -> Value {
    let [result] = &ran.results()[..] else { panic!("{}", ran.stdout) };
    result.clone()
}

fn replay(project: &Project, args: &[&str]) -> Ran {
    project.playproof(&[&["replay", "--json"], args].concat())
}

fn edit(project: &Project, name: &str, from: &str, to: &str) {
    assert!(project.read(name).contains(from));
    project.write(name, project.read(name).replace(from, to));
}

#[track_caller]
fn assert_same_verdict(a: &Value, b: &Value) {
    for field in ["name", "subject", "verdict", "reason", "check", "step", "values"] {
        assert_eq!(a[field], b[field], "{field} of {a} and {b}");
    }
}
