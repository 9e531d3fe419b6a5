//! Core affect: pleasure, arousal and dominance, moved by rules over events and time.

use std::sync::Arc;

use playproof_core::expr::{Context, Model, ModelFault};
use playproof_protocol::Value;

use crate::Trigger;
use crate::clock::Clock;

/// The dimensions, in the order of the model's parts.
pub const DIMENSIONS: [&str; 3] = ["pleasure", "arousal", "dominance"];
/// Each dimension stays within this distance of 0.
pub const LIMIT: f64 = 5.0;
/// Values are whole millionths, so that three falls of 0.4 are exactly 1.2.
pub const RESOLUTION: f64 = 1e6;

/// When a rule applies.
#[derive(Clone, Debug)]
pub enum Cause {
    /// Each time that something happens.
    When(Trigger),
    /// Each time that so many nanoseconds have passed.
    Every(i64),
    /// The same, but a `When` rule that moves the dimension the other way starts the count again.
    Idle(i64),
}

/// One change to one dimension.
#[derive(Clone, Debug)]
pub struct Rule {
    /// When it applies.
    pub cause: Cause,
    /// Its place in [`DIMENSIONS`].
    pub dimension: usize,
    /// What is added.
    pub change: f64,
}

/// One player's affect.
#[derive(Clone, Debug)]
pub struct Affect {
    rules: Arc<[Rule]>,
    levels: [i64; 3],
    /// For each rule, the time from which its period is counted.
    since: Vec<i64>,
    clock: Clock,
    fault: Option<ModelFault>,
}

impl Affect {
    /// A player who is neutral in every dimension.
    pub fn new(rules: Vec<Rule>) -> Self {
        let (since, clock) = (vec![0; rules.len()], Clock::default());
        Self { rules: rules.into(), levels: [0; 3], since, clock, fault: None }
    }

    /// Whether any rule moves this dimension.
    pub fn has(&self, dimension: usize) -> bool {
        self.rules.iter().any(|rule| rule.dimension == dimension)
    }

    /// The value of a dimension, unless the model has a fault.
    pub fn level(&self, dimension: usize) -> Option<f64> {
        self.fault.is_none().then(|| self.levels[dimension] as f64 / RESOLUTION)
    }

    fn apply(&mut self, rule: usize, times: i64) {
        let Rule { dimension, change, .. } = self.rules[rule];
        let (change, limit) = ((change * RESOLUTION).round() as i64, (LIMIT * RESOLUTION) as i64);
        let level = &mut self.levels[dimension];
        *level = level.saturating_add(change.saturating_mul(times)).clamp(-limit, limit);
    }

    /// Applies the periods that have ended by `time`.
    fn let_time_pass(&mut self, time: i64) {
        for rule in 0..self.rules.len() {
            if let Cause::Every(period) | Cause::Idle(period) = self.rules[rule].cause {
                let periods = (time - self.since[rule]).max(0) / period;
                self.since[rule] += periods * period;
                self.apply(rule, periods);
            }
        }
    }

    fn react(&mut self, context: &Context<'_>) -> Result<(), ModelFault> {
        for place in 0..self.rules.len() {
            let Rule { cause: Cause::When(trigger), dimension, change } = &self.rules[place] else {
                continue;
            };
            let times = trigger.times(context, &self.clock)?;
            if times == 0 {
                continue;
            }
            for (other, since) in self.rules.iter().zip(&mut self.since) {
                let is_opposed = other.dimension == *dimension && other.change * change < 0.0;
                if is_opposed && matches!(other.cause, Cause::Idle(_)) {
                    *since = self.clock.now;
                }
            }
            self.apply(place, times.into());
        }
        Ok(())
    }
}

impl Model for Affect {
    fn advance(&mut self, context: &Context<'_>) {
        if self.fault.is_some() {
            return;
        }
        self.clock.tick(&context.world);
        // What happens at the very end of a period has happened within it.
        self.let_time_pass(self.clock.now - 1);
        self.fault = self.react(context).err().map(|fault| ModelFault {
            message: format!("affect is unknown: {}", fault.message),
            ..fault
        });
        self.let_time_pass(self.clock.now);
    }

    fn value(&self, part: usize) -> Value {
        self.level(part).into()
    }

    fn fault(&self) -> Option<ModelFault> {
        self.fault.clone()
    }

    fn boxed(&self) -> Box<dyn Model> {
        Box::new(self.clone())
    }
}
