//! Whether the system gets anywhere: deadlock and livelock.

use std::collections::BTreeMap;
use std::sync::Arc;

use playproof_core::check::Probe;
use playproof_core::expr::{Context, Expr, Model};
use playproof_protocol::{Entities, Frame, Point, Text, Value};

use super::{Judgement, Oracle};
use crate::interaction::dialogues::{Conventions, Dialogues, Patience, Wait};

/// Judges that no agents wait for one another in a ring for `within` steps, and that the whole
/// system doesn't stand still for that long while `has_work` holds.
pub fn deadlock(
    conventions: Arc<Conventions>,
    within: u64,
    has_work: Option<Expr>,
) -> Box<dyn Model> {
    Deadlock {
        dialogues: Dialogues::new(conventions, Patience::Steps(within)),
        had_ring: false,
        within,
        has_work,
        motion: Motion::default(),
        since: 0,
    }
    .model()
}

/// Judges that `progress` takes a new value at least every `within` steps while `has_work` holds.
pub fn livelock(progress: Probe, within: u64, has_work: Option<Expr>) -> Box<dyn Model> {
    Livelock {
        progress,
        within,
        has_work,
        motion: Motion::default(),
        seen: Vec::new(),
        since: 0,
        last_active: 0,
    }
    .model()
}

/// Tells whether the system has done anything since the last step.
#[derive(Clone, Default)]
struct Motion {
    fields: Vec<Value>,
    sights: Vec<(Point, Vec<Value>, Entities)>,
}

impl Motion {
    fn is_in(&mut self, frame: &Frame) -> bool {
        let is_alike = self.fields == frame.fields
            && (self.sights.iter().map(|(at, fields, entities)| (at, fields, entities)))
                .eq(frame.observations.iter().map(|it| (&it.position, &it.fields, &it.entities)));
        if !is_alike {
            let sights = frame
                .observations
                .iter()
                .map(|it| (it.position, it.fields.clone(), it.entities.clone()));
            *self = Self { fields: frame.fields.clone(), sights: sights.collect() };
        }
        !is_alike
            || !frame.events.is_empty()
            || frame.messages.iter().any(|it| !it.fate.is_injected)
    }
}

fn holds(condition: &Expr, context: &Context<'_>) -> bool {
    condition.value(context).as_bool() == Some(true)
}

#[derive(Clone)]
struct Deadlock {
    dialogues: Dialogues,
    had_ring: bool,
    within: u64,
    has_work: Option<Expr>,
    motion: Motion,
    /// The last step at which the system moved, or had no need to.
    since: u64,
}

impl Oracle for Deadlock {
    fn judge(&mut self, frame: &Frame, context: &Context<'_>) -> Judgement {
        let heard =
            frame.messages.iter().filter_map(|it| self.dialogues.hear(it, frame.step)).count();
        self.dialogues.end_step(frame.step);
        let may_be_stuck = self.had_ring || self.dialogues.has_new_ring();
        let ring = may_be_stuck.then(|| ring(self.dialogues.overdue(frame.step))).flatten();
        self.had_ring = ring.is_some();
        if let Some(ring) = ring {
            return Judgement::Broken(format!("for {} steps, {ring}", self.within));
        }
        let has_work = self.has_work.as_ref().is_some_and(|it| holds(it, context));
        if !has_work || self.motion.is_in(frame) {
            self.since = frame.step;
        }
        match frame.step - self.since >= self.within {
            true => Judgement::Broken(format!(
                "there is work, but nothing has happened since step {}",
                self.since
            )),
            false if has_work || heard > 0 => Judgement::Fine,
            false => Judgement::Nothing,
        }
    }
}

/// Agents that each wait for the next, in words.
fn ring(mut waits: Vec<Wait<'_>>) -> Option<String> {
    const MOST_NAMED: usize = 12;
    // Whoever waits for nobody can still answer. What is left without them leads into a ring.
    let next: BTreeMap<&Text, (&Text, &Text)> = loop {
        let next: BTreeMap<_, _> =
            waits.iter().rev().map(|it| (it.waiter, (it.debtor, it.conversation))).collect();
        let count = waits.len();
        waits.retain(|it| next.contains_key(it.debtor));
        if waits.len() == count {
            break next;
        }
    };
    let start = (0..next.len()).fold(*next.keys().next()?, |agent, _| next[agent].0);
    let members =
        std::iter::successors(Some(start), |it| Some(next[it].0).filter(|it| *it != start));
    let mut members: Vec<_> = members.collect();
    let first = (0..members.len()).min_by_key(|place| members[*place])?;
    members.rotate_left(first);
    let link =
        |agent: &&Text| format!("{agent} has waited for {} in {}", next[agent].0, next[agent].1);
    Some(members.iter().take(MOST_NAMED).map(link).collect::<Vec<_>>().join(", and "))
}

#[derive(Clone)]
struct Livelock {
    progress: Probe,
    within: u64,
    has_work: Option<Expr>,
    motion: Motion,
    /// The latest distinct values. Going back to one of them is going round in circles.
    seen: Vec<Value>,
    since: u64,
    last_active: u64,
}

impl Oracle for Livelock {
    fn judge(&mut self, frame: &Frame, context: &Context<'_>) -> Judgement {
        const REMEMBERED: usize = 64;
        let value = self.progress.expr.value(context);
        let has_work = self.has_work.as_ref().is_none_or(|it| holds(it, context));
        if self.motion.is_in(frame) {
            self.last_active = frame.step;
        }
        if !has_work {
            self.seen.clear();
        }
        if !self.seen.contains(&value) {
            self.seen.drain(..self.seen.len().saturating_sub(REMEMBERED));
            self.seen.push(value.clone());
            self.since = frame.step;
        }
        if frame.step - self.since < self.within {
            return if has_work && !value.is_missing() {
                Judgement::Fine
            } else {
                Judgement::Nothing
            };
        }
        let state = if self.last_active > self.since { "are busy" } else { "stand still" };
        let (name, since) = (&self.progress.name, self.since);
        Judgement::Broken(format!(
            "the agents {state}, but `{name}` has had no new value since step {since}"
        ))
    }
}
