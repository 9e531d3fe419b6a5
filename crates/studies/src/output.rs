//! Reading back the results that a command left in its output folder.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use playproof_input::Diagnostic;
use playproof_runner::json::{FILE_NAME, VERSION};
use serde::Deserialize;
use serde_json::Value;

use crate::Result;

/// A verdict, the best first.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Verdict {
    Pass,
    Inconclusive,
    Fail,
    Error,
}

/// One result, as the JSON document has it.
#[derive(Clone, Debug, Deserialize)]
#[allow(missing_docs)]
pub struct Stored {
    pub name: String,
    pub subject: String,
    pub verdict: Verdict,
    pub reason: Option<String>,
    #[serde(default)]
    pub message: String,
    pub file: Option<String>,
    pub measures: Option<Value>,
    pub intervals: Option<Value>,
    pub scenario: Option<Value>,
    #[serde(default)]
    pub checks: Vec<String>,
}

#[derive(Deserialize)]
struct Document {
    version: u32,
    results: Vec<Stored>,
}

/// The results in an output folder, or in a file that `--json` wrote.
pub fn read(path: &Path) -> Result<Vec<Stored>> {
    let file = if path.is_dir() { path.join(FILE_NAME) } else { path.to_owned() };
    let error = |message: String| Diagnostic::error(message).in_path(&file);
    let opened = File::open(&file).map_err(|why| {
        error(format!("can't read it: {why}"))
            .help("give the `--out` folder of a command that ran to its end")
    })?;
    let document: Document = serde_json::from_reader(BufReader::new(opened)).map_err(|why| {
        error(format!("these are not Playproof's results: {why}")).at_line(why.line().max(1) as u64)
    })?;
    if document.version != VERSION {
        return Err(error(format!(
            "its version is {}, and this Playproof reads {VERSION}",
            document.version
        )));
    }
    Ok(document.results)
}
