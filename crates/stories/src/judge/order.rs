//! Signs that an agent's records are out of order, or aren't all of one agent.

use playproof_input::Diagnostic;
use playproof_protocol::Text;
use rustc_hash::FxHashMap;

use super::agents::Header;
use crate::Result;
use crate::log::Record;

#[derive(Default)]
pub(super) struct Order {
    /// The highest step so far of each agent that went backwards.
    peaks: FxHashMap<usize, i64>,
    /// The latest step, by its ordinal, in the middle of which an agent turned into a type.
    turns: FxHashMap<(usize, Text), u64>,
    backwards: Oddity,
    retyped: Oddity,
}

/// Something that is reported once, with how often it happened.
#[derive(Default)]
struct Oddity {
    count: u64,
    first: Option<(u64, String)>,
}

impl Order {
    #[cold]
    pub fn go_back(&mut self, agent: usize, from: i64, record: &Record) {
        let peak = self.peaks.entry(agent).or_insert(from);
        *peak = from.max(*peak);
        self.backwards.note(record.line, || backwards(record, from));
    }

    /// For a record that bears on a scenario, whose verdict would hang on the order.
    #[inline]
    pub fn check(&self, agent: usize, record: &Record) -> Result<()> {
        if self.peaks.is_empty() {
            return Ok(());
        }
        match self.peaks.get(&agent).filter(|peak| record.step < **peak) {
            None => Ok(()),
            Some(peak) => Err(Diagnostic::error(backwards(record, *peak)).help(
                "sort the log by step; if it holds several runs, give each a file of its own",
            )),
        }
    }

    /// An agent may change its type, but two types in step after step are two agents.
    #[cold]
    pub fn change_type(&mut self, agent: usize, before: &Header, record: &Record) -> Result<()> {
        let (Record { agent: id, kind, .. }, former) = (record, &before.kind);
        if before.step == record.step
            && let Some(last) = self.turns.insert((agent, (*kind).into()), before.ordinal)
            && last + 1 == before.ordinal
        {
            let cause = format!("agent {id} is both {former} and {kind} in step after step");
            return Err(Diagnostic::error(cause).help("give each agent an id of its own"));
        }
        self.retyped.note(record.line, || format!("agent {id} turns from {former} into {kind}"));
        Ok(())
    }

    pub fn warnings(self, log: &str) -> impl Iterator<Item = Diagnostic> {
        let order = "no scenario depends on these records";
        let ids =
            "agents are told apart by their id alone; if the fields are misread, pass `--pattern`";
        [self.backwards.warning(log, order), self.retyped.warning(log, ids)].into_iter().flatten()
    }
}

fn backwards(Record { agent, step, .. }: &Record, from: i64) -> String {
    format!("agent {agent} goes backwards from step {from} to {step}")
}

impl Oddity {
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
