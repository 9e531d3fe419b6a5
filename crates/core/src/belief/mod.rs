//! What one agent knows: everything it has observed, and nothing else.

mod body;
mod known;
mod mailbox;
mod notebook;
mod observe;
mod recollection;
mod slot;
pub(crate) mod terrain;

use std::sync::{Arc, OnceLock};

use playproof_protocol::{
    Description, Entities, Entity, Event, Insight, Kind, KindId, Point, Text, Value,
};
use rustc_hash::FxHashMap;

use crate::expr::Memory;
use crate::message::Message;
pub(crate) use body::is_present;
use known::History;
pub use known::{Known, State, are_same, holds};
pub(crate) use known::{can_block, holds_of_fields};
pub use mailbox::{KEPT_MESSAGES, Mailbox, Reader};
pub use notebook::{AnyNotebook, Notebook};
pub use observe::observe;
pub use recollection::{Recollection, scale_hazards};
use slot::Owner;
pub use slot::{FromValue, Slot, kind_named};
use terrain::Terrain;

/// What one agent knows. Guards, actions and goals read it; they never see the game.
#[derive(Clone, Debug)]
pub struct Belief {
    pub(crate) description: Arc<Description>,
    pub(crate) agent: usize,
    step: u64,
    time: Option<f64>,
    over: bool,
    won: bool,
    me: History,
    game: History,
    /// In the order first seen. Nothing is ever removed, so a place here names an entity for good.
    pub(crate) known: Vec<Known>,
    /// Only looked up, never iterated, so hash order reaches no decision.
    places: Arc<FxHashMap<Text, usize>>,
    pub(crate) by_kind: Vec<Vec<usize>>,
    /// The places of the entities in sight, in the order that the game listed them.
    pub(crate) visible: Vec<usize>,
    /// The places of the entities that this step showed to be new, changed or destroyed.
    pub(crate) changed: Vec<usize>,
    /// Where each of `known` is in the part of this step's truth that isn't still, once a check has asked.
    truth_places: OnceLock<Arc<FxHashMap<usize, usize>>>,
    events: Vec<Event>,
    insight: Option<Arc<Insight>>,
    pub(crate) inbox: Vec<Message>,
    pub(crate) latest_messages: Vec<Message>,
    mailbox: Mailbox,
    pub(crate) memory: Memory,
    pub(crate) terrain: Terrain,
    /// The step at which the game last replaced its map.
    pub(crate) map_began: u64,
    pub(crate) notebook: Option<AnyNotebook>,
}

/// The belief of the agent at place `agent` in the description, before it has seen anything.
pub fn blank(description: Arc<Description>, agent: usize, memory: Memory) -> Belief {
    Belief {
        terrain: Terrain::new(&description),
        map_began: 0,
        notebook: None,
        by_kind: vec![Vec::new(); description.kinds.len()],
        description,
        agent,
        step: 0,
        time: None,
        over: false,
        won: false,
        me: History::new(Owner::Me),
        game: History::new(Owner::Game),
        known: Vec::new(),
        places: Arc::default(),
        visible: Vec::new(),
        changed: Vec::new(),
        truth_places: OnceLock::new(),
        events: Vec::new(),
        insight: None,
        inbox: Vec::new(),
        latest_messages: Vec::new(),
        mailbox: Mailbox::default(),
        memory,
    }
}

/// The place of the entity with this id, as an errand names it.
pub fn place_of(belief: &Belief, id: &str) -> Option<usize> {
    belief.place_of(id)
}

/// Every entity that the agent has seen, destroyed or not, in the order first seen.
pub fn all_known(belief: &Belief) -> &[Known] {
    &belief.known
}

/// The entity at a place that evaluating an expression reported.
pub fn known_at(belief: &Belief, place: usize) -> &Known {
    &belief.known[place]
}

/// The place of each entity of the last observation, and whether that showed any to be new or changed.
pub fn places_in_sight(belief: &Belief) -> (&[usize], bool) {
    (&belief.visible, !belief.changed.is_empty())
}

pub(crate) fn kind_of<'a>(belief: &'a Belief, known: &Known) -> &'a Kind {
    &belief.description.kinds[known.kind().0]
}

/// What the agent keeps of earlier steps for its expressions.
pub fn memory_of(belief: &Belief) -> &Memory {
    &belief.memory
}

/// The messages that the agents of the system under test have sent one another.
pub fn mailbox(belief: &Belief) -> &Mailbox {
    &belief.mailbox
}

/// The same, to take messages from.
pub fn mailbox_mut(belief: &mut Belief) -> &mut Mailbox {
    &mut belief.mailbox
}

/// `belief` without the state of the entities that may have changed unseen: those out of sight that
/// move, or were last seen before step `since`. There is none if nothing is left out.
pub fn without_stale(belief: &Belief, since: u64) -> Option<Belief> {
    let is_stale = |known: &Known| {
        let moves = belief.description.kinds[known.kind.0].moves;
        !known.in_sight && !known.destroyed && (moves || known.last_seen < since)
    };
    let mut fresh = belief.known.iter().any(is_stale).then(|| belief.clone())?;
    for known in fresh.known.iter_mut().filter(|known| is_stale(known)) {
        known.is_doubted = true;
        Arc::make_mut(&mut known.history).now.fields.fill(Value::Missing);
    }
    Some(fresh)
}

impl Belief {
    /// What the game declares.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// The agent's own id.
    pub fn id(&self) -> &Text {
        &self.description.agents[self.agent].id
    }

    /// The current step, counted from 0.
    pub fn step(&self) -> u64 {
        self.step
    }

    /// Game time in seconds, if the game keeps any.
    pub fn time(&self) -> Option<f64> {
        self.time
    }

    /// Whether the game has ended.
    pub fn over(&self) -> bool {
        self.over
    }

    /// Whether the game has been won.
    pub fn won(&self) -> bool {
        self.won
    }

    /// The agent's own state.
    pub fn me(&self) -> &State {
        &self.me.now
    }

    /// The agent's own state before it last changed.
    pub fn previous_me(&self) -> Option<&State> {
        self.me.before()
    }

    /// The game's own fields.
    pub fn game(&self) -> &State {
        &self.game.now
    }

    /// Where the agent is.
    pub fn position(&self) -> Point {
        self.me.now.position
    }

    /// The entity with this id, if the agent has ever seen it. It may since have been destroyed.
    pub fn entity(&self, id: &str) -> Option<&Known> {
        self.place_of(id).map(|place| &self.known[place])
    }

    pub(crate) fn place_of(&self, id: &str) -> Option<usize> {
        self.places.get(id).copied()
    }

    /// The real state of the entity at `place`, from the truth of this step.
    pub(crate) fn in_truth<'a>(&self, place: usize, truth: &'a Entities) -> Option<Entity<'a>> {
        truth.still().and_then(|still| still.get(&self.known[place].id)).or_else(|| {
            let places = self.truth_places.get_or_init(|| {
                let pair = |index| Some((self.place_of(truth.at(index)?.id)?, index));
                Arc::new((truth.still_len()..truth.len()).filter_map(pair).collect())
            });
            truth.at(*places.get(&place)?)
        })
    }

    /// Whether it has ever seen an entity of this kind, even one that is destroyed now.
    pub fn has_seen(&self, kind: KindId) -> bool {
        self.by_kind.get(kind.0).is_some_and(|places| !places.is_empty())
    }

    /// The known entities that aren't destroyed, in the order first seen.
    pub fn entities(&self) -> impl Iterator<Item = &Known> {
        self.known.iter().filter(|known| !known.destroyed)
    }

    /// Those of one kind, and of the kinds that extend it.
    pub fn of_kind(&self, kind: KindId) -> impl Iterator<Item = &Known> {
        let places = self.by_kind.get(kind.0).into_iter().flatten();
        places.map(|place| &self.known[*place]).filter(|known| !known.destroyed)
    }

    /// Those in sight now.
    pub fn in_sight(&self) -> impl Iterator<Item = &Known> {
        self.visible.iter().map(|place| &self.known[*place]).filter(|known| known.in_sight)
    }

    /// The nearest, in a straight line, of the known entities that `wanted` accepts. Ties go to the
    /// one seen first.
    pub fn nearest(&self, mut wanted: impl FnMut(&Known) -> bool) -> Option<&Known> {
        self.nearest_of(self.entities().filter(|known| wanted(known)))
    }

    pub(crate) fn nearest_of<'a>(&self, all: impl Iterator<Item = &'a Known>) -> Option<&'a Known> {
        all.min_by(|a, b| self.distance_to(a).total_cmp(&self.distance_to(b)))
    }

    /// The straight distance to where `known` was last seen.
    pub fn distance_to(&self, known: &Known) -> f64 {
        self.position().distance(known.position())
    }

    /// Whether `known` is within the game's reach.
    pub fn is_near(&self, known: &Known) -> bool {
        let gap = match self.description.controls {
            Some(_) => self.gap_to(known.position(), known.size),
            None => self.has_body().then(|| self.distance_to(known)),
        };
        !known.destroyed && gap.is_some_and(|gap| gap <= self.description.reach)
    }

    /// The events of this step that concern the agent.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The messages that arrived at this step.
    pub fn inbox(&self) -> &[Message] {
        &self.inbox
    }

    /// The last message on `topic` that has arrived, at any step.
    pub fn message(&self, topic: &str) -> Option<&Message> {
        self.latest_messages.iter().find(|message| message.topic == topic)
    }

    pub(crate) fn receive(&mut self, message: &Message) {
        self.latest_messages.retain(|older| older.topic != message.topic);
        self.latest_messages.push(message.clone());
        self.inbox.push(message.clone());
    }
}
