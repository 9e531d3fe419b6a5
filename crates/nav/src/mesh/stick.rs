//! Steering with a joystick, in engines whose agents take time to speed up and slow down.

use playproof_protocol::Point;

use super::geometry::Flat;

/// Works the joystick, and learns from what happens how much momentum the agent has.
#[derive(Clone, Debug)]
pub struct Stick {
    speed: f64,
    /// The share of its velocity that the agent keeps from one step to the next.
    inertia: f64,
    velocity: Flat,
    position: Option<Point>,
    /// The velocity that the last push would give in the end.
    asked: Flat,
}

impl Stick {
    /// For an agent that moves up to `speed` in a step.
    pub fn new(speed: f64) -> Self {
        Self {
            speed,
            inertia: 0.0,
            velocity: Flat::default(),
            position: None,
            asked: Flat::default(),
        }
    }

    /// The farthest that the agent moves in a step.
    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// About how many steps the agent takes to answer the stick.
    pub fn lag(&self) -> u32 {
        (self.inertia / (1.0 - self.inertia)).round() as u32
    }

    /// Forgets the last step, because someone else took it.
    pub fn let_go(&mut self) {
        (self.position, self.velocity, self.asked) = Default::default();
    }

    /// Takes in where the agent is after a step.
    pub fn feel(&mut self, position: Point) {
        let Some(before) = self.position.replace(position) else { return };
        let velocity = Flat::between(before, position).at_most(self.speed * 2.0);
        let (owed, left) = (self.velocity - self.asked, velocity - self.asked);
        let square = owed.dot(owed);
        // Momentum shrinks what is owed along its own line. A wall does anything else to it.
        if owed.length() > 0.3 * self.speed && owed.cross(left).abs() < 0.05 * square {
            let kept = owed.dot(left) / square;
            if (-0.1..0.97).contains(&kept) {
                self.inertia += (kept.max(0.0) - self.inertia) * 0.5;
            }
        }
        self.velocity = velocity;
    }

    /// The push that covers `way`. `onward` is the share of full speed to have left at its end.
    pub fn push(&mut self, way: Flat, onward: f64) -> Flat {
        let braking = way.length() * (1.0 - self.inertia) * 1.5 + self.speed * onward;
        let wanted = way.at_most(self.speed.min(braking));
        let push =
            (wanted - self.velocity * self.inertia) * (1.0 / ((1.0 - self.inertia) * self.speed));
        // Engines ignore a light touch on the stick.
        let was_ignored = self.asked.length() > 0.0 && self.velocity.length() < self.speed * 1e-3;
        let push = if was_ignored { push.unit() } else { push.at_most(1.0) };
        self.asked = push * self.speed;
        // Rounding must not take it past length 1, and short numbers keep recordings readable.
        let short = |part: f64| (part * 1e4).trunc() / 1e4 + 0.0;
        Flat::new(short(push.x), short(push.z))
    }

    /// Notes that this step doesn't use the stick.
    pub fn rest(&mut self) {
        self.asked = Flat::default();
    }
}
