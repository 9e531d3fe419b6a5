//! How the player's body moves along one branch, and the scale of that in this game.

use playproof_core::belief::Belief;

use super::vector::Vector;

/// How many entities must move alike for it to be the view that moves.
const FEWEST_SCROLLING: usize = 5;
/// The width of a region, in grains.
const REGION: f64 = 2.5;

#[derive(Clone, Copy, Debug, Default, Hash, PartialEq, Eq)]
pub enum Stance {
    #[default]
    Standing,
    Rising,
    Falling,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Motion {
    /// Where the body is in the level, if it is there.
    pub at: Option<Vector>,
    /// How far it moved in the last frame.
    pub velocity: Vector,
    pub stance: Stance,
    /// Whether it came here in one leap, as after a death or through a door.
    pub has_teleported: bool,
    /// How far the view has moved, in a game that shifts the level past the player.
    pub scroll: Vector,
    /// For how many frames its upward speed has been the same.
    steady: u64,
    time: Option<f64>,
    frame_seconds: Option<f64>,
}

/// What play has shown about movement in general.
#[derive(Clone, Debug, Default)]
pub struct Physics {
    /// The distance below which places aren't told apart.
    grain: Option<f64>,
    /// The mean speed while the player is steered, in units a second.
    speed: f64,
    pub has_gravity: bool,
    /// How often a fall has turned into a rise at the press of a key.
    pub air_jumps: u32,
    frames: u64,
    frames_standing: u64,
}

impl Physics {
    pub fn grain(&self) -> f64 {
        self.grain.unwrap_or(1.0)
    }

    /// Whether the player has been seen to go along under the inputs.
    pub fn is_measured(&self) -> bool {
        self.grain.is_some()
    }

    pub fn region(&self, at: Vector) -> [i64; 3] {
        at.cube(self.grain() * REGION)
    }

    /// The least movement in a frame that is more than the jitter of a physics engine.
    pub fn tremor(&self) -> f64 {
        self.grain() * 0.004
    }

    /// Whether the player stands on things, and doesn't always fly or fall.
    pub fn walks(&self) -> bool {
        self.has_gravity && self.frames_standing * 8 > self.frames
    }

    /// Whether the player could as well stay where it is.
    pub fn is_stable(&self, motion: &Motion) -> bool {
        motion.stance == Stance::Standing || !self.walks()
    }

    /// Whether it rises or sinks no faster than it walks.
    pub fn is_slow(&self, motion: &Motion) -> bool {
        motion.velocity.y.abs() < self.grain() * 15.0 * motion.frame_seconds()
    }

    pub fn count(&mut self, motion: &Motion) {
        self.frames += 1;
        self.frames_standing += u64::from(motion.stance == Stance::Standing);
    }

    /// Takes in a speed at which the player was steered, and tells whether the grain changed.
    pub fn measure(&mut self, speed: f64, width: f64) -> bool {
        self.speed += (speed - self.speed) * if self.grain.is_some() { 0.02 } else { 1.0 };
        let grain = (self.speed / 12.0).max(width / 2.0);
        let is_off = self.grain.is_none_or(|old| !(0.6..1.6).contains(&(grain / old)));
        self.grain = self.grain.filter(|_| !is_off).or(Some(grain));
        is_off
    }
}

impl Motion {
    pub fn frame_seconds(&self) -> f64 {
        self.frame_seconds.unwrap_or(1.0 / 60.0)
    }

    /// So many seconds in frames, and at least one.
    pub fn frames(&self, seconds: f64) -> u64 {
        ((seconds / self.frame_seconds()).round() as u64).max(1)
    }

    /// Takes in the next frame.
    pub fn follow(&mut self, belief: &Belief, physics: &Physics) {
        let elapsed = belief.time().zip(self.time).map(|(now, then)| now - then);
        self.frame_seconds = elapsed.filter(|it| (0.004..0.26).contains(it)).or(self.frame_seconds);
        self.time = belief.time();
        self.scroll = self.scroll - shift_of_level(belief);
        let before = *self;
        let on_screen = Vector::of(belief.position(), belief.description());
        self.at = belief.has_body().then_some(on_screen + self.scroll);
        let step = self.at.zip(before.at).map(|(now, then)| now - then);
        let farthest = physics.grain() * 5.0 * (self.frame_seconds() * 60.0).max(1.0);
        self.has_teleported = match step {
            Some(step) => physics.grain.is_some() && step.length() > farthest,
            None => self.at.is_some() != before.at.is_some(),
        };
        self.velocity = step.filter(|_| !self.has_teleported).unwrap_or_default();
        let is_steady = (self.velocity.y - before.velocity.y).abs() <= physics.tremor();
        self.steady = if is_steady { self.steady + 1 } else { 0 };
        self.stance = self.next_stance(physics);
    }

    fn next_stance(&self, physics: &Physics) -> Stance {
        let rise = self.velocity.y;
        match self.stance {
            // A slope or a lift carries the player evenly, and slower than any fall.
            _ if physics.is_slow(self) && self.steady >= self.frames(0.12) => Stance::Standing,
            _ if rise > physics.tremor() => Stance::Rising,
            _ if rise < -physics.tremor() => Stance::Falling,
            // The top of a jump looks like standing for a few frames.
            Stance::Rising if !self.has_teleported => Stance::Rising,
            _ => Stance::Standing,
        }
    }
}

/// The step that most entities took together in the last frame, if there is one.
fn shift_of_level(belief: &Belief) -> Vector {
    let game = belief.description();
    let moved = || belief.in_sight().filter(|known| known.changed_at() == belief.step());
    let majority = (belief.in_sight().count() * 3).div_ceil(5).max(FEWEST_SCROLLING);
    if moved().count() < majority {
        return Vector::ZERO;
    }
    let steps = moved().filter_map(|known| {
        Some(Vector::of(known.position(), game) - Vector::of(known.previous()?.position(), game))
    });
    common_step(&steps.collect::<Vec<_>>(), majority).unwrap_or_default()
}

/// The step that at least `majority` of them share, which must be more than half.
pub fn common_step(steps: &[Vector], majority: usize) -> Option<Vector> {
    let median = |axis: fn(&Vector) -> f64| {
        let mut values: Vec<f64> = steps.iter().map(axis).collect();
        values.sort_by(f64::total_cmp);
        values.get(values.len() / 2).copied()
    };
    let common = Vector::new(median(|it| it.x)?, median(|it| it.y)?, median(|it| it.z)?);
    let sharing = steps.iter().filter(|step| (**step - common).length() <= common.length() * 0.01);
    (sharing.count() >= majority.max(FEWEST_SCROLLING)).then_some(common)
}
