use std::sync::Arc;

use playproof_protocol::{Entity, Frame, Observation, Point};

use super::known::History;
use super::slot::Owner;
use super::terrain::Terrain;
use super::{Belief, Known};

/// Merges the agent's part of `frame` into `belief`, or says how the frame breaks the description.
pub fn observe(belief: &mut Belief, frame: &Frame) -> Result<(), String> {
    let Some(observation) = frame.observations.get(belief.agent) else {
        return Err(format!("there is no observation for `{}`", belief.id()));
    };
    (belief.step, belief.time) = (frame.step, frame.time);
    (belief.over, belief.won) = (frame.over, frame.won);
    if belief.me.differs(observation.position, &observation.fields) {
        let declared = &belief.description.agent_fields;
        let changed =
            belief.me.change(frame.step, observation.position, &observation.fields, declared);
        changed.map_err(|why| format!("agent `{}` {why}", belief.id()))?;
    }
    if belief.game.differs(Point::default(), &frame.fields) {
        let declared = &belief.description.game_fields;
        let changed = belief.game.change(frame.step, Point::default(), &frame.fields, declared);
        changed.map_err(|why| format!("the game {why}"))?;
    }
    belief.truth_places.take();
    belief.events.clear();
    for event in &frame.events {
        if !belief.description.events.contains(&event.name) {
            return Err(format!("the event `{}` is not declared", event.name));
        }
        if event.agent.is_none_or(|agent| agent == belief.agent) {
            belief.events.push(event.clone());
        }
    }
    belief.mailbox.observe(&frame.messages);
    belief.merge_entities(observation)?;
    if belief.description.controls.is_some() {
        belief.insight.clone_from(&frame.insight);
        for (place, entity) in belief.visible.iter().zip(observation.entities.iter()) {
            belief.known[*place].size = entity.size;
        }
    }
    Terrain::observe(belief, observation)
}

#[cold]
fn about(entity: Entity<'_>, why: &str) -> String {
    format!("entity `{}` {why}", entity.id)
}

impl Belief {
    fn merge_entities(&mut self, observation: &Observation) -> Result<(), String> {
        self.changed.clear();
        // Games list entities in much the same order each step, which saves hashing the ids. As
        // long as the order is the same, none can have left or be listed twice either.
        let mut repeated = 0;
        for entity in observation.entities.iter().take(self.visible.len()) {
            let place = self.visible[repeated];
            if self.known[place].id != *entity.id || self.known[place].kind != entity.kind {
                break;
            }
            self.see(place, entity)?;
            repeated += 1;
        }
        for &place in &self.visible[repeated..] {
            self.known[place].in_sight = false;
        }
        self.visible.resize(observation.entities.len(), 0);
        for (index, entity) in (repeated..).map_while(|at| Some((at, observation.entities.at(at)?)))
        {
            let guess = self.visible[index];
            let mut place = match self.known.get(guess) {
                Some(known) if known.id == *entity.id && !known.destroyed => guess,
                _ => self.place_of(entity.id).map_or_else(|| self.meet(entity), Ok)?,
            };
            if self.known[place].in_sight {
                return Err(about(entity, "is listed twice in one observation"));
            }
            if self.known[place].kind != entity.kind {
                place = self.succeed(place, entity)?;
            }
            self.visible[index] = place;
            self.see(place, entity)?;
        }
        for id in &observation.destroyed {
            if let Some(place) = self.place_of(id) {
                (self.known[place].destroyed, self.known[place].in_sight) = (true, false);
                self.changed.push(place);
            }
        }
        Ok(())
    }

    fn meet(&mut self, entity: Entity<'_>) -> Result<usize, String> {
        let place = self.known.len();
        let undeclared = || about(entity, "is of a kind that is not declared");
        self.by_kind.get_mut(entity.kind.0).ok_or_else(undeclared)?.push(place);
        let extends = &self.description.kinds[entity.kind.0].extends;
        let wider: Vec<_> = extends.iter().filter_map(|it| self.description.kind_id(it)).collect();
        wider.iter().for_each(|kind| self.by_kind[kind.0].push(place));
        Arc::make_mut(&mut self.places).insert(entity.id.clone(), place);
        self.known.push(Known {
            id: entity.id.clone(),
            kind: entity.kind,
            wider_kinds: (!wider.is_empty()).then(|| wider.into()),
            history: Arc::new(History::new(Owner::Kind(entity.kind))),
            first_seen: self.step,
            last_seen: self.step,
            seen_from: self.position(),
            size: Point::default(),
            in_sight: false,
            destroyed: false,
            is_doubted: false,
        });
        Ok(place)
    }

    /// An engine that makes up ids can't know of all that were seen before play was taken back.
    #[cold]
    fn succeed(&mut self, earlier: usize, entity: Entity<'_>) -> Result<usize, String> {
        if self.description.controls.is_none() {
            return Err(about(entity, "changed its kind; give the new entity a new id"));
        }
        self.known[earlier].destroyed = true;
        self.changed.push(earlier);
        self.meet(entity)
    }

    #[inline(always)]
    fn see(&mut self, place: usize, entity: Entity<'_>) -> Result<(), String> {
        let known = &mut self.known[place];
        if known.history.differs(entity.position, entity.fields) || known.destroyed {
            let declared = &self.description.kinds[entity.kind.0].fields;
            let history = Arc::make_mut(&mut known.history);
            let changed = history.change(self.step, entity.position, entity.fields, declared);
            changed.map_err(|why| about(entity, &why))?;
            self.changed.push(place);
        }
        (known.in_sight, known.destroyed) = (true, false);
        (known.last_seen, known.seen_from) = (self.step, self.me.now.position);
        Ok(())
    }
}
