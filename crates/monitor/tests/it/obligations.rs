//! The compact monitor against the general one.

use playproof_monitor::{Duty, Monitor, Obligation, Verdict};

/// Whether the trigger fires, the condition holds, and the record is its step's last.
type Record = [bool; 3];

fn steps(trace: &[Record]) -> impl Iterator<Item = (u64, i64, Record)> {
    (0..).zip(trace).scan(0, |next, (place, record)| {
        let step = *next;
        *next += i64::from(record[2]);
        Some((place, step, *record))
    })
}

fn general(duty: Duty, trace: &[Record]) -> Option<u64> {
    let mut monitor = Monitor::new(&duty.formula()).unwrap();
    steps(trace).for_each(|(_, step, record)| monitor.step(step, &record.map(Into::into), || ()));
    let judgement = monitor.finish();
    matches!(judgement.verdict, Verdict::Violated | Verdict::Unfinished)
        .then(|| judgement.at.unwrap().step)
}

fn compact(duty: Duty, trace: &[Record]) -> Option<u64> {
    let (mut obligation, mut failed) = (Obligation::default(), false);
    for (place, step, [fires, holds, is_last]) in steps(trace) {
        failed |= obligation.record(duty, step, fires.then_some(place), holds);
        if place + 1 == trace.len() as u64 {
            failed |= obligation.finish(duty, step, holds).is_some();
        } else if is_last && step + 1 > obligation.quiet_until(duty) {
            failed |= obligation.end_step(duty, step + 1, holds);
        }
    }
    failed.then(|| obligation.trigger().1)
}

#[test]
fn an_obligation_fails_at_the_trigger_that_its_formula_does_on_every_short_trace() {
    for duty in [Duty::Immediately, Duty::Eventually, Duty::Within(1), Duty::Never, Duty::Always] {
        for bits in 0..1 << 11 {
            let bit = |at: usize| (bits | 1 << 11) >> at & 1 == 1;
            let trace = [0, 3, 6, 9].map(|at| [bit(at), bit(at + 1), bit(at + 2)]);
            assert_eq!(compact(duty, &trace), general(duty, &trace), "{duty:?} {trace:?}");
        }
    }
}
