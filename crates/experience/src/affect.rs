//! Core affect: pleasure, arousal and dominance, moved by rules over events and time.

use std::sync::Arc;

use playproof_core::expr::{Context, Model, ModelFault};
use playproof_protocol::Value;

use crate::Trigger;
use crate::clock::Clock;

/// The dimensions, in the order of the model's parts.
pub const DIMENSIONS: [&str; 3] = ["pleasure", "arousal", "dominance"];
/// The part that is the first dimension's mean over time. The others follow.
pub const FIRST_MEAN: usize = DIMENSIONS.len();
/// The part that is the first dimension's sum over time up to this step. The others follow.
pub(crate) const FIRST_SUM: usize = FIRST_MEAN + DIMENSIONS.len();
/// The parts that are the time since the first step, and the time for which this step counts.
pub(crate) const ELAPSED: usize = FIRST_SUM + DIMENSIONS.len();
pub(crate) const LAST_LENGTH: usize = ELAPSED + 1;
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
    history: History,
    fault: Option<ModelFault>,
}

/// The levels so far, summed over time.
#[derive(Clone, Debug, Default)]
struct History {
    sums: [i128; 3],
    until: i64,
    /// The least time between two steps, for which the latest step counts.
    shortest_gap: Option<i64>,
}

impl Affect {
    /// A player who is neutral in every dimension.
    pub fn new(rules: Vec<Rule>) -> Self {
        let (since, clock) = (vec![0; rules.len()], Clock::default());
        Self {
            rules: rules.into(),
            levels: [0; 3],
            since,
            clock,
            history: History::default(),
            fault: None,
        }
    }

    /// Whether any rule moves this dimension.
    pub fn has(&self, dimension: usize) -> bool {
        self.rules.iter().any(|rule| rule.dimension == dimension)
    }

    /// The value of a dimension, unless the model has a fault.
    pub fn level(&self, dimension: usize) -> Option<f64> {
        self.fault.is_none().then(|| self.levels[dimension] as f64 / RESOLUTION)
    }

    /// The mean of a dimension so far, in which each level counts for as long as it lasted.
    pub fn mean(&self, dimension: usize) -> Option<f64> {
        let History { sums, until, shortest_gap } = self.history;
        let last = i128::from(shortest_gap.unwrap_or(1));
        let sum = sums[dimension] + i128::from(self.levels[dimension]) * last;
        self.fault.is_none().then(|| mean_level(sum, i128::from(until) + last))
    }

    fn apply(&mut self, rule: usize, times: i64) {
        let Rule { dimension, change, .. } = self.rules[rule];
        let (change, limit) = ((change * RESOLUTION).round() as i64, (LIMIT * RESOLUTION) as i64);
        let level = &mut self.levels[dimension];
        *level = level.saturating_add(change.saturating_mul(times)).clamp(-limit, limit);
    }

    /// Applies the periods that end before `time`, each when it ends.
    fn let_time_pass(&mut self, time: i64) {
        // Periods that are very many are applied several at once.
        const MOST_STOPS: i64 = 1000;
        let least_stride = (time - self.history.until) / MOST_STOPS;
        let period = |rule: &Rule| match rule.cause {
            Cause::Every(period) | Cause::Idle(period) => Some(period),
            Cause::When(_) => None,
        };
        while self.history.until < time {
            let ends = self.rules.iter().zip(&self.since);
            let ends = ends.filter_map(|(rule, since)| Some(since.saturating_add(period(rule)?)));
            let earliest = self.history.until.saturating_add(least_stride.max(1));
            let stop = ends.min().unwrap_or(time).max(earliest).min(time);
            for (sum, level) in self.history.sums.iter_mut().zip(self.levels) {
                *sum += i128::from(level) * i128::from(stop - self.history.until);
            }
            self.history.until = stop;
            // What happens at the very end of a period has happened within it.
            self.end_periods(stop.min(time - 1));
        }
    }

    fn end_periods(&mut self, time: i64) {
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

/// The mean of a level whose millionths add up to `sum` over so many nanoseconds.
pub(crate) fn mean_level(sum: i128, length: i128) -> f64 {
    // The whole part is divided apart, so that a level that never changed is its own mean.
    ((sum / length) as f64 + (sum % length) as f64 / length as f64) / RESOLUTION
}

impl Model for Affect {
    fn advance(&mut self, context: &Context<'_>) {
        if self.fault.is_some() {
            return;
        }
        self.clock.tick(&context.world);
        let gap = Some(self.clock.now - self.history.until).filter(|gap| *gap > 0);
        self.history.shortest_gap = gap.into_iter().chain(self.history.shortest_gap).min();
        self.let_time_pass(self.clock.now);
        self.fault = self.react(context).err().map(|fault| ModelFault {
            message: format!("affect is unknown: {}", fault.message),
            ..fault
        });
        self.end_periods(self.clock.now);
    }

    fn value(&self, part: usize) -> Value {
        match part {
            0..FIRST_MEAN => self.level(part).into(),
            FIRST_MEAN..FIRST_SUM => self.mean(part - FIRST_MEAN).into(),
            FIRST_SUM..ELAPSED => Value::Int(self.history.sums[part - FIRST_SUM]),
            ELAPSED => self.history.until.into(),
            _ => self.history.shortest_gap.unwrap_or(1).into(),
        }
    }

    fn fault(&self) -> Option<ModelFault> {
        self.fault.clone()
    }

    fn boxed(&self) -> Box<dyn Model> {
        Box::new(self.clone())
    }
}
