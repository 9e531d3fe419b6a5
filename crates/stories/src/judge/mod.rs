//! Judges every scenario for every agent, in one pass over a log.
//!
//! A record costs two look-ups unless it changes a belief that a scenario reads. Then only the
//! conditions on that belief are tested, and only scenarios whose conditions changed are stepped.

mod agents;
mod census;
mod outcome;
mod progress;

use std::ops::ControlFlow;
use std::path::Path;

use playproof_core::expr::{Context, World};
use playproof_input::Diagnostic;
use playproof_monitor::Truth;
use playproof_traces::Lines;

use crate::Result;
use crate::log::{self, Event, Options, Reading, Record, Sink};
use crate::spec::test::typed;
use crate::spec::{Condition, GOAL, PLAN, Suite, TYPE};
use agents::Agents;
pub use census::{Census, Counts};
pub use outcome::{Blocked, Failure, Instance, Judged, Outcome};

impl Suite {
    /// Reads a file, or standard input for `-`, and judges it.
    pub fn judge(&self, path: &Path, options: &Options) -> Result<Judged> {
        let mut judge = Judge::new(self);
        let reading = log::read(path, options, &mut judge)?;
        Ok(judge.finish(reading, &path.display().to_string()))
    }

    /// Judges a log that isn't a file.
    pub fn judge_lines(&self, lines: Lines, options: &Options) -> Result<Judged> {
        let (mut judge, name) = (Judge::new(self), lines.name().to_owned());
        let reading = log::read_lines(lines, options, &mut judge)?;
        Ok(judge.finish(reading, &name))
    }
}

struct Judge<'a> {
    suite: &'a Suite,
    agents: Agents,
    census: Census,
    outcomes: Vec<Outcome>,
    /// The atoms that the current record may have changed.
    touched: Vec<usize>,
    /// The criteria that it concerns, and for each criterion whether it is among them.
    concerned: Vec<usize>,
    marks: Vec<Mark>,
    last_step: i64,
    backwards: Oddity,
    retyped: Oddity,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    #[default]
    Untouched,
    Changed,
    Fired,
}

/// Something that is reported once, with how often it happened.
#[derive(Default)]
struct Oddity {
    count: u64,
    first: Option<(u64, String)>,
}

impl Oddity {
    #[cold]
    fn note(&mut self, line: u64, account: impl FnOnce() -> String) {
        self.count += 1;
        self.first.get_or_insert_with(|| (line, account()));
    }

    fn warning(self, log: &str, help: &str) -> Option<Diagnostic> {
        let (line, account) = self.first?;
        let more =
            if self.count > 1 { format!(" (the first of {})", self.count) } else { String::new() };
        Some(Diagnostic::warning(account + &more).in_file(log).at_line(line).help(help))
    }
}

impl Sink for Judge<'_> {
    fn reads(&self, belief: &str) -> bool {
        self.suite.slots.iter().any(|slot| slot.name == belief)
    }

    #[inline]
    fn record(&mut self, record: &Record) -> Result<ControlFlow<()>> {
        let agent = match self.agents.find(record.agent) {
            Some(agent) => agent,
            None => self.welcome(record)?,
        };
        let header = &mut self.agents.headers[agent];
        let ordinal_before = header.ordinal;
        if header.kind != record.kind && !record.kind.is_empty() {
            self.change_type(agent, record);
        }
        if self.agents.headers[agent].step != record.step {
            self.end_step(agent, record);
        }
        self.agents.headers[agent].line = record.line;
        for event in record.events {
            self.take(agent, event);
        }
        if !self.agents.memories.is_empty() {
            self.advance_memory(agent);
        }
        if !self.touched.is_empty() {
            self.test_touched(agent);
        }
        while let Some(criterion) = self.concerned.pop() {
            let fired = std::mem::take(&mut self.marks[criterion]) == Mark::Fired;
            self.step_criterion(agent, criterion, fired, ordinal_before);
        }
        Ok(ControlFlow::Continue(()))
    }
}

impl<'a> Judge<'a> {
    fn new(suite: &'a Suite) -> Self {
        Self {
            suite,
            agents: Agents::new(suite),
            census: Census::new(suite),
            outcomes: suite.criteria.iter().map(Outcome::new).collect(),
            touched: Vec::new(),
            concerned: Vec::new(),
            marks: vec![Mark::Untouched; suite.criteria.len()],
            last_step: i64::MIN,
            backwards: Oddity::default(),
            retyped: Oddity::default(),
        }
    }

    #[cold]
    fn welcome(&mut self, record: &Record) -> Result<usize> {
        self.last_step = self.last_step.max(record.step);
        (0..self.marks.len()).for_each(|criterion| self.mark(criterion, Mark::Changed));
        self.agents.add(record.agent, record.step)
    }

    #[cold]
    fn change_type(&mut self, agent: usize, record: &Record) {
        let before = std::mem::replace(&mut self.agents.headers[agent].kind, record.kind.into());
        if !before.is_empty() {
            let Record { agent, kind, .. } = record;
            self.retyped
                .note(record.line, || format!("agent {agent} turns from {before} into {kind}"));
        }
        self.set(agent, TYPE, record.kind);
    }

    #[inline]
    fn end_step(&mut self, agent: usize, record: &Record) {
        let (step, quiet_until) =
            (self.agents.headers[agent].step, self.agents.headers[agent].quiet_until);
        if record.step < step {
            let Record { agent, step: next, .. } = record;
            self.backwards.note(record.line, || {
                format!("agent {agent} goes backwards from step {step} to {next}")
            });
        }
        if record.step > quiet_until || quiet_until == i64::MIN {
            self.end_duties(agent, Some(record.step));
        }
        let header = &mut self.agents.headers[agent];
        (header.step, header.ordinal) = (record.step, header.ordinal + 1);
        self.last_step = self.last_step.max(record.step);
    }

    #[inline]
    fn take(&mut self, agent: usize, event: &Event) {
        match *event {
            Event::Believes(name, value) => {
                if let Some(slot) = self.census.beliefs.count(name) {
                    match slot {
                        GOAL => _ = self.census.goals.count(value),
                        PLAN => _ = self.census.plans.count(value),
                        _ => {}
                    }
                    self.set(agent, slot, value);
                }
            }
            Event::Saw(percept) => {
                let Some(place) = self.census.percepts.count(percept) else { return };
                for at in 0..self.census.watchers[place].len() {
                    self.mark(self.census.watchers[place][at], Mark::Fired);
                }
            }
            Event::Will(goal, plan) => {
                self.census.goals.count(goal);
                self.census.plans.count(plan);
                self.set(agent, GOAL, goal);
                self.set(agent, PLAN, plan);
            }
            Event::Thinks(..) => {}
        }
    }

    fn set(&mut self, agent: usize, place: usize, text: &str) {
        let slot = &self.suite.slots[place];
        let value = &mut self.agents.values[agent][place];
        if slot.atoms.is_empty() || value == text {
            return;
        }
        *value = text.into();
        self.census.values[place].note(text);
        for &(column, wanted) in &slot.columns {
            self.agents.rows[agent][column] = typed(text, wanted);
        }
        self.touched.extend(&slot.atoms);
    }

    /// `prev` and aggregates move at every record, so any expression may change at any.
    fn advance_memory(&mut self, agent: usize) {
        let world = World { row: &self.agents.rows[agent], ..World::default() };
        self.agents.memories[agent].advance(world);
        let atoms = self.suite.atoms.iter().enumerate();
        let expressions = atoms.filter(|(_, it)| matches!(it.condition, Condition::Expression(..)));
        self.touched.extend(expressions.map(|(place, _)| place));
    }

    fn test_touched(&mut self, agent: usize) {
        let suite = self.suite;
        while let Some(place) = self.touched.pop() {
            let atom = &suite.atoms[place];
            let holds = match &atom.condition {
                Condition::Test(test) => test.holds(&self.agents.values[agent][atom.slots[0]]),
                Condition::Expression(expr, _) => {
                    let world = World { row: &self.agents.rows[agent], ..World::default() };
                    expr.truth(&Context::new(world, self.agents.memory(agent))) == Truth::True
                }
            };
            if std::mem::replace(&mut self.agents.truths[agent][place], holds) == holds {
                continue;
            }
            self.census.ever_held[place] |= holds;
            for &criterion in &atom.criteria {
                let fires = holds && suite.criteria[criterion].when.is_atom(place);
                self.mark(criterion, if fires { Mark::Fired } else { Mark::Changed });
            }
        }
    }

    fn mark(&mut self, criterion: usize, mark: Mark) {
        if self.marks[criterion] == Mark::Untouched {
            self.concerned.push(criterion);
        }
        self.marks[criterion] = self.marks[criterion].max(mark);
    }

    fn finish(mut self, mut reading: Reading, log: &str) -> Judged {
        (0..self.agents.headers.len()).for_each(|agent| self.end_agent(agent));
        self.outcomes.iter_mut().for_each(Outcome::put_in_order);
        let order = "records are judged in the order in which they stand";
        reading.warnings.extend(self.backwards.warning(log, order));
        let ids =
            "agents are told apart by their id alone; if the fields are misread, pass `--pattern`";
        reading.warnings.extend(self.retyped.warning(log, ids));
        Judged {
            outcomes: self.outcomes,
            census: self.census,
            agents: self.agents.headers.len(),
            steps: self.agents.headers.iter().map(|header| header.ordinal + 1).sum(),
            reading,
        }
    }
}
