//! One agent at one step, rebuilt from its records when somebody wants to see it.

use std::collections::{BTreeMap, VecDeque};
use std::ops::ControlFlow;

use playproof_protocol::Text;
use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

use crate::Result;
use crate::log::{Event, Record, Sink};
use crate::spec::{BUILT_IN, GOAL, PLAN};

const MOST_BELIEFS: usize = 2000;
const MOST_PLANS: usize = 200;
const LONGEST_TEXT: usize = 300;

/// Which step to show.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    /// The step that the record on this line is in.
    Line(u64),
    /// The agent's first step with at least this number, or else its last.
    Step(i64),
}

/// Follows one agent's records up to a step and a little beyond.
pub struct Inspector {
    target: Target,
    /// How many records the timeline has before the target, and from it on.
    reach: usize,
    phase: Phase,
    /// Each belief's value before and after the current step.
    beliefs: BTreeMap<Text, (Option<Text>, Text)>,
    changed: Vec<Text>,
    plans: Vec<Plan>,
    timeline: VecDeque<Entry>,
    /// The records before the timeline's first, and those from the target on.
    earlier: u64,
    later: usize,
    agent: Text,
    kind: Text,
    time: Text,
    /// The current step, and those around it.
    step: Option<i64>,
    previous: Option<i64>,
    next: Option<i64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Before,
    Within,
    After,
}

struct Plan {
    goal: Text,
    plan: Text,
    applicable: Option<bool>,
    chosen: bool,
}

struct Entry {
    line: u64,
    step: i64,
    text: String,
}

impl Inspector {
    /// The timeline will have up to `reach` records on either side of the target.
    pub fn new(target: Target, reach: usize) -> Self {
        Self {
            target,
            reach,
            phase: Phase::Before,
            beliefs: BTreeMap::new(),
            changed: Vec::new(),
            plans: Vec::new(),
            timeline: VecDeque::new(),
            earlier: 0,
            later: 0,
            agent: Text::default(),
            kind: Text::default(),
            time: Text::default(),
            step: None,
            previous: None,
            next: None,
        }
    }

    /// Whether later records would change nothing.
    pub fn is_done(&self) -> bool {
        self.phase == Phase::After && self.later > self.reach
    }

    /// Takes the agent's next record.
    pub fn take(&mut self, record: &Record) {
        if self.step != Some(record.step) {
            match self.phase {
                Phase::Before => self.begin_step(record),
                Phase::Within => (self.phase, self.next) = (Phase::After, Some(record.step)),
                Phase::After => {}
            }
        }
        let is_reached = match self.target {
            Target::Line(line) => record.line >= line,
            Target::Step(step) => record.step >= step,
        };
        if is_reached && self.phase == Phase::Before {
            self.phase = Phase::Within;
        }
        if self.phase != Phase::After {
            record.events.iter().for_each(|event| self.apply(event));
        }
        if self.phase != Phase::Before {
            self.later += 1;
        } else if self.timeline.len() == self.reach {
            self.timeline.pop_front();
            self.earlier += 1;
        }
        if self.later <= self.reach {
            self.timeline.push_back(Entry {
                line: record.line,
                step: record.step,
                text: account(record),
            });
        }
    }

    fn begin_step(&mut self, record: &Record) {
        for name in self.changed.drain(..) {
            if let Some((before, after)) = self.beliefs.get_mut(&name) {
                *before = Some(after.clone());
            }
        }
        self.plans.clear();
        self.previous = self.step.replace(record.step);
        (self.agent, self.time) = (record.agent.into(), record.time.trim().into());
        if !record.kind.is_empty() {
            self.kind = record.kind.into();
        }
    }

    fn apply(&mut self, event: &Event) {
        match *event {
            Event::Believes(name, value) => self.believe(name, value),
            Event::Will(goal, plan) => {
                self.believe(BUILT_IN[GOAL], goal);
                self.believe(BUILT_IN[PLAN], plan);
                self.consider(goal, plan, |it| it.chosen = true);
            }
            Event::Thinks(goal, plan, applicable) => {
                self.consider(goal, plan, |it| it.applicable = Some(applicable));
            }
            Event::Saw(_) => {}
        }
    }

    fn believe(&mut self, name: &str, value: &str) {
        let (has_room, value) = (self.beliefs.len() < MOST_BELIEFS, shortened(value));
        let was_unchanged = match self.beliefs.get_mut(name) {
            Some((_, after)) if *after == value => return,
            Some((before, after)) => {
                before.as_ref() == Some(&std::mem::replace(after, value.into()))
            }
            None if has_room => self.beliefs.insert(name.into(), (None, value.into())).is_none(),
            None => return,
        };
        if was_unchanged {
            self.changed.push(name.into());
        }
    }

    fn consider(&mut self, goal: &str, plan: &str, note: impl FnOnce(&mut Plan)) {
        let place = self.plans.iter().position(|it| it.goal == goal && it.plan == plan);
        if place.is_none() && self.plans.len() < MOST_PLANS {
            self.plans.push(Plan {
                goal: goal.into(),
                plan: plan.into(),
                applicable: None,
                chosen: false,
            });
        } else if place.is_none() {
            return;
        }
        let place = place.unwrap_or(self.plans.len() - 1);
        note(&mut self.plans[place]);
    }

    /// The step as the report shows it, or `null` if the agent has no records.
    pub fn to_json(&self) -> Json {
        let Some(step) = self.step else { return Json::Null };
        let beliefs = self.beliefs.iter().map(|(name, (before, after))| {
            json!({"name": name.as_str(), "before": before.as_deref(), "after": after.as_str()})
        });
        let plans = self.plans.iter().map(|Plan { goal, plan, applicable, chosen }| {
            json!({"goal": goal.as_str(), "plan": plan.as_str(), "applicable": applicable, "chosen": chosen})
        });
        let timeline = (self.timeline.iter())
            .map(|Entry { line, step, text }| json!({"line": line, "step": step, "text": text}));
        json!({
            "agent": self.agent.as_str(),
            "type": self.kind.as_str(),
            "step": step,
            "time": self.time.as_str(),
            "previous_step": self.previous,
            "next_step": self.next,
            "beliefs": beliefs.collect::<Json>(),
            "plans": plans.collect::<Json>(),
            "timeline": timeline.collect::<Json>(),
            "earlier_records": self.earlier,
            "has_later_records": self.later > self.reach,
        })
    }
}

/// A record's details, or else its events in the same words.
fn account(record: &Record) -> String {
    if !record.text.is_empty() {
        return shortened(record.text);
    }
    let rank = |event: &&Event| matches!(event, Event::Believes(..));
    let (beliefs, others): (Vec<_>, Vec<_>) = record.events.iter().partition(rank);
    let said = others.into_iter().chain(beliefs).map(|event| match event {
        Event::Saw(percept) => format!("saw {percept}"),
        Event::Believes(name, value) => format!("{name}={value}"),
        Event::Will(goal, plan) => format!("will {goal}~>{plan}"),
        Event::Thinks(goal, plan, _) => format!("thinks of {goal}~>{plan}"),
    });
    shortened(&said.collect::<Vec<_>>().join(", "))
}

fn shortened(text: &str) -> String {
    let kept = &text[..text.floor_char_boundary(LONGEST_TEXT)];
    [kept, if kept.len() < text.len() { "..." } else { "" }].concat()
}

/// Several inspectors, fed in one pass that ends as soon as all are done.
#[derive(Default)]
pub struct Inspection {
    /// In the order in which they were added.
    pub inspectors: Vec<Inspector>,
    waiting: FxHashMap<Text, Vec<usize>>,
}

impl Inspection {
    /// Adds an inspector of `agent`, and gives its place.
    pub fn add(&mut self, agent: &str, inspector: Inspector) -> usize {
        self.waiting.entry(agent.into()).or_default().push(self.inspectors.len());
        self.inspectors.push(inspector);
        self.inspectors.len() - 1
    }
}

impl Sink for Inspection {
    #[inline]
    fn wants(&self, agent: &str) -> bool {
        self.waiting.contains_key(agent)
    }

    fn record(&mut self, record: &Record) -> Result<ControlFlow<()>> {
        if let Some(places) = self.waiting.get_mut(record.agent) {
            places.retain(|place| {
                self.inspectors[*place].take(record);
                !self.inspectors[*place].is_done()
            });
            if places.is_empty() {
                self.waiting.remove(record.agent);
            }
        }
        Ok(if self.waiting.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}
