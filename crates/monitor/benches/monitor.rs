//! The cost of one step, by shape of property and by bound.

use std::hint::black_box;
use std::time::Instant;

use playproof_bench::{Target, ratio};
use playproof_monitor::{Formula, Monitor, Truth};

#[allow(dead_code)]
#[path = "../tests/it"]
mod shared {
    pub mod build;
    pub mod naive;
    pub mod random;
}
use shared::build::*;
use shared::random::Random;

const STEPS: usize = 10_000;

/// P is a request and Q its answer, between 0.3 and 1 `bound` later. R holds in most steps.
fn requests(bound: u64) -> Vec<[Truth; 3]> {
    let (mut random, mut rows) = (Random(1), Vec::new());
    while rows.len() < STEPS {
        let delay = bound * 3 / 10 + random.below(bound * 7 / 10 + 1);
        rows.extend((0..=delay).map(|i| [i == 0, i == delay, i % 16 != 15].map(Truth::from)));
    }
    rows
}

/// The best of many short runs, which leaves out the time taken by other processes.
fn nanos_per_step(formula: &Formula, rows: &[[Truth; 3]]) -> f64 {
    let run = |_| {
        let mut monitor = Monitor::new(formula).expect("the formula is small");
        let start = Instant::now();
        for (line, atoms) in (0..).zip(rows) {
            monitor.step(line, black_box(atoms), || line);
        }
        assert!(!monitor.settled(), "a settled monitor does no work");
        start.elapsed().as_secs_f64() * 1e9 / rows.len() as f64
    };
    (0..200).map(run).fold(f64::INFINITY, f64::min)
}

fn main() {
    type Shape = fn(u64, u64) -> Formula;
    let shapes: [(&str, Shape); 7] = [
        ("always (p implies r)", |_, _| whenever_p(R)),
        ("always (p implies eventually[a, b] q)", |a, b| whenever_p(eventually(steps(a, b), Q))),
        ("the same in trace time", |a, b| whenever_p(eventually(nanos(a, b), Q))),
        ("always (q implies once[a, b] p)", |a, b| always(ALL, implies(Q, once(steps(a, b), P)))),
        ("always (p implies (not q until[a, b] q))", |a, b| {
            whenever_p(until(steps(a, b), not(Q), Q))
        }),
        ("always (p implies eventually (q and eventually r))", |_, _| {
            whenever_p(eventually(ALL, and(Q, eventually(ALL, R))))
        }),
        ("always (p implies always[a, b] eventually[0, b] q)", |a, b| {
            whenever_p(always(steps(a, b), eventually(steps(0, b), Q)))
        }),
    ];
    let traces = [10, 100, 1000].map(|bound| (bound, requests(bound)));
    println!("{:52}{:>8}{:>8}{:>8}", "nanoseconds a step; a = 0.3 b, and b =", 10, 100, 1000);
    let costs = shapes.map(|(name, shape)| {
        let cost =
            |(bound, rows): &(u64, Vec<_>)| nanos_per_step(&shape(bound * 3 / 10, *bound), rows);
        let [short, middle, long] = traces.each_ref().map(cost);
        println!("{name:52}{short:8.1}{middle:8.1}{long:8.1}");
        (short, long)
    });
    let growth = |(short, long): &(f64, f64)| long / short;
    let worst = costs.into_iter().max_by(|a, b| growth(a).total_cmp(&growth(b)));
    let (short, long) = worst.expect("there are shapes");
    let what = "the monitor's worst shape, at a bound of 1,000";
    ratio(what, long, ("a bound of 10", short), "ns a step", Target::AtMost(1.5));
}
