use std::fmt;
use std::path::{Path, PathBuf};

use playproof_report::Report;
use playproof_runner::console::{Group, Summary};
use playproof_runner::results::{self, Status};
use serde_json::Value as Json;

use crate::{InputError, Reason, Value, Verdict};

/// All results of a [`Test`](crate::Test): one for each seed, then one for each `sometimes` and for
/// each property that no seed triggered. It displays as `playproof run` would print it.
#[derive(Clone, Debug)]
#[must_use = "a test checks nothing until its results are looked at: call `assert_passed`"]
pub struct Results(pub(crate) Vec<results::TestResult>);

/// One of [`Results`].
#[derive(Clone, Copy, Debug)]
pub struct TestResult<'a>(&'a results::TestResult);

impl Results {
    /// Whether something was checked and all of it passed.
    pub fn passed(&self) -> bool {
        Status::of(&self.0) == Status::Passed
    }

    /// Panics with the full account unless the results [`passed`](Self::passed).
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.passed(), "\n{self}");
    }

    /// The exit status that `playproof run` would give.
    pub fn exit_code(&self) -> u8 {
        Status::of(&self.0) as u8
    }

    /// The document that `playproof run --json` would print.
    pub fn to_json(&self) -> String {
        let mut bytes = Vec::new();
        playproof_runner::json::write(&self.0, &mut bytes).expect("writing to memory can't fail");
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// Writes `report.html` in `folder`, with a viewer for the recordings, and gives its path.
    pub fn write_report(&self, folder: impl AsRef<Path>) -> Result<PathBuf, InputError> {
        let report = Report {
            results: &self.0,
            left_out: Default::default(),
            traces: None,
            is_unjudged: false,
            sections: &[],
            game: &Default::default(),
        };
        report.write(folder.as_ref())
    }

    /// Writes the results as JUnit XML.
    pub fn write_junit(&self, file: impl AsRef<Path>) -> Result<(), InputError> {
        playproof_runner::junit::write(self.0[..].into(), file.as_ref())
    }

    /// Each result in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = TestResult<'_>> {
        self.0.iter().map(TestResult)
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut groups = self.0.chunk_by(|a, b| a.identity() == b.identity());
        groups.try_for_each(|group| Group(group).fmt(f))?;
        Summary(self.0[..].into()).fmt(f)
    }
}

impl<'a> TestResult<'a> {
    /// The name of the test, or of the property if the subject is `all`.
    pub fn name(self) -> &'a str {
        &self.0.name
    }

    /// `seed N`, or `all`.
    pub fn subject(self) -> &'a str {
        &self.0.subject
    }

    /// The verdict.
    pub fn verdict(self) -> Verdict {
        self.0.verdict()
    }

    /// Why it didn't pass.
    pub fn reason(self) -> Option<Reason> {
        self.0.reason()
    }

    /// The cause in one line, if it didn't pass.
    pub fn message(self) -> Option<&'a str> {
        Some(&self.0.finding.as_ref()?.message)
    }

    /// The step concerned, if it didn't pass.
    pub fn step(self) -> Option<u64> {
        self.0.finding.as_ref()?.step
    }

    /// The property or assertion that decided it.
    pub fn check(self) -> Option<&'a str> {
        self.0.finding.as_ref()?.check.as_deref()
    }

    /// The values which that check read.
    pub fn values(self) -> impl Iterator<Item = (&'a str, &'a Value)> {
        let readings = self.0.finding.iter().flat_map(|finding| &finding.readings);
        readings.map(|reading| (reading.name.as_str(), &reading.value))
    }

    /// How many steps were played.
    pub fn steps(self) -> u64 {
        self.0.steps.unwrap_or(0)
    }

    /// The last value of what [`Test::measure`](crate::Test::measure) calls `name`.
    pub fn measured(self, name: &str) -> Value {
        match self.0.details().measured.get(name) {
            Some(Json::Bool(flag)) => (*flag).into(),
            Some(Json::Number(number)) => {
                number.as_i64().map_or(number.as_f64().into(), Into::into)
            }
            Some(Json::String(text)) => text.as_str().into(),
            _ => Value::Missing,
        }
    }

    /// The file that [`Test::record_failures`](crate::Test::record_failures) or
    /// [`Test::record_all`](crate::Test::record_all) kept.
    pub fn recording(self) -> Option<&'a Path> {
        self.0.recording.as_deref()
    }

    /// The log that [`Test::log_decisions`](crate::Test::log_decisions) asks for.
    pub fn decisions(self) -> &'a [String] {
        &self.0.decisions
    }
}
