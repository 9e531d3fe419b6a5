//! Extreme bounds, times and sizes.

use playproof_monitor::{Formula, MAX_PARTS, Monitor, Verdict};

use crate::build::*;
use crate::naive;
use crate::random::Random;

#[test]
fn the_largest_bounds_and_times_do_not_overflow() {
    let ends = [0, 1, 1 << 62, (1 << 62) + 1, u64::MAX - 1, u64::MAX];
    for seed in 0..5000 {
        let mut random = Random(seed);
        let b = random.pick(&[steps, nanos])(random.pick(&ends), random.pick(&ends));
        let operand = random.formula(1, 3);
        let body = match random.below(6) {
            0 => always(b, operand),
            1 => eventually(b, operand),
            2 => historically(b, operand),
            3 => once(b, operand),
            4 => until(b, R, operand),
            _ => since(b, R, operand),
        };
        let (formula, mut trace) = (whenever_p(body), random.trace(6));
        let mut times = [(); 6].map(|()| random.pick(&[i64::MIN, -1, 0, i64::MAX - 1, i64::MAX]));
        times.sort_unstable();
        trace.iter_mut().zip(times).for_each(|(step, time)| step.nanos = time);
        assert_eq!(
            run(&formula, &trace).verdict,
            naive::judge(&formula, &trace).verdict,
            "{formula:?}"
        );
    }
}

fn nested(parts: usize) -> Formula {
    (1..parts)
        .fold(P, |inner, level| if level % 2 == 0 { weak_next(inner) } else { always(ALL, inner) })
}

#[test]
fn the_deepest_formula_is_monitored_on_a_small_stack() {
    let formula = nested(MAX_PARTS);
    let verdict = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(64 * 1024);
        let judge = || run(&formula, &trace(&["1".repeat(20).as_str()])).verdict;
        thread.spawn_scoped(scope, judge).unwrap().join().unwrap()
    });
    assert_eq!(verdict, Verdict::Pass);
}

#[test]
fn a_formula_past_the_limit_is_refused_with_the_limit() {
    let error = Monitor::<()>::new(&nested(MAX_PARTS + 1)).unwrap_err();
    assert!(error.to_string().contains("10000"));
}

#[test]
fn a_monitor_can_move_between_threads() {
    let monitor = Monitor::<String>::new(&always(ALL, P)).unwrap();
    let verdict = std::thread::spawn(|| monitor.finish().verdict).join().unwrap();
    assert_eq!(verdict, Verdict::EmptyTrace);
}
