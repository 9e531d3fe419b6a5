//! Writing what one step changed.

use playproof_core::belief::{Belief, are_same};
use playproof_core::episode::{Agent, Step};
use playproof_protocol::{AgentMessage, Cell, Entities, Observation, Text, Tile, Value};

use super::bytes::Bytes;
use super::entities::{Sightings, entities};
use crate::format::{Clock, choice, message, observation, step, tile};

/// The step last written, as far as the next may repeat it.
#[derive(Default)]
pub struct Previous {
    exists: bool,
    clock: Clock,
    fields: Vec<Value>,
    observations: Vec<(Observation, Sightings)>,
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

        self.observations.resize_with(commands.len(), Default::default);
        for (agent, (before, command)) in self.observations.iter_mut().zip(*commands).enumerate() {
            out.command(command);
            match frame.observations.get(agent) {
                Some(now) => {
                    let player = agents.iter().find(|it| it.place() == agent);
                    observed(before, (now, player.map(Agent::belief)), out);
                }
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

fn observed(
    (before, sightings): &mut (Observation, Sightings),
    (now, belief): (&Observation, Option<&Belief>),
    out: &mut Bytes,
) {
    let place = out.flags_to_come();
    let mut flags = bit(now.new_map, observation::NEW_MAP);
    if before.position != now.position {
        flags |= observation::POSITION;
        out.point(now.position);
        before.position = now.position;
    }
    flags |= bit(fields(&mut before.fields, &now.fields, out), observation::FIELDS);
    let has_edits = match belief {
        Some(belief) => sightings.write(belief, &now.entities, out),
        None => entities(&mut before.entities, &now.entities, out),
    };
    flags |= bit(has_edits, observation::ENTITIES);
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
