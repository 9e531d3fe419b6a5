//! Writing what one step changed.

use playproof_core::belief::are_same;
use playproof_core::episode::{Agent, Step};
use playproof_protocol::{
    AgentMessage, Cell, Entities, Entity, Observation, Point, Text, Tile, Value,
};

use super::bytes::Bytes;
use crate::format::{Clock, choice, edit, message, observation, step, tile};

/// How far down the last step's list an entity is looked for before it counts as new.
const LOOKAHEAD: usize = 8;

/// The step last written, as far as the next may repeat it.
#[derive(Default)]
pub struct Previous {
    exists: bool,
    clock: Clock,
    fields: Vec<Value>,
    observations: Vec<Observation>,
    truth: Entities,
    choices: Vec<(Text, Vec<Text>)>,
}

impl Previous {
    pub fn write(&mut self, Step { frame, commands, agents, .. }: &Step<'_>, out: &mut Bytes) {
        let place = out.flags_to_come();
        let mut flags = bit(!self.exists, step::FRESH)
            | bit(frame.over, step::OVER)
            | bit(frame.won, step::WON);
        self.exists = true;
        if let Some(time) = frame.time {
            if time == self.clock.expected() {
                flags |= step::TIME_TICKED;
            } else {
                flags |= step::TIME_GIVEN;
                out.real(time);
            }
            self.clock.set(time);
        }
        flags |= bit(fields(&mut self.fields, &frame.fields, out), step::FIELDS);
        if !(frame.events.is_empty() && frame.errors.is_empty()) {
            flags |= step::NEWS;
            out.list(&frame.events, |out, event| {
                out.text(&event.name);
                out.optional(event.agent, |out, agent| out.number(agent as u64));
                out.optional(event.entity.as_deref(), Bytes::text);
            });
            out.list(&frame.errors, |out, error| out.text(error));
        }
        if let Some(truth) = &frame.truth {
            flags |= bit(entities(&mut self.truth, truth, out), step::TRUTH);
        }
        out.0[place] = flags;

        self.observations.resize_with(commands.len(), Observation::default);
        for (agent, (before, command)) in self.observations.iter_mut().zip(*commands).enumerate() {
            out.command(command);
            match frame.observations.get(agent) {
                Some(now) => observed(before, now, out),
                None => out.byte(0),
            }
        }
        self.choices.resize_with(agents.len(), Default::default);
        self.choices.iter_mut().zip(*agents).for_each(|(before, agent)| chosen(before, agent, out));
        if !(frame.messages.is_empty() && frame.refused.is_empty()) {
            out.list(&frame.messages, sent);
        }
        any(&frame.refused, out, |out, refusal| {
            out.number(refusal.agent as u64);
            out.text(&refusal.why);
        });
    }
}

fn sent(out: &mut Bytes, it: &AgentMessage) {
    out.byte(
        bit(it.fate.is_injected, message::INJECTED)
            | bit(it.fate.is_for_mock, message::FOR_MOCK)
            | bit(it.fate.is_reordered, message::REORDERED),
    );
    for text in [&it.sender, &it.receiver, &it.performative, &it.conversation, &it.protocol] {
        out.text(text);
    }
    out.text(&it.content.to_string());
    out.list(&it.fate.arrivals, |out, step| out.number(*step));
}

#[inline]
fn bit(is_set: bool, bit: u8) -> u8 {
    if is_set { bit } else { 0 }
}

/// Writes the values if they changed, and tells whether they did.
#[inline]
fn fields(before: &mut Vec<Value>, now: &Vec<Value>, out: &mut Bytes) -> bool {
    let differs = !are_same(before, now);
    if differs {
        out.values(now);
        before.clone_from(now);
    }
    differs
}

/// Writes the list unless it is empty, and tells whether it did.
#[inline]
fn any<T>(items: &[T], out: &mut Bytes, write: impl FnMut(&mut Bytes, &T)) -> bool {
    if !items.is_empty() {
        out.list(items, write);
    }
    !items.is_empty()
}

fn observed(before: &mut Observation, now: &Observation, out: &mut Bytes) {
    let place = out.flags_to_come();
    let mut flags = bit(now.new_map, observation::NEW_MAP);
    if before.position != now.position {
        flags |= observation::POSITION;
        out.point(now.position);
        before.position = now.position;
    }
    flags |= bit(fields(&mut before.fields, &now.fields, out), observation::FIELDS);
    flags |= bit(entities(&mut before.entities, &now.entities, out), observation::ENTITIES);
    flags |= bit(any(&now.destroyed, out, |out, id| out.text(id)), observation::DESTROYED);
    let mut last = Cell::default();
    let has_tiles = any(&now.tiles, out, |out, (cell, tile)| {
        ground(std::mem::replace(&mut last, *cell), *cell, *tile, out);
    });
    flags |= bit(has_tiles, observation::TILES);
    let has_polygons = any(&now.polygons, out, |out, polygon| {
        out.list(&polygon.corners, |out, corner| out.point(*corner));
    });
    flags |= bit(has_polygons, observation::POLYGONS);
    let has_links = any(&now.links, out, |out, link| {
        out.point(link.from);
        out.point(link.to);
        out.command(&link.command);
    });
    out.0[place] = flags | bit(has_links, observation::LINKS);
}

#[inline]
fn ground(last: Cell, cell: Cell, ground: Tile, out: &mut Bytes) {
    for (now, before) in [(cell.x, last.x), (cell.y, last.y), (cell.z, last.z)] {
        out.signed(now.wrapping_sub(before).into());
    }
    let is_detailed = ground.cost != 0 || ground.closed_sides != 0;
    out.byte(
        bit(ground.walkable, tile::WALKABLE)
            | bit(ground.solid, tile::SOLID)
            | bit(is_detailed, tile::DETAILED),
    );
    if is_detailed {
        out.number(ground.cost.into());
        out.byte(ground.closed_sides);
    }
}

/// Writes the edits that make `now` of `before`, unless there are none, and tells whether it did.
#[inline]
fn entities(before: &mut Entities, now: &Entities, out: &mut Bytes) -> bool {
    let mut kept = 0;
    while let (Some(old), Some(new)) = (before.at(kept), now.at(kept))
        && is_one(&old, &new)
        && differences(new, old.position, old.size, old.fields) == 0
    {
        kept += 1;
    }
    let differs = kept < before.len().max(now.len());
    if differs {
        edits(before, now, kept, out);
        before.clone_from(now);
    }
    differs
}

#[inline(always)]
fn is_one(old: &Entity<'_>, new: &Entity<'_>) -> bool {
    old.kind == new.kind && old.id == new.id
}

/// The first `kept` entities are known to be the same.
fn edits(before: &Entities, now: &Entities, mut kept: usize, out: &mut Bytes) {
    let mut next = kept;
    let run = |out: &mut Bytes, edit: u64, count: usize| {
        if count > 0 {
            out.number((count as u64) << edit::BITS | edit);
        }
    };
    for entity in (kept..now.len()).filter_map(|place| now.at(place)) {
        let earlier = (next..before.len().min(next + LOOKAHEAD))
            .find_map(|place| Some((place, before.at(place).filter(|old| is_one(old, &entity))?)));
        let Some((place, old)) = earlier else {
            run(out, edit::KEEP, std::mem::take(&mut kept));
            let parts = differences(entity, Point::default(), Point::default(), &[]);
            out.number(parts << edit::BITS | edit::ADD);
            out.text(entity.id);
            out.number(entity.kind.0 as u64);
            write_parts(entity, parts, out);
            continue;
        };
        if place > next {
            run(out, edit::KEEP, std::mem::take(&mut kept));
            run(out, edit::DROP, place - next);
        }
        next = place + 1;
        match differences(entity, old.position, old.size, old.fields) {
            0 => kept += 1,
            parts => {
                run(out, edit::KEEP, std::mem::take(&mut kept));
                out.number(parts << edit::BITS | edit::CHANGE);
                write_parts(entity, parts, out);
            }
        }
    }
    run(out, edit::KEEP, kept);
    out.number(edit::END);
}

#[inline(always)]
fn differences(entity: Entity<'_>, position: Point, size: Point, fields: &[Value]) -> u64 {
    (u64::from(entity.position != position) * edit::POSITION)
        | (u64::from(entity.size != size) * edit::SIZE)
        | (u64::from(!are_same(entity.fields, fields)) * edit::FIELDS)
}

fn write_parts(entity: Entity<'_>, parts: u64, out: &mut Bytes) {
    if parts & edit::POSITION != 0 {
        out.point(entity.position);
    }
    if parts & edit::SIZE != 0 {
        out.point(entity.size);
    }
    if parts & edit::FIELDS != 0 {
        out.values(entity.fields);
    }
}

fn chosen((action, goals): &mut (Text, Vec<Text>), agent: &Agent, out: &mut Bytes) {
    let place = out.flags_to_come();
    let mut flags = bit(agent.decision().is_some(), choice::ACTS);
    if let Some(decision) = agent.decision().filter(|decision| decision.action != *action) {
        flags |= choice::NEW_ACTION;
        action.clone_from(&decision.action);
        out.text(action);
    }
    if !agent.goals().eq(goals.iter()) {
        flags |= choice::NEW_GOALS;
        let shared = agent.goals().zip(goals.iter()).take_while(|(now, old)| now == old).count();
        goals.truncate(shared);
        goals.extend(agent.goals().skip(shared).cloned());
        out.number(shared as u64);
        out.list(&goals[shared..], |out, goal| out.text(goal));
    }
    out.0[place] = flags;
}
