//! Results as a person reads them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Write};

use playproof_core::finding::Verdict;
use playproof_input::printable;

use crate::results::{ALL_SUBJECTS, Excused, TestResult};
use crate::sample::Results;

/// How many subjects of one check get a full account. The others get a line each, up to a limit.
const MOST_EXPLAINED: usize = 3;
const MOST_LISTED: usize = 20;

/// The results of one test or property on all its subjects. Passes are folded into one line.
pub struct Group<'a>(pub &'a [TestResult]);

impl fmt::Display for Group<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut digest = Digest::default();
        (0..).zip(self.0).for_each(|(place, result)| digest.add(place, result));
        digest.fmt(f)
    }
}

/// What a [`Group`] shows, gathered in any order and in bounded memory.
#[derive(Default)]
pub struct Digest {
    listed: BTreeMap<(Reverse<Verdict>, u64), TestResult>,
    /// One of the passes that have nothing to tell.
    quiet_pass: Option<TestResult>,
    quiet_passes: u64,
    results: u64,
}

impl Digest {
    /// Adds the result that has this place in the run.
    pub fn add(&mut self, place: u64, result: &TestResult) {
        self.results += 1;
        if result.finding.is_none() && result.decisions.is_empty() {
            self.quiet_passes += 1;
            self.quiet_pass.get_or_insert_with(|| result.clone());
            return;
        }
        self.listed.insert((Reverse(result.verdict()), place), result.clone());
        if self.listed.len() > MOST_LISTED {
            self.listed.pop_last();
        }
    }

    /// How many results were added.
    pub fn results(&self) -> u64 {
        self.results
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, result) in self.listed.values().enumerate() {
            headline(f, result)?;
            if index < MOST_EXPLAINED {
                account(f, result)?;
            } else if result.recording.is_some() {
                write!(f, "  {}", Reproduction(result))?;
            }
        }
        let unlisted = self.results - self.quiet_passes - self.listed.len() as u64;
        if unlisted > 0 {
            writeln!(f, "      and {unlisted} more; --json lists them all")?;
        }
        match (&self.quiet_pass, self.quiet_passes) {
            (None, _) => Ok(()),
            (Some(only), 1) => headline(f, only).and_then(|()| account(f, only)),
            (Some(pass), passes) => {
                let unit = match pass.subject.starts_with("seed ") {
                    true => "seeds",
                    false if pass.details().changes.is_some() => "mutants",
                    false => "traces",
                };
                let of = if passes == self.results {
                    String::new()
                } else {
                    format!(" of {}", self.results)
                };
                writeln!(f, "PASS  {} ({passes}{of} {unit})", printable(&pass.name))
            }
        }
    }
}

fn headline(f: &mut fmt::Formatter<'_>, result: &TestResult) -> fmt::Result {
    let word = result.verdict().as_str().to_uppercase();
    let subject = if result.subject == ALL_SUBJECTS { "over all" } else { &result.subject };
    write!(f, "{word}  {} ({})", printable(&result.name), printable(subject))?;
    match result.reason() {
        Some(reason) => writeln!(f, ": {}", reason.as_str()),
        None => writeln!(f),
    }
}

fn account(f: &mut fmt::Formatter<'_>, result: &TestResult) -> fmt::Result {
    let mut text = String::new();
    for decision in &result.decisions {
        writeln!(text, "{}", printable(decision))?;
    }
    if let Some(finding) = &result.finding {
        writeln!(text, "{finding}")?;
    }
    if !result.output.is_empty() {
        writeln!(text, "the game's last output:\n  {}", result.output.replace('\n', "\n  "))?;
    }
    if let Some(trace) = &result.trace {
        writeln!(text, "trace: {}", printable(&trace.to_string_lossy()))?;
    }
    for note in &result.notes {
        for (place, line) in note.lines().enumerate() {
            writeln!(text, "{}{}", if place == 0 { "note: " } else { "  " }, printable(line))?;
        }
    }
    write!(text, "{}", Reproduction(result))?;
    text.lines().try_for_each(|line| writeln!(f, "  {line}"))
}

/// The line that says how to see a result again, if it was recorded.
pub struct Reproduction<'a>(pub &'a TestResult);

impl fmt::Display for Reproduction<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.0.replay, &self.0.recording) {
            (Some(command), _) => writeln!(f, "replay: {}", printable(command)),
            (None, Some(path)) => writeln!(f, "recording: {}", printable(&path.to_string_lossy())),
            (None, None) => Ok(()),
        }
    }
}

/// The closing line of a run.
pub struct Summary<'a>(pub Results<'a>);

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.sample.is_empty() {
            return writeln!(f, "Nothing was checked.");
        }
        let count = |verdict| self.0.count(verdict);
        write!(f, "\nResults: {} pass, {} fail", count(Verdict::Pass), count(Verdict::Fail))?;
        for verdict in [Verdict::Inconclusive, Verdict::Error] {
            if count(verdict) > 0 {
                write!(f, ", {} {}", count(verdict), verdict.as_str())?;
            }
        }
        let excused = Excused::new(self.0.sample);
        match self.0.sample.iter().filter(|result| excused.contains(result)).count() {
            0 => writeln!(f),
            count => writeln!(f, " ({count} untriggered, of checks that passed elsewhere)"),
        }
    }
}
