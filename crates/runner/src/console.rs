//! Results as a person reads them.

use std::fmt::{self, Write};

use playproof_core::finding::Verdict;
use playproof_input::printable;

use crate::results::{ALL_SUBJECTS, Excused, TestResult};

/// How many subjects of one check get a full account. The others get a line each, up to a limit.
const MOST_EXPLAINED: usize = 3;
const MOST_LISTED: usize = 20;

/// The results of one test or property on all its subjects. Passes are folded into one line.
pub struct Group<'a>(pub &'a [TestResult]);

impl fmt::Display for Group<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_quiet =
            |result: &&TestResult| result.finding.is_none() && result.decisions.is_empty();
        let (quiet, mut others): (Vec<_>, Vec<_>) = self.0.iter().partition(is_quiet);
        others.sort_by_key(|result| std::cmp::Reverse(result.verdict()));
        for (index, result) in others.iter().take(MOST_LISTED).enumerate() {
            headline(f, result)?;
            if index < MOST_EXPLAINED {
                account(f, result)?;
            } else if result.recording.is_some() {
                write!(f, "  {}", Reproduction(result))?;
            }
        }
        if others.len() > MOST_LISTED {
            writeln!(f, "      and {} more; --json lists them all", others.len() - MOST_LISTED)?;
        }
        match quiet[..] {
            [] => Ok(()),
            [only] => headline(f, only).and_then(|()| account(f, only)),
            [first, ..] => {
                let unit = if first.subject.starts_with("seed ") { "seeds" } else { "traces" };
                let of =
                    if others.is_empty() { String::new() } else { format!(" of {}", self.0.len()) };
                writeln!(f, "PASS  {} ({}{of} {unit})", printable(&first.name), quiet.len())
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
        writeln!(text, "note: {}", printable(note))?;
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
pub struct Summary<'a>(pub &'a [TestResult]);

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return writeln!(f, "Nothing was checked.");
        }
        let count = |verdict| self.0.iter().filter(|result| result.verdict() == verdict).count();
        write!(f, "\nResults: {} pass, {} fail", count(Verdict::Pass), count(Verdict::Fail))?;
        for verdict in [Verdict::Inconclusive, Verdict::Error] {
            if count(verdict) > 0 {
                write!(f, ", {} {}", count(verdict), verdict.as_str())?;
            }
        }
        let excused = Excused::new(self.0);
        match self.0.iter().filter(|result| excused.contains(result)).count() {
            0 => writeln!(f),
            count => writeln!(f, " ({count} untriggered, of checks that passed elsewhere)"),
        }
    }
}
