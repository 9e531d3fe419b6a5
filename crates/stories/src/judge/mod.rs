//! Judges every scenario for every agent, in one pass over a log.
//!
//! A record costs two look-ups unless it changes a belief that a scenario reads. Then only the
//! conditions on that belief are tested, and only scenarios whose conditions changed are stepped.

mod agents;
mod between;
mod census;
mod order;
mod outcome;
mod progress;
mod spelling;

use std::ops::ControlFlow;
use std::path::Path;

use playproof_core::expr::{Context, World};
use playproof_monitor::Truth;
use playproof_traces::{Lines, Marks, refuse_total};

use crate::Result;
use crate::log::{self, Event, Options, Reading, Record, Sink};
use crate::spec::test::{Test, typed};
use crate::spec::{Condition, GOAL, PLAN, Suite, TYPE};
use agents::Agents;
use between::Between;
pub use census::{Census, Counts};
use order::Order;
pub use outcome::{Blocked, Failure, Instance, Judged, Outcome};

impl Suite {
    /// Reads a file, or standard input for `-`, and judges it.
    pub fn judge(&self, path: &Path, options: &Options) -> Result<Judged> {
        let mut judge = Judge::new(self, options);
        let reading = log::read(path, options, &mut judge)?;
        judge.finish(reading, &path.display().to_string())
    }

    /// Judges a log that isn't a file.
    pub fn judge_lines(&self, lines: Lines, options: &Options) -> Result<Judged> {
        let (mut judge, name) = (Judge::new(self, options), lines.name().to_owned());
        let reading = log::read_lines(lines, options, &mut judge)?;
        judge.finish(reading, &name)
    }
}

struct Judge<'a> {
    suite: &'a Suite,
    agents: Agents,
    between: Between,
    census: Census,
    outcomes: Vec<Outcome>,
    /// The atoms that the current record may have changed.
    touched: Vec<usize>,
    /// The criteria that it concerns, and for each criterion whether it is among them.
    concerned: Vec<usize>,
    marks: Vec<Mark>,
    last_step: i64,
    order: Order,
    decimals: Marks,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    #[default]
    Untouched,
    Changed,
    Fired,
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
            self.change_type(agent, record)?;
        }
        if self.agents.headers[agent].step != record.step {
            self.end_step(agent, record);
        }
        self.agents.headers[agent].line = record.line;
        for event in record.events {
            self.take(agent, event, record)?;
        }
        if !(self.touched.is_empty() && self.concerned.is_empty()) {
            self.order.check(agent, record)?;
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
    fn new(suite: &'a Suite, options: &Options) -> Self {
        Self {
            suite,
            agents: Agents::new(suite),
            between: Between::default(),
            census: Census::new(suite),
            outcomes: suite.criteria.iter().map(Outcome::new).collect(),
            touched: Vec::new(),
            concerned: Vec::new(),
            marks: vec![Mark::Untouched; suite.criteria.len()],
            last_step: i64::MIN,
            order: Order::default(),
            decimals: Marks::new(options.table.decimal, None),
        }
    }

    #[cold]
    fn welcome(&mut self, record: &Record) -> Result<usize> {
        refuse_total(record.agent)?;
        self.last_step = self.last_step.max(record.step);
        (0..self.marks.len()).for_each(|criterion| self.mark(criterion, Mark::Changed));
        self.agents.add(record.agent, record.step)
    }

    #[cold]
    fn change_type(&mut self, agent: usize, record: &Record) -> Result<()> {
        let header = &mut self.agents.headers[agent];
        if !header.kind.is_empty() {
            self.order.change_type(agent, header, record)?;
        }
        header.kind = record.kind.into();
        if self.suite.criteria.iter().any(|it| !it.others.is_empty()) {
            self.between.members.entry(header.kind.clone()).or_default().insert(agent);
        }
        self.set(agent, TYPE, record.kind, record)
    }

    #[inline]
    fn end_step(&mut self, agent: usize, record: &Record) {
        let (step, quiet_until) =
            (self.agents.headers[agent].step, self.agents.headers[agent].quiet_until);
        if record.step < step {
            self.order.go_back(agent, step, record);
        }
        if record.step > quiet_until || quiet_until == i64::MIN {
            self.end_duties(agent, Some(record.step));
        }
        let header = &mut self.agents.headers[agent];
        (header.step, header.ordinal) = (record.step, header.ordinal + 1);
        self.last_step = self.last_step.max(record.step);
    }

    #[inline]
    fn take(&mut self, agent: usize, event: &Event, record: &Record) -> Result<()> {
        match *event {
            Event::Believes(name, value) => {
                if let Some(slot) = self.census.beliefs.count(name) {
                    match slot {
                        GOAL => _ = self.census.goals.count(value),
                        PLAN => _ = self.census.plans.count(value),
                        _ => {}
                    }
                    self.set(agent, slot, value, record)?;
                }
            }
            Event::Saw(percept) => {
                let Some(place) = self.census.percepts.count(percept) else { return Ok(()) };
                for at in 0..self.census.watchers[place].len() {
                    self.mark(self.census.watchers[place][at], Mark::Fired);
                }
            }
            Event::Will(goal, plan) => {
                self.census.goals.count(goal);
                self.census.plans.count(plan);
                self.set(agent, GOAL, goal, record)?;
                self.set(agent, PLAN, plan, record)?;
            }
            Event::Thinks(..) => {}
        }
        Ok(())
    }

    fn set(&mut self, agent: usize, place: usize, text: &str, record: &Record) -> Result<()> {
        let slot = &self.suite.slots[place];
        let value = &mut self.agents.values[agent][place];
        if slot.atoms.is_empty() || value == text {
            return Ok(());
        }
        let text = match slot.uses.number || slot.uses.flag {
            true => &*spelling::plain(text, slot, record, &mut self.decimals)?,
            false => text,
        };
        *value = text.into();
        self.census.values[place].note(text);
        for &(column, wanted) in &slot.columns {
            self.agents.rows[agent][column] = typed(text, wanted);
        }
        self.touched.extend(&slot.atoms);
        Ok(())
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
            let held = std::mem::replace(&mut self.agents.truths[agent][place], holds);
            // There it is the value that counts.
            if held == holds && !matches!(atom.condition, Condition::Test(Test::Known)) {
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

    fn finish(mut self, mut reading: Reading, log: &str) -> Result<Judged> {
        self.decimals.finish().map_err(|error| error.in_file(log))?;
        (0..self.agents.headers.len()).for_each(|agent| self.end_agent(agent));
        self.judge_between(log);
        self.outcomes.iter_mut().for_each(Outcome::put_in_order);
        reading.warnings.extend(self.order.warnings(log));
        Ok(Judged {
            outcomes: self.outcomes,
            census: self.census,
            agents: self.agents.headers.len(),
            steps: self.agents.headers.iter().map(|header| header.ordinal + 1).sum(),
            reading,
        })
    }
}
