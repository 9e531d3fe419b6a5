//! Sorts the command's arguments into what is checked and what it is checked on.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use playproof_input::Diagnostic;
use playproof_traces::{find, is_trace_name};

#[derive(Default)]
pub struct Inputs {
    /// `.play` files.
    pub scripts: Vec<PathBuf>,
    /// Traces, each as the user gave it.
    pub subjects: Vec<PathBuf>,
}

impl Inputs {
    /// A file that several arguments stand for is taken once. A folder above `out` doesn't stand
    /// for what earlier runs wrote there.
    pub fn find(arguments: &[PathBuf], out: &Path) -> Result<Self, Diagnostic> {
        let (mut inputs, mut seen) = (Self::default(), BTreeSet::new());
        let out = out.canonicalize().ok();
        for argument in arguments {
            let is_above =
                |out: &&PathBuf| argument.canonicalize().is_ok_and(|it| !it.starts_with(out));
            let skipped = out.as_ref().filter(is_above);
            let is_output = |path: &Path| {
                skipped.is_some_and(|out| path.canonicalize().is_ok_and(|it| it.starts_with(out)))
            };
            let paths = find(argument, &|path| {
                (is_script(path) || is_trace_name(path)) && !is_output(path)
            })?;
            if paths.is_empty() {
                return Err(Diagnostic::error("there is no trace or `.play` file in this folder")
                    .in_file(argument.display().to_string())
                    .help(
                        "traces end in .csv, .tsv, .jsonl or .ndjson; name others with a pattern",
                    ));
            }
            for path in paths {
                if seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
                    let kind =
                        if is_script(&path) { &mut inputs.scripts } else { &mut inputs.subjects };
                    kind.push(path);
                }
            }
        }
        Ok(inputs)
    }
}

fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("play"))
}
