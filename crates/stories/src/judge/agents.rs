//! What is kept for each agent: only what some scenario reads.

use std::ops::{Index, IndexMut};

use playproof_core::expr::{Context, Memory, World};
use playproof_input::Diagnostic;
use playproof_monitor::{Obligation, Truth};
use playproof_protocol::{Text, Value};
use rustc_hash::FxHashMap;

use super::progress::Progress;
use crate::Result;
use crate::spec::{Condition, Suite};

const MOST_BYTES: usize = 4 << 30;

/// What every record of an agent touches.
pub(super) struct Header {
    pub id: Text,
    pub kind: Text,
    pub step: i64,
    /// How many steps it had before this one.
    pub ordinal: u64,
    /// Its latest record.
    pub line: u64,
    /// No obligation needs to hear of a step's end until the next is past this.
    pub quiet_until: i64,
}

/// One row of the same width for each agent.
pub(super) struct PerAgent<T> {
    first: Vec<T>,
    cells: Vec<T>,
}

pub(super) struct Agents {
    places: FxHashMap<Text, usize>,
    /// Records come in runs from one agent.
    latest: usize,
    pub headers: Vec<Header>,
    /// By slot.
    pub values: PerAgent<Text>,
    /// By column.
    pub rows: PerAgent<Value>,
    /// By atom.
    pub truths: PerAgent<bool>,
    /// By criterion.
    pub progress: PerAgent<Progress>,
    /// By `Then`, each with its trigger's line.
    pub obligations: PerAgent<Obligation<u64>>,
    /// Empty unless an expression looks back.
    pub memories: Vec<Memory>,
    first_memory: Memory,
    most: usize,
}

impl Agents {
    pub fn new(suite: &Suite) -> Self {
        const BYTES_PER_TRACKER: usize = 160;
        let first_memory = Memory::new(suite.trackers.clone());
        let before_any_record = Context::new(World::default(), &first_memory);
        let truths = suite.atoms.iter().map(|atom| match &atom.condition {
            Condition::Test(_) => false,
            Condition::Expression(expr, _) => expr.truth(&before_any_record) == Truth::True,
        });
        let truths = PerAgent { first: truths.collect(), cells: Vec::new() };
        let (values, rows) = (PerAgent::new(suite.slots.len()), PerAgent::new(suite.columns));
        let (progress, obligations) =
            (PerAgent::new(suite.criteria.len()), PerAgent::new(suite.duties));
        let bytes =
            [values.bytes(), rows.bytes(), truths.bytes(), progress.bytes(), obligations.bytes()];
        let fixed = 2 * size_of::<Header>() + suite.trackers.len() * BYTES_PER_TRACKER;
        Self {
            places: FxHashMap::default(),
            latest: 0,
            headers: Vec::new(),
            values,
            rows,
            truths,
            progress,
            obligations,
            memories: Vec::new(),
            first_memory,
            most: MOST_BYTES / (fixed + bytes.iter().sum::<usize>()),
        }
    }

    #[inline]
    pub fn find(&mut self, id: &str) -> Option<usize> {
        if self.headers.get(self.latest)?.id != id {
            self.latest = *self.places.get(id)?;
        }
        Some(self.latest)
    }

    pub fn place(&self, id: &str) -> Option<usize> {
        self.places.get(id).copied()
    }

    pub fn add(&mut self, id: &str, step: i64) -> Result<usize> {
        if self.headers.len() == self.most {
            let (most, limit) = (self.most, MOST_BYTES >> 30);
            let cause = format!("more than {most} agents would pass the limit of {limit} GiB");
            return Err(
                Diagnostic::error(cause).help("check fewer scenarios at once, with `--tags`")
            );
        }
        let (id, kind) = (Text::from(id), Text::default());
        self.latest = self.headers.len();
        self.places.insert(id.clone(), self.latest);
        self.headers.push(Header { id, kind, step, ordinal: 0, line: 0, quiet_until: i64::MAX });
        self.values.add();
        self.rows.add();
        self.truths.add();
        self.progress.add();
        self.obligations.add();
        if !self.first_memory.is_empty() {
            self.memories.push(self.first_memory.clone());
        }
        Ok(self.latest)
    }

    pub fn memory(&self, agent: usize) -> &Memory {
        self.memories.get(agent).unwrap_or(&self.first_memory)
    }
}

impl<T: Clone + Default> PerAgent<T> {
    fn new(width: usize) -> Self {
        Self { first: vec![T::default(); width], cells: Vec::new() }
    }

    fn add(&mut self) {
        self.cells.extend_from_slice(&self.first);
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.first[..])
    }
}

impl<T> Index<usize> for PerAgent<T> {
    type Output = [T];

    #[inline]
    fn index(&self, agent: usize) -> &[T] {
        &self.cells[agent * self.first.len()..][..self.first.len()]
    }
}

impl<T> IndexMut<usize> for PerAgent<T> {
    #[inline]
    fn index_mut(&mut self, agent: usize) -> &mut [T] {
        &mut self.cells[agent * self.first.len()..][..self.first.len()]
    }
}
