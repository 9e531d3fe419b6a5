//! Frames that keep the protocol, but don't mean what the description says.

use std::collections::BTreeSet;

use playproof_protocol::{Description, Field, Frame, Movement, Observation, Point, Value};

use super::Health;
use super::play::Run;

fn frames(runs: &[Run]) -> impl Iterator<Item = &Frame> + Clone {
    runs.iter().flat_map(|run| &run.frames)
}

fn observations(runs: &[Run]) -> impl Iterator<Item = &Observation> + Clone {
    frames(runs).flat_map(|frame| &frame.observations)
}

pub fn fields(game: &Description, runs: &[Run]) -> (Health, String) {
    let mut empty = never_set("game", &game.game_fields, frames(runs).map(|it| &it.fields[..]));
    empty.extend(never_set("me", &game.agent_fields, observations(runs).map(|it| &it.fields[..])));
    for (index, kind) in game.kinds.iter().enumerate() {
        let seen = observations(runs).flat_map(|observation| observation.entities.iter());
        let rows = seen.filter(|entity| entity.kind.0 == index).map(|entity| entity.fields);
        empty.extend(never_set(&kind.name, &kind.fields, rows));
    }
    if empty.is_empty() {
        return (Health::Ok, "each declared field that was seen had a value".into());
    }
    let names = empty.join(", ");
    (
        Health::Warning,
        format!("never had a value: {names}. Give each under `fields`, or don't declare it"),
    )
}

fn never_set<'a>(
    owner: &str,
    declared: &[Field],
    rows: impl Iterator<Item = &'a [Value]> + Clone,
) -> Vec<String> {
    let is_seen = rows.clone().next().is_some();
    let is_empty = |slot| rows.clone().all(|row| row.get(slot).is_none_or(Value::is_missing));
    let empty = declared.iter().enumerate().filter(|(slot, _)| is_seen && is_empty(*slot));
    empty.map(|(_, field)| format!("`{owner}.{}`", field.name)).collect()
}

pub fn movement(game: &Description, runs: &[Run]) -> (Health, String) {
    let Some(action) = game.movement.action() else {
        let why = "the game declares no `movement`, so tests play it with `do`";
        return (Health::Skipped, why.into());
    };
    // Sums over all moves, since one may meet a wall, momentum or a teleport.
    let (mut along, mut walked, mut moves) = (0.0, 0.0, 0);
    for run in runs {
        for (commands, pair) in run.commands.iter().zip(run.frames.windows(2)) {
            for (agent, command) in commands.iter().enumerate() {
                let Some(command) = command.as_ref().filter(|it| it.action == *action) else {
                    continue;
                };
                let [from, to] = [0, 1].map(|side| pair[side].observations[agent].position);
                let [dx, dz] = [0, 1].map(|axis| command.args[axis].as_f64().unwrap_or_default());
                let distance = (to.x - from.x).hypot(to.z - from.z);
                if distance > 0.0 {
                    along +=
                        ((to.x - from.x) * dx + (to.z - from.z) * dz) / distance / dx.hypot(dz);
                    walked += 1.0;
                }
                moves += 1;
            }
        }
    }
    if moves < 10 {
        return (Health::Skipped, format!("play ended after {moves} move(s), too few to judge"));
    }
    let warning = if walked == 0.0 {
        Some(format!(
            "none of {moves} `{action}` commands changed an agent's `at`. Built-in goals can't walk, unless a menu has to be passed first"
        ))
    } else if along / walked < 0.25 {
        Some(format!(
            "agents don't go where `{action}(dx, dz)` points. dx has to raise x, and dz has to raise z; y is up"
        ))
    } else {
        lack_of_map(game, runs)
    };
    match warning {
        Some(warning) => (Health::Warning, warning),
        None => (Health::Ok, format!("agents go where `{action}` points")),
    }
}

fn lack_of_map(game: &Description, runs: &[Run]) -> Option<String> {
    match game.movement {
        Movement::Mesh { .. } if observations(runs).all(|it| it.polygons.is_empty()) => {
            Some("no frame had `polygons`, so agents know no ground to walk on".into())
        }
        Movement::Grid { .. } => runs.iter().find_map(|run| {
            let at = off_the_tiles(run)?;
            Some(format!(
                "seed {}: an agent stood at {at}, but no frame had given a walkable tile there",
                run.seed
            ))
        }),
        _ => None,
    }
}

fn off_the_tiles(run: &Run) -> Option<Point> {
    let mut floor = BTreeSet::new();
    let playing = run.frames.iter().filter(|frame| !frame.over);
    playing.flat_map(|frame| &frame.observations).find_map(|observation| {
        floor.extend(observation.tiles.iter().filter(|(_, it)| it.walkable).map(|(cell, _)| *cell));
        (!floor.contains(&observation.position.cell())).then_some(observation.position)
    })
}

pub fn truth(game: &Description, runs: &[Run]) -> (Health, String) {
    if !game.reveals_truth {
        return (Health::Skipped, "the game doesn't declare `truth`".into());
    }
    let conflict = |frame: &Frame| {
        let truth = frame.truth.as_ref()?;
        let mut seen = frame.observations.iter().flat_map(|it| it.entities.iter());
        seen.find(|entity| truth.get(entity.id) != Some(*entity)).map(|entity| entity.id.clone())
    };
    for run in runs {
        if let Some((step, id)) = run.frames.iter().find_map(|it| Some((it.step, conflict(it)?))) {
            let seed = run.seed;
            return (
                Health::Warning,
                format!(
                    "seed {seed}, step {step}: `{id}` is in sight, but `truth` lacks it or says otherwise"
                ),
            );
        }
    }
    (Health::Ok, "it agrees with what agents see".into())
}
