//! Verdicts, and the account of why something didn't pass.

use std::fmt;
use std::sync::Arc;

use playproof_input::{Label, Source, Span, printable};
use playproof_protocol::{Fault, GameError, Text, Value};

/// How a test or a check ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// It held, and there was something to check.
    Pass,
    /// It neither held nor broke.
    Inconclusive,
    /// It broke.
    Fail,
    /// The game never started or broke the protocol, so nothing was learnt.
    Error,
}

impl Verdict {
    /// The word that results use.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Inconclusive => "inconclusive",
            Self::Fail => "fail",
            Self::Error => "error",
        }
    }
}

macro_rules! reasons {
    ($($(#[$doc:meta])* $name:ident = $word:literal, $verdict:ident;)+) => {
        /// Why a verdict is not `pass`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Reason {
            $($(#[$doc])* $name,)+
        }

        impl Reason {
            /// The word that results use.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$name => $word,)+
                }
            }

            /// The verdict that it leads to.
            pub fn verdict(self) -> Verdict {
                match self {
                    $(Self::$name => Verdict::$verdict,)+
                }
            }
        }

        /// The reason that results call `word`.
        pub fn reason_named(word: &str) -> Option<Reason> {
            match word {
                $($word => Some(Reason::$name),)+
                _ => None,
            }
        }
    };
}

reasons! {
    /// A property or an assertion is false.
    Violated = "violated", Fail;
    /// The trace ended while something owed could still have come.
    Unfinished = "unfinished", Fail;
    /// A goal can't be met, and that is proved.
    Unreachable = "unreachable", Fail;
    /// A search ran out of ideas, though there may be a way.
    NoWayFound = "no_way_found", Fail;
    /// The steps ran out.
    Budget = "budget", Fail;
    /// No action was enabled for a long time.
    Stalled = "stalled", Fail;
    /// The game ended while a goal still needed a step.
    GameOver = "game_over", Fail;
    /// The game died.
    Crash = "crash", Fail;
    /// The game froze.
    Hang = "hang", Fail;
    /// A reachable state makes the goal impossible.
    Softlock = "softlock", Fail;
    /// A replay differs from its recording.
    Diverged = "diverged", Fail;
    /// The check's trigger never fired.
    NoTrigger = "no_trigger", Inconclusive;
    /// A scenario's `When` fired, but never with its `Given` met.
    GivenNotMet = "given_not_met", Inconclusive;
    /// The answer depends on a value that is missing.
    MissingValue = "missing_value", Inconclusive;
    /// An assertion read an entity that is out of sight.
    Stale = "stale", Inconclusive;
    /// There was nothing to check.
    EmptyTrace = "empty_trace", Inconclusive;
    /// No input ever changed anything.
    NoResponse = "no_response", Inconclusive;
    /// Play ended without making a check that the test was written to make.
    NothingChecked = "nothing_checked", Inconclusive;
    /// The game never started.
    NoStart = "no_start", Error;
    /// The game broke the protocol or its own description.
    Protocol = "protocol", Error;
}

/// The result of a goal or a check, or of something that one needs.
pub type Attempt<T = ()> = Result<T, Box<Finding>>;

/// A place in a test file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    /// The file.
    pub source: Arc<Source>,
    /// The part of it.
    pub span: Span,
}

impl Site {
    /// What is written there.
    pub fn text(&self) -> &str {
        &self.source.text[self.span.clone()]
    }
}

/// A value that a check read, and where the check reads it.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// What was read, as the tester wrote it.
    pub name: Text,
    /// Where it is written.
    pub site: Option<Site>,
    /// What it was.
    pub value: Value,
}

/// Why a goal, a check or a test didn't pass.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// The kind of cause.
    pub reason: Reason,
    /// The cause, in one line.
    pub message: String,
    /// The step concerned.
    pub step: Option<u64>,
    /// For a response that never came, the later step at which that became certain.
    pub decided_at: Option<u64>,
    /// The step's line in the trace.
    pub line: Option<u64>,
    /// The property or assertion concerned.
    pub check: Option<Text>,
    /// Where the check or the goal is written.
    pub site: Option<Site>,
    /// The values that the check read at that step.
    pub readings: Vec<Reading>,
    /// The agent concerned.
    pub agent: Option<Text>,
    /// The goals it was working on, outermost first.
    pub goals: Vec<Text>,
}

impl Finding {
    /// A finding with only its cause. It is boxed because it travels in every `Result` of a step.
    pub fn new(reason: Reason, message: impl Into<String>) -> Box<Self> {
        Box::new(Self {
            reason,
            message: message.into(),
            step: None,
            decided_at: None,
            line: None,
            check: None,
            site: None,
            readings: Vec::new(),
            agent: None,
            goals: Vec::new(),
        })
    }

    /// The finding for a game that broke down.
    pub fn of_game(error: GameError) -> Box<Self> {
        let reason = match error.fault {
            Fault::Start => Reason::NoStart,
            Fault::Crash => Reason::Crash,
            Fault::Hang => Reason::Hang,
            _ => Reason::Protocol,
        };
        Self::new(reason, error.message)
    }

    /// The message with the values read, for where there is no room for the source.
    pub fn summary(&self) -> String {
        let values: Vec<_> = self.readings.iter().map(Reading::to_string).collect();
        if values.is_empty() {
            return self.message.clone();
        }
        format!("{}: {}", self.message, values.join(", "))
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}", self.name, self.value)
    }
}

/// The message, the source with the values read drawn under it, and the goal path.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.message.lines().map(printable).collect();
        f.write_str(&lines.join("\n  "))?;
        let mut undrawn: Vec<&Reading> = self.readings.iter().collect();
        if let Some(site) = &self.site {
            let mut labels = Vec::new();
            undrawn.retain(|reading| match &reading.site {
                Some(at) if lies_within(at, site) => {
                    labels.push(Label { span: at.span.clone(), text: reading.value.to_string() });
                    false
                }
                _ => true,
            });
            if labels.is_empty() {
                labels.push(Label { span: site.span.clone(), text: String::new() });
            }
            write!(f, "\n{}", site.source.excerpt(&labels))?;
        }
        for reading in undrawn {
            write!(f, "\n{}", printable(&reading.to_string()))?;
        }
        if !self.goals.is_empty() {
            write!(f, "\nwhile: {}", printable(&self.goals.join(" > ")))?;
        }
        Ok(())
    }
}

fn lies_within(inner: &Site, outer: &Site) -> bool {
    /// Past this, labels under the line are harder to read than a list.
    const LONGEST_DRAWN: usize = 400;
    Arc::ptr_eq(&inner.source, &outer.source)
        && outer.span.len() <= LONGEST_DRAWN
        && outer.span.start <= inner.span.start
        && inner.span.end <= outer.span.end
}
