use std::collections::HashMap;

use super::frame::{
    EntityForm, EventForm, FrameForm, LinkForm, ObservationForm, RefusalForm, TileForm,
};
use super::scalar::{At, Named};
use crate::{
    Cell, Description, Direction, Entities, Entity, Event, Field, Frame, Observation, Point,
    Refusal, Text, Tile, Value,
};

/// Turns one episode's frames into their JSON form, giving only what changed where it can.
#[derive(Clone, Debug, Default)]
pub struct FrameEncoder {
    last: Option<Frame>,
}

impl FrameEncoder {
    /// Makes the next frame a whole one, as it has to be after a reset or a restore.
    pub fn restart(&mut self) {
        self.last = None;
    }

    /// The form of the next frame, or the way in which it doesn't fit the description.
    pub fn encode(&mut self, game: &Description, frame: &Frame) -> Result<FrameForm, String> {
        if frame.observations.len() != game.agents.len() {
            let (given, wanted) = (frame.observations.len(), game.agents.len());
            return Err(format!("the frame has {given} observation(s) for {wanted} agent(s)"));
        }
        let last = self.last.as_ref().filter(|last| {
            last.observations.iter().zip(&frame.observations).all(|(old, new)| can_patch(old, new))
        });
        let mut agents = Vec::new();
        for (index, (agent, new)) in game.agents.iter().zip(&frame.observations).enumerate() {
            let old = last.map(|last| &last.observations[index]);
            let form =
                observation(game, old, new).map_err(|why| format!("`{}`: {why}", agent.id))?;
            if form != ObservationForm::default() {
                agents.push((agent.id.clone(), form));
            }
        }
        let truth = match &frame.truth {
            Some(truth) if last.is_none_or(|last| last.truth != frame.truth) => {
                Some(truth.iter().map(|it| entity(game, None, it)).collect::<Result<_, _>>()?)
            }
            _ => None,
        };
        let form = FrameForm {
            changes: last.is_some(),
            time: frame.time,
            over: frame.over,
            won: frame.won,
            fields: fields(&game.game_fields, last.map(|last| &last.fields[..]), &frame.fields)
                .map_err(|why| format!("the game: {why}"))?,
            agents: Named(agents),
            events: frame.events.iter().map(|it| event(game, it)).collect::<Result<_, _>>()?,
            truth,
            errors: frame.errors.clone(),
            refused: frame.refused.iter().map(|it| refusal(game, it)).collect::<Result<_, _>>()?,
            messages: frame.messages.iter().cloned().map(Into::into).collect(),
            unread: Named(frame.unread.clone()),
            insight: frame.insight.as_deref().map(|insight| Box::new(insight.clone().into())),
        };
        self.remember(frame);
        Ok(form)
    }

    /// Copies only what a frame of changes carries over.
    fn remember(&mut self, frame: &Frame) {
        let last = self.last.get_or_insert_default();
        last.fields.clone_from(&frame.fields);
        last.truth.clone_from(&frame.truth);
        last.observations.resize_with(frame.observations.len(), Observation::default);
        for (old, new) in last.observations.iter_mut().zip(&frame.observations) {
            old.position = new.position;
            old.fields.clone_from(&new.fields);
            old.entities.clone_from(&new.entities);
        }
    }
}

fn by_id(entities: &Entities) -> HashMap<&Text, (usize, Entity<'_>)> {
    entities.iter().enumerate().map(|(index, entity)| (entity.id, (index, entity))).collect()
}

/// Changes keep entities in place and add new ones last, so any other order needs a whole frame.
fn can_patch(old: &Observation, new: &Observation) -> bool {
    if new.destroyed.iter().any(|id| new.entities.get(id).is_some()) {
        return false;
    }
    let same = |(a, b): (Entity<'_>, Entity<'_>)| a.id == b.id && a.kind == b.kind;
    if old.entities.len() == new.entities.len()
        && old.entities.iter().zip(new.entities.iter()).all(same)
    {
        return true;
    }
    let (known, mut least_place) = (by_id(&old.entities), 0);
    new.entities.iter().all(|entity| match known.get(entity.id) {
        Some((place, old)) => {
            let fits = *place >= least_place && old.kind == entity.kind;
            least_place = place + 1;
            fits
        }
        None => {
            least_place = usize::MAX;
            true
        }
    })
}

fn observation(
    game: &Description,
    old: Option<&Observation>,
    new: &Observation,
) -> Result<ObservationForm, String> {
    let (mut entities, mut hidden) = (Vec::new(), Vec::new());
    if old.is_none_or(|old| old.entities != new.entities) {
        let mut known = old.map(|old| by_id(&old.entities)).unwrap_or_default();
        for now in new.entities.iter() {
            let before = known.remove(now.id).map(|(_, entity)| entity);
            if before != Some(now) {
                entities.push(entity(game, before, now)?);
            }
        }
        let gone = old.iter().flat_map(|old| old.entities.iter()).map(|entity| entity.id);
        hidden.extend(
            gone.filter(|id| known.contains_key(id) && !new.destroyed.contains(id)).cloned(),
        );
    }
    let corners = |corners: &[Point]| corners.iter().copied().map(At).collect();
    let links = new.links.iter().map(|link| LinkForm {
        from: At(link.from),
        to: At(link.to),
        command: link.command.clone(),
    });
    Ok(ObservationForm {
        at: old.is_none_or(|old| old.position != new.position).then_some(At(new.position)),
        fields: fields(&game.agent_fields, old.map(|old| &old.fields[..]), &new.fields)?,
        entities,
        hidden,
        destroyed: new.destroyed.clone(),
        new_map: new.new_map,
        tiles: new.tiles.iter().map(tile).collect(),
        polygons: new.polygons.iter().map(|polygon| corners(&polygon.corners)).collect(),
        links: links.collect(),
    })
}

fn entity(game: &Description, old: Option<Entity>, new: Entity) -> Result<EntityForm, String> {
    let id = new.id.clone();
    let kind = game.kinds.get(new.kind.0).ok_or_else(|| format!("`{id}` has no declared kind"))?;
    Ok(EntityForm {
        kind: old.is_none().then(|| kind.name.clone()),
        at: old.is_none_or(|old| old.position != new.position).then_some(At(new.position)),
        size: (new.size != old.map(|old| old.size).unwrap_or_default()).then_some(At(new.size)),
        fields: fields(&kind.fields, old.map(|old| old.fields), new.fields)
            .map_err(|why| format!("`{id}`: {why}"))?,
        id,
    })
}

fn fields(
    declared: &[Field],
    old: Option<&[Value]>,
    new: &[Value],
) -> Result<Named<Value>, String> {
    if declared.len() != new.len() {
        return Err(format!("{} value(s) for {} declared field(s)", new.len(), declared.len()));
    }
    let was = |slot: usize| old.map_or(&Value::Missing, |old| &old[slot]);
    let changed = new.iter().enumerate().filter(|(slot, value)| *value != was(*slot));
    Ok(changed.map(|(slot, value)| (declared[slot].name.clone(), value.clone())).collect())
}

fn tile((cell, tile): &(Cell, Tile)) -> TileForm {
    let closed = Direction::ALL.into_iter().filter(|side| !tile.is_open_to(*side));
    TileForm {
        at: At((*cell).into()),
        blocked: !tile.walkable,
        solid: tile.solid && !tile.walkable,
        cost: (tile.cost > 0).then_some(tile.cost.into()),
        closed: closed.map(Into::into).collect(),
    }
}

fn event(game: &Description, event: &Event) -> Result<EventForm, String> {
    let name = event.name.clone();
    let id = |index: usize| match game.agents.get(index) {
        Some(agent) => Ok(agent.id.clone()),
        None => Err(format!("the event `{name}` happens to agent {index}, which is not declared")),
    };
    Ok(EventForm { agent: event.agent.map(id).transpose()?, entity: event.entity.clone(), name })
}

fn refusal(game: &Description, Refusal { agent, why }: &Refusal) -> Result<RefusalForm, String> {
    let undeclared = || format!("a command of agent {agent} is refused, which is not declared");
    let agent = game.agents.get(*agent).ok_or_else(undeclared)?.id.clone();
    Ok(RefusalForm { agent, why: why.clone() })
}
