//! The binomial test.

use playproof_mas::statistics::{Claim, Showing};

/// The sample sizes of the usual tables for reliability demonstration, at 95% confidence.
#[test]
fn the_runs_needed_are_those_of_the_tables() {
    for (rate, needed) in [(0.9, [29, 46, 61]), (0.95, [59, 93, 124]), (0.99, [299, 473, 628])] {
        let tolerated = |runs| Claim::new(rate, 0.95, Some(runs)).ok().map(|it| it.tolerated);
        for (failures, runs) in (0u64..).zip(needed) {
            assert_eq!(
                (tolerated(runs - 1), tolerated(runs)),
                (failures.checked_sub(1), Some(failures))
            );
        }
        assert_eq!(Claim::new(rate, 0.95, None).unwrap().runs, needed[2]);
    }
}

/// The exact chance of a showing, by following every sequence of runs until it is decided.
fn chance(claim: Claim, truth: f64, wanted: Showing) -> f64 {
    let (mut by_failures, mut total) = (vec![1.0], 0.0);
    for runs in 1..=claim.runs {
        let at = |failures: usize| by_failures.get(failures).copied().unwrap_or(0.0);
        by_failures = (0..=runs as usize)
            .map(|it| at(it) * truth + at(it.wrapping_sub(1)) * (1.0 - truth))
            .collect();
        for (failures, share) in (0..).zip(&mut by_failures) {
            if let Some(showing) = claim.showing(runs - failures, failures) {
                total += std::mem::take(share) * f64::from(showing == wanted);
            }
        }
    }
    assert!(by_failures.iter().all(|undecided| *undecided == 0.0));
    total
}

#[test]
fn stopping_early_keeps_both_risks_within_the_confidence() {
    for (rate, confidence, runs) in [(0.95, 0.95, 124), (0.5, 0.9, 40), (0.8, 0.99, 300)] {
        let claim = Claim::new(rate, confidence, Some(runs)).unwrap();
        for showing in [Showing::Holds, Showing::False] {
            let risk = chance(claim, rate, showing);
            assert!(
                risk <= 1.0 - confidence && risk > (1.0 - confidence) / 4.0,
                "{claim:?} {risk}"
            );
        }
        assert!(chance(claim, rate - 0.3, Showing::False) > 0.99);
    }
}
