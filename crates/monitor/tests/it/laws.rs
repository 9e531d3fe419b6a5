//! Logical laws, which hold the monitor against itself with no evaluator in between.

use playproof_monitor::{Bounds, Formula, Truth, Verdict};

use crate::build::*;
use crate::naive::Step;
use crate::random::Random;

fn value(formula: &Formula, trace: &[Step]) -> Truth {
    match run(formula, trace).verdict {
        Verdict::Pass | Verdict::NoTrigger => Truth::True,
        Verdict::Violated | Verdict::Unfinished => Truth::False,
        Verdict::MissingValue | Verdict::EmptyTrace => Truth::Unknown,
    }
}

/// Compares both sides at a random step, for random operands and bounds.
fn holds(law: impl Fn(Bounds, &dyn Fn() -> Formula, &dyn Fn() -> Formula) -> [Formula; 2]) {
    for seed in 0..1500 {
        let mut random = Random(seed);
        let (p, q, trace) = (random.formula(2, 4), random.formula(2, 4), random.trace(10));
        let step = random.below(trace.len() as u64);
        let [left, right] = law(random.bounds(4), &|| p.clone(), &|| q.clone())
            .map(|side| eventually(steps(step, step), side));
        assert_eq!(value(&left, &trace), value(&right, &trace), "{left:?}\n{trace:?}");
    }
}

#[test]
fn each_operator_has_its_dual() {
    holds(|b, p, _| [not(always(b, p())), eventually(b, not(p()))]);
    holds(|b, p, _| [not(historically(b, p())), once(b, not(p()))]);
    holds(|_, p, _| [not(next(p())), weak_next(not(p()))]);
    holds(|_, p, q| [not(until(ALL, p(), q())), release(not(p()), not(q()))]);
    holds(|_, p, q| [not(weak_until(p(), q())), strong_release(not(p()), not(q()))]);
}

#[test]
fn unbounded_operators_unroll_by_one_step() {
    holds(|_, p, q| [until(ALL, p(), q()), or(q(), and(p(), next(until(ALL, p(), q()))))]);
    holds(|_, p, q| [since(ALL, p(), q()), or(q(), and(p(), previously(since(ALL, p(), q()))))]);
    holds(|_, p, _| [always(ALL, p()), and(p(), weak_next(always(ALL, p())))]);
}

#[test]
fn the_weak_and_strong_forms_are_related() {
    holds(|_, p, q| [weak_until(p(), q()), or(until(ALL, p(), q()), always(ALL, p()))]);
    holds(|_, p, q| [strong_release(p(), q()), until(ALL, q(), and(p(), q()))]);
}

#[test]
fn windows_distribute_and_compose() {
    holds(|b, p, q| [eventually(b, or(p(), q())), or(eventually(b, p()), eventually(b, q()))]);
    holds(|b, p, q| [once(b, or(p(), q())), or(once(b, p()), once(b, q()))]);
    holds(|_, p, _| [always(steps(1, 2), always(steps(0, 3), p())), always(steps(1, 5), p())]);
    holds(|_, p, _| [eventually(steps(1, 1), p()), next(p())]);
    holds(|_, p, _| [once(steps(1, 1), p()), previously(p())]);
}

#[test]
fn filling_in_missing_values_never_changes_a_definite_value() {
    for seed in 0..5000 {
        let mut random = Random(seed);
        let (formula, mut trace) = (random.property(3, 4), random.trace(10));
        let before = value(&formula, &trace);
        for atom in trace.iter_mut().flat_map(|step| &mut step.atoms) {
            if *atom == Truth::Unknown {
                *atom = random.pick(&[Truth::False, Truth::True]);
            }
        }
        let after = value(&formula, &trace);
        assert!(
            after != Truth::Unknown && [after, Truth::Unknown].contains(&before),
            "{formula:?}"
        );
    }
}
