//! Learnt and written models, through the command line.

mod learnt;
mod written;

use crate::project::{Project, Ran};

fn model(project: &Project, args: &[&str]) -> Ran {
    project.playproof(&[&["model"], args].concat())
}

/// `model check t.play` with these formulas, and then these flags.
fn check(project: &Project, formulas: &[&str], flags: &[&str]) -> Ran {
    let formulas: Vec<&str> = formulas.iter().flat_map(|it| ["-e", it]).collect();
    model(project, &[&["check", "t.play", "--json"], &formulas[..], flags].concat())
}

fn edit(project: &Project, file: &str, old: &str, new: &str) {
    let text = project.read(file);
    assert!(text.contains(old), "{file} has no {old}");
    project.write(file, text.replacen(old, new, 1));
}
