//! Which frames count as the same state.

use playproof_input::{Diagnostic, suggestion};
use playproof_protocol::{Description, Entities, Field, Frame, Point, Text, Value};
use playproof_search::key::{Detail, cube, digest};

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

    fn thing(&self, at: Point, fields: &[Value], counted: &[bool]) -> u64 {
        let fields = fields.iter().zip(counted).filter(|it| *it.1).map(|it| it.0);
        digest((cube(at, self.cell), Detail::Rounded(self.cell).of_all(fields)))
    }

    /// A sum, so that the order in which the game lists them doesn't matter.
    fn entities(&self, entities: &Entities) -> u64 {
        let digests =
            entities.iter().filter(|entity| !self.apart.contains(entity.id)).map(|entity| {
                let counted = self.kinds.get(entity.kind.0).map_or(&[][..], Vec::as_slice);
                digest((entity.id, self.thing(entity.position, entity.fields, counted)))
            });
        digests.fold(0, u64::wrapping_add)
    }

    /// Each player's own state: itself, and the world as truth has it or else as it sees it.
    pub fn views(&self, frame: &Frame, players: &[usize], reached: u64) -> [u64; 2] {
        let game = (
            reached,
            frame.over,
            frame.won,
            self.thing(Point::default(), &frame.fields, &self.game),
        );
        let truth = frame.truth.as_ref().map(|truth| self.entities(truth));
        [0, 1].map(|player| {
            players.get(player).map_or(0, |agent| {
                let seen = &frame.observations[*agent];
                let world = truth.unwrap_or_else(|| self.entities(&seen.entities));
                digest((game, world, self.thing(seen.position, &seen.fields, &self.agent)))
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
