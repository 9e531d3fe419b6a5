//! Following the player along one branch, for the chart and the flights.

use super::{Beat, Leaping};
use crate::pilot::inputs::{Chord, Inputs};
use crate::pilot::motion::{Motion, Physics, Stance};
use crate::pilot::vector::Vector;

#[derive(Clone, Default)]
pub struct Tracker {
    last: Beat,
    /// For how many frames the player has been steered one way and not moved.
    stuck: u32,
    is_against_a_wall: bool,
    jump: Option<Jump>,
}

/// A jump that nothing has got in the way of so far.
#[derive(Clone)]
struct Jump {
    from: Vector,
    speed: f64,
    beats: Vec<Beat>,
    places: Vec<Vector>,
    fastest_rise: f64,
    /// How often it has been lifted, and the frame of a press that is yet to do so.
    lifts: usize,
    pressed_at: Option<usize>,
}

impl Tracker {
    /// Takes in a frame, in which `chord` was given.
    pub fn follow(
        &mut self,
        chord: Chord,
        [before, now]: [&Motion; 2],
        (inputs, physics, level): (&Inputs, &Physics, u64),
        leaping: &mut Leaping,
    ) {
        let beat = Beat::of(chord, inputs);
        let last = std::mem::replace(&mut self.last, beat);
        let Some((from, to)) = before.at.zip(now.at).filter(|_| !now.has_teleported) else {
            return self.end(physics, leaping);
        };
        let (grain, tremor, way) = (physics.grain(), physics.tremor(), beat.steering);
        let is_standing = now.stance == Stance::Standing;
        let is_held_up = way != 0.0 && way == last.steering && now.velocity.x.abs() <= tremor;
        self.stuck = if is_held_up { self.stuck + 1 } else { 0 };
        let has_bumped = before.velocity.x * way > grain * 0.04 || (is_standing && self.stuck >= 4);
        let is_in_the_air = !is_standing && before.stance != Stance::Standing;
        leaping.steers_in_the_air |=
            is_in_the_air && before.velocity.x.abs() <= tremor && now.velocity.x * way > tremor;
        // A player that can't steer in the air goes straight up whether or not the wall goes on.
        let still_pushes = self.is_against_a_wall && (is_standing || leaping.steers_in_the_air);
        self.is_against_a_wall = is_held_up && (still_pushes || has_bumped);
        let is_cut_short = self.jump.as_ref().is_some_and(|jump| {
            before.velocity.y - now.velocity.y.max(0.0) > jump.fastest_rise * 0.35
        });
        let has_hit_ceiling = is_cut_short && beat.others == last.others;

        let chart = leaping.chart(level, grain);
        chart.pass(from, to);
        // A pause in the air looks like standing still.
        if is_standing && now.velocity.x.abs() > tremor {
            chart.stand(to);
        }
        if before.stance == Stance::Standing && now.stance == Stance::Rising {
            chart.stand(from);
        }
        if self.is_against_a_wall {
            chart.bump(to, way);
        }
        if has_hit_ceiling {
            chart.hit_ceiling(to);
        }
        if is_standing && before.stance == Stance::Standing && now.velocity.x * way != 0.0 {
            leaping.run_up.add(before.velocity.x * way, now.velocity.x * way, grain);
        }

        let is_pressed = inputs.lifting().any(|(bit, _)| bit & beat.others & !last.others != 0);
        // A ledge may be just at the top of a jump.
        let has_landed = is_standing && before.stance != Stance::Standing;
        if has_landed || self.is_against_a_wall || has_hit_ceiling {
            self.end(physics, leaping);
        } else if is_pressed && before.stance == Stance::Standing {
            let (speed, (beats, places)) = (before.velocity.x, Default::default());
            self.jump = Some(Jump {
                from,
                speed,
                beats,
                places,
                fastest_rise: 0.0,
                lifts: 0,
                pressed_at: None,
            });
        }
        let Some(jump) = &mut self.jump else { return };
        let frames = jump.beats.len();
        jump.pressed_at = jump.pressed_at.or(is_pressed.then_some(frames));
        let is_pushed = now.velocity.y - before.velocity.y > jump.fastest_rise * 0.3;
        let is_lifted = is_pushed && now.velocity.y > tremor;
        let is_late = |at: &mut usize| frames >= *at + 3;
        let has_waited = jump.pressed_at.take_if(|at| is_lifted || is_late(at)).is_some();
        if has_waited && before.stance == Stance::Falling {
            leaping.flights.count_press(jump.lifts, is_lifted);
        }
        jump.lifts += usize::from(has_waited && is_lifted);
        // Some games speed a jump up over its first frames.
        let is_bounced = is_lifted && !has_waited && before.stance == Stance::Falling;
        if is_bounced || (has_waited && jump.lifts == 0) || frames as u64 > now.frames(3.0) {
            return self.end(physics, leaping);
        }
        jump.fastest_rise = jump.fastest_rise.max(now.velocity.y);
        jump.beats.push(beat);
        jump.places.push(to - jump.from);
    }

    /// Keeps the jump that is under way, as far as it has gone.
    pub fn end(&mut self, physics: &Physics, leaping: &mut Leaping) {
        let Some(Jump { speed, lifts, mut beats, mut places, .. }) = self.jump.take() else {
            return;
        };
        // Its last frame was cut short.
        let frames = beats.len().saturating_sub(1);
        beats.truncate(frames);
        places.truncate(frames);
        let ways = std::iter::once(speed).chain(beats.iter().map(|it| it.steering));
        let way = ways.into_iter().find(|it| it.abs() > physics.tremor()).map_or(1.0, f64::signum);
        beats.iter_mut().for_each(|it| it.steering *= way);
        places.iter_mut().for_each(|it| it.x *= way);
        leaping.flights.add((speed.abs(), lifts), &beats, &places, physics.grain());
    }
}

impl Beat {
    fn of(chord: Chord, inputs: &Inputs) -> Self {
        let mut beat = Self { steering: 0.0, others: chord };
        for (bit, push) in inputs.steering(true).filter(|(bit, _)| chord & bit != 0) {
            beat.steering = (beat.steering + push.x.signum()).clamp(-1.0, 1.0);
            beat.others &= !bit;
        }
        beat
    }
}
