//! `playproof check`, through the command line.

mod corpus;
mod folders;
mod live;
mod messages;
mod peers;
mod results;
mod stories;

use std::process::{Command, Output};

use serde_json::Value as Json;
use tempfile::TempDir;

/// A folder with files in it, in which the command runs.
struct Folder(TempDir);

struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        Self(folder)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_playproof"));
        command.current_dir(self.0.path()).args(arguments);
        command
    }

    fn run(&self, arguments: &[&str]) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    fn check(&self, arguments: &[&str]) -> Ran {
        self.run(&[&["check", "--json"], arguments].concat())
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }
}

impl Ran {
    fn results(&self) -> Vec<Json> {
        let document: Json = serde_json::from_str(&self.out).expect(&self.err);
        document["results"].as_array().unwrap().clone()
    }

    /// Each result as `pass` or as its reason, with `@step` for a failure.
    fn outcomes(&self) -> Vec<String> {
        self.results().iter().map(outcome).collect()
    }

    #[track_caller]
    fn assert_refused(&self, words: &[&str]) {
        assert_eq!((self.status, &*self.out), (2, ""), "{}", self.err);
        for word in words {
            assert!(self.err.contains(word), "no {word:?} in {}", self.err);
        }
    }
}

fn outcome(result: &Json) -> String {
    match (result["verdict"].as_str().unwrap(), result["reason"].as_str()) {
        ("fail", Some(reason)) => format!("{reason}@{}", result["step"]),
        (verdict, reason) => reason.unwrap_or(verdict).to_owned(),
    }
}

fn check(formula: &str, trace: &str) -> Ran {
    Folder::with(&[("trace", trace)]).check(&["-e", formula, "trace"])
}

fn judged(formula: &str, trace: &str) -> String {
    check(formula, trace).outcomes().join(" ")
}
