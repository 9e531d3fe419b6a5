//! Kinds of player: five weights that change how the built-in goals play.

mod whim;

use std::fmt;

use playproof_core::belief::scale_hazards;
use playproof_core::goal::{Choice, Goal, Skill, Turn, by_skill, seq};

/// The weights' names, in the order of [`Persona::weights`].
pub const WEIGHTS: [&str; 5] = ["curiosity", "aggression", "caution", "memory", "skill"];

/// The personas that need no declaration.
pub const BUILT_IN: [(&str, Persona); 5] = [
    ("expert", Persona::EXPERT),
    ("explorer", Persona::of([1.0, 0.0, 0.5, 1.0, 0.9])),
    ("fighter", Persona::of([0.2, 1.0, 0.0, 1.0, 0.9])),
    ("careful", Persona::of([0.2, 0.0, 1.0, 1.0, 0.9])),
    ("novice", Persona::of([0.5, 0.2, 0.2, 0.3, 0.4])),
];

/// A kind of player. Each weight is from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Persona {
    pub curiosity: f64,
    pub aggression: f64,
    pub caution: f64,
    pub memory: f64,
    pub skill: f64,
}

impl Persona {
    /// The player who goes the way of an agent with no persona.
    pub const EXPERT: Self = Self::of([0.0, 0.0, 0.5, 1.0, 1.0]);

    /// The persona with these weights.
    pub const fn of([curiosity, aggression, caution, memory, skill]: [f64; 5]) -> Self {
        Self { curiosity, aggression, caution, memory, skill }
    }

    /// Its weights.
    pub fn weights(self) -> [f64; 5] {
        [self.curiosity, self.aggression, self.caution, self.memory, self.skill]
    }

    /// An agent's whole goal, with this player's view of hazards.
    pub fn begin(self, goal: Goal) -> Goal {
        seq([by_skill(WeighHazards((2.0 * self.caution).powi(4))), goal])
    }

    /// A built-in goal as this player pursues it.
    pub fn pursue(self, goal: Goal) -> Goal {
        if self == Self::EXPERT { goal } else { whim::distracted(self, goal) }
    }
}

/// Its weights as a declaration lists them.
impl fmt::Display for Persona {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let weights = WEIGHTS.iter().zip(self.weights()).map(|(name, it)| format!("{name} = {it}"));
        f.write_str(&weights.collect::<Vec<_>>().join(", "))
    }
}

#[derive(Clone)]
struct WeighHazards(f64);

impl Skill for WeighHazards {
    fn decide(&mut self, turn: &mut Turn<'_>) -> Choice {
        if self.0 != 1.0 {
            scale_hazards(turn.belief, self.0);
        }
        Choice::Done
    }
}
