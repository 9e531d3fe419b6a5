//! Player experience, through the command line.

mod affect;
mod comparing;
mod fitting_affect;
mod levels;
mod load;
mod personas;
mod questionnaires;

use crate::project::{Project, Ran};

/// A project with `t.play`, on a level of one row. `b` opens `d`, and `.` is floor.
fn corridor(row: &str, game: &str, tests: &str) -> Project {
    let cell = |symbol| match symbol {
        '@' => "f:a^me",
        'b' => "f:b^b",
        'c' => "f:b^c",
        'd' => "f:d>e^d",
        '*' => "f:dhf",
        'F' => "f:g^Finish",
        _ => "f",
    };
    let project = Project::empty();
    project.write(
        "level.csv",
        format!("b,d\n|{}\n", row.chars().map(cell).collect::<Vec<_>>().join(",")),
    );
    project.write("t.play", format!("game lab(level = \"level.csv\"{game})\n{tests}"));
    project
}

/// One measure of each result.
fn measure(ran: &Ran, name: &str) -> Vec<f64> {
    ran.results().iter().filter_map(|result| result["measures"][name].as_f64()).collect()
}

#[track_caller]
fn assert_refused(ran: &Ran, words: &[&str]) {
    assert_eq!((ran.status, ran.stdout.as_str()), (2, ""), "{}", ran.stderr);
    assert!(words.iter().all(|word| ran.stderr.contains(word)), "{words:?} in {}", ran.stderr);
}

/// A command whose arguments have no spaces.
fn command(project: &Project, line: &str) -> Ran {
    project.playproof(&line.split(' ').collect::<Vec<_>>())
}
