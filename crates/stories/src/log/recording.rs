//! Our own recordings. In each step an agent updates its beliefs, then sees, then decides.

use std::ops::ControlFlow;
use std::path::Path;

use playproof_input::{Diagnostic, composed};
use playproof_protocol::{Description, Field, Frame, Point, Text, Value};
use playproof_recording::{Choice, Recording};
use rustc_hash::FxHashMap;

use super::{Event, Reading, Record, Sink};
use crate::Result;

/// The current goal without its arguments.
const GOAL_NAME: &str = "current_goal_name";

pub(super) fn read(path: &Path, sink: &mut impl Sink) -> Result<Reading> {
    let recording = Recording::open(path)?;
    let game = &recording.header.setup.description;
    let agent_log = |&place: &usize| AgentLog {
        game,
        place,
        own: Default::default(),
        entities: FxHashMap::default(),
        choice: Choice::default(),
    };
    let mut agent_logs: Vec<_> = recording.header.agents.iter().map(agent_log).collect();
    let mut writer = Writer { sink, records: 0, step: 0, time: String::new(), is_done: false };
    let mut steps = recording.steps()?;
    while !writer.is_done
        && let Some(step) = steps.advance()?
    {
        // A step holds the choices that led to it, and those were made in the step before.
        for (agent_log, choice) in agent_logs.iter_mut().zip(&step.choices) {
            agent_log.decide(choice, &mut writer)?;
        }
        writer.step = step.frame.step.try_into().unwrap_or(i64::MAX);
        writer.time = step.frame.time.map(|seconds| format!("{seconds} s")).unwrap_or_default();
        agent_logs
            .iter_mut()
            .try_for_each(|agent_log| agent_log.perceive(&step.frame, &mut writer))?;
    }
    let cut_short = recording
        .ending
        .is_none()
        .then(|| Diagnostic::warning("the recording is cut short").in_path(path));
    Ok(Reading { records: writer.records, skipped: 0, warnings: cut_short.into_iter().collect() })
}

struct Writer<'a, S> {
    sink: &'a mut S,
    records: u64,
    step: i64,
    time: String,
    is_done: bool,
}

impl<S: Sink> Writer<'_, S> {
    /// An agent's type is its id, so that a scenario can be about one player.
    fn write<'e>(&mut self, agent: &str, text: &str, events: &[Event<'e>]) -> Result<()> {
        self.records += 1;
        let (line, step, time) = (self.records, self.step, &*self.time);
        let agent = &*composed(agent);
        if self.is_done || !self.sink.wants(agent) {
            return Ok(());
        }
        let texts = |event: &Event<'e>| match *event {
            Event::Saw(percept) => [percept, ""].map(composed),
            Event::Believes(a, b) | Event::Will(a, b) | Event::Thinks(a, b, _) => {
                [a, b].map(composed)
            }
        };
        let texts: Vec<_> = events.iter().map(texts).collect();
        let events: Vec<_> = (events.iter().zip(&texts))
            .map(|(event, [a, b])| match *event {
                Event::Saw(_) => Event::Saw(a),
                Event::Believes(..) => Event::Believes(a, b),
                Event::Will(..) => Event::Will(a, b),
                Event::Thinks(.., applies) => Event::Thinks(a, b, applies),
            })
            .collect();
        let (kind, events) = (agent, &events[..]);
        let record =
            Record { line, step, time, kind, agent, text, events, has_plain_numbers: true };
        self.is_done = self.sink.record(&record)? == ControlFlow::Break(());
        Ok(())
    }
}

/// What one agent has been told so far, so that only changes become records.
struct AgentLog<'a> {
    game: &'a Description,
    place: usize,
    /// The agent's values and the game's.
    own: [Vec<Value>; 2],
    entities: FxHashMap<Text, Known>,
    choice: Choice,
}

#[derive(Default)]
struct Known {
    values: Vec<Value>,
    /// The step in which it was last seen, if it is in sight.
    seen_at: Option<u64>,
}

type Changes = Vec<(String, String)>;

impl AgentLog<'_> {
    fn perceive(&mut self, frame: &Frame, writer: &mut Writer<impl Sink>) -> Result<()> {
        let (game, agent) = (self.game, self.game.agents[self.place].id.as_str());
        let Some(seen) = frame.observations.get(self.place) else { return Ok(()) };
        let (mut changes, mut sightings) = (Changes::new(), Vec::new());
        let mine = located(seen.position).chain(named(&game.agent_fields, &seen.fields));
        update(&mut self.own[0], "", mine, &mut changes);
        let as_in_tests = changes.iter().map(|(name, value)| (format!("me.{name}"), value.clone()));
        changes
            .extend(as_in_tests.filter(|(name, _)| writer.sink.reads(name)).collect::<Changes>());
        let ending = [("over", frame.over.into()), ("won", frame.won.into())].into_iter();
        update(
            &mut self.own[1],
            "game",
            ending.chain(named(&game.game_fields, &frame.fields)),
            &mut changes,
        );
        for entity in seen.entities.iter() {
            let Some(kind) = game.kinds.get(entity.kind.0) else { continue };
            let known = self.entities.entry(entity.id.clone()).or_default();
            if known.seen_at.replace(frame.step).is_none() {
                changes.push((format!("{}.in_sight", entity.id), "true".into()));
                changes.push((format!("{}.destroyed", entity.id), "false".into()));
                sightings.push((entity.id, &kind.name));
            }
            let values = located(entity.position).chain(named(&kind.fields, entity.fields));
            update(&mut known.values, entity.id, values, &mut changes);
        }
        for (id, known) in &mut self.entities {
            if known.seen_at.take_if(|step| *step != frame.step).is_some() {
                changes.push((format!("{id}.in_sight"), "false".into()));
            }
        }
        changes.extend(seen.destroyed.iter().map(|id| (format!("{id}.destroyed"), "true".into())));
        // Stable, so that of two changes to one belief the later stands.
        changes.sort_by(|a, b| a.0.cmp(&b.0));
        let beliefs: Vec<_> =
            changes.iter().map(|(name, value)| Event::Believes(name, value)).collect();
        writer.write(agent, if beliefs.is_empty() { "nothing changed" } else { "" }, &beliefs)?;
        for (id, kind) in sightings {
            writer.write(
                agent,
                "",
                &[Event::Saw(kind), Event::Saw(id)][..1 + usize::from(id != kind)],
            )?;
        }
        let mut events =
            frame.events.iter().filter(|it| it.agent.is_none_or(|to| to == self.place));
        events.try_for_each(|event| writer.write(agent, "", &[Event::Saw(&event.name)]))
    }

    /// Each goal that is new becomes current in turn, outermost first. Its plan is the goal inside
    /// it, and that of the innermost is the action.
    fn decide(&mut self, choice: &Choice, writer: &mut Writer<impl Sink>) -> Result<()> {
        if *choice == self.choice {
            return Ok(());
        }
        let (agent, goals) = (self.game.agents[self.place].id.as_str(), &choice.goals);
        let kept = goals.iter().zip(&self.choice.goals).take_while(|(new, old)| new == old).count();
        let innermost = goals.len().saturating_sub(1);
        for place in kept.min(innermost)..=innermost {
            let goal = goals.get(place).map_or("", Text::as_str);
            let plan = goals.get(place + 1).or(choice.action.as_ref()).map_or("", Text::as_str);
            let name = goal.split('(').next().unwrap_or(goal);
            let text = if goals.is_empty() && plan.is_empty() {
                "is done".into()
            } else {
                format!("will {goal}~>{plan}")
            };
            writer.write(
                agent,
                &text,
                &[Event::Will(goal, plan), Event::Believes(GOAL_NAME, name)],
            )?;
        }
        self.choice.clone_from(choice);
        Ok(())
    }
}

fn located<'a>(position: Point) -> impl Iterator<Item = (&'a str, Value)> {
    ["x", "y", "z"].into_iter().zip([position.x, position.y, position.z].map(Value::from))
}

fn named<'a>(fields: &'a [Field], values: &'a [Value]) -> impl Iterator<Item = (&'a str, Value)> {
    fields.iter().map(|field| field.name.as_str()).zip(values.iter().cloned())
}

/// Notes each value that differs from the one in `known`, and keeps it there.
fn update<'a>(
    known: &mut Vec<Value>,
    owner: &str,
    values: impl Iterator<Item = (&'a str, Value)>,
    changes: &mut Changes,
) {
    for (place, (name, value)) in values.enumerate() {
        if known.get(place) == Some(&value) {
            continue;
        }
        let text = match &value {
            Value::Missing => "null".to_owned(),
            Value::Text(text) => text.to_string(),
            other => other.to_string(),
        };
        changes.push(([owner, if owner.is_empty() { "" } else { "." }, name].concat(), text));
        known.resize(known.len().max(place + 1), Value::Missing);
        known[place] = value;
    }
}
