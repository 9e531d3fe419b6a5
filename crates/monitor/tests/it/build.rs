//! Short ways to write formulas and traces.

use playproof_monitor::{Bounds, Formula, Judgement, Monitor, Truth};

use super::naive::Step;

pub const P: Formula = Formula::Atom(0);
pub const Q: Formula = Formula::Atom(1);
pub const R: Formula = Formula::Atom(2);
pub const ALL: Bounds = Bounds::NONE;

macro_rules! builders {
    ($($name:ident => $variant:ident $([$bounds:ident])? ($($operand:ident),+)),+ $(,)?) => {$(
        pub fn $name($($bounds: Bounds,)? $($operand: Formula),+) -> Formula {
            Formula::$variant($($bounds,)? $(Box::new($operand)),+)
        }
    )+};
}

builders! {
    not => Not(p), and => And(p, q), or => Or(p, q), implies => Implies(p, q),
    next => Next(p), weak_next => WeakNext(p), previously => Previously(p),
    always => Always[bounds](p), eventually => Eventually[bounds](p),
    historically => Historically[bounds](p), once => Once[bounds](p),
    until => Until[bounds](p, q), since => Since[bounds](p, q),
    weak_until => WeakUntil(p, q), release => Release(p, q), strong_release => StrongRelease(p, q),
}

pub fn steps(from: u64, to: u64) -> Bounds {
    Bounds::Steps { from, to: Some(to) }
}

pub fn nanos(from: u64, to: u64) -> Bounds {
    Bounds::Nanos { from, to: Some(to) }
}

/// `always (P implies then)`.
pub fn whenever_p(then: Formula) -> Formula {
    always(ALL, implies(P, then))
}

/// One string an atom and one character a step: `1`, `0` or `?`. Steps are a nanosecond apart.
pub fn trace(rows: &[&str]) -> Vec<Step> {
    let truth = |cell: u8| Truth::from((cell != b'?').then_some(cell == b'1'));
    let step = |i: usize| Step {
        nanos: i as i64,
        atoms: rows.iter().map(|row| truth(row.as_bytes()[i])).collect(),
    };
    (0..rows[0].len()).map(step).collect()
}

/// Runs the monitor, with each step's number as its evidence.
pub fn run(formula: &Formula, trace: &[Step]) -> Judgement<u64> {
    let mut monitor = Monitor::new(formula).unwrap();
    for (number, step) in (0..).zip(trace) {
        monitor.step(step.nanos, &step.atoms, || number);
    }
    monitor.finish()
}
