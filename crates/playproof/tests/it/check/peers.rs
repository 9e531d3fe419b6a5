//! Faults that other trace monitors have, each with its right value.

use super::{Folder, check, judged};

#[test]
fn a_misspelt_field_is_refused_whatever_the_verdict_would_be() {
    for trace in ["t,health\n0,1\n", "{\"t\":0,\"health\":1}\n"] {
        for formula in
            ["always helth > 0", "eventually (t == 0 or helth > 0)", "always known(helth)"]
        {
            check(formula, trace).assert_refused(&["`helth`", "did you mean `health`"]);
        }
    }
}

#[test]
fn a_missing_field_keeps_its_last_value_only_when_asked() {
    for trace in ["t,hp\n0,5\n1,\n", "{\"t\":0,\"hp\":5}\n{\"t\":1}\n"] {
        assert_eq!(judged("always hp > 0", trace), "missing_value");
        let held =
            Folder::with(&[("f", trace)]).check(&["--fill=hold", "-e", "always hp > 0", "f"]);
        assert_eq!(held.outcomes(), ["pass"]);
    }
}

#[test]
fn nan_is_unknown_wherever_it_stands() {
    for trace in ["x\nNaN\n1\n1\n", "x\n1\nNaN\n1\n", "x\n1\n1\nNaN\n"] {
        for formula in ["always x > 0", "always 0 < x", "always not x <= 0", "eventually x < 0"] {
            assert_eq!(judged(formula, trace), "missing_value", "{formula} on {trace:?}");
        }
    }
}

#[test]
fn once_within_no_steps_ends_when_its_operand_does() {
    assert_eq!(judged("always once[0, 0] p", "p\n1\n1\n0\n"), "violated@2");
}

#[test]
fn a_bound_may_be_longer_than_the_trace() {
    let trace = "p\n1\n1\n";
    assert_eq!(judged("always[0, 1000000000] p", trace), "pass");
    assert_eq!(judged("eventually[5, 1000000000] p", trace), "unfinished@1");
    assert_eq!(judged("always historically[0, 1000000000] p", trace), "pass");
}

#[test]
fn a_minus_sign_set_apart_from_its_number_counts() {
    assert_eq!(judged("always a + b >= - 2", "a,b\n-1,0\n-1,-1\n-1,-2\n"), "violated@2");
}

#[test]
fn two_fields_can_be_compared() {
    assert_eq!(judged("always a < b", "a,b\n9,10\n10,10\n"), "violated@1");
    assert_eq!(judged("always a == b", "a,b\n1,1.0\nx,x\nx,y\n"), "violated@2");
}

#[test]
fn naming_a_subformula_changes_nothing() {
    let spec = "let recent = once[0, 1] p\nproperty \"named\": always (q implies recent)\n\
        property \"written out\": always (q implies once[0, 1] p)\n";
    let folder = Folder::with(&[("a.play", spec), ("a.csv", "p,q\n1,0\n0,1\n0,1\n")]);
    assert_eq!(folder.check(&["a.play", "a.csv"]).outcomes(), ["violated@2"; 2]);
}

#[test]
fn bounds_in_seconds_follow_the_timestamps() {
    let formula = "always (p implies eventually[0s, 0.2s] q)";
    assert_eq!(judged(formula, "time,p,q\n0.1,1,0\n0.15,0,0\n0.2,0,0\n0.3,0,1\n"), "pass");
    assert_eq!(judged(formula, "time,p,q\n0.1,1,0\n0.300000001,0,1\n"), "violated@0");
    let dated = "t,p,q\n2024-03-01T10:00:00Z,1,0\n2024-03-01T11:00:00.2+01:00,0,1\n";
    assert_eq!(judged(formula, dated), "pass");
}

#[test]
fn the_last_term_of_a_sequence_with_a_negation_counts() {
    let formula = "sequence(a, not b, c)";
    assert_eq!(judged(formula, "a,b,c\n1,1,0\n0,0,0\n0,0,1\n"), "pass");
    assert_eq!(check(formula, "a,b,c\n1,1,0\n0,0,0\n0,0,0\n").status, 1);
}

#[test]
fn integers_that_one_float_would_hold_stay_apart() {
    for trace in ["id\n9007199254740993\n", "{\"id\":9007199254740993}\n"] {
        assert_eq!(judged("always id == 9007199254740992", trace), "violated@0");
    }
}
