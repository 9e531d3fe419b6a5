//! Core affect: pleasure, arousal and dominance, moved by rules over events and time.

use std::sync::Arc;

use playproof_core::expr::{Context, Model, ModelFault};
use playproof_protocol::Value;

use crate::Trigger;
use crate::clock::{Clock, seconds};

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
    /// Its amount comes at once, or evenly over so many nanoseconds.
    When(Trigger, Option<i64>),
    /// For each second from a step at which something holds to the next step.
    While(Trigger),
    /// Each time that so many nanoseconds have passed.
    Every(i64),
    /// The same, but a `When` rule that moves the dimension the other way starts the count again.
    Idle(i64),
}

/// What a rule adds.
#[derive(Clone, Debug)]
pub enum Amount {
    /// The same each time.
    Fixed(f64),
    /// Worked out at the step at which a `When` or `While` rule applies.
    Computed(Trigger),
}

/// One change to one dimension.
#[derive(Clone, Debug)]
pub struct Rule {
    /// When it applies.
    pub cause: Cause,
    /// Its place in [`DIMENSIONS`].
    pub dimension: usize,
    /// What is added.
    pub change: Amount,
}

/// One player's affect.
#[derive(Clone, Debug)]
pub struct Affect {
    rules: Arc<[Rule]>,
    levels: [i64; 3],
    /// For each rule, the time from which its period is counted.
    since: Vec<i64>,
    /// What the `While` rules add each second, until the next step.
    rates: [f64; 3],
    /// The amounts that are still coming in: until when, and how much each second.
    spreads: Vec<(i64, [f64; 3])>,
    /// What rounding has left over, so that many short steps add up to one long one.
    remainders: [f64; 3],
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
            rates: [0.0; 3],
            spreads: Vec::new(),
            remainders: [0.0; 3],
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

    fn add(&mut self, dimension: usize, change: f64, times: i64) {
        let (change, limit) = ((change * RESOLUTION).round() as i64, (LIMIT * RESOLUTION) as i64);
        let level = &mut self.levels[dimension];
        *level = level.saturating_add(change.saturating_mul(times)).clamp(-limit, limit);
    }

    /// Moves the levels evenly up to the time `stop`, and adds them to the history.
    fn flow(&mut self, stop: i64) {
        let (start, limit) = (self.history.until, LIMIT * RESOLUTION);
        for (dimension, level) in self.levels.iter_mut().enumerate() {
            let spread =
                |(end, rates): &(i64, [f64; 3])| rates[dimension] * seconds(stop.min(*end) - start);
            let change = self.rates[dimension] * seconds(stop - start)
                + self.spreads.iter().map(spread).sum::<f64>();
            let exact = change * RESOLUTION + self.remainders[dimension];
            let whole = exact.round();
            let mut shortfall = 0.0;
            if change != 0.0 && exact.is_finite() {
                self.remainders[dimension] = exact - whole;
                let moved = (*level as f64 + whole).clamp(-limit, limit) - *level as f64;
                if moved != 0.0 {
                    // It moves for only a part of the time if it meets the end of the scale.
                    shortfall = moved / 2.0 * (moved / whole) * (stop - start) as f64;
                    *level += moved as i64;
                }
            }
            self.history.sums[dimension] +=
                i128::from(*level) * i128::from(stop - start) - shortfall as i128;
        }
        self.spreads.retain(|(end, _)| *end > stop);
        self.history.until = stop;
    }

    fn spread(&mut self, dimension: usize, change: f64, length: i64) {
        let end = self.clock.now.saturating_add(length);
        if self.spreads.last().is_none_or(|last| last.0 != end) {
            self.spreads.push((end, [0.0; 3]));
        }
        if let Some((_, rates)) = self.spreads.last_mut() {
            rates[dimension] += change / seconds(length);
        }
    }

    /// Applies the periods that end before `time`, each when it ends.
    fn let_time_pass(&mut self, time: i64) {
        // Periods that are very many are applied several at once.
        const MOST_STOPS: i64 = 1000;
        let least_stride = (time - self.history.until) / MOST_STOPS;
        let period = |rule: &Rule| match rule.cause {
            Cause::Every(period) | Cause::Idle(period) => Some(period),
            Cause::When(..) | Cause::While(_) => None,
        };
        while self.history.until < time {
            let ends = self.rules.iter().zip(&self.since);
            let ends = ends.filter_map(|(rule, since)| Some(since.saturating_add(period(rule)?)));
            let ends = ends.chain(self.spreads.iter().map(|(end, _)| *end));
            let earliest = self.history.until.saturating_add(least_stride.max(1));
            let stop = ends.min().unwrap_or(time).max(earliest).min(time);
            self.flow(stop);
            // What happens at the very end of a period has happened within it.
            self.end_periods(stop.min(time - 1));
        }
    }

    fn end_periods(&mut self, time: i64) {
        for rule in 0..self.rules.len() {
            if let Rule {
                cause: Cause::Every(period) | Cause::Idle(period),
                dimension,
                change: Amount::Fixed(change),
            } = self.rules[rule]
            {
                let periods = (time - self.since[rule]).max(0) / period;
                self.since[rule] += periods * period;
                self.add(dimension, change, periods);
            }
        }
    }

    fn react(&mut self, context: &Context<'_>) -> Result<(), ModelFault> {
        self.rates = [0.0; 3];
        let rules = Arc::clone(&self.rules);
        for Rule { cause, dimension, change } in rules.iter() {
            let (Cause::When(trigger, _) | Cause::While(trigger)) = cause else { continue };
            let times = trigger.times(context, &self.clock)?;
            if times == 0 {
                continue;
            }
            let change = match change {
                Amount::Fixed(change) => *change,
                Amount::Computed(amount) => amount.number(context, &self.clock)?,
            };
            let Cause::When(_, length) = cause else {
                self.rates[*dimension] += change * f64::from(times);
                continue;
            };
            for (other, since) in rules.iter().zip(&mut self.since) {
                let is_opposed = matches!(other.change, Amount::Fixed(it) if it * change < 0.0);
                if is_opposed
                    && other.dimension == *dimension
                    && matches!(other.cause, Cause::Idle(_))
                {
                    *since = self.clock.now;
                }
            }
            match length {
                Some(length) => self.spread(*dimension, change * f64::from(times), *length),
                None => self.add(*dimension, change, times.into()),
            }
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
