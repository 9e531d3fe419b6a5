//! The timeline of a recording: what each agent saw and chose.

use std::collections::BTreeMap;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use playproof_protocol::{
    Cell, Description, Event, Field, Kind, Movement, Observation, Point, Text, Tile, Value, When,
};
use playproof_recording::{RecordedStep, Recording};
use playproof_runner::Result;
use serde::Serialize;
use serde_json::json;

use super::Sampling;
use super::exchange::Exchange;
use super::track::{Store, Track, Tracks};

const LARGEST_SCREENSHOT: usize = 1_500_000;
/// What goes across a map, down it, and up out of it.
const AXES: [&str; 3] = ["me.x", "me.z", "me.y"];
const SCREEN_AXES: [&str; 3] = ["me.x", "me.y", "me.z"];

#[derive(Serialize)]
struct View {
    agent: String,
    axes: [&'static str; 3],
    /// The agent's fields and the game's.
    own: Tracks,
    mind: Tracks,
    entities: Vec<Seen>,
    /// Five numbers each: the step, x, y, z, and 0 for air, 1 for floor, 2 for costly, 3 for wall.
    tiles: Vec<i64>,
    /// The step, then x, y and z of each corner.
    polygons: Vec<Vec<f64>>,
    links: Vec<Vec<f64>>,
    /// The steps at which a new map replaced all the ground before it.
    maps: Vec<u64>,
    #[serde(skip)]
    places: BTreeMap<Text, usize>,
    #[serde(skip)]
    visible: Vec<usize>,
    #[serde(skip)]
    ground: BTreeMap<Cell, i64>,
}

#[derive(Serialize)]
struct Seen {
    id: String,
    kind: usize,
    size: [f64; 3],
    /// 1 in sight, 0 out of sight, -1 destroyed.
    sight: Track,
    fields: Tracks,
}

pub fn timeline(path: &Path, mut sampling: Sampling) -> Result<Option<serde_json::Value>> {
    let recording = Recording::open(path)?;
    let (header, mut store) = (&recording.header, Store::default());
    let game = &header.setup.description;
    sampling.focus = sampling.focus.or(recording.finding().and_then(|finding| finding.step));
    let ending = recording.ending.as_ref();
    let screenshot = ending
        .and_then(|it| it.screenshot.as_ref())
        .filter(|png| png.len() <= LARGEST_SCREENSHOT.min(sampling.bytes / 4));
    let sight = match game.movement {
        Movement::Mesh { sight, .. } => sight,
        _ => None,
    };
    let mut own = json!({
        "game": {"name": game.name.as_str(), "version": game.version.as_str()},
        "kinds": game.kinds.iter().map(kind).collect::<Vec<_>>(),
        "grid": matches!(game.movement, Movement::Grid { .. }),
        "sight": sight,
        "flat": is_flat(game),
        "spatial": game.controls.is_some() && !is_flat(game),
        "filmable": crate::film::is_possible(game),
        "output": ending.map(|ending| &ending.output),
        "cutShort": ending.is_none(),
    });
    crate::shorten(&mut own, 20_000);
    own["screenshot"] = json!(screenshot.map(|png| STANDARD.encode(png)));
    store.bytes += crate::page::json_text(&own).len();
    let mut views: Vec<View> =
        header.agents.iter().map(|agent| View::new(&mut store, game, *agent)).collect();
    let (mut steps, mut last) = (recording.steps()?, 0);
    let mut exchange = Exchange::default();
    while let Some(step) = steps.advance()? {
        last = step.frame.step;
        exchange.add(game, &step.frame, recording.finding());
        for (part, (view, agent)) in views.iter_mut().zip(&header.agents).enumerate() {
            let Some(observation) = step.frame.observations.get(*agent) else { continue };
            view.add_ground(&mut store, last, observation);
            view.add_entities(&mut store, game, last, observation, sampling.keeps(last));
            if sampling.keeps(last) {
                view.add_agent(&mut store, game, step, part, *agent);
            }
        }
        if store.bytes > sampling.bytes {
            return Ok(None);
        }
    }
    if let Some(exchange) = exchange.finish(sampling.bytes / 8) {
        own["exchange"] = exchange;
    }
    sampling.finish(store, last, views, own)
}

fn is_flat(game: &Description) -> bool {
    game.controls.is_some_and(|it| it.view == playproof_protocol::View::Flat)
}

fn is_absent(game: &Description, seen: &Observation) -> bool {
    let mut fields = field_names(&game.agent_fields).zip(&seen.fields);
    game.body_comes_and_goes
        && fields.any(|(name, value)| name == "present" && *value == false.into())
}

/// `frodo died (monster_3)`: an event happens to its agent, and only involves its entity.
fn event_text(game: &Description, event: &Event) -> String {
    let agent = event.agent.and_then(|place| game.agents.get(place));
    let agent = agent.map(|agent| format!("{} ", agent.id)).unwrap_or_default();
    let entity = event.entity.as_ref().map(|id| format!(" ({id})")).unwrap_or_default();
    format!("{agent}{}{entity}", event.name)
}

fn kind(kind: &Kind) -> serde_json::Value {
    let blocks = match &kind.blocks {
        When::If(field) => json!([field.as_str(), true]),
        When::Unless(field) => json!([field.as_str(), false]),
        other => json!(*other == When::Always),
    };
    let (operable, hurts) = (kind.operated_by.is_some(), kind.hazard.is_some());
    json!({"name": kind.name.as_str(), "blocks": blocks, "operable": operable, "hurts": hurts})
}

/// Positions to a thousandth, which keeps them short.
fn rounded(point: Point) -> [f64; 3] {
    [point.x, point.y, point.z].map(|axis| (axis * 1000.0).round() / 1000.0)
}

fn state(position: Point, fields: &[Value]) -> impl Iterator<Item = Value> {
    rounded(position).map(Value::from).into_iter().chain(fields.iter().cloned())
}

fn field_names(fields: &[Field]) -> impl Iterator<Item = &str> {
    fields.iter().map(|field| field.name.as_str())
}

impl View {
    fn new(store: &mut Store, game: &Description, agent: usize) -> Self {
        let mine = ["x", "y", "z"].into_iter().chain(field_names(&game.agent_fields));
        let games = ["over", "won"].into_iter().chain(field_names(&game.game_fields));
        let names: Vec<_> =
            mine.map(|it| format!("me.{it}")).chain(games.map(|it| format!("game.{it}"))).collect();
        Self {
            agent: game.agents.get(agent).map(|agent| agent.id.to_string()).unwrap_or_default(),
            axes: if is_flat(game) { SCREEN_AXES } else { AXES },
            own: Tracks::new(store, names.iter().map(String::as_str)),
            mind: Tracks::new(store, ["goals", "action", "command", "events", "time"]),
            entities: Vec::new(),
            tiles: Vec::new(),
            polygons: Vec::new(),
            links: Vec::new(),
            maps: Vec::new(),
            places: BTreeMap::new(),
            visible: Vec::new(),
            ground: BTreeMap::new(),
        }
    }

    fn add_agent(
        &mut self,
        store: &mut Store,
        game: &Description,
        step: &RecordedStep,
        part: usize,
        agent: usize,
    ) {
        let (frame, seen) = (&step.frame, &step.frame.observations[agent]);
        let mut mine: Vec<Value> = state(seen.position, &seen.fields).collect();
        if is_absent(game, seen) {
            mine[..3].fill(Value::Missing);
        }
        let games =
            [frame.over.into(), frame.won.into()].into_iter().chain(frame.fields.iter().cloned());
        self.own.set(store, frame.step, mine.into_iter().chain(games));
        let events = frame.events.iter().filter(|event| event.agent.is_none_or(|to| to == agent));
        let events: Vec<String> = events.map(|event| event_text(game, event)).collect();
        let choice = step.choices.get(part);
        let mind = [
            choice.map(|choice| choice.goals.join("\n")).into(),
            choice.and_then(|choice| choice.action.clone()).into(),
            step.commands.get(agent).and_then(Option::as_ref).map(ToString::to_string).into(),
            events.join(", ").into(),
            frame.time.into(),
        ];
        self.mind.set(store, frame.step, mind);
    }

    fn add_ground(&mut self, store: &mut Store, step: u64, seen: &Observation) {
        if seen.new_map {
            self.ground.clear();
            self.maps.push(step);
            store.bytes += 12;
        }
        for (cell, tile) in &seen.tiles {
            let look = match tile {
                Tile { walkable: true, cost: 0, .. } => 1,
                Tile { walkable: true, .. } => 2,
                Tile { solid: true, .. } => 3,
                _ => 0,
            };
            if self.ground.insert(*cell, look) != Some(look) {
                self.tiles.extend([step as i64, cell.x.into(), cell.y.into(), cell.z.into(), look]);
                store.bytes += 24;
            }
        }
        let mut flat = |points: &[Point]| {
            store.bytes += 12 + 30 * points.len();
            [step as f64].into_iter().chain(points.iter().copied().flat_map(rounded)).collect()
        };
        self.polygons.extend(seen.polygons.iter().map(|polygon| flat(&polygon.corners)));
        self.links.extend(seen.links.iter().map(|link| flat(&[link.from, link.to])));
    }

    /// On a step that isn't kept, only first sightings and destructions are.
    fn add_entities(
        &mut self,
        store: &mut Store,
        game: &Description,
        step: u64,
        seen: &Observation,
        is_kept: bool,
    ) {
        let mut visible = Vec::new();
        for entity in seen.entities.iter() {
            let Some(kind) = game.kinds.get(entity.kind.0) else { continue };
            let known = self.entities.len();
            let place = *self.places.entry(entity.id.clone()).or_insert(known);
            if place == known {
                store.bytes += 90 + crate::page::json_text(&entity.id.as_str()).len();
                let fields = Tracks::new(
                    store,
                    ["x", "y", "z"].into_iter().chain(field_names(&kind.fields)),
                );
                let id = entity.id.to_string();
                self.entities.push(Seen {
                    id,
                    kind: entity.kind.0,
                    size: rounded(entity.size),
                    sight: Track::default(),
                    fields,
                });
            }
            if is_kept || place == known {
                self.entities[place].sight.set(store, step, 1.into());
                self.entities[place].fields.set(store, step, state(entity.position, entity.fields));
                visible.push(place);
            }
        }
        visible.sort_unstable();
        if is_kept {
            for gone in self.visible.drain(..).filter(|place| visible.binary_search(place).is_err())
            {
                self.entities[gone].sight.set(store, step, 0.into());
            }
        }
        self.visible.extend(visible);
        for place in seen.destroyed.iter().filter_map(|id| self.places.get(id)) {
            self.entities[*place].sight.set(store, step, (-1).into());
            self.visible.retain(|other| other != place);
        }
    }
}
