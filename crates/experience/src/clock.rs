//! Where in play or in a trace a model is.

use playproof_core::expr::{ModelFault, World};

/// Models count time in whole nanoseconds, so that ten times 0.2 s is exactly 2 s.
pub const NANOS_A_SECOND: i64 = 1_000_000_000;

/// A number of nanoseconds in seconds.
pub fn seconds(nanos: i64) -> f64 {
    nanos as f64 / NANOS_A_SECOND as f64
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    /// The time since the first step.
    pub now: i64,
    pub step: u64,
    line: Option<u64>,
    /// Once there has been a step: its time, if it had one.
    origin: Option<Option<i64>>,
}

impl Clock {
    /// Goes on to the next step. Where there is no time, a step counts as a second.
    pub fn tick(&mut self, world: &World<'_>) {
        let (stamp, line) = world.row_stamp;
        let played = world.belief.and_then(|belief| belief.time());
        let time = stamp.or(played.map(|it| (it * NANOS_A_SECOND as f64).round() as i64));
        self.step += u64::from(self.origin.is_some());
        self.line = line;
        self.now = match *self.origin.get_or_insert(time) {
            None => (self.step as i64).saturating_mul(NANOS_A_SECOND),
            Some(origin) => time.map_or(0, |time| time.saturating_sub(origin)).max(self.now),
        };
    }

    pub fn fault(&self, message: String, is_damage: bool) -> ModelFault {
        ModelFault { message, step: self.step, line: self.line, is_damage }
    }
}
