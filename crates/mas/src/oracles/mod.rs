//! Judges of what no formula can say: meaning, order, deadlock, livelock and floods.
//!
//! Each follows the steps, and gives a value for an ordinary property to watch. That value is
//! missing until there has been something to judge, empty text while all is well, and then the cause.

mod conduct;
mod meaning;
mod progress;

use std::collections::BTreeMap;
use std::fmt;

use playproof_core::expr::{Context, Model, ModelFault};
use playproof_protocol::{Frame, Text, Value};

pub use conduct::{answers, flood, order};
pub use meaning::meaning;
pub use progress::{deadlock, livelock};

/// What an oracle makes of one step.
enum Judgement {
    Nothing,
    Fine,
    Broken(String),
}

impl From<Option<String>> for Judgement {
    fn from(complaint: Option<String>) -> Self {
        complaint.map_or(Self::Fine, Self::Broken)
    }
}

trait Oracle: Clone + Send + Sync + 'static {
    fn judge(&mut self, frame: &Frame, context: &Context<'_>) -> Judgement;

    fn model(self) -> Box<dyn Model> {
        Box::new(Following(self, Value::Missing))
    }
}

/// An oracle, and its value at the last step.
#[derive(Clone)]
struct Following<O>(O, Value);

impl<O: Oracle> Model for Following<O> {
    fn advance(&mut self, context: &Context<'_>) {
        self.1 = match context.world.frame.map(|frame| self.0.judge(frame, context)) {
            Some(Judgement::Broken(cause)) => cause.into(),
            Some(Judgement::Fine) => "".into(),
            Some(Judgement::Nothing) | None => Value::Missing,
        };
    }

    fn value(&self, _: usize) -> Value {
        self.1.clone()
    }

    fn fault(&self) -> Option<ModelFault> {
        None
    }

    fn is_measure(&self) -> bool {
        false
    }

    fn boxed(&self) -> Box<dyn Model> {
        Box::new(self.clone())
    }
}

impl<O> fmt::Debug for Following<O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Oracle")
    }
}

/// The name that occurs most, and how often.
pub(crate) fn busiest<'a>(names: impl Iterator<Item = &'a Text>) -> Option<(&'a Text, usize)> {
    let mut counts = BTreeMap::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    counts.into_iter().rev().max_by_key(|(_, count)| *count)
}
