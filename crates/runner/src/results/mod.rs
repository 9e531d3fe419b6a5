//! Results, and the exit status that they add up to.

mod details;
mod lazy_list;
mod record;
mod restored;

use std::collections::BTreeSet;
use std::path::PathBuf;

use playproof_core::finding::{Finding, Reason, Site, Verdict};
use playproof_protocol::Text;

pub use details::Details;
pub use lazy_list::LazyList;
pub use record::{Document, Record};

/// The subject of a result that speaks for all seeds or traces.
pub const ALL_SUBJECTS: &str = "all";

/// The result of one test on one seed, or of one property or scenario on one trace.
#[derive(Clone, Debug)]
pub struct TestResult {
    /// The test, property or scenario.
    pub name: Text,
    /// Where it is written, if it is in a file.
    pub site: Option<Site>,
    /// `seed N`, a trace's path, or [`ALL_SUBJECTS`].
    pub subject: Text,
    /// Why it didn't pass, if it didn't.
    pub finding: Option<Box<Finding>>,
    /// For a story, the step as its log numbers it, which may be negative.
    pub log_step: Option<i64>,
    /// How many steps were played or read.
    pub steps: Option<u64>,
    /// The trace of chosen values, if one was written.
    pub trace: Option<PathBuf>,
    /// The agents' decisions, if they were logged.
    pub decisions: Vec<String>,
    /// The last lines that the game printed, safe to print, if it didn't pass.
    pub output: String,
    /// The recording of the episode, if one was kept.
    pub recording: Option<PathBuf>,
    /// The shell command that replays it, if the command line can start its game.
    pub replay: Option<String>,
    /// What else the user should know, a line each.
    pub notes: Vec<String>,
    /// The fields that only some commands give. Most results have none.
    pub details: Option<Box<Details>>,
}

impl TestResult {
    /// A result with nothing but its verdict.
    pub fn new(
        name: Text,
        site: Option<Site>,
        subject: impl Into<Text>,
        finding: Option<Box<Finding>>,
    ) -> Self {
        let subject = subject.into();
        Self {
            name,
            site,
            subject,
            finding,
            log_step: None,
            steps: None,
            trace: None,
            decisions: Vec::new(),
            output: String::new(),
            recording: None,
            replay: None,
            notes: Vec::new(),
            details: None,
        }
    }

    /// Why it didn't pass, if it didn't.
    pub fn reason(&self) -> Option<Reason> {
        self.finding.as_ref().map(|finding| finding.reason)
    }

    /// Its verdict.
    pub fn verdict(&self) -> Verdict {
        self.reason().map_or(Verdict::Pass, Reason::verdict)
    }

    /// The file that the test, property or scenario is in.
    pub fn file(&self) -> Option<&str> {
        self.site.as_ref().map(|site| site.source.name.as_str())
    }

    /// The fields that only some commands give.
    pub fn details(&self) -> &Details {
        Details::or_none(&self.details)
    }

    /// The same, to fill in.
    pub fn details_mut(&mut self) -> &mut Details {
        self.details.get_or_insert_default()
    }

    /// What tells one check from another of the same name.
    pub fn identity(&self) -> (&str, Option<&str>, Option<usize>) {
        (&self.name, self.file(), self.site.as_ref().map(|site| site.span.start))
    }
}

/// The program's exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Everything passed.
    Passed = 0,
    /// Something failed.
    Failed = 1,
    /// The usage or the input is bad.
    BadInput = 2,
    /// A game never started or broke the protocol.
    Error = 3,
    /// Nothing was checked, or something is inconclusive.
    Inconclusive = 4,
}

impl Status {
    /// The status of a finished run.
    pub fn of(results: &[TestResult]) -> Self {
        let excused = Excused::new(results);
        let verdicts =
            results.iter().filter(|result| !excused.contains(result)).map(TestResult::verdict);
        match verdicts.max() {
            Some(Verdict::Error) => Self::Error,
            Some(Verdict::Fail) => Self::Failed,
            Some(Verdict::Pass) => Self::Passed,
            Some(Verdict::Inconclusive) | None => Self::Inconclusive,
        }
    }
}

impl From<Status> for std::process::ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

/// The untriggered results that don't count, because the same check passed on another subject.
pub struct Excused<'a> {
    passed: BTreeSet<(&'a str, Option<&'a str>, Option<usize>)>,
}

impl<'a> Excused<'a> {
    /// Finds them among `results`.
    pub fn new(results: &'a [TestResult]) -> Self {
        let passed = results.iter().filter(|result| result.finding.is_none());
        Self { passed: passed.map(TestResult::identity).collect() }
    }

    /// Whether `result` is one of them.
    pub fn contains(&self, result: &TestResult) -> bool {
        matches!(result.reason(), Some(Reason::NoTrigger | Reason::GivenNotMet))
            && self.passed.contains(&result.identity())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn status(results: &[(&str, Option<Reason>)]) -> u8 {
        let result = |(name, reason): &(&str, Option<Reason>)| {
            TestResult::new((*name).into(), None, "s", reason.map(|it| Finding::new(it, "")))
        };
        Status::of(&results.iter().map(result).collect::<Vec<_>>()) as u8
    }

    #[test]
    fn the_status_is_the_first_that_matches() {
        let (pass, stale) = (("a", None), ("b", Some(Reason::Stale)));
        let (fail, error) = (("c", Some(Reason::Budget)), ("d", Some(Reason::NoStart)));
        assert_eq!(status(&[pass, stale, fail, error]), 3);
        assert_eq!(status(&[pass, stale, fail]), 1);
        assert_eq!(status(&[pass, stale]), 4);
        assert_eq!(status(&[pass]), 0);
        assert_eq!(status(&[]), 4);
    }

    #[test]
    fn only_a_pass_of_the_same_check_excuses_a_missing_trigger() {
        assert_eq!(status(&[("a", None), ("a", Some(Reason::NoTrigger))]), 0);
        assert_eq!(status(&[("a", None), ("b", Some(Reason::NoTrigger))]), 4);
        assert_eq!(status(&[("a", None), ("a", Some(Reason::MissingValue))]), 4);
    }
}
