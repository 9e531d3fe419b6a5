//! Sorts the command's arguments into what is checked and what it is checked on.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use playproof_input::Diagnostic;
use playproof_recording::EXTENSION;
use playproof_stories::log::is_log_name;
use playproof_traces::{find, holds_trace, is_trace_name};

const SPECS: [&str; 3] = ["play", "feature", "phrases"];

#[derive(Default)]
pub struct Inputs {
    /// `.play` files.
    pub scripts: Vec<PathBuf>,
    /// `.feature` files.
    pub features: Vec<PathBuf>,
    /// `.phrases` files.
    pub phrases: Vec<PathBuf>,
    /// Traces, each as the user gave it.
    pub subjects: Vec<PathBuf>,
    empty_folder: Option<PathBuf>,
}

impl Inputs {
    /// A file that several arguments stand for is taken once. A folder above `out` doesn't stand
    /// for what earlier runs wrote there.
    ///
    /// Whether a file such as `a.json` is a trace depends on the `columns` that are read. Until those
    /// are known, such files are left out.
    pub fn find(
        arguments: &[PathBuf],
        out: &Path,
        columns: Option<&[String]>,
    ) -> Result<Self, Diagnostic> {
        let is_trace = |path: &Path| {
            is_trace_name(path)
                || has_extension(path, EXTENSION)
                || columns.is_some_and(|columns| holds_trace(path, columns))
        };
        // Only stories read every `.log` and `.out` file.
        let inputs = Self::gather(arguments, out, &|path| is_trace(path) || is_log_name(path))?;
        let inputs = if inputs.features.is_empty() {
            Self::gather(arguments, out, &is_trace)?
        } else {
            inputs
        };
        match inputs.empty_folder.as_ref().filter(|_| columns.is_some()) {
            None => Ok(inputs),
            Some(folder) => {
                Err(Diagnostic::error("there is no trace or `.play` file in this folder")
                    .in_path(folder)
                    .help(
                        "traces end in .csv, .tsv, .jsonl or .ndjson; name others with a pattern",
                    ))
            }
        }
    }

    fn gather(
        arguments: &[PathBuf],
        out: &Path,
        is_subject: &dyn Fn(&Path) -> bool,
    ) -> Result<Self, Diagnostic> {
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
                (SPECS.iter().any(|it| has_extension(path, it)) || is_subject(path))
                    && !is_output(path)
                    && !playproof_runner::is_journal(path)
            })?;
            if paths.is_empty() {
                inputs.empty_folder.get_or_insert_with(|| argument.clone());
            }
            for path in paths {
                if seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
                    let kind = match SPECS.into_iter().find(|it| has_extension(&path, it)) {
                        Some("play") => &mut inputs.scripts,
                        Some("feature") => &mut inputs.features,
                        Some(_) => &mut inputs.phrases,
                        None => &mut inputs.subjects,
                    };
                    kind.push(path);
                }
            }
        }
        Ok(inputs)
    }
}

/// A file with a recording's name is read as one, so that its damage is named for what it is.
pub fn is_recording(path: &Path) -> bool {
    has_extension(path, EXTENSION) || playproof_recording::is_recording(path)
}

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
