use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::frame::{EntityForm, EventForm, FrameForm, LinkForm, ObservationForm, TileForm};
use super::scalar::{At, Named, typed};
use crate::{
    AgentMessage, Cell, Description, Entities, Event, Field, Frame, KindId, Link, Movement,
    Observation, Point, Polygon, Refusal, Text, Tile, Value,
};

/// Frames of changes add up, so the limit on a line doesn't bound them.
const MOST_IN_SIGHT: usize = 1_000_000;

/// Turns one episode's JSON frames into whole ones, checking them against the description.
#[derive(Clone, Debug, Default)]
pub struct FrameDecoder {
    has_base: bool,
    time: Option<f64>,
    fields: Vec<Value>,
    agents: Vec<Sight>,
    truth: Option<Known>,
}

#[derive(Clone, Debug, Default)]
struct Sight {
    position: Option<Point>,
    fields: Vec<Value>,
    entities: Known,
}

#[derive(Clone, Debug, Default)]
struct Known {
    entities: Vec<KnownEntity>,
    places: HashMap<Text, usize>,
}

#[derive(Clone, Debug)]
struct KnownEntity {
    id: Text,
    kind: KindId,
    position: Point,
    size: Point,
    fields: Vec<Value>,
    /// Whether the frame being read has listed it already.
    listed: bool,
}

impl FrameDecoder {
    /// Forgets earlier frames, as is right after a reset or a restore.
    pub fn restart(&mut self) {
        (self.has_base, self.time) = (false, None);
    }

    /// Fills `frame`, which comes from [`Frame::new`] for this game, and leaves its step as it is.
    pub fn decode(
        &mut self,
        game: &Description,
        form: FrameForm,
        frame: &mut Frame,
    ) -> Result<(), String> {
        if !form.changes {
            self.clear(game);
        } else if !self.has_base {
            return Err("the first frame after a reset or a restore can't be `changes`".into());
        }
        frame.begin(frame.step);
        frame.observations.resize_with(game.agents.len(), Observation::default);
        (frame.time, frame.over, frame.won) = (form.time, form.over, form.won);
        (frame.errors, frame.unread) = (form.errors, form.unread.0);
        frame.insight = form.insight.map(|form| Arc::new((*form).into()));
        self.advance_time(game, form.time)?;
        set_fields(&game.game_fields, form.fields, &mut self.fields)
            .map_err(|why| format!("the game's {why}"))?;
        frame.fields.extend_from_slice(&self.fields);
        for (place, (id, form)) in form.agents.0.into_iter().enumerate() {
            let index = agent_index(game, &id, place)?;
            self.agents[index]
                .update(game, form, &mut frame.observations[index])
                .map_err(|why| format!("agent `{id}`: {why}"))?;
        }
        for (index, sight) in self.agents.iter_mut().enumerate() {
            let observation = &mut frame.observations[index];
            observation.position = placed(game, sight.position)
                .ok_or_else(|| format!("agent `{}` has no `at`", game.agents[index].id))?;
            observation.fields.extend_from_slice(&sight.fields);
            sight.entities.copy_to(&mut observation.entities);
        }
        for form in form.events {
            frame.events.push(event(game, form)?);
        }
        for form in form.refused {
            let agent = agent_index(game, &form.agent, 0);
            let agent = agent.map_err(|why| format!("`refused`: {why}"))?;
            frame.refused.push(Refusal::new(agent, form.why));
        }
        for form in form.messages {
            frame.messages.push(declared_message(game, form.into())?);
        }
        if let Some(entities) = form.truth {
            let truth = self.truth.insert(Known::default());
            truth.update(game, entities).map_err(|why| format!("truth: {why}"))?;
        }
        if let Some(wanted) = &mut frame.truth {
            let truth = self.truth.as_mut().ok_or("`truth` was asked for, but is not there")?;
            truth.copy_to(wanted);
        }
        self.has_base = true;
        Ok(())
    }

    fn clear(&mut self, game: &Description) {
        let blank = |values: &mut Vec<Value>, declared: &[Field]| {
            values.clear();
            values.resize(declared.len(), Value::Missing);
        };
        blank(&mut self.fields, &game.game_fields);
        self.truth = None;
        self.agents.resize_with(game.agents.len(), Sight::default);
        for sight in &mut self.agents {
            sight.position = None;
            blank(&mut sight.fields, &game.agent_fields);
            sight.entities.entities.clear();
            sight.entities.places.clear();
        }
    }

    fn advance_time(&mut self, game: &Description, time: Option<f64>) -> Result<(), String> {
        match (std::mem::replace(&mut self.time, time), time) {
            (Some(before), Some(now)) if now < before => {
                Err(format!("`time` went back from {before} to {now}"))
            }
            (Some(_), None) => Err("`time` is left out, though the last frame had it".into()),
            (None, None) if game.real_time => Err("a real-time game has to give `time`".into()),
            _ => Ok(()),
        }
    }
}

impl Sight {
    fn update(
        &mut self,
        game: &Description,
        form: ObservationForm,
        news: &mut Observation,
    ) -> Result<(), String> {
        self.position = form.at.map(|at| at.0).or(self.position);
        set_fields(&game.agent_fields, form.fields, &mut self.fields)?;
        if let Some(id) = form.hidden.iter().find(|id| !self.entities.places.contains_key(*id)) {
            return Err(format!("`hidden` names `{id}`, which was not in sight"));
        }
        if !(form.hidden.is_empty() && form.destroyed.is_empty()) {
            self.entities.remove(&form.hidden.iter().chain(&form.destroyed).collect());
        }
        self.entities.update(game, form.entities)?;
        (news.destroyed, news.new_map) = (form.destroyed, form.new_map);
        for form in form.tiles {
            news.tiles.push(tile(form)?);
        }
        for corners in form.polygons {
            if corners.len() < 3 {
                return Err(format!("a polygon has {} corner(s), but needs 3", corners.len()));
            }
            news.polygons.push(Polygon::new(corners.into_iter().map(|at| at.0)));
        }
        for LinkForm { from, to, command } in form.links {
            if let Some(command) = &command {
                game.check_command(command).map_err(|why| format!("a link's command: {why}"))?;
            }
            news.links.push(Link { from: from.0, to: to.0, command });
        }
        Ok(())
    }
}

impl Known {
    fn remove(&mut self, ids: &HashSet<&Text>) {
        self.entities.retain(|entity| !ids.contains(&entity.id));
        self.places.clear();
        let places = self.entities.iter().enumerate();
        self.places.extend(places.map(|(place, entity)| (entity.id.clone(), place)));
    }

    fn update(&mut self, game: &Description, forms: Vec<EntityForm>) -> Result<(), String> {
        for form in forms {
            let id = form.id.clone();
            self.update_one(game, form).map_err(|why| format!("entity `{id}`: {why}"))?;
        }
        if self.entities.len() > MOST_IN_SIGHT {
            return Err(format!("more than {MOST_IN_SIGHT} entities are in sight"));
        }
        Ok(())
    }

    fn update_one(&mut self, game: &Description, form: EntityForm) -> Result<(), String> {
        let kinds = || game.kinds.iter().map(|kind| &kind.name);
        let kind = form
            .kind
            .map(|name| game.kind_id(&name).ok_or_else(|| undeclared("kind", &name, kinds())));
        let (kind, position) = (kind.transpose()?, form.at.map(|at| at.0));
        let place = *self.places.entry(form.id.clone()).or_insert(self.entities.len());
        if place == self.entities.len() {
            let kind = kind.ok_or("it has no `kind`")?;
            self.entities.push(KnownEntity {
                id: form.id,
                kind,
                position: placed(game, position).ok_or("it has no `at`")?,
                size: Point::default(),
                fields: vec![Value::Missing; game.kinds[kind.0].fields.len()],
                listed: false,
            });
        }
        let entity = &mut self.entities[place];
        if std::mem::replace(&mut entity.listed, true) {
            return Err("it is listed twice".into());
        }
        if kind.is_some_and(|kind| kind != entity.kind) {
            return Err("its kind has changed".into());
        }
        entity.position = position.unwrap_or(entity.position);
        entity.size = form.size.map_or(entity.size, |size| size.0);
        set_fields(&game.kinds[entity.kind.0].fields, form.fields, &mut entity.fields)
    }

    fn copy_to(&mut self, entities: &mut Entities) {
        for it in &mut self.entities {
            it.listed = false;
            let fields = it.fields.iter().cloned();
            entities.push_sized(it.id.clone(), it.kind, it.position, it.size, fields);
        }
    }
}

/// Where agents move, a forgotten position would put everything within reach of everything.
fn placed(game: &Description, position: Option<Point>) -> Option<Point> {
    position.or((game.movement == Movement::None).then(Point::default))
}

/// Games tend to keep the declared order, so the search starts at `hint`.
fn find<T>(items: &[T], hint: usize, is_it: impl Fn(&T) -> bool) -> Option<usize> {
    if items.get(hint).is_some_and(&is_it) { Some(hint) } else { items.iter().position(is_it) }
}

fn agent_index(game: &Description, id: &Text, hint: usize) -> Result<usize, String> {
    find(&game.agents, hint, |agent| agent.id == *id)
        .ok_or_else(|| undeclared("agent", id, game.agents.iter().map(|agent| &agent.id)))
}

fn set_fields(declared: &[Field], given: Named<Value>, values: &mut [Value]) -> Result<(), String> {
    for (place, (name, value)) in given.0.into_iter().enumerate() {
        let slot = find(declared, place, |field| field.name == name)
            .ok_or_else(|| undeclared("field", &name, declared.iter().map(|field| &field.name)))?;
        let ty = declared[slot].ty;
        values[slot] = typed(value, ty);
        if ty == crate::Type::Int && is_past_64_bits(&values[slot]) {
            return Err(format!(
                "field `{name}` is past the 64 bits of an `int`; declare it `float` to have it \
                 rounded, or send it as `text`"
            ));
        }
        if !ty.admits(&values[slot]) {
            return Err(format!("field `{name}` holds {ty}, not {}", values[slot]));
        }
    }
    Ok(())
}

/// JSON's reader has rounded such a number to a float, so its last digits are lost.
fn is_past_64_bits(value: &Value) -> bool {
    matches!(value, Value::Float(it) if *it >= u64::MAX as f64 || *it <= i64::MIN as f64)
}

fn undeclared<'a>(what: &str, name: &str, declared: impl Iterator<Item = &'a Text>) -> String {
    let mut names: Vec<String> = declared.take(13).map(|name| format!("`{name}`")).collect();
    match names.len() {
        0 => names.push("none".into()),
        13 => names[12] = "and more".into(),
        _ => {}
    }
    format!("{what} `{name}` is not declared (the description has {})", names.join(", "))
}

fn tile(form: TileForm) -> Result<(Cell, Tile), String> {
    let At(point) = form.at;
    if Point::from(point.cell()) != point {
        return Err(format!("a tile is at {point}, but cells have whole 32-bit coordinates"));
    }
    let cost = u16::try_from(form.cost.unwrap_or(0))
        .map_err(|_| format!("the tile at {point} costs more than {}", u16::MAX))?;
    let ground = match (form.solid, form.blocked) {
        (true, _) => Tile::WALL,
        (false, true) => Tile::BLOCKED,
        (false, false) => Tile::FLOOR,
    }
    .with_cost(cost);
    Ok((point.cell(), form.closed.iter().fold(ground, |tile, side| tile.closed_to((*side).into()))))
}

fn event(game: &Description, form: EventForm) -> Result<Event, String> {
    if !game.events.contains(&form.name) {
        return Err(undeclared("event", &form.name, game.events.iter()));
    }
    let agent = form.agent.map(|id| agent_index(game, &id, 0)).transpose()?;
    Ok(Event { name: form.name, agent, entity: form.entity })
}

fn declared_message(game: &Description, message: AgentMessage) -> Result<AgentMessage, String> {
    let messaging = game
        .messaging
        .as_ref()
        .ok_or("it has `messages`, but the description has no `messaging`")?;
    for name in [&message.sender, &message.receiver] {
        if !messaging.admits(name) {
            return Err(undeclared("participant", name, messaging.participants.iter()));
        }
    }
    Ok(message)
}
