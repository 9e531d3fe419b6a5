//! Worked examples of the verdict rules, and faults that other monitors are known to have.

use playproof_monitor::Verdict::{EmptyTrace, MissingValue, NoTrigger, Pass, Unfinished, Violated};
use playproof_monitor::{Formula, Monitor, Truth, Verdict};

use crate::build::*;

fn outcome(formula: &Formula, rows: &[&str]) -> (Verdict, u64) {
    let judgement = run(formula, &trace(rows));
    (judgement.verdict, judgement.at.unwrap().step)
}

#[test]
fn an_empty_trace_has_its_own_verdict() {
    assert_eq!(run(&always(ALL, P), &[]).verdict, EmptyTrace);
}

#[test]
fn an_unmet_response_reports_its_trigger_and_its_deadline() {
    let formula = whenever_p(eventually(steps(1, 3), Q));
    let judgement = run(&formula, &trace(&["10010000", "01010001"]));
    assert_eq!(judgement.verdict, Violated);
    assert_eq!(judgement.at.unwrap().evidence, Some(3));
    assert_eq!(judgement.decided.unwrap().evidence, Some(6));
}

#[test]
fn a_response_is_unfinished_while_its_window_is_open() {
    let formula = whenever_p(eventually(steps(0, 2), Q));
    assert_eq!(outcome(&formula, &["010", "000"]), (Unfinished, 1));
    assert_eq!(outcome(&formula, &["0100", "0000"]), (Violated, 1));
}

#[test]
fn a_time_window_stays_open_at_its_last_instant_because_timestamps_may_repeat() {
    let formula = eventually(nanos(0, 2), P);
    assert_eq!(outcome(&formula, &["000"]), (Unfinished, 2));
    assert_eq!(outcome(&formula, &["0001"]), (Violated, 3));
}

#[test]
fn the_first_false_step_is_reported_even_if_a_later_one_fails_sooner() {
    let formula = always(ALL, and(implies(P, eventually(ALL, Q)), R));
    assert_eq!(outcome(&formula, &["0100", "0000", "1101"]), (Violated, 1));
    assert_eq!(outcome(&formula, &["0100", "0001", "1101"]), (Violated, 2));
}

#[test]
fn a_trigger_that_never_fires_is_inconclusive() {
    assert_eq!(outcome(&whenever_p(Q), &["000", "101"]).0, NoTrigger);
    assert_eq!(outcome(&whenever_p(Q), &["0?0", "111"]).0, NoTrigger);
    assert_eq!(outcome(&always(steps(0, 1), implies(P, Q)), &["001", "111"]).0, NoTrigger);
    assert_eq!(outcome(&always(ALL, implies(next(P), Q)), &["100", "111"]).0, NoTrigger);
}

#[test]
fn each_conjunct_needs_its_own_trigger() {
    let formula = and(whenever_p(R), always(ALL, implies(Q, R)));
    assert_eq!(outcome(&formula, &["10", "00", "11"]).0, NoTrigger);
    assert_eq!(outcome(&formula, &["10", "01", "11"]).0, Pass);
}

#[test]
fn a_body_that_never_asks_for_anything_is_not_triggered() {
    for formula in [whenever_p(implies(Q, R)), whenever_p(always(ALL, implies(Q, R)))] {
        assert_eq!(outcome(&formula, &["01", "10", "11"]).0, NoTrigger);
        assert_eq!(outcome(&formula, &["10", "10", "11"]).0, Pass);
    }
    let both = always(ALL, and(implies(P, R), implies(Q, R)));
    assert_eq!(outcome(&both, &["00", "00", "11"]).0, NoTrigger);
    assert_eq!(outcome(&both, &["10", "00", "11"]).0, Pass);
}

#[test]
fn the_missing_value_reported_is_one_that_mattered() {
    assert_eq!(outcome(&whenever_p(Q), &["0011", "??1?"]), (MissingValue, 3));
    assert_eq!(outcome(&eventually(ALL, and(P, Q)), &["??0?", "0101"]), (MissingValue, 1));
    let response = whenever_p(eventually(steps(0, 2), Q));
    assert_eq!(outcome(&response, &["001000", "?000?0"]), (MissingValue, 4));
    assert_eq!(outcome(&whenever_p(once(ALL, Q)), &["0001", "0?00"]), (MissingValue, 1));
}

#[test]
fn a_missing_value_neither_passes_nor_fails_by_its_position() {
    for row in ["?11", "1?1", "11?"] {
        assert_eq!(outcome(&always(ALL, P), &[row]).0, MissingValue);
    }
    for row in ["?01", "0?1", "10?"] {
        assert_eq!(outcome(&always(ALL, P), &[row]).0, Violated);
    }
}

#[test]
fn an_atom_that_was_not_supplied_is_missing_and_does_not_keep_its_last_value() {
    let mut monitor = Monitor::new(&always(ALL, P)).unwrap();
    monitor.step(0, &[Truth::True], || ());
    monitor.step(0, &[], || ());
    assert_eq!(monitor.finish().verdict, MissingValue);
}

#[test]
fn once_within_no_steps_ends_when_its_operand_does() {
    assert_eq!(outcome(&always(ALL, once(steps(0, 0), P)), &["110"]), (Violated, 2));
}

#[test]
fn a_bound_longer_than_the_trace_counts_the_steps_that_exist() {
    assert_eq!(outcome(&always(steps(1, 99), P), &["011"]).0, Pass);
    assert_eq!(outcome(&eventually(steps(1, 99), P), &["100"]).0, Unfinished);
    assert_eq!(outcome(&always(ALL, historically(steps(0, 99), P)), &["111"]).0, Pass);
}

#[test]
fn time_bounds_read_timestamps_and_not_rows() {
    let formula = eventually(nanos(0, 10), P);
    for (times, verdict) in [([0, 11, 12], Violated), ([5, 5, 15], Pass)] {
        let mut trace = trace(&["001"]);
        trace.iter_mut().zip(times).for_each(|(step, time)| step.nanos = time);
        assert_eq!(run(&formula, &trace).verdict, verdict);
    }
}

#[test]
fn a_sequence_with_a_negation_keeps_its_last_term() {
    let formula = eventually(ALL, and(P, next(until(ALL, not(Q), R))));
    assert_eq!(outcome(&formula, &["100", "000", "000"]).0, Unfinished);
    assert_eq!(outcome(&formula, &["100", "000", "001"]), (Pass, 2));
}

#[test]
fn a_monitor_settles_as_soon_as_nothing_can_change() {
    for (formula, row, settles_at) in [
        (eventually(ALL, P), "0010", Some(2)),
        (always(ALL, P), "1011", Some(1)),
        (always(steps(0, 2), P), "1111", Some(2)),
        (always(ALL, P), "1?11", None),
    ] {
        let mut monitor = Monitor::new(&formula).unwrap();
        let settled = trace(&[row]).iter().position(|step| {
            monitor.step(step.nanos, &step.atoms, || ());
            monitor.settled()
        });
        assert_eq!(settled, settles_at, "{formula:?}");
    }
}

#[test]
fn evidence_is_not_taken_at_steps_that_cannot_be_reported() {
    let mut monitor = Monitor::new(&whenever_p(eventually(ALL, Q))).unwrap();
    let mut taken = Vec::new();
    for (number, step) in trace(&["0111010", "0001010"]).iter().enumerate() {
        monitor.step(0, &step.atoms, || taken.push(number));
    }
    assert_eq!(taken, [1]);
}
