//! Reading back the results that a command left in its output folder.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use playproof_input::Diagnostic;
use playproof_runner::json::{FILE_NAME, VERSION};
use playproof_runner::results::{Document, Record};

use crate::Result;

/// The results in an output folder, or in a file that `--json` wrote.
pub fn read(path: &Path) -> Result<Vec<Record>> {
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
