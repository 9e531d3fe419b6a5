//! What a recording holds.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use playproof_core::finding::Finding;
use playproof_input::Source;
use playproof_protocol::{Command, Description, Frame, Text, Value};
use serde::{Deserialize, Serialize};

/// What each of the game's agents does in one step. `None` waits.
pub type Commands = Vec<Option<Command>>;

/// What is known before play starts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    /// What all episodes of one test file share.
    pub setup: Arc<Setup>,
    /// The test's name.
    pub name: Text,
    /// The seed.
    pub seed: u64,
    /// The agents that play, by their places in the description.
    pub agents: Vec<usize>,
    /// Whether frames hold truth.
    pub has_truth: bool,
}

/// The game and the checks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    /// The version of Playproof that recorded.
    pub playproof: String,
    /// What the game declared.
    pub description: Description,
    /// How to start the game, unless a Rust program made it.
    pub game: Option<GameSpec>,
    /// Where the test file was, if there was one.
    pub place: Option<Place>,
    /// The test file, then what it imports.
    pub sources: Vec<TextFile>,
}

impl Setup {
    /// The setup of a game that can't be started again, and has no checks.
    pub fn new(description: Description) -> Self {
        let playproof = env!("CARGO_PKG_VERSION").into();
        Self { playproof, description, game: None, place: None, sources: Vec::new() }
    }
}

/// A `game` line, after the command line had its say.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GameSpec {
    /// Which game.
    pub name: Text,
    /// The arguments without a name.
    pub args: Vec<Value>,
    /// The game's parameters.
    pub settings: Vec<(Text, Value)>,
    /// The files that parameters name.
    pub files: Vec<GameFile>,
    /// The time limits that flags set, in seconds.
    pub timeouts: BTreeMap<String, f64>,
}

/// A file that a game was made from, such as a level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameFile {
    /// The parameter that names it.
    pub key: Text,
    /// Its path, relative to the test file's folder or absolute, and its text.
    pub file: TextFile,
}

/// A file's name and text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TextFile {
    /// Its name, as messages give it.
    pub name: String,
    /// Its text.
    pub text: String,
}

impl TextFile {
    /// The text, ready to parse.
    pub fn source(&self) -> Arc<Source> {
        Source::new(&self.name, &self.text)
    }
}

impl From<&Source> for TextFile {
    fn from(source: &Source) -> Self {
        Self { name: source.name.clone(), text: source.text.clone() }
    }
}

/// The folder of the test file, in three ways, since any of them may have moved by the next replay.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// From the root.
    pub absolute: PathBuf,
    /// From the recording's folder.
    pub from_recording: PathBuf,
    /// From the working folder.
    pub from_working_folder: PathBuf,
}

/// One step of play.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RecordedStep {
    /// What the game reported.
    pub frame: Frame,
    /// The commands that led to it, one for each of the game's agents. They all wait at step 0.
    pub commands: Commands,
    /// Why they were sent, for each of [`Header::agents`].
    pub choices: Vec<Choice>,
}

/// What one agent chose, and for which goal.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choice {
    /// The name of the action. There is none at step 0, or once the agent is done.
    pub action: Option<Text>,
    /// The goals in progress, outermost first.
    pub goals: Vec<Text>,
}

/// How the episode ended.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ending {
    /// Why it didn't pass, if it didn't.
    pub finding: Option<Box<Finding>>,
    /// The steps taken, on all branches.
    pub steps: u64,
    /// The commands after the last step, if the game gave no usable frame for them.
    pub unanswered: Option<Commands>,
    /// A PNG picture of the game at the end, if it offers one.
    pub screenshot: Option<Vec<u8>>,
    /// The last lines that the game printed.
    pub output: String,
}
