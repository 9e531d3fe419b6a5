//! `mean(affect.FIELD where CONDITION)`, weighted by time.

use playproof_core::expr::{Context, Expr, Model, ModelFault};
use playproof_protocol::Value;

use crate::affect::{ELAPSED, FIRST_SUM, LAST_LENGTH, RESOLUTION, mean_level};

/// The mean of one dimension over the time from each step at which a condition holds to the next.
#[derive(Clone, Debug)]
pub struct MeanWhere {
    /// The values of [`Self::parts`].
    parts: [Expr; 4],
    condition: Expr,
    /// Affect's sum and time at the last step, if the condition held there.
    since: Option<(i128, i128)>,
    sum: i128,
    length: i128,
    mean: Option<f64>,
}

impl MeanWhere {
    /// The parts of affect that it reads.
    pub fn parts(dimension: usize) -> [usize; 4] {
        [dimension, FIRST_SUM + dimension, ELAPSED, LAST_LENGTH]
    }

    /// Its state before the first step.
    pub fn new(parts: [Expr; 4], condition: Expr) -> Self {
        Self { parts, condition, since: None, sum: 0, length: 0, mean: None }
    }
}

impl Model for MeanWhere {
    fn advance(&mut self, context: &Context<'_>) {
        self.mean = None;
        let [Value::Float(level), Value::Int(sum), Value::Int(now), Value::Int(last)] =
            self.parts.each_ref().map(|part| part.value(context))
        else {
            return;
        };
        if let Some((sum_then, then)) = self.since.take() {
            (self.sum, self.length) = (self.sum + sum - sum_then, self.length + now - then);
        }
        let Some(holds) = self.condition.value(context).as_bool() else { return };
        self.since = holds.then_some((sum, now));
        let last = if holds { last } else { 0 };
        let (sum, length) =
            (self.sum + (level * RESOLUTION).round() as i128 * last, self.length + last);
        self.mean = (length > 0).then(|| mean_level(sum, length));
    }

    fn value(&self, _: usize) -> Value {
        self.mean.into()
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
