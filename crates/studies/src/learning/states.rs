//! Which frames count as the same state.

use playproof_input::{Diagnostic, suggestion};
use playproof_protocol::{Description, Entities, Field, Frame, Point, Text, Value};

use super::dice::scramble;
use crate::Result;

/// The size within which places and other real numbers count as the same, unless the user says.
pub const DEFAULT_CELL: f64 = 0.25;

/// How finely a learner tells states apart.
#[derive(Clone, Debug)]
pub struct Resolution {
    /// Real numbers are rounded to multiples of this.
    pub cell: f64,
    /// The fields that are left out, such as a score or a timer.
    pub ignored: Vec<String>,
    /// The most states to learn.
    pub most_states: usize,
}

/// A 64-bit digest. Among a million states, two share one with a chance of 3 in 100 million.
#[derive(Clone, Copy, Default)]
pub struct Mix(pub u64);

impl Mix {
    #[inline]
    pub fn with(self, bits: u64) -> Self {
        Self(scramble(self.0.wrapping_add(0x9e37_79b9_7f4a_7c15) ^ bits))
    }

    fn with_text(self, text: &str) -> Self {
        let word =
            |bytes: &[u8]| bytes.iter().fold(1, |word: u64, byte| word << 8 | u64::from(*byte));
        text.as_bytes().chunks(7).map(word).fold(self, Self::with)
    }
}

/// Reads states from frames.
pub struct States {
    cell: f64,
    /// Whether each field counts: the agents', the game's, and each kind's.
    agent: Vec<bool>,
    game: Vec<bool>,
    kinds: Vec<Vec<bool>>,
    /// The entities that are no part of the world: the players, and what the caller follows itself.
    apart: Vec<Text>,
}

impl States {
    pub fn new(game: &Description, resolution: &Resolution, apart: Vec<Text>) -> Self {
        let counted = |fields: &[Field]| {
            fields.iter().map(|it| !resolution.ignored.iter().any(|name| it.name == name)).collect()
        };
        Self {
            cell: resolution.cell,
            agent: counted(&game.agent_fields),
            game: counted(&game.game_fields),
            kinds: game.kinds.iter().map(|kind| counted(&kind.fields)).collect(),
            apart: game.agents.iter().map(|agent| agent.id.clone()).chain(apart).collect(),
        }
    }

    fn real(&self, mix: Mix, number: f64) -> Mix {
        mix.with((number / self.cell).round() as i64 as u64)
    }

    fn thing(&self, mix: Mix, at: Point, fields: &[Value], counted: &[bool]) -> Mix {
        let mix = [at.x, at.y, at.z].into_iter().fold(mix, |mix, axis| self.real(mix, axis));
        fields.iter().zip(counted).filter(|it| *it.1).fold(mix, |mix, (value, _)| match value {
            Value::Bool(flag) => mix.with((*flag).into()),
            Value::Int(whole) => mix.with(*whole as u64),
            Value::Float(number) => self.real(mix, *number),
            Value::Text(text) => mix.with_text(text),
            _ => mix.with(u64::MAX),
        })
    }

    /// A sum, so that the order in which the game lists them doesn't matter.
    fn entities(&self, entities: &Entities) -> u64 {
        let digests =
            entities.iter().filter(|entity| !self.apart.contains(entity.id)).map(|entity| {
                let counted = self.kinds.get(entity.kind.0).map_or(&[][..], Vec::as_slice);
                self.thing(
                    Mix::default().with_text(entity.id),
                    entity.position,
                    entity.fields,
                    counted,
                )
                .0
            });
        digests.fold(0, u64::wrapping_add)
    }

    /// Each player's own state: itself, and the world as truth has it or else as it sees it.
    pub fn views(&self, frame: &Frame, players: &[usize], reached: u64) -> [u64; 2] {
        let ending = u64::from(frame.over) + 2 * u64::from(frame.won);
        let game =
            self.thing(Mix(reached).with(ending), Point::default(), &frame.fields, &self.game);
        let truth = frame.truth.as_ref().map(|truth| self.entities(truth));
        [0, 1].map(|player| {
            players.get(player).map_or(0, |agent| {
                let seen = &frame.observations[*agent];
                let world = game.with(truth.unwrap_or_else(|| self.entities(&seen.entities)));
                self.thing(world, seen.position, &seen.fields, &self.agent).0
            })
        })
    }
}

impl Resolution {
    /// Refuses a field that the game doesn't have.
    pub fn check(&self, game: &Description) -> Result<()> {
        let kinds = game.kinds.iter().flat_map(|kind| &kind.fields);
        let names = game
            .agent_fields
            .iter()
            .chain(&game.game_fields)
            .chain(kinds)
            .map(|it| it.name.as_str());
        match self.ignored.iter().find(|name| !names.clone().any(|it| it == *name)) {
            Some(name) => Err(Diagnostic::error(format!("the game has no field `{name}`"))
                .help(suggestion(name, names))),
            None => Ok(()),
        }
    }

    /// The same, with one more field left out.
    pub(crate) fn without(&self, field: Option<&str>) -> Self {
        Self {
            ignored: self.ignored.iter().cloned().chain(field.map(Into::into)).collect(),
            ..self.clone()
        }
    }
}
