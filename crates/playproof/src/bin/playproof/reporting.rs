//! The flags and the output that every command with results shares.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use clap::builder::{PathBufValueParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressStyle};
use playproof_input::{Diagnostic, printable};
use playproof_lang::Script;
use playproof_report::{GameAccess, Report, Traces};
use playproof_runner::console::Summary;
use playproof_runner::earlier::{self, SetAside};
use playproof_runner::experiment::coverage;
use playproof_runner::output::unwritable;
use playproof_runner::parallel::locked;
use playproof_runner::results::{Status, TestResult};
use playproof_runner::run::Listener;
use playproof_runner::sample::{Concluded, Results};
use playproof_runner::{Result, json, junit, parallel};
use playproof_studies::spread::Overview;

use crate::values::check_junit;

/// What this command set aside when it began.
static LAST_RESULTS: Mutex<Option<SetAside>> = Mutex::new(None);

/// Puts the last results back if `refusal` is of a misspelt path. Like a misspelt flag, that is no
/// attempt at a new run.
pub fn undo_after_slip(refusal: &Diagnostic) {
    let is_typed = |file: &str| std::env::args_os().skip(1).any(|word| word == file);
    let is_slip =
        refusal.file().is_some_and(|it| is_typed(it) && it != "-" && !Path::new(it).exists());
    if is_slip && locked(&LAST_RESULTS).take().is_some_and(SetAside::restore) {
        warn("Nothing was run, so the output folder still has the results of an earlier command.");
    }
}

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Results")]
pub struct Reporting {
    /// Print the results as one JSON document, and all else on standard error
    #[arg(long)]
    pub json: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(check_junit))]
    pub junit: Option<PathBuf>,
    /// The folder for everything that is written
    #[arg(long, value_name = "DIR", default_value = "playproof-out")]
    pub out: PathBuf,
    /// Only the tests whose name contains this. A command that plays none filters what it lists
    #[arg(long, value_name = "TEXT")]
    pub filter: Option<String>,
    /// How many seeds or files to work on at once [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = crate::values::parse_count::<NonZeroUsize>)]
    pub jobs: Option<NonZeroUsize>,
    /// Whether standard output is kept for what the command makes.
    #[arg(skip)]
    pub keeps_stdout: bool,
}

impl Reporting {
    pub fn threads(&self) -> usize {
        self.jobs.map_or_else(parallel::default_threads, usize::from)
    }

    /// For a command that hides `--filter`, and has `instead` to say about it.
    pub fn refuse_filter(&self, instead: &str) -> Result<()> {
        let refusal = Diagnostic::error("this command takes no --filter").help(instead);
        self.filter.as_ref().map_or(Ok(()), |_| Err(refusal))
    }

    /// Sets aside the last command's results, which must not stand in for this one's if it dies or
    /// is refused.
    pub fn forget_last_run(&self) {
        self.forget_junit();
        let _lock = earlier::lock(&self.out);
        match self.set_aside_results() {
            Ok(moved) => *locked(&LAST_RESULTS) = Some(moved),
            Err(error) => warn(
                Diagnostic::warning(format!("its earlier results stay: {}", error.message()))
                    .in_path(&self.out),
            ),
        }
    }

    /// The same for a command that leaves no results in the output folder.
    pub fn forget_junit(&self) {
        self.junit.iter().for_each(|path| junit::set_aside(path));
    }

    fn set_aside_results(&self) -> Result<SetAside> {
        let files = [playproof_report::kept_in(&self.out), json::kept_in(&self.out)];
        earlier::set_aside(&self.out, files.into_iter().flatten())
    }

    /// Prints text for a person. A reader that has gone away doesn't change the verdict.
    pub fn say(&self, text: impl Display) {
        let text = text.to_string();
        _ = if self.json || self.keeps_stdout {
            io::stderr().write_all(text.as_bytes())
        } else {
            io::stdout().write_all(text.as_bytes())
        };
    }

    /// A listener that prints results as they come, with a bar of `length` units on a terminal.
    pub fn progress(&self, length: u64) -> Progress<'_> {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {elapsed}");
        let bar = ProgressBar::new(length)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        if !bar.is_hidden() {
            bar.enable_steady_tick(std::time::Duration::from_millis(200));
        }
        Progress { reporting: self, bar, left_to_merge: Vec::new() }
    }

    /// Like [`finish`](Self::finish), with `results.json` and `report.html` too. A report that can't be written, as in
    /// a read-only folder, doesn't change the verdict.
    pub fn finish_with_report(
        &self,
        results: &[TestResult],
        traces: Option<&Traces>,
    ) -> Result<Status> {
        self.finish_in_full(results, traces, &[])
    }

    /// Like [`finish_with_report`](Self::finish_with_report), with further fields for the document.
    pub fn finish_in_full(
        &self,
        results: &[TestResult],
        traces: Option<&Traces>,
        sections: &[json::Section],
    ) -> Result<Status> {
        self.finish_with_game(results, traces, sections, &GameAccess::default())
    }

    /// Like [`finish_in_full`](Self::finish_in_full), with what the report takes from the game.
    pub fn finish_with_game(
        &self,
        results: &[TestResult],
        traces: Option<&Traces>,
        sections: &[json::Section],
        game: &GameAccess,
    ) -> Result<Status> {
        let overview = self.overview(results.into())?;
        // A command with a section of its own has shown its measures in its own way.
        if sections.is_empty() {
            self.say(&overview);
        }
        self.deliver(results.into(), traces, sections, &overview, game)
    }

    /// Like [`finish_with_report`](Self::finish_with_report), for a run of any length.
    pub fn finish_run(&self, run: Concluded, game: &GameAccess) -> Result<Status> {
        let models = coverage::of_results(run.results());
        models.iter().for_each(|model| self.say(model));
        let (section, overview) = (coverage::section(&models), self.overview(run.results())?);
        self.say(&overview);
        let status = self.deliver(run.results(), None, section.as_slice(), &overview, game)?;
        run.mark_reported();
        Ok(status)
    }

    fn overview(&self, results: Results<'_>) -> Result<Overview> {
        Overview::of(results).map_err(|error| unwritable(&self.out, error))
    }

    fn deliver(
        &self,
        results: Results<'_>,
        traces: Option<&Traces>,
        sections: &[json::Section],
        overview: &Overview,
        game: &GameAccess,
    ) -> Result<Status> {
        let sections = &[sections, overview.json().map(|it| ("measures", it)).as_slice()].concat();
        let status = self.finish_with(results, sections)?;
        let missed = |what: &str, error: Diagnostic| {
            let message = format!("{what} was not written: {}", error.message());
            warn(Diagnostic::warning(message).in_path(&self.out));
        };
        _ = std::fs::create_dir_all(&self.out);
        let _lock = earlier::lock(&self.out);
        let kept = self.set_aside_results().and_then(|others| {
            if let Some(folder) = others.folder() {
                let folder = printable(&folder.to_string_lossy()).to_string();
                warn(format!("Another command's results were here, and are now in {folder}."));
            }
            json::keep(results, sections, &self.out)
        });
        if let Err(error) = kept {
            missed(json::FILE_NAME, error);
        }
        let (left_out, results) = (results.left_out(), results.sample);
        let report = Report { results, left_out, traces, is_unjudged: false, sections, game };
        match report.write(&self.out) {
            Ok(path) => self.say(format!("Report: {}\n", printable(&path.to_string_lossy()))),
            Err(error) => missed("the report", error),
        }
        Ok(status)
    }

    /// Prints the summary and writes the results in the forms asked for.
    pub fn finish(&self, results: &[TestResult]) -> Result<Status> {
        self.finish_with(results.into(), &[])
    }

    fn finish_with(&self, results: Results<'_>, sections: &[json::Section]) -> Result<Status> {
        self.say(Summary(results));
        if self.json {
            match json::write_with(results, sections, BufWriter::new(io::stdout().lock())) {
                Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                    return Err(unwritable(Path::new("standard output"), error));
                }
                _ => {}
            }
        }
        if let Some(path) = &self.junit {
            junit::write(results, path)?;
        }
        Ok(Status::of(results.sample))
    }
}

/// Prints something odd about the input.
pub fn warn(warning: impl Display) {
    _ = writeln!(io::stderr(), "{warning}");
}

/// Warns of each file that was named itself, adds nothing, and is imported by none of the others.
pub fn warn_of_idle(
    named: &[PathBuf],
    scripts: &[Script],
    is_idle: impl Fn(&Script) -> bool,
    cause: &str,
) {
    let identity = |name: &String| Path::new(name).canonicalize().ok();
    let imports = scripts.iter().flat_map(|script| script.sources.iter().skip(1));
    let imports: Vec<_> = imports.map(|source| identity(&source.name)).collect();
    for file in scripts.iter().filter(|it| is_idle(it)).filter_map(|it| it.sources.first()) {
        if named.iter().any(|path| *path == *file.name) && !imports.contains(&identity(&file.name))
        {
            warn(Diagnostic::warning(format!("{cause}, so it checks nothing")).in_file(&file.name));
        }
    }
}

pub struct Progress<'a> {
    reporting: &'a Reporting,
    bar: ProgressBar,
    /// The properties that a shard could not judge.
    left_to_merge: Vec<String>,
}

impl Progress<'_> {
    /// Clears the bar, and gives the properties that a shard could not judge.
    pub fn finish(mut self) -> Vec<String> {
        std::mem::take(&mut self.left_to_merge)
    }

    /// Prints remarks above the bar, from any thread.
    pub fn remarks(&self) -> impl Fn(&str) + Send + Sync + use<> {
        let bar = self.bar.clone();
        move |remark| bar.suspend(|| warn(remark))
    }
}

impl Listener for Progress<'_> {
    fn episode(&mut self) {
        self.bar.inc(1);
    }

    fn group(&mut self, account: &dyn Display) {
        self.bar.suspend(|| self.reporting.say(account));
    }

    fn left_to_merge(&mut self, properties: &[TestResult]) {
        self.left_to_merge = properties.iter().map(|it| it.name.to_string()).collect();
    }

    fn remark(&mut self, remark: &dyn Display) {
        self.bar.suspend(|| warn(remark));
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
