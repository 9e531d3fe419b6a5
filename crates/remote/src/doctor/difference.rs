//! The first field in which two frames differ, named as a `.play` file would name it.

use std::fmt::Display;

use playproof_protocol::{Description, Entities, Field, Frame, Observation, Point, Value};

/// What differs first between the frame that was `expected` and the one that `came`.
pub fn between(game: &Description, expected: &Frame, came: &Frame) -> Option<String> {
    if expected == came {
        return None;
    }
    let agents = || game.agents.iter().zip(expected.observations.iter().zip(&came.observations));
    let seen_by = |id, what| if game.agents.len() > 1 { format!("for {id}, {what}") } else { what };
    fields("game", &game.game_fields, &expected.fields, &came.fields)
        .or_else(|| {
            agents().find_map(|(agent, (a, b))| Some(seen_by(&agent.id, observation(game, a, b)?)))
        })
        .or_else(|| entities(game, "truth", expected.truth.as_ref()?, came.truth.as_ref()?))
        .or_else(|| value("game", "time", Value::from(expected.time), came.time.into()))
        .or_else(|| value("game", "over", expected.over, came.over))
        .or_else(|| value("game", "won", expected.won, came.won))
        .or_else(|| (expected.messages != came.messages).then(|| "the `messages` differ".into()))
        .or_else(|| Some("the `events` differ".into()))
}

fn observation(game: &Description, a: &Observation, b: &Observation) -> Option<String> {
    let lists = [
        ("destroyed", a.destroyed == b.destroyed),
        ("new_map", a.new_map == b.new_map),
        ("tiles", a.tiles == b.tiles),
        ("polygons", a.polygons == b.polygons),
        ("links", a.links == b.links),
    ];
    position("me", a.position, b.position)
        .or_else(|| fields("me", &game.agent_fields, &a.fields, &b.fields))
        .or_else(|| entities(game, "entity", &a.entities, &b.entities))
        .or_else(|| {
            let (name, _) = lists.iter().find(|(_, is_same)| !is_same)?;
            Some(format!("the `{name}` differ"))
        })
}

fn entities(game: &Description, reader: &str, a: &Entities, b: &Entities) -> Option<String> {
    if a == b {
        return None;
    }
    let name = |id: &str| format!("{reader}({id:?})");
    let changed = a.iter().find_map(|old| {
        let owner = name(old.id);
        let Some(new) = b.get(old.id) else {
            return Some(format!("`{owner}` was there, and then was not"));
        };
        let kinds = [old.kind, new.kind].map(|kind| &game.kinds[kind.0]);
        value(&owner, "kind", &kinds[0].name, &kinds[1].name)
            .or_else(|| position(&owner, old.position, new.position))
            .or_else(|| value(&owner, "size", old.size, new.size))
            .or_else(|| fields(&owner, &kinds[0].fields, old.fields, new.fields))
    });
    Some(changed.unwrap_or_else(|| match b.iter().find(|new| a.get(new.id).is_none()) {
        Some(new) => format!("`{}` was not there, and then was", name(new.id)),
        None => "the same entities came in another order".into(),
    }))
}

fn position(owner: &str, a: Point, b: Point) -> Option<String> {
    let axes = [("x", a.x, b.x), ("y", a.y, b.y), ("z", a.z, b.z)];
    axes.into_iter().find_map(|(axis, a, b)| value(owner, axis, a, b))
}

fn fields(owner: &str, declared: &[Field], a: &[Value], b: &[Value]) -> Option<String> {
    declared.iter().zip(a.iter().zip(b)).find_map(|(field, (a, b))| value(owner, &field.name, a, b))
}

fn value<T: PartialEq + Display>(owner: &str, field: &str, a: T, b: T) -> Option<String> {
    (a != b).then(|| format!("`{owner}.{field}` was {a}, and then {b}"))
}
