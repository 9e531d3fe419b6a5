//! The requests, and the lines that carry them.

use std::io::{BufRead, Write};
use std::path::PathBuf;

use playproof_input::Diagnostic;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::Result;

const VERSION: u32 = 1;

/// The first request.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Start {
    version: u32,
    pub name: String,
    pub seed: u64,
    /// What the paths in `game` and `items` are relative to.
    pub folder: PathBuf,
    /// The `game` line and its watches.
    pub game: String,
    /// What else would stand above the test in a file.
    #[serde(default)]
    pub items: String,
    /// The ids and roles of those who play, unless that is the game's first agent alone.
    #[serde(default)]
    pub agents: Vec<(String, Option<String>)>,
    pub budget: Option<u64>,
    pub patience: Option<u64>,
    #[serde(default)]
    pub follow: Vec<String>,
    #[serde(default)]
    pub truth: bool,
}

impl Start {
    pub fn parse(line: &str) -> Result<Self> {
        match parse::<Self>(line)? {
            start if start.version == VERSION => Ok(start),
            Self { version, .. } => Err(Diagnostic::error(format!(
                "this is a request of version {version}, and this Playproof reads {VERSION}"
            ))),
        }
    }
}

/// A later request. An agent is named by its place among those who play.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Request {
    /// Statements for agents to follow at the same time.
    Play(Vec<(usize, String)>),
    Read(usize, Subject),
    /// What an agent sees, to show to a person. It is no check.
    View(usize),
    Screenshot {},
    End(Ending),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Me,
    Game,
    Entity(String),
    Entities(String),
    Value(String),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Ending {
    /// The tester has found nothing wrong.
    Done,
    /// The setback with this number was not caught.
    Setback(usize),
    /// A check of the tester's own didn't pass, and this statement stands for it.
    Own { agent: usize, reason: String, message: String, statement: String },
}

pub fn parse<T: DeserializeOwned>(line: &str) -> Result<T> {
    serde_json::from_str(line).map_err(|why| Diagnostic::error(format!("a bad request: {why}")))
}

/// The connection to the tester. A reply that can't be sent shows as the end of the requests.
pub struct Line<'a> {
    input: &'a mut dyn BufRead,
    output: &'a mut dyn Write,
}

impl<'a> Line<'a> {
    pub fn new(input: &'a mut dyn BufRead, output: &'a mut dyn Write) -> Self {
        Self { input, output }
    }

    /// Puts the next request in `request`, and tells whether there was one.
    pub fn receive(&mut self, request: &mut String) -> bool {
        request.clear();
        self.input.read_line(request).is_ok_and(|length| length > 0)
    }

    pub fn send(&mut self, reply: &Value) {
        self.write(format!("{reply}\n").as_bytes());
    }

    /// The reply to nearly every statement.
    pub fn acknowledge(&mut self) {
        self.write(b"{\"ok\":null}\n");
    }

    pub fn refuse(&mut self, refusal: &Diagnostic) {
        self.send(&json!({"refused": refusal.to_string()}));
    }

    fn write(&mut self, line: &[u8]) {
        _ = self.output.write_all(line).and_then(|()| self.output.flush());
    }
}
