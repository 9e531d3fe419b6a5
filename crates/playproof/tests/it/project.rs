//! A scratch folder in which the command runs as a user would run it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub struct Project(tempfile::TempDir);

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn example(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").join(path)
}

impl Project {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A project with `t.play`, which plays `tests` on one of the example levels.
    pub fn on(level: &str, tests: &str) -> Self {
        let project = Self::empty();
        project.write("level.csv", fs::read(example(&format!("levels/{level}.csv"))).unwrap());
        project.write("t.play", format!("game lab(level = \"level.csv\")\n{tests}"));
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn playproof(&self, args: &[&str]) -> Ran {
        Ran::of(&mut self.command(args))
    }

    /// The command, as a user whose own files are in the project's `user` folder.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_playproof"));
        command.args(args).current_dir(self.0.path()).env("XDG_STATE_HOME", self.path("user"));
        command
    }

    /// `playproof run t.play --json` with these flags.
    pub fn run(&self, flags: &[&str]) -> Ran {
        self.playproof(&[&["run", "t.play", "--json"], flags].concat())
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    pub fn results(&self) -> Vec<Value> {
        let document: Value = serde_json::from_str(&self.stdout).expect(&self.stderr);
        assert_eq!(document["version"], 1);
        document["results"].as_array().unwrap().clone()
    }

    /// Each result's reason, or `pass`.
    pub fn outcomes(&self) -> Vec<String> {
        self.results().iter().map(|it| it["reason"].as_str().unwrap_or("pass").to_owned()).collect()
    }
}
