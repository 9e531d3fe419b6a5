//! Judging a log of agents' messages with the oracles that follow play.

mod log;
mod rows;

use std::collections::{BTreeSet, VecDeque};

use playproof_core::expr::{Context, Memory, World};
use playproof_core::finding::{Finding, Reason};
use playproof_input::Diagnostic;
use playproof_lang::{Concern, LogOracle};
use playproof_protocol::{AgentMessage, Frame, Text, Value};
use playproof_traces::Lines;

use crate::Result;
use crate::results::TestResult;
pub use log::Layout;
use log::{Log, Pace};
pub use rows::KEYS;

/// So many steps of a silence are judged one by one. Of a longer one, only the last is too.
const EXACT_SILENCE: u64 = 1_000;
/// Longer than any limit on a wait.
const FOR_EVER: u64 = 1 << 40;
/// How many messages before a failure are kept, for its diagram.
const MOST_SHOWN: usize = 200;

/// Messages, each with its step.
pub type Excerpt = Vec<(u64, AgentMessage)>;

/// What one log showed.
pub struct Judged {
    /// For each oracle its result, and if it failed the messages that led there.
    pub results: Vec<(TestResult, Excerpt)>,
    /// What was odd about the log.
    pub warnings: Vec<Diagnostic>,
}

/// One oracle following one log.
struct Judge {
    oracle: LogOracle,
    has_judged: bool,
    failure: Option<(Box<Finding>, Excerpt)>,
}

struct Hearing {
    judges: Vec<Judge>,
    /// The step being gathered, with the line of each of its messages.
    frame: Frame,
    lines: Vec<u64>,
    /// The line that was last read into a step.
    line: u64,
    recent: VecDeque<(u64, AgentMessage)>,
}

/// Reads a log to its end. `acts` are the performatives of the protocols.
pub fn judge(
    oracles: &[LogOracle],
    acts: &BTreeSet<Text>,
    lines: Lines,
    layout: &Layout,
) -> Result<Judged> {
    let name = lines.name().to_owned();
    let mut log = Log::new(lines, layout, acts)?;
    let judges =
        oracles.iter().map(|it| Judge { oracle: it.clone(), has_judged: false, failure: None });
    let mut hearing = Hearing {
        judges: judges.collect(),
        frame: Frame::default(),
        lines: Vec::new(),
        line: 0,
        recent: VecDeque::new(),
    };
    let (mut rows, mut has_messages, mut ends_in_message) = (0, false, false);
    while let Some(entry) = log.next_entry()? {
        if rows > 0 && entry.step > hearing.frame.step {
            hearing.pass_to(entry.step);
        }
        (rows, ends_in_message) = (rows + 1, !entry.messages.is_empty());
        has_messages |= ends_in_message;
        (hearing.frame.step, hearing.line) = (entry.step, entry.line);
        hearing.lines.extend(entry.messages.iter().map(|_| entry.line));
        hearing.frame.messages.extend(entry.messages);
    }
    hearing.judge_step();
    let has_clock = log.pace != Some(Pace::Rows);
    let mut warnings = Vec::new();
    let mut warn = |cause: &str, help: &str| {
        warnings.push(Diagnostic::warning(cause).in_file(&name).help(help))
    };
    if !has_clock
        && oracles.iter().any(|it| matches!(it.concern, Concern::Answers | Concern::Deadlock))
    {
        warn(
            "there is no `step` or time column, so each row counts as a step",
            "name one with `--column step=COLUMN` or `--time COLUMN`",
        );
    }
    if log.lacks_conversations() && !acts.is_empty() {
        warn("there is no `conversation` column", "name it with `--column conversation=COLUMN`");
    }
    let end = End {
        step: hearing.frame.step,
        line: hearing.line,
        has_messages,
        has_clock,
        is_open: ends_in_message,
    };
    let result = |judge: Judge| {
        let (mut result, excerpt) = judge.finish(&name, &end, &hearing.recent);
        result.steps = Some(rows);
        (result, excerpt)
    };
    Ok(Judged { results: hearing.judges.into_iter().map(result).collect(), warnings })
}

/// How a log ended.
struct End {
    step: u64,
    line: u64,
    has_messages: bool,
    has_clock: bool,
    /// Whether no last row tells how long the run went on after its last message.
    is_open: bool,
}

impl Hearing {
    /// Judges the step that was gathered, and the silent ones before `next`.
    fn pass_to(&mut self, next: u64) {
        self.judge_step();
        let exact = self.frame.step + 1..next.min(self.frame.step + EXACT_SILENCE);
        let last = (exact.end < next).then_some(next - 1);
        for step in exact.chain(last) {
            self.frame.step = step;
            self.judge_step();
        }
    }

    fn judge_step(&mut self) {
        let Self { judges, frame, lines, line, recent } = self;
        for judge in judges.iter_mut().filter(|it| it.failure.is_none()) {
            let Some(cause) = judge.hear(frame) else { continue };
            let blamed = frame.messages.iter().position(|it| cause.starts_with(&format!("{it}: ")));
            let mut finding =
                judge.finding(Reason::Violated, &format!("broke at step {}: {cause}", frame.step));
            (finding.step, finding.line) =
                (Some(frame.step), Some(blamed.map_or(*line, |it| lines[it])));
            let now = &frame.messages[..blamed.map_or(frame.messages.len(), |it| it + 1)];
            let latest = now
                .iter()
                .rev()
                .map(|it| (frame.step, it.clone()))
                .chain(recent.iter().rev().cloned());
            let mut excerpt: Excerpt = latest.take(MOST_SHOWN).collect();
            excerpt.reverse();
            judge.failure = Some((finding, excerpt));
        }
        recent.extend(frame.messages.drain(..).map(|it| (frame.step, it)));
        recent.drain(..recent.len().saturating_sub(MOST_SHOWN));
        lines.clear();
    }
}

impl Judge {
    /// Gives the cause if the oracle finds a fault at this step.
    fn hear(&mut self, frame: &Frame) -> Option<Text> {
        let memory = Memory::default();
        let context = Context::new(World { frame: Some(frame), ..World::default() }, &memory);
        self.oracle.model.advance(&context);
        self.oracle.unmet.retain(|it| it.holds.value(&context) != Value::Bool(true));
        let Value::Text(cause) = self.oracle.model.value(0) else { return None };
        self.has_judged = true;
        (!cause.is_empty()).then_some(cause)
    }

    fn finding(&self, reason: Reason, account: &str) -> Box<Finding> {
        let LogOracle { name, site, .. } = &self.oracle;
        let mut finding = Finding::new(reason, format!("property \"{name}\" {account}"));
        (finding.check, finding.site) = (Some(name.clone()), Some(site.clone()));
        finding
    }

    fn finish(
        mut self,
        log: &str,
        end: &End,
        recent: &VecDeque<(u64, AgentMessage)>,
    ) -> (TestResult, Excerpt) {
        let (concern, has_judged) = (self.oracle.concern, self.has_judged);
        // A system that is stuck falls silent, so its log ends before any wait has grown long.
        let mut silence = Frame::default();
        silence.step = end.step + FOR_EVER;
        let looks_ahead = end.is_open
            && self.failure.is_none()
            && matches!(concern, Concern::Answers | Concern::Deadlock);
        let pending = looks_ahead.then(|| self.hear(&silence)).flatten();
        let unchecked =
            |reason, why: &str| Some(self.finding(reason, &format!("checked nothing: {why}")));
        let (mut excerpt, mut notes) = (Vec::new(), Vec::new());
        let mut finding = match (&self.failure, pending) {
            _ if !end.has_messages => unchecked(Reason::EmptyTrace, "the log has no message"),
            _ if concern == Concern::Flood && !end.has_clock => {
                unchecked(Reason::MissingValue, "the log has no `step` or time column")
            }
            (Some((finding, shown)), _) => {
                excerpt.clone_from(shown);
                Some(finding.clone())
            }
            (None, Some(ring)) if concern == Concern::Deadlock => {
                let account =
                    format!("is open when the log ends, and breaks if nothing follows: {ring}");
                let mut finding = self.finding(Reason::Unfinished, &account);
                (finding.step, finding.line) = (Some(end.step), Some(end.line));
                excerpt.extend(recent.iter().cloned());
                Some(finding)
            }
            (None, _) if !has_judged => {
                unchecked(Reason::NoTrigger, "no message was one that it judges")
            }
            (None, owed) => {
                notes
                    .extend(owed.map(|it| format!("the log ends at step {} while {it}", end.step)));
                self.oracle.unmet.first().and_then(|it| unchecked(Reason::NoTrigger, &it.complaint))
            }
        };
        if let Some(finding) = &mut finding
            && let Some(line) = finding.line
        {
            finding.message += &format!(" ({log}:{line})");
        }
        let result = TestResult::new(self.oracle.name, Some(self.oracle.site), log, finding);
        (TestResult { notes, ..result }, excerpt)
    }
}
