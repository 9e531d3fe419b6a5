use std::sync::Arc;

use crate::{
    AgentMessage, Cell, Description, Entities, Insight, Link, Point, Polygon, Text, Tile, Value,
};

/// The state of play after a reset or a step. The game receives it empty and fills it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// Steps since the reset. The tester sets it before the game fills the rest.
    pub step: u64,
    /// Game time in seconds, if the game keeps any. It never decreases.
    pub time: Option<f64>,
    /// Whether the game has ended.
    pub over: bool,
    /// Whether it has been won.
    pub won: bool,
    /// One value for each of [`Description::game_fields`].
    pub fields: Vec<Value>,
    /// One observation for each of [`Description::agents`].
    pub observations: Vec<Observation>,
    /// What happened during this step.
    pub events: Vec<Event>,
    /// The real state of every entity. It is `Some` only when a check wants it.
    pub truth: Option<Entities>,
    /// Errors that the engine logged during this step. Any of them fails the test.
    pub errors: Vec<String>,
    /// The commands of this step that the game turned down, and so didn't carry out.
    pub refused: Vec<Refusal>,
    /// What the system's agents sent during this step, in order. See [`Description::messaging`].
    pub messages: Vec<AgentMessage>,
    /// The watches that have had no value yet, each with the game's own reason.
    pub unread: Vec<(Text, String)>,
    /// Whether a search asks for `insight` at this step. The tester sets it.
    pub wants_insight: bool,
    /// What a game with [`Controls`](crate::Controls) tells that search.
    pub insight: Option<Arc<Insight>>,
}

/// What one agent perceives at one step.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Observation {
    /// Where the agent is.
    pub position: Point,
    /// One value for each of [`Description::agent_fields`].
    pub fields: Vec<Value>,
    /// Every entity in sight, changed or not. The agent itself is not among them.
    pub entities: Entities,
    /// Entities that the agent now knows to be destroyed, as opposed to out of sight.
    pub destroyed: Vec<Text>,
    /// Whether the tiles, polygons and links of earlier steps are gone, as when a new level loads.
    pub new_map: bool,
    /// Tiles in sight that are new to the agent or have changed. Repeats do no harm.
    pub tiles: Vec<(Cell, Tile)>,
    /// Mesh polygons that are new to the agent.
    pub polygons: Vec<Polygon>,
    /// Links whose start is new to the agent. Repeats do no harm.
    pub links: Vec<Link>,
}

/// Something that happened during a step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// One of [`Description::events`].
    pub name: Text,
    /// The agent it happened to, by its place in [`Description::agents`]. With none, it concerns all.
    pub agent: Option<usize>,
    /// The entity involved.
    pub entity: Option<Text>,
}

/// A command that the game turned down. It fails a test that asked for it; a search passes over it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Refusal {
    /// Whose command it was, by its place in [`Description::agents`].
    pub agent: usize,
    /// The cause, for a person. Words in backticks are taken for arguments worth trying.
    pub why: String,
}

impl Refusal {
    /// Turns down the command of the agent at this place.
    pub fn new(agent: usize, why: impl Into<String>) -> Self {
        Self { agent, why: why.into() }
    }
}

impl Event {
    /// An event that concerns all agents.
    pub fn new(name: impl Into<Text>) -> Self {
        Self { name: name.into(), agent: None, entity: None }
    }

    /// The same event, happening to one agent.
    pub fn to(mut self, agent: usize) -> Self {
        self.agent = Some(agent);
        self
    }

    /// The same event, involving an entity.
    pub fn with(mut self, entity: impl Into<Text>) -> Self {
        self.entity = Some(entity.into());
        self
    }
}

impl Frame {
    /// An empty frame for step 0 of this game, which asks for truth or doesn't.
    pub fn new(description: &Description, wants_truth: bool) -> Self {
        Self {
            observations: vec![Observation::default(); description.agents.len()],
            truth: wants_truth.then(Entities::default),
            ..Self::default()
        }
    }

    /// Empties the frame for `step`, keeping its memory.
    pub fn begin(&mut self, step: u64) {
        (self.step, self.time, self.over, self.won) = (step, None, false, false);
        self.fields.clear();
        self.events.clear();
        self.errors.clear();
        self.refused.clear();
        self.unread.clear();
        self.insight = None;
        self.messages.clear();
        if let Some(truth) = &mut self.truth {
            truth.clear();
        }
        for observation in &mut self.observations {
            observation.position = Point::default();
            observation.fields.clear();
            observation.entities.clear();
            observation.destroyed.clear();
            observation.new_map = false;
            observation.tiles.clear();
            observation.polygons.clear();
            observation.links.clear();
        }
    }
}
