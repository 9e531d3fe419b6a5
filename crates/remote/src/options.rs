use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use playproof_protocol::wire::Access;
use playproof_protocol::{Settings, Text};

/// Where a game is.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// In a program that has to be started.
    Exec(Exec),
    /// Running already, and listening at this address.
    Attach(String),
}

/// A program that speaks the protocol.
#[derive(Clone, Debug, PartialEq)]
pub struct Exec {
    /// A name to find on `PATH`, or a path from `folder`.
    pub program: String,
    /// Its arguments. No shell sees them.
    pub args: Vec<String>,
    /// Where it runs.
    pub folder: PathBuf,
    /// The address at which to wait for it. With none, it speaks over its standard streams.
    pub listen: Option<String>,
    /// What is added to its environment.
    pub env: Vec<(String, OsString)>,
}

/// How to treat a game.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// The game's parameters.
    pub settings: Settings,
    /// The expressions that it should watch, by name.
    pub watch: Vec<(Text, String)>,
    /// The one of those that the tester added, which no test is held to.
    pub own_watch: Option<Text>,
    /// How long it may take to start and answer `hello`.
    pub connect_timeout: Duration,
    /// How long any later reply may take. A reset, which may load a level, gets the longer of the two.
    pub step_timeout: Duration,
    /// Which addresses may be used.
    pub access: Access,
    /// The folder that keeps what each process prints.
    pub log_folder: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            settings: Settings::new(),
            watch: Vec::new(),
            own_watch: None,
            connect_timeout: Duration::from_secs(30),
            step_timeout: Duration::from_secs(10),
            access: Access::default(),
            log_folder: None,
        }
    }
}
