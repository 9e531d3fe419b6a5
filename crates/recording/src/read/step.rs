//! Rebuilding a step from the one before it.

use playproof_protocol::{
    AgentMessage, Cell, Description, Entities, Event, Fate, Frame, KindId, Link, Observation,
    Point, Polygon, Refusal, Text, Tile, Value,
};

use super::bytes::{Cursor, Parsed};
use crate::format::{Clock, choice, edit, message, observation, step, tile};
use crate::{Choice, Header, RecordedStep};

pub struct Decoder {
    pub step: RecordedStep,
    clock: Clock,
    /// The action that each agent last chose.
    actions: Vec<Text>,
    spare: Entities,
}

impl Decoder {
    pub fn new(header: &Header) -> Self {
        let game = &header.setup.description;
        let step = RecordedStep {
            frame: Frame::new(game, header.has_truth),
            commands: vec![None; game.agents.len()],
            choices: vec![Choice::default(); header.agents.len()],
        };
        let actions = vec![Text::default(); header.agents.len()];
        Self { step, clock: Clock::default(), actions, spare: Entities::default() }
    }

    pub fn read(&mut self, number: u64, record: &[u8], header: &Header) -> Parsed<()> {
        let (mut bytes, game) = (Cursor::new(record), &header.setup.description);
        let flags = bytes.byte()?;
        let has = |bit: u8| flags & bit != 0;
        if has(step::FRESH) {
            *self = Self::new(header);
        }
        let RecordedStep { frame, commands, choices } = &mut self.step;
        (frame.step, frame.over, frame.won) = (number, has(step::OVER), has(step::WON));
        let given = has(step::TIME_GIVEN).then(|| bytes.real()).transpose()?;
        frame.time = given.or(has(step::TIME_TICKED).then(|| self.clock.expected()));
        frame.time.into_iter().for_each(|time| self.clock.set(time));
        if has(step::FIELDS) {
            frame.fields = bytes.values()?;
        }
        frame.events = listed(has(step::NEWS), &mut bytes, event)?;
        frame.errors = listed(has(step::NEWS), &mut bytes, |it| it.str().map(String::from))?;
        if has(step::TRUTH) {
            let truth = frame.truth.get_or_insert_default();
            entities(truth, &mut self.spare, game, &mut bytes)?;
        }
        for (command, seen) in commands.iter_mut().zip(&mut frame.observations) {
            *command = bytes.command()?;
            observed(seen, &mut self.spare, game, &mut bytes)?;
        }
        for (choice, action) in choices.iter_mut().zip(&mut self.actions) {
            chosen(choice, action, &mut bytes)?;
        }
        frame.messages = listed(!bytes.rest.is_empty(), &mut bytes, sent)?;
        frame.refused = listed(!bytes.rest.is_empty(), &mut bytes, |bytes| {
            let agent = Some(bytes.narrow::<usize>()?).filter(|it| *it < game.agents.len());
            Ok(Refusal::new(agent.ok_or("a refusal in it is of no agent")?, bytes.str()?))
        })?;
        bytes.finish()
    }
}

fn listed<'a, T>(
    is_given: bool,
    bytes: &mut Cursor<'a>,
    read: impl FnMut(&mut Cursor<'a>) -> Parsed<T>,
) -> Parsed<Vec<T>> {
    if is_given { bytes.list(read) } else { Ok(Vec::new()) }
}

fn event(bytes: &mut Cursor<'_>) -> Parsed<Event> {
    let mut event = Event::new(bytes.text()?);
    (event.agent, event.entity) = (bytes.optional(Cursor::narrow)?, bytes.optional(Cursor::text)?);
    Ok(event)
}

fn sent(bytes: &mut Cursor<'_>) -> Parsed<AgentMessage> {
    let flags = bytes.byte()?;
    let mut it = AgentMessage::new(bytes.text()?, bytes.text()?, bytes.text()?);
    (it.conversation, it.protocol) = (bytes.text()?, bytes.text()?);
    let content = bytes.str()?;
    bytes.spend(content.len() / 2)?;
    it.content = serde_json::from_str(content).map_err(|_| "a message in it is not JSON")?;
    it.fate = Fate {
        is_injected: flags & message::INJECTED != 0,
        is_for_mock: flags & message::FOR_MOCK != 0,
        is_reordered: flags & message::REORDERED != 0,
        arrivals: bytes.list(Cursor::number)?,
    };
    Ok(it)
}

fn observed(
    seen: &mut Observation,
    spare: &mut Entities,
    game: &Description,
    bytes: &mut Cursor<'_>,
) -> Parsed<()> {
    let flags = bytes.byte()?;
    let has = |bit: u8| flags & bit != 0;
    seen.new_map = has(observation::NEW_MAP);
    if has(observation::POSITION) {
        seen.position = bytes.point()?;
    }
    if has(observation::FIELDS) {
        seen.fields = bytes.values()?;
    } else {
        bytes.spend(seen.fields.len())?;
    }
    if has(observation::ENTITIES) {
        entities(&mut seen.entities, spare, game, bytes)?;
    } else {
        bytes.spend(seen.entities.iter().map(|entity| 1 + entity.fields.len()).sum())?;
    }
    seen.destroyed = listed(has(observation::DESTROYED), bytes, Cursor::text)?;
    let mut cell = Cell::default();
    seen.tiles = listed(has(observation::TILES), bytes, |bytes| {
        for axis in [&mut cell.x, &mut cell.y, &mut cell.z] {
            *axis = axis.wrapping_add(bytes.signed()? as i32);
        }
        Ok((cell, ground(bytes)?))
    })?;
    seen.polygons =
        listed(has(observation::POLYGONS), bytes, |it| it.list(Cursor::point).map(Polygon::new))?;
    seen.links = listed(has(observation::LINKS), bytes, |bytes| {
        let mut link = Link::new(bytes.point()?, bytes.point()?);
        link.command = bytes.command()?;
        Ok(link)
    })?;
    Ok(())
}

fn ground(bytes: &mut Cursor<'_>) -> Parsed<Tile> {
    let (flags, mut ground) = (bytes.byte()?, Tile::FLOOR);
    (ground.walkable, ground.solid) = (flags & tile::WALKABLE != 0, flags & tile::SOLID != 0);
    if flags & tile::DETAILED != 0 {
        (ground.cost, ground.closed_sides) = (bytes.narrow()?, bytes.byte()?);
    }
    Ok(ground)
}

fn entities(
    list: &mut Entities,
    before: &mut Entities,
    game: &Description,
    bytes: &mut Cursor<'_>,
) -> Parsed<()> {
    const UNKNOWN: &str = "it edits an entity that isn't there";
    std::mem::swap(list, before);
    list.clear();
    let mut old = before.iter();
    loop {
        let number = bytes.number()?;
        let detail = number >> edit::BITS;
        match number & ((1 << edit::BITS) - 1) {
            edit::END => return Ok(()),
            edit::DROP => (0..detail).try_for_each(|_| old.next().map(drop).ok_or(UNKNOWN))?,
            code @ (edit::KEEP | edit::CHANGE) => {
                let (count, parts) = if code == edit::KEEP { (detail, 0) } else { (1, detail) };
                for _ in 0..count {
                    let it = old.next().ok_or(UNKNOWN)?;
                    let unchanged = (it.position, it.size, it.fields);
                    push(list, (it.id.clone(), it.kind), unchanged, parts, bytes)?;
                }
            }
            edit::ADD => {
                let (id, kind) = (bytes.text()?, KindId(bytes.narrow()?));
                game.kinds.get(kind.0).ok_or("an entity in it is of no declared kind")?;
                push(list, (id, kind), Default::default(), detail, bytes)?;
            }
            _ => return Err("an edit in it is of no known kind"),
        }
    }
}

/// Adds an entity. Those of its `parts` that are given replace what it had.
fn push(
    list: &mut Entities,
    (id, kind): (Text, KindId),
    (position, size, fields): (Point, Point, &[Value]),
    parts: u64,
    bytes: &mut Cursor<'_>,
) -> Parsed<()> {
    let position = if parts & edit::POSITION != 0 { bytes.point()? } else { position };
    let size = if parts & edit::SIZE != 0 { bytes.point()? } else { size };
    if parts & edit::FIELDS != 0 {
        list.push_sized(id, kind, position, size, bytes.values()?);
        return bytes.spend(1);
    }
    list.push_sized(id, kind, position, size, fields.iter().cloned());
    bytes.spend(1 + fields.len())
}

fn chosen(choice: &mut Choice, action: &mut Text, bytes: &mut Cursor<'_>) -> Parsed<()> {
    let flags = bytes.byte()?;
    if flags & choice::NEW_ACTION != 0 {
        *action = bytes.text()?;
    }
    choice.action = (flags & choice::ACTS != 0).then(|| action.clone());
    if flags & choice::NEW_GOALS != 0 {
        choice.goals.truncate(bytes.narrow()?);
        choice.goals.extend(bytes.list(Cursor::text)?);
    }
    bytes.spend(choice.goals.len())
}
