//! Cognitive load by time-based resource sharing: the share of time for which attention is held.

mod ledger;

use std::sync::Arc;

use playproof_core::expr::{Context, Model, ModelFault};
use playproof_protocol::{Text, Value};

use crate::clock::Clock;
use crate::{NANOS_A_SECOND, Trigger, seconds};
pub use ledger::{Ledger, Span};

/// The sliding window's length, unless the user gives one.
pub const DEFAULT_WINDOW: i64 = 10 * NANOS_A_SECOND;
/// How many kinds of event there may be.
pub const MOST_KINDS: usize = 64;

/// When events of one kind hold attention.
#[derive(Clone, Debug)]
pub enum Grab {
    /// For as long as a condition holds.
    While(Trigger),
    /// For so many nanoseconds from each time that something happens.
    For(Trigger, i64),
    /// From each time that one thing happens until another does.
    Between(Trigger, Trigger),
}

/// One of the model's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// A load.
    Load(Span),
    /// The events behind it, in words.
    Culprits(Span),
    /// The task's length in seconds.
    Time,
    /// Seconds of attention, for all kinds or for one.
    Attention(Option<usize>),
    /// The number of events, for all kinds or for one.
    Events(Option<usize>),
}

/// The values that have a plain name.
pub const NAMED: [(&str, Reading); 6] = [
    ("task", Reading::Load(Span::Task)),
    ("window", Reading::Load(Span::Window)),
    ("peak", Reading::Load(Span::Peak)),
    ("time", Reading::Time),
    ("attention", Reading::Attention(None)),
    ("events", Reading::Events(None)),
];

/// One player's load.
#[derive(Clone, Debug)]
pub struct Load {
    grabs: Arc<[Grab]>,
    readings: Arc<[Reading]>,
    ledger: Ledger,
    clock: Clock,
    /// For each kind, when it last went from no open event to some.
    opened: Vec<Clock>,
    fault: Option<ModelFault>,
}

impl Load {
    /// A model of these kinds of event, the highest priority first.
    pub fn new(kinds: Vec<(Text, Grab)>, window: i64) -> Self {
        let (names, grabs): (Vec<_>, Vec<_>) = kinds.into_iter().unzip();
        let each = (0..names.len())
            .flat_map(|it| [Reading::Attention(Some(it)), Reading::Events(Some(it))]);
        let culprits = [Span::Task, Span::Window, Span::Peak].map(Reading::Culprits);
        Self {
            readings: NAMED.iter().map(|it| it.1).chain(culprits).chain(each).collect(),
            opened: vec![Clock::default(); grabs.len()],
            grabs: grabs.into(),
            ledger: Ledger::new(names.into(), window),
            clock: Clock::default(),
            fault: None,
        }
    }

    /// The number that the model gives to a value.
    pub fn part(&self, reading: Reading) -> Option<usize> {
        self.readings.iter().position(|it| *it == reading)
    }

    /// The account so far.
    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// Whether the account would be sound if the task ended here.
    pub fn is_whole(&self) -> bool {
        self.fault.is_none() && self.unended().is_none() && self.ledger.now() > 0
    }

    fn unended(&self) -> Option<(usize, &Trigger)> {
        self.grabs.iter().enumerate().find_map(|(kind, grab)| match grab {
            Grab::Between(_, end) if self.ledger.unclosed(kind) > 0 => Some((kind, end)),
            _ => None,
        })
    }

    fn notice(&mut self, kind: usize, context: &Context<'_>) -> Result<(), ModelFault> {
        let Self { grabs, ledger, clock, opened, .. } = self;
        let was_open = ledger.unclosed(kind) > 0;
        match &grabs[kind] {
            Grab::While(condition) => match (was_open, condition.times(context, clock)? > 0) {
                (false, true) => ledger.open(kind, 1),
                (true, false) => ledger.close(kind, 1),
                _ => {}
            },
            Grab::For(start, length) => match start.times(context, clock)? {
                0 => {}
                events => ledger.hold(kind, events, *length),
            },
            Grab::Between(start, end) => {
                let ended = end.times(context, clock)?;
                if ledger.unclosed(kind) <= ended.into() {
                    opened[kind] = *clock;
                }
                ledger.open(kind, start.times(context, clock)?);
                if ledger.unclosed(kind) < ended.into() {
                    let (name, step) = (&ledger.names()[kind], clock.step);
                    let message =
                        format!("a `{name}` event ends at step {step}, before it has started");
                    return Err(clock.fault(message, true));
                }
                ledger.close(kind, ended);
            }
        }
        Ok(())
    }
}

impl Model for Load {
    fn advance(&mut self, context: &Context<'_>) {
        if self.fault.is_none() {
            self.clock.tick(&context.world);
            self.ledger.advance(self.clock.now);
            self.fault =
                (0..self.grabs.len()).try_for_each(|kind| self.notice(kind, context)).err();
        }
    }

    fn value(&self, part: usize) -> Value {
        let ledger = &self.ledger;
        match self.readings[part] {
            _ if self.fault.is_some() => Value::Missing,
            Reading::Load(span) => ledger.load(span).into(),
            Reading::Culprits(span) => ledger.culprits(span).into(),
            Reading::Time => seconds(ledger.now()).into(),
            Reading::Attention(None) => seconds(ledger.attention(Span::Task)).into(),
            Reading::Attention(Some(kind)) => seconds(ledger.share(kind).0).into(),
            Reading::Events(None) => ledger.events().into(),
            Reading::Events(Some(kind)) => ledger.share(kind).1.into(),
        }
    }

    fn fault(&self) -> Option<ModelFault> {
        let fault = match (&self.fault, self.unended()) {
            (Some(fault), _) => fault.clone(),
            (_, Some((kind, end))) => {
                let (name, began) = (&self.ledger.names()[kind], &self.opened[kind]);
                let message = format!(
                    "a `{name}` event that is under way from step {} never ends: `{}` doesn't follow",
                    began.step, end.text
                );
                began.fault(message, true)
            }
            _ if self.ledger.now() == 0 => {
                self.clock.fault("the task has zero length".into(), true)
            }
            _ => return None,
        };
        Some(ModelFault { message: format!("the load is unknown: {}", fault.message), ..fault })
    }

    fn boxed(&self) -> Box<dyn Model> {
        Box::new(self.clone())
    }
}
