//! What the monitor holds, evidence included, doesn't grow with the trace.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use playproof_monitor::{Bounds, Formula, Monitor, Truth};

use crate::build::*;
use crate::random::Random;

thread_local! {
    /// Bytes that this thread holds now, and the most it has held.
    static HELD: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

struct Counting;

fn count(bytes: isize) {
    let (now, peak) = HELD.get();
    HELD.set((now + bytes, peak.max(now + bytes)));
}

// SAFETY: every request goes to the system allocator unchanged.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The most bytes held over `length` steps. Each atom is true in its share of a hundred steps.
fn peak(formula: &Formula, shares: [u64; 3], missing: u64, length: i64) -> isize {
    HELD.set((0, 0));
    let (mut monitor, mut random) = (Monitor::new(formula).unwrap(), Random(1));
    for step in 0..length {
        let atoms = shares.map(|share| match share {
            1..100 if random.below(100) < missing => Truth::Unknown,
            _ => Truth::from(random.below(100) < share),
        });
        monitor.step(step / 2, &atoms, || Box::new(step));
    }
    HELD.get().1
}

/// One more gate or witness every tenth step would exceed the limit.
fn assert_bounded(formula: &Formula, shares: [u64; 3], missing: u64) {
    let peak = peak(formula, shares, missing, 100_000);
    assert!(peak < 200_000, "{peak} bytes for {formula:?} with {shares:?}");
}

#[test]
fn obligations_that_stay_open_for_ever_take_constant_memory() {
    let chain = (0..12).fold(R, |rest, i| and([P, Q][i % 2].clone(), next(eventually(ALL, rest))));
    for formula in [
        whenever_p(eventually(ALL, R)),
        always(ALL, eventually(ALL, R)),
        whenever_p(until(ALL, not(R), R)),
        whenever_p(eventually(ALL, and(Q, eventually(ALL, R)))),
        whenever_p(eventually(ALL, chain)),
        whenever_p(eventually(ALL, always(steps(0, 5), R))),
        whenever_p(eventually(steps(2, 9), and(Q, eventually(ALL, R)))),
        whenever_p(once(nanos(1, 9), and(Q, eventually(ALL, R)))),
        whenever_p(eventually(Bounds::Steps { from: 3, to: None }, and(Q, eventually(ALL, R)))),
        always(ALL, implies(or(and(P, eventually(ALL, R)), and(Q, always(ALL, not(R)))), not(R))),
    ] {
        assert_bounded(&formula, [50, 50, 0], 0);
        assert_bounded(&formula, [50, 50, 0], 10);
    }
}

#[test]
fn a_far_upper_bound_costs_nothing() {
    for formula in [
        whenever_p(eventually(steps(3, 1 << 40), R)),
        whenever_p(or(once(steps(3, 1 << 40), Q), not(R))),
        whenever_p(until(steps(3, u64::MAX), not(R), R)),
        whenever_p(eventually(steps(u64::MAX, u64::MAX), R)),
        until(nanos(0, 1 << 60), not(R), R),
    ] {
        assert_bounded(&formula, [50, 50, 0], 0);
    }
}

#[test]
fn random_nestings_take_no_more_memory_on_a_trace_ten_times_as_long() {
    let effort = std::env::var("MONITOR_EFFORT").map_or(1, |effort| effort.parse().unwrap());
    for seed in 0..100 * effort {
        let mut random = Random(seed);
        let formula = random.property(4, 4);
        let shares = [(); 3].map(|()| random.pick(&[0, 50, 50, 100]));
        let [short, long] =
            [3000, 30_000].map(|length| peak(&formula, shares, seed % 2 * 5, length));
        assert!(
            long < 3 * short + 20_000,
            "{short} then {long} bytes for {formula:?} with {shares:?}"
        );
    }
}
