//! Seeded comparisons with the naive evaluator. `MONITOR_EFFORT=100` tries a hundred times as many.

use playproof_monitor::{Formula, Monitor, Truth, Verdict};

use crate::build::run;
use crate::naive::{self, Expected, Step};
use crate::random::Random;

fn seeds(count: u64) -> impl Iterator<Item = Random> {
    let effort = std::env::var("MONITOR_EFFORT").map_or(1, |effort| effort.parse().unwrap());
    (0..count * effort).map(Random)
}

/// Checks all that the monitor says, during the trace and after it.
fn compare(formula: &Formula, trace: &[Step]) -> Verdict {
    let mut monitor = Monitor::new(formula).unwrap();
    let (mut violated_at, mut when_settled) = (None, None);
    for (number, step) in (0..).zip(trace) {
        monitor.step(step.nanos, &step.atoms, || number);
        assert!(violated_at.is_none() || monitor.violated());
        violated_at = violated_at.or(monitor.violated().then_some(number));
        if when_settled.is_none() && monitor.settled() {
            when_settled = Some(monitor.clone().finish());
        }
    }
    let judgement = monitor.finish();
    let (verdict, at) = (judgement.verdict, judgement.at.clone().unwrap());
    let actual = Expected {
        verdict,
        at: (verdict != Verdict::MissingValue).then_some(at.step),
        decided: judgement.decided.as_ref().map(|decided| decided.step),
        triggers: (verdict != Verdict::Violated).then_some(judgement.triggers),
    };
    let case = || format!("{formula:?}\n{trace:?}");
    assert_eq!(actual, naive::judge(formula, trace), "{}", case());
    assert_eq!(violated_at, actual.decided.filter(|_| verdict == Verdict::Violated), "{}", case());
    assert!(when_settled.is_none_or(|early| early == judgement), "{}", case());
    for witness in [&judgement.at, &judgement.decided].into_iter().flatten() {
        let may_lack_evidence = witness.step == trace.len() as u64 - 1
            && !matches!(verdict, Verdict::Violated | Verdict::MissingValue);
        let fits = witness.evidence.map_or(may_lack_evidence, |step| step == witness.step);
        assert!(fits, "{}", case());
    }
    if verdict == Verdict::MissingValue {
        assert!(trace[at.step as usize].atoms.contains(&Truth::Unknown), "{}", case());
    }
    verdict
}

#[test]
fn short_traces_get_the_naive_judgement_and_every_verdict_occurs() {
    let verdicts: Vec<Verdict> = seeds(40_000)
        .map(|mut random| {
            let depth = 1 + random.below(4);
            compare(&random.property(depth, 4), &random.trace(12))
        })
        .collect();
    use Verdict::{MissingValue, NoTrigger, Pass, Unfinished, Violated};
    for wanted in [Pass, Violated, Unfinished, NoTrigger, MissingValue] {
        assert!(verdicts.iter().filter(|verdict| **verdict == wanted).count() > 1000, "{wanted:?}");
    }
}

#[test]
fn traces_long_enough_to_be_swept_get_the_naive_judgement() {
    for mut random in seeds(1000) {
        let (depth, reach) = (2 + random.below(3), random.pick(&[3, 12, 60]));
        compare(&random.property(depth, reach), &random.trace(400));
    }
}

/// A verdict often rests on a few early steps. A trigger count rests on the value at every step.
#[test]
fn the_value_at_every_step_of_a_long_trace_is_counted_rightly() {
    use crate::build::{ALL, always, implies};
    for mut random in seeds(1000) {
        let (depth, reach) = (2 + random.below(3), random.pick(&[3, 12, 60]));
        let (formula, mut trace) = (random.formula(depth, reach), random.trace(400));
        let truth = Formula::Atom(trace[0].atoms.len());
        trace.iter_mut().for_each(|step| step.atoms.push(Truth::True));
        compare(&always(ALL, implies(formula, truth)), &trace);
    }
}

#[test]
fn skipping_repeated_steps_leaves_the_naive_judgement() {
    let mut compared = 0;
    for mut random in seeds(100_000) {
        let depth = 1 + random.below(3);
        let formula = random.property(depth, 1);
        if !formula.ignores_repeats() {
            continue;
        }
        let (mut monitor, mut trace) = (Monitor::new(&formula).unwrap(), Vec::new());
        for Step { nanos, atoms } in random.trace(8) {
            monitor.step(nanos, &atoms, || ());
            trace.extend((0..=random.below(4)).map(|_| Step { nanos, atoms: atoms.clone() }));
            monitor.skip_to(trace.len() as u64);
        }
        let (judgement, expected) = (monitor.finish(), naive::judge(&formula, &trace));
        let at = judgement.at.filter(|_| expected.at.is_some()).map(|it| it.step);
        let actual = (judgement.verdict, at, judgement.decided.map(|it| it.step));
        let expected = (expected.verdict, expected.at, expected.decided);
        assert_eq!(actual, expected, "{formula:?}\n{trace:?}");
        compared += 1;
    }
    assert!(compared > 10_000);
}

#[test]
fn no_continuation_repairs_a_violation() {
    let mut violations = 0;
    for mut random in seeds(4000) {
        let (formula, mut trace) = (random.property(3, 4), random.trace(6));
        if run(&formula, &trace).verdict == Verdict::Violated {
            violations += 1;
            for mut step in random.trace(10) {
                step.nanos = trace[trace.len() - 1].nanos + random.below(3) as i64;
                trace.push(step);
                assert_eq!(naive::values(&formula, &trace, None)[0], Truth::False, "{formula:?}");
            }
        }
    }
    assert!(violations > 500);
}

#[test]
fn a_checkpoint_is_untouched_by_the_branch_that_was_abandoned() {
    for mut random in seeds(500) {
        let (formula, trace) = (random.property(3, 8), random.trace(200));
        let mut monitor = Monitor::new(&formula).unwrap();
        for (number, step) in (0..).zip(&trace) {
            if number % 16 == 0 {
                let checkpoint = monitor.clone();
                random
                    .trace(20)
                    .iter()
                    .for_each(|other| monitor.step(step.nanos, &other.atoms, || 0));
                monitor = checkpoint;
            }
            monitor.step(step.nanos, &step.atoms, || number);
        }
        assert_eq!(monitor.finish(), run(&formula, &trace));
    }
}
