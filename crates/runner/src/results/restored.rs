//! From a document's record back to a result, for a report on what other processes played.

use playproof_core::finding::{Finding, Site, Verdict, reason_named};
use playproof_input::{Diagnostic, Source};
use playproof_recording::Recording;

use super::{Record, TestResult};
use crate::Result;

impl Record {
    /// The result that it was made from, as far as it and its recording tell.
    pub fn into_result(self) -> Result<TestResult> {
        let site =
            self.file.as_ref().map(|file| Site { source: Source::new(file, ""), span: 0..0 });
        let bare = TestResult::new(
            self.name.as_str().into(),
            site,
            self.subject.as_str(),
            self.finding()?,
        );
        Ok(TestResult {
            details: Some(Box::new(self.details().clone())),
            steps: self.steps,
            trace: self.trace.map(Into::into),
            decisions: self.decisions,
            output: self.output,
            recording: self.recording.map(Into::into),
            replay: self.replay,
            notes: self.notes,
            ..bare
        })
    }

    fn finding(&self) -> Result<Option<Box<Finding>>> {
        let reason = match self.reason.as_deref().and_then(reason_named) {
            None if self.verdict == Verdict::Pass => return Ok(None),
            Some(reason) if reason.verdict() == self.verdict => reason,
            _ => {
                let message = format!("the reason of \"{}\" doesn't fit its verdict", self.name);
                return Err(Diagnostic::error(message));
            }
        };
        // Only the recording has the source, with the values under it.
        let recording = self.recording.as_ref().and_then(|it| Recording::open(it.as_ref()).ok());
        let recorded = recording.as_ref().and_then(Recording::finding);
        if let Some(finding) = recorded.filter(|it| it.summary() == self.message) {
            return Ok(Some(Box::new(finding.clone())));
        }
        Ok(Some(Box::new(Finding {
            step: self.step.as_ref().and_then(serde_json::Number::as_u64),
            decided_at: self.decided_at,
            line: self.line,
            check: self.check.as_deref().map(Into::into),
            agent: self.agent.as_deref().map(Into::into),
            goals: self.goals.iter().map(|goal| goal.as_str().into()).collect(),
            ..*Finding::new(reason, &self.message)
        })))
    }
}
