//! Restricted aggregates, which have no value at first, must not pass unchecked.

use playproof_core::finding::Reason::{self, NoTrigger, Violated};

use super::harness::{check, gist};

fn reason(formula: &str, columns: &[&str]) -> Option<Reason> {
    gist(&check(formula, columns).unwrap()).map(|(reason, _)| reason)
}

#[test]
fn always_waits_for_an_aggregate_to_start() {
    let formula = "always mean(x where c) <= 4";
    assert_eq!(reason(formula, &["9359", "FTTF"]), None);
    assert_eq!(reason(formula, &["9369", "FTTF"]), Some(Violated));
    assert_eq!(reason(formula, &["9369", "FFFF"]), Some(NoTrigger));
}

#[test]
fn an_aggregate_that_starts_after_the_last_trigger_was_never_checked() {
    let formula = "always (d implies max(x where c) < 5)";
    assert_eq!(reason(formula, &["199", "FTT", "TFF"]), Some(NoTrigger));
    assert_eq!(reason(formula, &["119", "FTT", "TTF"]), None);
}

#[test]
fn an_aggregate_that_starts_after_the_bounds_was_never_checked() {
    assert_eq!(reason("always[0, 1] max(x where c) < 5", &["119", "FFT"]), Some(NoTrigger));
    assert_eq!(reason("always[0, 1] max(x where c) < 5", &["119", "FTT"]), None);
    let nested = "always (d implies always[0, 1] max(x where c) < 5)";
    assert_eq!(reason(nested, &["119", "FFT", "TFF"]), Some(NoTrigger));
    assert_eq!(reason(nested, &["119", "FTT", "TFF"]), None);
}

#[test]
fn waiting_for_an_aggregate_does_not_excuse_what_stands_beside_it() {
    for formula in ["always (d and max(x where c) < 5)", "always not (not d or max(x where c) > 5)"]
    {
        assert_eq!(reason(formula, &["111", "FFT", "FTT"]), Some(Violated), "{formula}");
    }
}
