//! Pressing the keys that might work a lever or open a door, in passing.

use std::collections::VecDeque;

use playproof_core::random::Random;

use super::Scene;
use crate::pilot::dice::Dice;
use crate::pilot::inputs::Chord;

#[derive(Clone, Debug, Default)]
pub struct Operating(VecDeque<Chord>);

impl Operating {
    /// `pulsed` is pressed now and then wherever the player is.
    pub fn next(
        &mut self,
        (is_apt, pulsed): (bool, Chord),
        scene: &Scene<'_>,
        random: &mut Random,
    ) -> Chord {
        if self.0.is_empty() || (is_apt && self.0.len() > 4) {
            let keys = scene.inputs.operating(scene.physics.has_gravity);
            // The player passes a lever in a few frames, so it presses several keys at once.
            let drawn = keys.filter(|(_, it)| is_apt && random.chance(0.5 * it.safety().powi(3)));
            let key = drawn.fold(pulsed, |chord, (bit, _)| chord | bit);
            let pause = if is_apt { 0.0 } else { random.between(0.05, 0.4) };
            self.0 = [key; 2].into();
            self.0.resize(2 + scene.motion.frames(pause) as usize, 0);
        }
        self.0.pop_front().filter(|_| !scene.must_not_operate).unwrap_or(0)
    }
}
