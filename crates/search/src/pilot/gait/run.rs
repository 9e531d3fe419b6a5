//! Walking toward something, and jumping where that seems to help.

use std::collections::VecDeque;

use playproof_core::random::Random;

use super::Scene;
use super::operating::Operating;
use crate::pilot::dice::Dice;
use crate::pilot::inputs::Chord;
use crate::pilot::motion::Stance;
use crate::pilot::names;
use crate::pilot::vector::{Vector, is_flat};

/// The habits of one try. They differ from try to try, so that every way of moving gets its turn.
#[derive(Clone, Debug)]
struct Habits {
    /// How often it steers some other way.
    waver: f64,
    /// Jumps a second, from the ground and in the air.
    ground_rate: f64,
    air_rate: f64,
    /// Whether it jumps again as each jump ends, as a double jump takes.
    jumps_at_the_top: bool,
    /// Whether it jumps from wherever nobody has.
    is_curious: bool,
    jump: Chord,
    /// Another key that it holds all the way, as for a sprint, or presses now and then.
    held: Chord,
    pulsed: Chord,
    /// A key for up or down that it holds all the way, to take any ladder that it passes.
    climbing: Chord,
}

#[derive(Clone, Debug)]
pub struct Run {
    habits: Habits,
    /// Where it goes if the scene has no target, or it has turned away from that.
    heading: Vector,
    detour: u64,
    /// The steering for the next frames.
    course: VecDeque<Chord>,
    steering: Chord,
    blocked: u64,
    /// The frames until the jump that it has backed off from a wall for.
    run_up: u64,
    /// For how many more frames the jump key stays down, and then up.
    jumping: u64,
    resting: u64,
    /// The jumps since the player last stood.
    jumps: u32,
    stance: Stance,
    /// The last frame's upward speed, which stays the same on a ladder.
    rise: f64,
    /// From 0 to 1: how early it jumps before the next hazard, and whether it heeds that at all.
    earliness: f64,
    heed: f64,
    operating: Operating,
}

impl Run {
    pub fn new(
        heading: Option<Vector>,
        is_curious: bool,
        scene: &Scene<'_>,
        random: &mut Random,
    ) -> Self {
        let has_gravity = scene.physics.has_gravity;
        let is_flying = has_gravity && !scene.physics.walks();
        let other = |random: &mut Random, chance| {
            let others = scene.inputs.others(has_gravity).map(|(bit, it)| (bit, it.safety()));
            let chosen = random.weighted(others.chain([(0, 0.5)]));
            chosen.filter(|_| random.chance(chance)).unwrap_or(0)
        };
        let habits = Habits {
            waver: random.one_of(&[0.0, 0.0, 0.1, 0.3]),
            ground_rate: random.one_of(&[0.0, 0.3, 0.7, 1.5, 4.0]),
            air_rate: random.one_of(if is_flying {
                &[1.5, 2.5, 4.0, 8.0]
            } else {
                &[0.0, 0.0, 0.0, 4.0]
            }),
            is_curious: is_curious && scene.physics.walks(),
            jumps_at_the_top: !is_flying
                && random.chance(if scene.physics.air_jumps > 5 { 0.7 } else { 0.3 }),
            jump: random
                .weighted(scene.inputs.lifting().map(|(bit, it)| (bit, it.powi(4))))
                .unwrap_or(0),
            climbing: {
                let vertical = scene.inputs.each().filter(|(_, it)| names::climbs(&it.name));
                let chosen = random.weighted(vertical.map(|(bit, _)| (bit, 1.0)));
                chosen.filter(|_| has_gravity && is_curious && random.chance(0.3)).unwrap_or(0)
            },
            held: other(random, 0.2),
            pulsed: other(random, 0.3),
        };
        let mut run = Self {
            habits,
            heading: heading.unwrap_or_else(|| new_heading(scene, random)),
            detour: 0,
            course: VecDeque::new(),
            steering: 0,
            blocked: 0,
            run_up: 0,
            jumping: 0,
            resting: 1,
            jumps: u32::from(scene.motion.stance != Stance::Standing),
            stance: scene.motion.stance,
            rise: 0.0,
            earliness: random.fraction(),
            heed: random.fraction(),
            operating: Operating::default(),
        };
        if scene.target.is_some() && random.chance(if is_curious { 0.4 } else { 0.08 }) {
            run.turn_away(scene, random);
        }
        run
    }

    pub fn next(&mut self, scene: &Scene<'_>, random: &mut Random) -> Chord {
        let (motion, has_gravity) = (scene.motion, scene.physics.has_gravity);
        let was = std::mem::replace(&mut self.stance, motion.stance);
        if has_gravity && was != Stance::Standing && self.stance == Stance::Standing {
            self.course.clear();
            (self.jumping, self.jumps, self.resting) = (0, 0, 1);
            (self.earliness, self.heed) = (random.fraction(), random.fraction());
            if self.habits.is_curious && random.chance(0.5) {
                self.turn_away(scene, random);
            }
        }
        let rise = std::mem::replace(&mut self.rise, motion.velocity.y);
        if self.habits.climbing != 0
            && rise == self.rise
            && rise != 0.0
            && scene.physics.is_slow(motion)
        {
            (self.steering, self.jumping) = (0, 0);
            return self.habits.climbing;
        }
        let speed = if has_gravity { motion.velocity.level() } else { motion.velocity }.length();
        let is_blocked = self.steering != 0 && speed <= scene.physics.tremor();
        self.blocked = if is_blocked { self.blocked + 1 } else { 0 };
        if self.blocked >= motion.frames(if has_gravity { 1.2 } else { 0.07 }) {
            self.turn_away(scene, random);
        }
        let is_at_a_wall = self.blocked == 2 && self.stance == Stance::Standing && self.run_up == 0;
        if is_at_a_wall && scene.physics.walks() && random.chance(0.3) {
            self.back_off(scene, random);
        }
        self.detour = self.detour.saturating_sub(1);
        if self.course.is_empty() {
            self.choose_course(scene, random);
        }
        let jump = if has_gravity { self.jump(was, scene, random) } else { 0 };
        self.steering = self.course.pop_front().unwrap_or(0);
        // Some games take one step for each press.
        let is_released = !has_gravity && self.blocked == 1;
        let climbing = if self.habits.climbing == self.habits.jump && self.resting > 0 {
            0
        } else {
            self.habits.climbing
        };
        (if is_released { 0 } else { self.steering })
            | jump
            | climbing
            | self.operate(scene, random)
    }

    fn turn_away(&mut self, scene: &Scene<'_>, random: &mut Random) {
        self.heading = new_heading(scene, random);
        (self.detour, self.blocked) = (scene.motion.frames(random.between(0.3, 1.6)), 0);
        self.course.clear();
    }

    /// Some walls are cleared only with a run-up.
    fn back_off(&mut self, scene: &Scene<'_>, random: &mut Random) {
        let away = scene.motion.frames(random.between(0.15, 0.6));
        let back = 2 + random.below(away as usize / 2 + 1) as u64;
        self.course.clear();
        self.course.resize(away as usize, steer(self.heading * -1.0, scene, random));
        self.course.resize((away + back) as usize, self.steering);
        self.run_up = away + back;
    }

    fn choose_course(&mut self, scene: &Scene<'_>, random: &mut Random) {
        let way = scene.target.zip(scene.motion.at).map(|(target, at)| target - at);
        let way = way.map(|way| if scene.physics.has_gravity { way.level() } else { way });
        let way = way.filter(|_| self.detour == 0);
        if let Some(way) = way.filter(|way| way.length() > scene.physics.grain() / 4.0) {
            self.heading = way.unit();
        } else if way.is_none() && !scene.physics.has_gravity && random.chance(0.3) {
            self.heading = (self.heading + new_heading(scene, random) * 1.5).unit();
        }
        let is_close = way.is_some_and(|way| way.length() < scene.physics.grain() * 4.0);
        let (chord, longest) = match random.chance(self.habits.waver) {
            true if random.chance(0.4) => (0, 0.4),
            true => (steer(new_heading(scene, random), scene, random), 0.3),
            false => (steer(self.heading, scene, random), if is_close { 0.12 } else { 0.4 }),
        };
        self.course.resize(scene.motion.frames(random.between(0.04, longest)) as usize, chord);
    }

    fn jump(&mut self, was: Stance, scene: &Scene<'_>, random: &mut Random) -> Chord {
        if self.jumping > 0 {
            let has_peaked = was == Stance::Rising && self.stance == Stance::Falling;
            self.jumping = if has_peaked { 0 } else { self.jumping - 1 };
            self.resting = 1 + random.below(3) as u64;
            return if self.jumping > 0 { self.habits.jump } else { 0 };
        }
        self.resting = self.resting.saturating_sub(1);
        let is_due = match self.run_up {
            0 => self.resting == 0 && self.wants_to_jump(was, scene, random),
            left => left == 1,
        };
        self.run_up = self.run_up.saturating_sub(1);
        if !is_due {
            return 0;
        }
        let is_full = random.chance(if scene.physics.walks() { 0.75 } else { 0.2 });
        let seconds = if is_full { 0.8 } else { random.between(0.03, 0.25) };
        self.jumping = scene.motion.frames(seconds) + 1;
        if self.jumps == 0 || self.blocked > 0 {
            self.plan_flight(scene, random);
        }
        self.jumps += 1;
        self.habits.jump
    }

    fn wants_to_jump(&self, was: Stance, scene: &Scene<'_>, random: &mut Random) -> bool {
        let (motion, grain) = (scene.motion, scene.physics.grain());
        let at = motion.at.unwrap_or_default();
        if self.stance != Stance::Standing {
            // Many games still take a jump just after the ground has ended, or from a wall.
            return (was == Stance::Standing && self.jumps == 0 && random.chance(0.6))
                || (self.stance == Stance::Falling
                    && self.habits.jumps_at_the_top
                    && self.jumps == 1
                    && random.chance(0.25))
                || (self.blocked > 0 && random.chance(0.05))
                || random.chance(self.habits.air_rate * motion.frame_seconds());
        }
        let tries = scene.world.history.takeoffs.count(at, motion.velocity, scene.physics);
        let is_under_way = motion.velocity.dot(self.heading) > 0.0;
        let curiosity =
            f64::from(self.habits.is_curious && is_under_way) * 10.0 / f64::from(1 + tries);
        let rate = self.habits.ground_rate + curiosity;
        let pace = motion.frame_seconds() * 60.0;
        match scene.hazards.ahead(at, motion.velocity, grain) {
            // A jump that begins too early would land in it.
            Some((hazard, frames))
                if self.heed
                    < [0.6, 0.9][usize::from(hazard.is_deadly || self.habits.is_curious)]
                    && (hazard.is_deadly || tries > 0 || self.earliness < 0.6)
                    && frames * pace < 45.0 =>
            {
                let lead = match hazard.is_edge {
                    true => 0.9 + 3.0 * self.earliness + 10.0 * self.earliness.powi(6),
                    false => 3.0 + 16.0 * self.earliness,
                };
                frames * pace <= lead
            }
            _ => {
                (self.blocked >= 2 && random.chance(0.5))
                    || random.chance(rate * motion.frame_seconds())
            }
        }
    }

    /// Most jumps go as far as they can. The rest stop short, or rise first, to land on something small.
    fn plan_flight(&mut self, scene: &Scene<'_>, random: &mut Random) {
        let ahead = self.course.front().copied().unwrap_or(0);
        let back = if random.chance(0.5) { steer(self.heading * -1.0, scene, random) } else { 0 };
        let parts = match random.below(20) {
            0..12 => [(ahead, 0.5), (ahead, 0.5), (ahead, 0.3)],
            12..17 => {
                [(ahead, random.between(0.05, 0.7)), (back, random.between(0.05, 0.3)), (0, 0.6)]
            }
            17..19 => [(back, random.between(0.05, 0.3)), (ahead, 0.5), (ahead, 0.5)],
            _ => [(ahead, random.between(0.1, 0.4)), (back, 0.5), (back, 0.3)],
        };
        let frames =
            |(chord, seconds)| std::iter::repeat_n(chord, scene.motion.frames(seconds) as usize);
        self.course = parts.into_iter().flat_map(frames).collect();
    }

    fn operate(&mut self, scene: &Scene<'_>, random: &mut Random) -> Chord {
        let is_apt = scene.is_by_landmark || self.blocked >= 2;
        let held = if scene.must_not_operate { 0 } else { self.habits.held };
        self.operating.next((is_apt, self.habits.pulsed), scene, random) | held
    }
}

/// A direction along the ground, most likely toward where the player hasn't been.
fn new_heading(scene: &Scene<'_>, random: &mut Random) -> Vector {
    let (physics, at) = (scene.physics, scene.motion.at.unwrap_or_default());
    let across = match is_flat(scene.game) {
        true => Vector::UP * f64::from(!physics.has_gravity),
        false => Vector::BACK,
    };
    let offsets = [-1.0, 0.0, 1.0].into_iter().flat_map(|x| [-1.0, 0.0, 1.0].map(|it| (x, it)));
    let ways = offsets.map(|(x, other)| (Vector::RIGHT * x + across * other).unit());
    let weighed = ways.filter(|way| *way != Vector::ZERO).map(|way| {
        let is_new =
            |grains: &f64| !scene.world.has_entered(at + way * (physics.grain() * grains), physics);
        let jumps = f64::from(scene.world.history.takeoffs.count(at, way, physics));
        let news = [2.5, 5.0].iter().filter(|it| is_new(it) && !physics.walks()).count();
        (way, (1.0 + 2.0 * news as f64) / (1.0 + jumps).powi(2))
    });
    random.weighted(weighed).unwrap_or(Vector::RIGHT)
}

/// The keys that go that way. Where none goes exactly there, two take turns.
fn steer(heading: Vector, scene: &Scene<'_>, random: &mut Random) -> Chord {
    let heading = if scene.physics.has_gravity { heading.level().unit() } else { heading };
    let heading = if heading == Vector::ZERO { new_heading(scene, random) } else { heading };
    let keys = scene.inputs.steering(scene.physics.has_gravity);
    let fit =
        |(bit, push): (Chord, Vector)| ((bit, push.unit()), push.dot(heading).max(0.0).powi(4));
    let Some((first, way)) = random.weighted(keys.clone().map(fit)) else { return 0 };
    let second =
        random.weighted(keys.filter(|(_, push)| push.unit().dot(way).abs() < 0.5).map(fit));
    let second =
        second.filter(|(_, way)| scene.inputs.has_chords && random.chance(way.dot(heading) * 1.4));
    first | second.map_or(0, |(bit, _)| bit)
}
