//! Naming the first field in which today's frame differs from the recorded one.
//!
//! Fields and kinds are matched by name, so one that the game has since gained is no difference.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};

use playproof_protocol::{
    AgentMessage, Cell, Description, Entities, Event, Field, Frame, Link, Observation, Point, Tile,
    Value,
};

/// One way in which the game no longer does what was recorded.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    /// The step.
    pub step: u64,
    /// What differs, as a test would read it.
    pub field: String,
    /// What was recorded.
    pub recorded: String,
    /// What the game gives now.
    pub now: String,
}

impl Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { step, field, recorded, now } = self;
        write!(f, "at step {step}, {field} is {now}, but was {recorded} in the recording")
    }
}

/// Compares the frames of one play with those of another, in order.
pub struct Comparison {
    recorded: Description,
    now: Description,
    /// The agent that is called `me`.
    me: usize,
    /// What may differ: a field as [`Difference::field`] has it, or only its last name.
    pub ignored: BTreeSet<String>,
    /// Whether all may differ but where the agents are.
    pub only_positions: bool,
    /// Each agent's map in the recording, and now. Games may repeat ground, so only the sum counts.
    maps: Vec<[Map; 2]>,
}

#[derive(Clone, Default)]
struct Map {
    tiles: BTreeMap<Cell, Tile>,
    links: BTreeSet<String>,
}

/// The field, what was recorded, and what it is now.
type Same = Result<(), [String; 3]>;

impl Comparison {
    /// Starts before step 0.
    pub fn new(recorded: &Description, now: &Description, me: usize) -> Self {
        let maps = vec![Default::default(); recorded.agents.len()];
        let (recorded, now, ignored) = (recorded.clone(), now.clone(), BTreeSet::new());
        Self { recorded, now, me, ignored, only_positions: false, maps }
    }

    /// Whether the same agents can be played, without which no command means the same.
    pub fn agents(&self) -> Option<Difference> {
        let [recorded, now] = [&self.recorded, &self.now]
            .map(|game| list(game.agents.iter().map(|agent| Value::from(agent.id.clone()))));
        let field = "the list of agents".into();
        (recorded != now).then_some(Difference { step: 0, field, recorded, now })
    }

    /// The first difference between the next two frames.
    pub fn step(&mut self, recorded: &Frame, now: &Frame) -> Option<Difference> {
        let [field, was, is] = self.frames(recorded, now).err()?;
        Some(Difference { step: recorded.step, field, recorded: was, now: is })
    }

    fn frames(&mut self, old: &Frame, new: &Frame) -> Same {
        let nothing = Observation::default();
        for (agent, was) in old.observations.iter().enumerate() {
            self.observations(agent, was, new.observations.get(agent).unwrap_or(&nothing))?;
        }
        if self.only_positions {
            return Ok(());
        }
        let (recorded, now) = (&self.recorded.game_fields, &self.now.game_fields);
        self.fields(&"game", (recorded, &old.fields), (now, &new.fields))?;
        self.value(&"game", "over", &old.over.into(), &new.over.into())?;
        self.value(&"game", "won", &old.won.into(), &new.won.into())?;
        self.value(&"game", "time", &old.time.into(), &new.time.into())?;
        if old.events != new.events {
            let events = |frame: &Frame| list(frame.events.iter().map(|it| self.event(it)));
            self.differs("events", "events".into(), events(old), events(new))?;
        }
        let differs = |place: &usize| old.messages.get(*place) != new.messages.get(*place);
        if let Some(place) = (0..old.messages.len().max(new.messages.len())).find(differs) {
            let [was, is] = [old, new].map(|frame| message(frame.messages.get(place)));
            // What is shown of a message leaves out its protocol and the end of a long content.
            let is = if was == is { format!("{is}, but changed") } else { is };
            self.differs("messages", format!("message {}", place + 1), was, is)?;
        }
        if (&old.errors, &old.refused) != (&new.errors, &new.refused) {
            // Recordings before version 3 hold refusals among the errors.
            let errors = |frame: &Frame| {
                let refusals = frame.refused.iter().map(|it| &it.why);
                list(frame.errors.iter().chain(refusals).map(|it| format!("{it:?}")))
            };
            self.differs("errors", "errors".into(), errors(old), errors(new))?;
        }
        match (&old.truth, &new.truth) {
            (Some(old), Some(new)) => self.entities(("truth", ""), old, new),
            _ => Ok(()),
        }
    }

    fn observations(&mut self, agent: usize, old: &Observation, new: &Observation) -> Same {
        let id = Value::from(self.recorded.agents[agent].id.clone());
        let (who, viewer) = match agent == self.me {
            true => ("me".into(), String::new()),
            false => (format!("agent({id})"), format!(" for {id}")),
        };
        self.position(&who, old.position, new.position)?;
        if self.only_positions {
            return Ok(());
        }
        let (recorded, now) = (&self.recorded.agent_fields, &self.now.agent_fields);
        self.fields(&who, (recorded, &old.fields), (now, &new.fields))?;
        self.entities(("entity", &viewer), &old.entities, &new.entities)?;
        if old.destroyed != new.destroyed {
            let ids = |it: &Observation| list(it.destroyed.iter().cloned().map(Value::from));
            self.differs("destroyed", format!("what is destroyed{viewer}"), ids(old), ids(new))?;
        }
        self.ground(agent, old, new)
    }

    fn entities(&self, (word, viewer): (&str, &str), old: &Entities, new: &Entities) -> Same {
        if self.ignored.contains(word) || (old == new && self.recorded.kinds == self.now.kinds) {
            return Ok(());
        }
        let mut unmatched: BTreeMap<_, _> = new.iter().map(|entity| (entity.id, entity)).collect();
        let name = |id: &str| format!("{word}({id:?})");
        let presence = |id: &str, was: &str, is: &str| {
            self.differs(&name(id), name(id) + viewer, was.into(), is.into())
        };
        for was in old.iter().filter(|was| !self.ignored.contains(&name(was.id))) {
            let Some(is) = unmatched.remove(was.id) else {
                return presence(was.id, "there", "absent");
            };
            let (owner, kind) = (name(was.id), &self.recorded.kinds[was.kind.0]);
            let Some(today) = self.now.kinds.get(is.kind.0).filter(|it| it.name == kind.name)
            else {
                return presence(was.id, &format!("a {}", kind.name), "of another kind");
            };
            self.position(&owner, was.position, is.position)?;
            self.fields(&owner, (&kind.fields, was.fields), (&today.fields, is.fields))?;
            self.differs(
                "size",
                format!("{owner}.size"),
                was.size.to_string(),
                is.size.to_string(),
            )?;
        }
        unmatched.keys().try_for_each(|id| presence(id, "absent", "there"))
    }

    fn ground(&mut self, agent: usize, old: &Observation, new: &Observation) -> Same {
        for (map, seen) in self.maps[agent].iter_mut().zip([old, new]) {
            if seen.new_map {
                *map = Map::default();
            }
            map.tiles.extend(seen.tiles.iter().copied());
            map.links.extend(seen.links.iter().map(link));
        }
        self.differs(
            "ground",
            "`new_map`".into(),
            old.new_map.to_string(),
            new.new_map.to_string(),
        )?;
        let [recorded, now] = &self.maps[agent];
        for (cell, _) in old.tiles.iter().chain(&new.tiles) {
            let (was, is) = (recorded.tiles.get(cell), now.tiles.get(cell));
            if was != is {
                let field = format!("the ground at {}", Point::from(*cell));
                self.differs("ground", field, tile(was), tile(is))?;
            }
        }
        for link in old.links.iter().chain(&new.links).map(link) {
            let [was, is] = [recorded, now]
                .map(|map| if map.links.contains(&link) { "there" } else { "absent" });
            self.differs("ground", link, was.into(), is.into())?;
        }
        let differs = |place: &usize| old.polygons.get(*place) != new.polygons.get(*place);
        (0..old.polygons.len().max(new.polygons.len())).find(differs).map_or(Ok(()), |place| {
            let [was, is] = [old, new].map(|seen| {
                seen.polygons.get(place).map_or("absent".into(), |it| list(&it.corners))
            });
            self.differs("ground", "a polygon of the ground".into(), was, is)
        })
    }

    fn position(&self, owner: &dyn Display, old: Point, new: Point) -> Same {
        [("x", old.x, new.x), ("y", old.y, new.y), ("z", old.z, new.z)]
            .into_iter()
            .try_for_each(|(axis, was, is)| self.value(owner, axis, &was.into(), &is.into()))
    }

    fn fields(
        &self,
        owner: &dyn Display,
        (recorded, old): (&[Field], &[Value]),
        (now, new): (&[Field], &[Value]),
    ) -> Same {
        if old == new && recorded == now {
            return Ok(());
        }
        recorded.iter().zip(old).try_for_each(|(field, was)| {
            let is = now.iter().zip(new).find(|(today, _)| today.name == field.name);
            self.value(owner, &field.name, was, is.map_or(&Value::Missing, |(_, value)| value))
        })
    }

    fn value(&self, owner: &dyn Display, name: &str, was: &Value, is: &Value) -> Same {
        if was == is || (was.is_missing() && is.is_missing()) {
            return Ok(());
        }
        self.differs(name, format!("{owner}.{name}"), was.to_string(), is.to_string())
    }

    fn differs(&self, name: &str, field: String, was: String, is: String) -> Same {
        let is_ignored = || self.ignored.contains(name) || self.ignored.contains(&field);
        if was == is || is_ignored() { Ok(()) } else { Err([field, was, is]) }
    }

    fn event(&self, Event { name, agent, entity, .. }: &Event) -> String {
        let agent = agent.and_then(|agent| self.recorded.agents.get(agent));
        let to = agent.map_or(String::new(), |agent| format!(" to {}", agent.id));
        let with = entity.as_ref().map_or(String::new(), |id| format!(" with {id}"));
        format!("{name}{to}{with}")
    }
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    format!("[{}]", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", "))
}

fn message(message: Option<&AgentMessage>) -> String {
    message.map_or("absent".into(), |it| format!("`{it}`, arriving at {}", list(&it.fate.arrivals)))
}

fn link(Link { from, to, command, .. }: &Link) -> String {
    let by = command.as_ref().map_or(String::new(), |command| format!(" by {command}"));
    format!("the link from {from} to {to}{by}")
}

fn tile(tile: Option<&Tile>) -> String {
    match tile.copied() {
        None => "unseen".into(),
        Some(Tile::FLOOR) => "floor".into(),
        Some(Tile::WALL) => "a wall".into(),
        Some(Tile::BLOCKED) => "blocked".into(),
        Some(Tile { walkable, solid, cost, closed_sides, .. }) => format!(
            "(walkable {walkable}, solid {solid}, cost {cost}, closed sides {closed_sides:08b})"
        ),
    }
}
