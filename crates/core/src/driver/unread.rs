use playproof_protocol::{Frame, Text};

use crate::finding::{Finding, Reason, Verdict};

/// The watches that have had no value on any branch, each with the game's latest word on why.
#[derive(Clone, Debug, Default)]
pub struct Unread(Option<Vec<(Text, String)>>);

impl Unread {
    #[inline]
    pub(super) fn follow(&mut self, frame: &Frame) {
        self.0.get_or_insert_with(|| frame.unread.clone()).retain_mut(|(name, why)| {
            let still = frame.unread.iter().find(|(other, _)| other == name);
            still.inspect(|(_, latest)| why.clone_from(latest)).is_some()
        });
    }

    /// Forgets those that had a value in another copy of the game.
    pub fn join(&mut self, other: &Self) {
        if let (Some(own), Some(other)) = (&mut self.0, &other.0) {
            own.retain(|(name, _)| other.iter().any(|(it, _)| it == name));
        }
    }

    /// Keeps an episode with such a watch from passing, and tells of it where it may be the cause.
    pub fn weigh(&self, finding: Option<Box<Finding>>) -> Option<Box<Finding>> {
        let line =
            |(name, why): &(Text, String)| format!("the watch `{name}` never had a value: {why}");
        let lines: Vec<String> = self.0.iter().flatten().map(line).collect();
        match finding {
            _ if lines.is_empty() => finding,
            None => Some(Finding::new(Reason::MissingValue, lines.join("\n"))),
            Some(mut finding) => {
                let is_apart =
                    matches!(finding.reason, Reason::Crash | Reason::Hang | Reason::Violated);
                if !is_apart && finding.reason.verdict() != Verdict::Error {
                    finding.message = format!("{}\n{}", finding.message, lines.join("\n"));
                }
                // A trigger that never fired may be forgiven on another seed, and this may not.
                if finding.reason == Reason::NoTrigger {
                    finding.reason = Reason::MissingValue;
                }
                Some(finding)
            }
        }
    }
}
