//! What is being pressed, and what that teaches about the inputs.

use crate::moves::Move;
use crate::pilot::gait::{Press, WALK_ACTION};
use crate::pilot::inputs::Chord;
use crate::pilot::knowledge::Knowledge;
use crate::pilot::motion::{Motion, Stance};
use crate::pilot::vector::Vector;

#[derive(Clone, Default)]
pub struct Hands {
    press: Option<(Press, Move)>,
    chord: Chord,
    /// For how many frames it has been the same.
    held: u64,
    /// Where the player was as one input began alone, and how it was moving.
    trial: Option<Motion>,
    /// The last inputs that don't move the player, and the frame at which they were given.
    others: (Chord, u64),
    /// The same for any inputs.
    latest: (Chord, u64),
    /// Whether the player has risen since the last input began.
    has_risen: bool,
    /// How far it has come down in its present fall.
    drop: f64,
}

impl Hands {
    pub fn chord(&self) -> Chord {
        self.chord
    }

    pub fn is_pressing(&self) -> bool {
        self.chord != 0
    }

    /// The last inputs that don't move the player, if they were given at this frame or later.
    pub fn others_since(&self, frame: u64) -> Chord {
        if self.others.1 >= frame { self.others.0 } else { 0 }
    }

    pub fn pressed_since(&self, frame: u64) -> Chord {
        if self.latest.1 >= frame { self.latest.0 } else { 0 }
    }

    pub fn press(
        &mut self,
        press: Press,
        motion: &Motion,
        (frame, is_live): (u64, bool),
        knowledge: &mut Knowledge,
    ) -> Move {
        if let Some((_, command)) = self.press.as_ref().filter(|(last, _)| *last == press) {
            self.held += 1;
            return command.clone();
        }
        let (chord, command) = match &press {
            Press::Chord(chord) => (*chord, knowledge.inputs.command(*chord)),
            Press::Other(command) => (0, command.clone()),
        };
        let (began, has_gravity) = (chord & !self.chord, knowledge.physics.has_gravity);
        knowledge.inputs.count_press(if is_live { began } else { 0 });
        let others =
            knowledge.inputs.others(has_gravity).fold(0, |all, (bit, _)| all | (bit & began));
        self.others = if others != 0 { (others, frame) } else { self.others };
        self.latest = if began != 0 { (began, frame) } else { self.latest };
        let was_idle =
            self.press.as_ref().is_some_and(|(_, last)| last.is_none()) && self.held >= 2;
        let is_alone = chord.is_power_of_two() && (was_idle || !knowledge.inputs.has_chords);
        self.trial = is_alone.then_some(*motion);
        self.has_risen &= began == 0;
        (self.chord, self.held, self.press) = (chord, 1, Some((press, command.clone())));
        command
    }

    /// Seen from above, a player goes down the screen because it is told to.
    fn may_steer_down(&self, knowledge: &Knowledge) -> bool {
        let mut held = knowledge.inputs.each().filter(|(bit, _)| self.chord & bit != 0);
        let is_led = matches!(&self.press, Some((_, Some(it))) if it.action == WALK_ACTION);
        is_led || held.any(|(_, input)| input.push().y < 0.0)
    }

    /// Learns what a single input does, and whether what goes up comes down.
    pub fn learn(
        &mut self,
        before: &Motion,
        now: &Motion,
        (is_live, is_paused): (bool, bool),
        width: f64,
        knowledge: &mut Knowledge,
    ) {
        self.has_risen = !now.has_teleported && (self.has_risen || now.stance == Stance::Rising);
        // A body that settles by a pixel, as when a wall pushes it back, hasn't been moved.
        let tremor = knowledge.physics.grain().max(width / 2.0) * 0.1;
        self.drop = if now.stance == Stance::Falling { self.drop - now.velocity.y } else { 0.0 };
        let is_falling = self.has_risen && self.drop > tremor && !knowledge.physics.has_gravity;
        if is_falling && !self.may_steer_down(knowledge) {
            (knowledge.physics.has_gravity, knowledge.needs_refiling) = (true, true);
        }
        let is_bounce = before.stance == Stance::Falling && now.stance == Stance::Rising;
        knowledge.physics.air_jumps += u32::from(is_bounce && self.held == 1 && self.chord != 0);
        // The key that ends a pause would seem to move the player.
        self.trial = self.trial.filter(|_| !now.has_teleported && !is_paused);
        let Some(start) = self.trial.take_if(|_| self.held >= now.frames(0.18)) else { return };
        let Some(travel) = now.at.zip(start.at).map(|(to, from)| to - from) else { return };
        let mut effect = travel - start.velocity.level() * self.held as f64;
        // A fall goes on whatever is pressed, and so does a rise.
        let is_given = match start.stance {
            Stance::Standing => knowledge.physics.has_gravity && effect.y < 0.0,
            Stance::Falling => effect.y < 0.0,
            Stance::Rising => true,
        };
        effect.y = if is_given { 0.0 } else { effect.y };
        let is_coasting = start.velocity.level().length() > knowledge.physics.tremor();
        let effect = if is_coasting && effect.y > tremor { Vector::UP } else { effect };
        let is_fair = start.stance == Stance::Standing && !is_coasting;
        match effect.length() > tremor {
            true if is_fair || effect.y > tremor => knowledge.inputs.learn(self.chord, effect),
            false if is_live && is_fair => knowledge.inputs.learn(self.chord, Vector::ZERO),
            _ => {}
        }
    }
}
