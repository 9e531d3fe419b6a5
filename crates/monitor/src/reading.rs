//! A two-valued monitor of one clause, under one assumption about missing values.

use crate::Witness;
use crate::circuit::{Circuit, Wire};
use crate::instances::Instances;
use crate::machine::Machine;
use crate::program::{Program, Slot};
use crate::response::Response;
use crate::span::Moment;
use crate::sweep::Sweep;
use crate::table::Table;
use crate::tally::Tally;

/// How far a circuit may grow beyond twice its needed size before it is swept.
const SLACK: usize = 256;

/// What is owed for the steps so far.
#[derive(Clone, Debug)]
enum Ledger<E> {
    Instances(Instances<E>),
    Response(Response<E>),
}

#[derive(Clone, Debug)]
pub(crate) struct Reading<E> {
    pub machine: Machine,
    ledger: Ledger<E>,
    tallies: Vec<Tally>,
    sweep_at: usize,
    /// How many gates survived the last sweep, and the last one that merged.
    survivors: usize,
    merged_survivors: usize,
}

impl<E> Reading<E> {
    pub fn new(program: &mut Program, body: Slot, guards: &[Slot]) -> Self {
        let ledger = Response::of(program, body)
            .map_or_else(|| Ledger::Instances(Instances::new(body)), Ledger::Response);
        let needed = program.needed_by(ledger.roots().into_iter().chain(guards.iter().copied()));
        Self {
            machine: Machine::new(program, &needed),
            ledger,
            tallies: guards.iter().map(|&guard| Tally::new(guard)).collect(),
            sweep_at: SLACK,
            survivors: 0,
            merged_survivors: 0,
        }
    }

    /// The slots that decide whether the body holds.
    pub fn roots(&self) -> [Slot; 2] {
        self.ledger.roots()
    }

    /// The table that [`step_by_table`](Self::step_by_table) needs, if there can be one.
    pub fn table(&self, program: &Program) -> Option<Table> {
        let (Ledger::Response(response), [] | [_]) = (&self.ledger, self.tallies.as_slice()) else {
            return None;
        };
        let guard = self.tallies.first().map_or(response.answer, |tally| tally.slot);
        Table::of(program, [response.excused, response.answer, guard])
    }

    /// A faster [`step`](Self::step) for a step that counts, from a row of the table.
    #[inline(always)]
    pub fn step_by_table(&mut self, moment: Moment, [excused, answered, guard]: [bool; 3]) -> bool {
        if let Some(tally) = self.tallies.first_mut() {
            tally.add(guard);
        }
        match &mut self.ledger {
            Ledger::Response(response) => response.step(moment, !excused, answered),
            Ledger::Instances(_) => unreachable!("only a response has a table"),
        }
    }

    /// Takes the step whose atoms are loaded. The body has to hold at it if it `counts`.
    /// Says whether the step was noted as one to report.
    #[inline(always)]
    pub fn step(&mut self, moment: Moment, counts: bool) -> bool {
        self.machine.step(moment);
        let Machine { circuit, values, .. } = &mut self.machine;
        let mut size = circuit.len();
        for tally in &mut self.tallies {
            tally.step(circuit, if counts { values[tally.slot] } else { Wire::FALSE });
            size += tally.undecided();
        }
        let noted = match &mut self.ledger {
            Ledger::Instances(instances) => {
                let body = if counts { values[instances.body] } else { Wire::TRUE };
                instances.step(circuit, moment.step, body)
            }
            Ledger::Response(response) => {
                let asked = counts & (values[response.excused] == Wire::FALSE);
                response.step(moment, asked, values[response.answer] == Wire::TRUE)
            }
        };
        if size > self.sweep_at {
            self.sweep();
        }
        noted
    }

    /// Stores evidence for the step just noted, unless a sweep has found it to be a repeat.
    #[inline]
    pub fn attach(&mut self, step: u64, evidence: impl FnOnce() -> Option<E>) {
        let newest = match &mut self.ledger {
            Ledger::Instances(instances) => instances.newest(),
            Ledger::Response(response) => response.newest(),
        };
        if let Some(witness) = newest.filter(|witness| witness.step == step) {
            witness.evidence = evidence();
        }
    }

    /// Whether the body is certainly false at some step.
    #[inline]
    pub fn failed(&self) -> bool {
        match &self.ledger {
            Ledger::Instances(instances) => instances.failed(),
            Ledger::Response(response) => response.failed(),
        }
    }

    /// Whether the first step at which the body is false is certain too.
    pub fn failure_is_placed(&self) -> bool {
        match &self.ledger {
            Ledger::Instances(instances) => instances.oldest_failed(&self.machine.circuit),
            Ledger::Response(response) => response.failed(),
        }
    }

    /// The steps that may turn out to be the first at which the body is false, in order.
    pub fn suspects(&self) -> impl Iterator<Item = u64> {
        let (instances, requests) = match &self.ledger {
            Ledger::Instances(instances) => (Some(instances.witnesses()), None),
            Ledger::Response(response) => (None, Some(response.witnesses())),
        };
        instances.into_iter().flatten().chain(requests.into_iter().flatten()).map(|w| w.step)
    }

    pub fn owes_nothing(&self) -> bool {
        self.suspects().next().is_none()
    }

    /// For each guard, at how many steps it is known to hold.
    pub fn guard_counts(&self) -> impl Iterator<Item = u64> {
        self.tallies.iter().map(|tally| tally.held(&self.machine.circuit))
    }

    pub fn guards_are_decided(&self) -> bool {
        self.tallies.iter().all(|tally| tally.undecided() == 0)
    }

    /// After [`Circuit::end`], the first step at which the body is false.
    pub fn first_false(self) -> Option<Witness<E>> {
        match self.ledger {
            Ledger::Instances(instances) => instances.first_false(&self.machine.circuit),
            Ledger::Response(response) => response.first_unanswered(),
        }
    }

    #[cold]
    fn sweep(&mut self) {
        // Merging is dear, so it waits until dropping unread gates has stopped being enough.
        let merge = self.survivors > 2 * self.merged_survivors + SLACK / 8;
        let old = std::mem::replace(&mut self.machine.circuit, Circuit::new());
        let mut sweep = Sweep::new(&old, merge);
        if let Ledger::Instances(instances) = &mut self.ledger {
            instances.carry(&mut sweep);
        }
        self.tallies.iter_mut().for_each(|tally| tally.carry(&mut sweep));
        self.machine.carry(&mut sweep);
        let (mut circuit, carried) = sweep.finish();
        if let Ledger::Instances(instances) = &mut self.ledger {
            instances.rejoin(&mut circuit);
        }
        self.survivors = circuit.len();
        if merge {
            self.merged_survivors = self.survivors;
        }
        let undecided: usize = self.tallies.iter().map(Tally::undecided).sum();
        let least_work = carried / 2 + self.machine.values.len();
        self.sweep_at = 2 * (self.survivors + undecided) + least_work + SLACK;
        self.machine.circuit = circuit;
    }
}

impl<E> Ledger<E> {
    fn roots(&self) -> [Slot; 2] {
        match self {
            Self::Instances(instances) => [instances.body; 2],
            Self::Response(response) => [response.excused, response.answer],
        }
    }
}
