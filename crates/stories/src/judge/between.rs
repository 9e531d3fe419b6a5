//! `Then`s about other agents.
//!
//! A log need keep only each agent's own records in order, so nothing is sure until it ends. Till
//! then this keeps the triggers, and the stretches of steps in which each agent's condition held.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use playproof_core::finding::Reason;
use playproof_input::suggestion;
use playproof_monitor::Duty;
use playproof_protocol::{Text, Value};
use rustc_hash::FxHashMap;

use super::{Failure, Instance, Judge};
use crate::spec::others::{Others, Own, Who};
use crate::spec::test::{flag, is_unset, number};

#[derive(Default)]
pub(super) struct Between {
    /// By a `Then`'s place among those of all criteria.
    ledgers: FxHashMap<usize, Ledger>,
    /// The agents that ever had each type.
    pub members: FxHashMap<Text, BTreeSet<usize>>,
}

#[derive(Default)]
struct Ledger {
    triggers: Vec<Trigger>,
    /// By the value that was held, which is empty unless the step asks for one, and by agent.
    stretches: FxHashMap<Text, BTreeMap<usize, Vec<Stretch>>>,
    /// The value of each stretch that hasn't ended.
    open: FxHashMap<usize, Text>,
}

struct Trigger {
    agent: usize,
    at: Place,
    /// The id that `its NAME` gives.
    partner: Text,
    wanted: Text,
}

#[derive(Clone, Copy)]
struct Place {
    step: i64,
    line: u64,
}

/// Where a condition turned true, and where false again.
struct Stretch {
    from: Place,
    until: Option<Place>,
}

/// How one agent failed a duty.
#[derive(Clone, Copy)]
struct Lapse {
    reason: Reason,
    at: Option<Place>,
}

/// An instance's failure: the agent at fault if it is one, and the words for it.
type Fault = (Reason, Option<Text>, String);
/// For a step and a wanted value, two agents that decide it. One may be the triggered agent.
type Deciders = FxHashMap<(i64, Text), Vec<usize>>;

/// One spelling for each number and flag.
fn canonical(text: &str) -> Text {
    match number(text).or_else(|| flag(text)) {
        Some(Value::Bool(it)) => u8::from(it).to_string().into(),
        Some(it) => it.as_i64().map_or_else(|| it.to_string(), |it| it.to_string()).into(),
        None => text.into(),
    }
}

/// Records of two agents in one step have no order. So a condition holds in a step if it turns true
/// in it, or is true at its end.
fn lapse(duty: Duty, step: i64, last_step: i64, stretches: &[Stretch]) -> Option<Lapse> {
    let is_past = |it: &Stretch| it.from.step < step && it.until.is_some_and(|it| it.step <= step);
    let ahead = &stretches[stretches.partition_point(is_past)..];
    let violated = |at| Some(Lapse { reason: Reason::Violated, at });
    let deadline = match duty {
        Duty::Never => return violated(Some(ahead.first()?.from)),
        Duty::Always => {
            let lasting = ahead.iter().find(|it| it.until.is_none_or(|it| it.step > step));
            return match lasting.filter(|it| it.from.step <= step) {
                Some(stretch) => violated(Some(stretch.until?)),
                None => violated(None),
            };
        }
        Duty::Immediately => Some(step),
        Duty::Within(steps) => Some(step.saturating_add_unsigned(steps)),
        Duty::Eventually => None,
    };
    match (ahead.first(), deadline) {
        (Some(first), _) if deadline.is_none_or(|it| first.from.step <= it) => None,
        (_, Some(deadline)) if deadline <= last_step => violated(None),
        _ => Some(Lapse { reason: Reason::Unfinished, at: None }),
    }
}

impl Ledger {
    fn note(&mut self, agent: usize, at: Place, held: Option<Text>) {
        if self.open.get(&agent) == held.as_ref() {
            return;
        }
        if let Some(former) = self.open.remove(&agent) {
            let own = self.stretches.get_mut(&former).and_then(|it| it.get_mut(&agent));
            own.and_then(|it| it.last_mut()).expect("an open stretch is kept").until = Some(at);
        }
        if let Some(value) = held {
            let own = self.stretches.entry(value.clone()).or_default().entry(agent).or_default();
            own.push(Stretch { from: at, until: None });
            self.open.insert(agent, value);
        }
    }
}

impl Judge<'_> {
    /// Takes a record that bears on a criterion, for its `Then`s about others.
    pub(super) fn note_between(&mut self, agent: usize, place: usize, is_trigger: bool) {
        let (criterion, header) = (&self.suite.criteria[place], &self.agents.headers[agent]);
        let (at, values) =
            (Place { step: header.step, line: header.line }, &self.agents.values[agent]);
        for (then, others) in &criterion.others {
            let ledger = self.between.ledgers.entry(criterion.first_duty + then).or_default();
            let atom = criterion.thens[*then].1;
            let value = || match others.equals {
                Some(_) => canonical(&values[self.suite.atoms[atom].slots[0]]),
                None => Text::default(),
            };
            ledger.note(agent, at, self.agents.truths[agent][atom].then(value));
            if is_trigger {
                let partner = match others.who {
                    Who::Its(slot) => values[slot].clone(),
                    _ => Text::default(),
                };
                let wanted = match others.equals {
                    Some(Own::Id) => header.id.clone(),
                    Some(Own::Slot(slot)) => values[slot].clone(),
                    None => Text::default(),
                };
                ledger.triggers.push(Trigger { agent, at, partner, wanted });
            }
        }
    }

    pub(super) fn judge_between(&mut self, log: &str) {
        for (place, criterion) in self.suite.criteria.iter().enumerate() {
            for (&then, others) in &criterion.others {
                let ledger = self.between.ledgers.remove(&(criterion.first_duty + then));
                let (ledger, duty) = (ledger.unwrap_or_default(), criterion.thens[then].0);
                let case = Case { judge: self, ledger: &ledger, others, duty, log };
                let failures = case.failures(then);
                Arc::make_mut(&mut self.outcomes[place].failures).extend(failures);
            }
        }
    }
}

/// One `Then`, once the log has ended.
struct Case<'a> {
    judge: &'a Judge<'a>,
    ledger: &'a Ledger,
    others: &'a Others,
    duty: Duty,
    log: &'a str,
}

impl Case<'_> {
    /// For each agent, its first violation and any earlier instance that is unfinished.
    fn failures(&self, then: usize) -> Vec<Failure> {
        let (mut failures, mut deciders) = (Vec::new(), Deciders::default());
        let mut gravest = FxHashMap::default();
        for trigger in &self.ledger.triggers {
            if gravest.get(&trigger.agent) == Some(&Reason::Violated) {
                continue;
            }
            let Some((reason, other, why)) = self.fault(trigger, &mut deciders) else { continue };
            if gravest.insert(trigger.agent, reason) == Some(reason) {
                continue;
            }
            let (header, Place { step, line }) =
                (&self.judge.agents.headers[trigger.agent], trigger.at);
            let (agent, kind) = (header.id.clone(), header.kind.clone());
            let instance = Instance { agent, kind, step, line, values: [].into() };
            let between = Some(Box::new((other, why)));
            let (decided_step, decided_line) = (step, line);
            failures.push(Failure { instance, then, reason, decided_step, decided_line, between });
        }
        failures
    }

    fn fault(&self, trigger: &Trigger, deciders: &mut Deciders) -> Option<Fault> {
        let absent = |why| Some((Reason::Violated, None, why));
        let id = match &self.others.who {
            Who::Named(id) => id,
            Who::Its(slot) if is_unset(&trigger.partner) => {
                let name = &self.judge.suite.slots[*slot].name;
                return absent(format!("its `{name}` named no agent"));
            }
            Who::Its(_) => &trigger.partner,
            Who::Some(Some(kind)) | Who::Every(Some(kind))
                if !self.judge.between.members.contains_key(kind) =>
            {
                let known = self.judge.between.members.keys().map(Text::as_str);
                let hint = suggestion(kind, known.collect::<BTreeSet<_>>());
                return absent(format!("no agent has the type `{kind}`: {hint}"));
            }
            Who::Some(kind) | Who::Every(kind) => return self.of_group(trigger, kind, deciders),
        };
        match self.judge.agents.place(id) {
            Some(other) => self.blame(other, trigger),
            None => absent(format!("the log has no agent `{id}`")),
        }
    }

    fn of_group(
        &self,
        trigger: &Trigger,
        kind: &Option<Text>,
        deciders: &mut Deciders,
    ) -> Option<Fault> {
        let members = kind.as_ref().map(|kind| &self.judge.between.members[kind]);
        let is_some = matches!(self.others.who, Who::Some(_));
        let find = || {
            let holders = self.holders(trigger).into_iter().flat_map(BTreeMap::keys).copied();
            let candidates: Box<dyn Iterator<Item = usize>> = match members {
                // Only an agent whose condition once held can decide these.
                _ if is_some || self.duty == Duty::Never => {
                    Box::new(holders.filter(|it| members.is_none_or(|all| all.contains(it))))
                }
                Some(members) => Box::new(members.iter().copied()),
                None => Box::new(0..self.judge.agents.headers.len()),
            };
            candidates.filter(|it| self.lapse(*it, trigger).is_none() == is_some).take(2).collect()
        };
        let found = deciders.entry((trigger.at.step, trigger.wanted.clone())).or_insert_with(find);
        match (found.iter().find(|it| **it != trigger.agent), is_some) {
            (Some(other), false) => self.blame(*other, trigger),
            (None, true) => {
                let reason = lapse(self.duty, trigger.at.step, self.judge.last_step, &[])?.reason;
                let group = kind.as_deref().unwrap_or("agent");
                let why = format!("for no other {group} did the `Then` hold {}", self.span(reason));
                Some((reason, None, why + &self.wanted(trigger)))
            }
            _ => None,
        }
    }

    fn holders(&self, trigger: &Trigger) -> Option<&BTreeMap<usize, Vec<Stretch>>> {
        self.ledger.stretches.get(&canonical(&trigger.wanted))
    }

    fn lapse(&self, other: usize, trigger: &Trigger) -> Option<Lapse> {
        let stretches = self.holders(trigger).and_then(|it| it.get(&other));
        lapse(self.duty, trigger.at.step, self.judge.last_step, stretches.map_or(&[], |it| it))
    }

    fn blame(&self, other: usize, trigger: &Trigger) -> Option<Fault> {
        let Lapse { reason, at } = self.lapse(other, trigger)?;
        let id = &self.judge.agents.headers[other].id;
        let what = match at.map(|it| format!("step {} ({}:{})", it.step, self.log, it.line)) {
            Some(there) if self.duty == Duty::Never => {
                format!("what must never hold did, from {there}")
            }
            Some(there) => format!("what must always hold didn't at {there}"),
            None if self.duty == Duty::Always => "the `Then` didn't hold in that step".to_owned(),
            None => format!("the `Then` didn't hold {}", self.span(reason)),
        };
        Some((reason, Some(id.clone()), format!("for agent {id} {what}{}", self.wanted(trigger))))
    }

    fn span(&self, reason: Reason) -> String {
        match self.duty {
            _ if reason == Reason::Unfinished => "before the log ended".to_owned(),
            Duty::Within(steps) => {
                format!("within {steps} step{}", ["s", ""][usize::from(steps == 1)])
            }
            Duty::Always => "from then on".to_owned(),
            _ => "in that step".to_owned(),
        }
    }

    fn wanted(&self, trigger: &Trigger) -> String {
        let words = |_| format!(", with the value `{}`", trigger.wanted);
        self.others.equals.map(words).unwrap_or_default()
    }
}
