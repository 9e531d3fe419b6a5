//! One conjunct of a property: a body that has to hold at each step of a span.
//!
//! With negation only on atoms, a formula is true in Kleene's logic exactly if it holds when every
//! missing value is taken against it, and false exactly if it fails when every one is taken in its
//! favour. So two two-valued readings give the verdict, and they are one until a value is missing.

use crate::evidence::Evidence;
use crate::gaps::Gaps;
use crate::program::{Program, Slot, Tense};
use crate::reading::Reading;
use crate::span::{Moment, Span};
use crate::table::Table;
use crate::{Formula, Judgement, Truth, Verdict, Witness};

/// The reading that takes missing values against the clause.
#[derive(Clone, Debug)]
struct Doubt<E> {
    reading: Reading<E>,
    gaps: Gaps<E>,
}

#[derive(Clone, Debug)]
pub(crate) struct Clause<E> {
    span: Span,
    is_always: bool,
    /// Whether it is an `always` whose body has a trigger.
    has_trigger: bool,
    /// The largest parts of the body that look at one step only.
    conditions: Vec<Slot>,
    /// The usual case: every step counts, and so far nothing is missing or certain.
    table: Option<Table>,
    /// The reading that takes missing values in the clause's favour.
    hope: Reading<E>,
    doubt: Option<Box<Doubt<E>>>,
    /// The step at which the clause became certain to fail, or to hold.
    certain: Option<Witness<E>>,
    settled: bool,
}

impl<E: Clone> Clause<E> {
    pub fn new(formula: &Formula) -> Self {
        let (span, body, is_always) = match formula {
            Formula::Always(bounds, body) => (Span::new(*bounds), &**body, true),
            _ => (Span::FIRST_STEP, formula, false),
        };
        let mut program = Program::default();
        let slot = program.formula(body);
        let trigger = body.trigger().filter(|_| is_always).map(|it| program.formula(&it));
        let hope = Reading::new(&mut program, slot, trigger.as_slice());
        Self {
            span,
            is_always,
            has_trigger: trigger.is_some(),
            conditions: conditions(&program, hope.roots()),
            table: hope.table(&program).filter(|_| span == Span::ALL),
            hope,
            doubt: None,
            certain: None,
            settled: false,
        }
    }

    /// `is_last` says that no other clause will want the evidence.
    #[inline(always)]
    pub fn step<F: FnOnce() -> E>(
        &mut self,
        moment: Moment,
        atoms: &[Truth],
        evidence: &mut Evidence<E, F>,
        is_last: bool,
    ) {
        let noted = match self.table.as_ref().and_then(|table| table.look_up(atoms)) {
            Some(row) => {
                let noted = self.hope.step_by_table(moment, row);
                if self.hope.failed() {
                    self.review(moment.step, evidence);
                }
                noted
            }
            None => !self.settled && self.step_by_machine(moment, atoms, evidence),
        };
        if noted && self.is_always {
            self.hope
                .attach(moment.step, || if is_last { evidence.give() } else { evidence.copy() });
        }
    }

    #[inline]
    pub fn violated(&self) -> bool {
        self.hope.failed()
    }

    #[inline]
    pub fn settled(&self) -> bool {
        self.settled
    }

    /// At how many steps the trigger is known to hold.
    pub fn triggers(&self) -> u64 {
        self.strictest().guard_counts().next().unwrap_or(0)
    }

    /// Judges the clause on a trace that ended at step `last`.
    pub fn finish(mut self, last: u64) -> Judgement<E> {
        let violated = self.violated();
        self.hope.machine.circuit.end();
        if let Some(doubt) = &mut self.doubt {
            doubt.reading.machine.circuit.end();
        }
        let triggers = self.triggers();
        let end = self.certain.unwrap_or(Witness { step: last, evidence: None });
        let unknown = self.doubt.and_then(|doubt| {
            let Doubt { reading, gaps } = *doubt;
            reading.first_false().map(|instance| gaps.nearest(instance.step))
        });
        let (verdict, at, decided) = match (self.hope.first_false(), unknown) {
            (Some(instance), _) => {
                let verdict = if violated { Verdict::Violated } else { Verdict::Unfinished };
                (verdict, Some(if self.is_always { instance } else { end.clone() }), Some(end))
            }
            (None, Some(gap)) => (Verdict::MissingValue, gap, None),
            _ if self.has_trigger && triggers == 0 => (Verdict::NoTrigger, Some(end), None),
            _ => (Verdict::Pass, Some(end), None),
        };
        Judgement { verdict, at, decided, triggers }
    }

    fn strictest(&self) -> &Reading<E> {
        self.doubt.as_ref().map_or(&self.hope, |doubt| &doubt.reading)
    }

    /// Says whether the step was noted as one to report.
    #[inline(never)]
    fn step_by_machine<F: FnOnce() -> E>(
        &mut self,
        moment: Moment,
        atoms: &[Truth],
        evidence: &mut Evidence<E, F>,
    ) -> bool {
        let distance = self.span.place(moment);
        let counts = self.span.contains(distance);
        let missing = self.hope.machine.load(atoms, true);
        if missing && self.doubt.is_none() {
            self.start_doubting();
        }
        let noted = if self.doubt.is_some() {
            self.step_both(moment, counts, atoms, missing, evidence)
        } else {
            self.hope.step(moment, counts)
        };
        if self.hope.failed() || self.span.is_over_after(distance) {
            self.review(moment.step, evidence);
        }
        noted
    }

    #[cold]
    fn start_doubting(&mut self) {
        self.table = None;
        self.doubt = Some(Box::new(Doubt { reading: self.hope.clone(), gaps: Gaps::new() }));
    }

    #[inline(never)]
    fn step_both<F: FnOnce() -> E>(
        &mut self,
        moment: Moment,
        counts: bool,
        atoms: &[Truth],
        missing: bool,
        evidence: &mut Evidence<E, F>,
    ) -> bool {
        let noted = self.hope.step(moment, counts);
        if let Some(Doubt { reading, gaps }) = self.doubt.as_deref_mut() {
            let may_matter = missing && !reading.failure_is_placed();
            reading.machine.load(atoms, false);
            reading.step(moment, counts);
            let differs =
                |&slot: &Slot| reading.machine.values[slot] != self.hope.machine.values[slot];
            if may_matter && self.conditions.iter().any(differs) {
                gaps.note(
                    Witness { step: moment.step, evidence: evidence.copy() },
                    reading.suspects(),
                );
            }
        }
        noted
    }

    /// Looks for certainty, once the clause has failed or no more steps count.
    #[inline(never)]
    fn review<F: FnOnce() -> E>(&mut self, step: u64, evidence: &mut Evidence<E, F>) {
        self.table = None;
        let (violated, strictest) = (self.violated(), self.strictest());
        let holds = strictest.owes_nothing();
        self.settled = if violated {
            self.hope.failure_is_placed()
        } else {
            let is_unknown = self.hope.owes_nothing() && strictest.failure_is_placed();
            (holds || is_unknown) && strictest.guards_are_decided()
        };
        if (violated || holds) && self.certain.is_none() {
            self.certain = Some(Witness { step, evidence: evidence.copy() });
        }
    }
}

fn conditions(program: &Program, roots: [Slot; 2]) -> Vec<Slot> {
    let needed = program.needed_by(roots);
    let is_present = |slot: &Slot| program.tenses[*slot] == Tense::Present;
    let temporal = (0..needed.len()).filter(|slot| needed[*slot] && !is_present(slot));
    temporal.flat_map(|slot| program.ops[slot].operands()).chain(roots).filter(is_present).collect()
}
