//! What the viewer shows: every value of one recording or trace, over its steps.

mod exchange;
mod recording;
mod table;
mod track;

use std::path::{Path, PathBuf};

use playproof_protocol::Text;
use playproof_recording::is_recording;
use playproof_runner::Result;
use playproof_runner::results::{ALL_SUBJECTS, TestResult};
use serde::Serialize;
use serde_json::{Value, json};

pub use exchange::sequence_picture;
pub use table::Traces;
use track::Store;

/// How much of the traces a report reads again unasked. More would slow `check` noticeably.
pub const READ_BYTES: u64 = 2 << 20;
/// How many steps on each side of a failure are kept when others must be left out.
const EXACT_STEPS: u64 = 200;

/// The file behind a result.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Recording(PathBuf, Option<u64>),
    /// With the group under `--by`, and the failing step.
    Table(PathBuf, Option<Text>, Option<u64>),
}

impl Origin {
    pub fn of(result: &TestResult, traces: Option<&Traces>) -> Option<Self> {
        let finding = result.finding.as_deref();
        let step = finding.and_then(|finding| finding.step);
        if let Some(path) = &result.recording {
            return Some(Self::Recording(path.clone(), step));
        }
        let path = Path::new(result.subject.as_str());
        (traces.is_some() && result.subject != ALL_SUBJECTS && path.is_file()).then(|| {
            if is_recording(path) {
                return Self::Recording(path.into(), step);
            }
            Self::Table(path.into(), finding.and_then(|finding| finding.agent.clone()), step)
        })
    }

    pub fn path(&self) -> &Path {
        let (Self::Recording(path, _) | Self::Table(path, ..)) = self;
        path
    }

    /// Whether reading it fits in `bytes`, from which its size is then taken.
    pub fn fits(&self, bytes: &mut u64) -> bool {
        let Self::Table(path, ..) = self else { return true };
        let is_packed =
            path.extension().is_some_and(|it| it == "gz" || it == "zst" || it == "zstd");
        let size = path
            .metadata()
            .map_or(u64::MAX, |it| it.len().saturating_mul(if is_packed { 10 } else { 1 }));
        bytes.checked_sub(size).map(|left| *bytes = left).is_some()
    }

    /// The timeline in about `bytes` at most, or why there is none.
    pub fn timeline(&self, traces: Option<&Traces>, bytes: usize) -> Value {
        let (Self::Recording(_, focus) | Self::Table(_, _, focus)) = self;
        let mut sampling = Sampling { stride: 1, focus: *focus, bytes };
        loop {
            let built = match (self, traces) {
                (Self::Recording(path, _), _) => recording::timeline(path, sampling),
                (Self::Table(path, group, _), Some(traces)) => {
                    traces.timeline(path, group.as_deref(), sampling)
                }
                (Self::Table(..), None) => return Value::Null,
            };
            match built {
                Ok(Some(timeline)) => return timeline,
                Ok(None) if sampling.stride < 100_000 => sampling.stride *= 10,
                Ok(None) => return json!({"error": "It is too large to fit in this report."}),
                Err(error) => return json!({"error": error.to_string()}),
            }
        }
    }
}

/// Which steps a timeline keeps, and how large it may grow.
#[derive(Clone, Copy)]
pub struct Sampling {
    stride: u64,
    focus: Option<u64>,
    bytes: usize,
}

impl Sampling {
    fn keeps(self, step: u64) -> bool {
        step.is_multiple_of(self.stride)
            || self.focus.is_some_and(|focus| focus.abs_diff(step) <= EXACT_STEPS)
    }

    /// Joins what every timeline has to what `own` adds.
    fn finish(
        self,
        store: Store,
        last: u64,
        views: impl Serialize,
        mut own: Value,
    ) -> Result<Option<Value>> {
        own["last"] = last.into();
        own["stride"] = self.stride.into();
        own["exact"] = json!(
            self.focus.map(|it| [it.saturating_sub(EXACT_STEPS), it.saturating_add(EXACT_STEPS)])
        );
        own["texts"] = store.texts.into();
        own["views"] = serde_json::to_value(views).unwrap_or_default();
        Ok(Some(own))
    }
}
