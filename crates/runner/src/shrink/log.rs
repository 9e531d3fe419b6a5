//! What is kept of one play: enough to see where it went round in circles, and what it was after.

use std::hash::{DefaultHasher, Hash, Hasher};

use playproof_core::episode::{Agent, Observer, Step};
use playproof_core::finding::Finding;
use playproof_protocol::{Command, Entity, Point, Text, Value};
use playproof_recording::Commands;

/// Observes one play.
#[derive(Clone, Debug, Default)]
pub struct Log {
    /// What was sent. Command `n` leads from step `n` to step `n + 1`.
    pub commands: Vec<Commands>,
    /// Why the play didn't pass, if it didn't.
    pub finding: Option<Box<Finding>>,
    /// What tells that failure from others in the same words.
    pub(super) fingerprint: Vec<String>,
    pub(super) steps: Vec<Moment>,
}

#[derive(Clone, Debug)]
pub(super) struct Moment {
    /// A hash of the frame, without its step, time, events and ground.
    pub state: u64,
    /// For each agent that plays.
    pub stances: Vec<Stance>,
}

#[derive(Clone, Debug)]
pub(super) struct Stance {
    pub position: Point,
    /// A hash of the agent's fields, and of whether the game has ended.
    pub standing: u64,
    pub has_news: bool,
    /// The nearest fixed entity within reach.
    pub landmark: Option<Text>,
}

impl Log {
    pub(super) fn states(&self) -> impl Iterator<Item = u64> {
        self.steps.iter().map(|step| step.state)
    }

    /// A hash of where all agents are, at each step.
    pub(super) fn places(&self) -> impl Iterator<Item = u64> {
        self.steps.iter().map(|step| {
            let mut hasher = DefaultHasher::new();
            step.stances.iter().for_each(|it| add(&mut hasher, it.position, &[]));
            hasher.finish()
        })
    }

    /// Fewer steps are better, then fewer presses of keys, and then fewer commands.
    pub(super) fn size(&self) -> (usize, usize, usize) {
        let commands = self.commands.iter().flatten().flatten().count();
        (self.commands.len(), super::held::presses(&self.commands), commands)
    }
}

impl Observer for Log {
    fn step(&mut self, Step { frame, commands, agents, .. }: &Step<'_>) {
        if frame.step > 0 {
            self.commands.push(commands.to_vec());
        }
        let mut hasher = DefaultHasher::new();
        (frame.over, frame.won).hash(&mut hasher);
        add(&mut hasher, Point::default(), &frame.fields);
        frame.observations.iter().for_each(|seen| add(&mut hasher, seen.position, &seen.fields));
        let lists = frame.observations.iter().map(|seen| &seen.entities).chain(&frame.truth);
        for Entity { id, position, fields, .. } in lists.flat_map(|list| list.iter()) {
            id.hash(&mut hasher);
            add(&mut hasher, position, fields);
        }
        let stances = agents.iter().map(stance).collect();
        self.steps.push(Moment { state: hasher.finish(), stances });
    }

    fn unanswered(&mut self, commands: &[Option<Command>]) {
        self.commands.push(commands.to_vec());
    }
}

fn stance(agent: &Agent) -> Stance {
    let belief = agent.belief();
    let mut hasher = DefaultHasher::new();
    (belief.over(), belief.won()).hash(&mut hasher);
    add(&mut hasher, Point::default(), belief.me().fields());
    let landmarks = belief
        .in_sight()
        .filter(|known| !belief.description().kinds[known.kind().0].moves && belief.is_near(known));
    let landmark = landmarks.min_by(|a, b| belief.distance_to(a).total_cmp(&belief.distance_to(b)));
    Stance {
        position: belief.position(),
        standing: hasher.finish(),
        has_news: !belief.events().is_empty(),
        landmark: landmark.map(|known| known.id().clone()),
    }
}

pub(super) fn add(hasher: &mut DefaultHasher, position: Point, fields: &[Value]) {
    [position.x, position.y, position.z].map(f64::to_bits).hash(hasher);
    for value in fields {
        match value {
            Value::Bool(flag) => flag.hash(hasher),
            Value::Int(number) => number.hash(hasher),
            Value::Text(text) => text.hash(hasher),
            _ => value.as_f64().map(f64::to_bits).hash(hasher),
        }
    }
}
