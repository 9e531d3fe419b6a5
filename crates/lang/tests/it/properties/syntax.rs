//! The contract's rules on what is refused, and what a finding shows.

use playproof_core::finding::Reason;
use playproof_lang::Compiler;
use playproof_protocol::{Description, Kind, Type};

use super::harness::{check, gist, parse};

const ROWS: [&str; 3] = ["12", "TT", "TT"];

#[test]
fn a_bare_operand_may_not_run_into_a_binary_operator() {
    for formula in [
        "always c and d",
        "always x > 0 or d",
        "always (x) > 0 implies d",
        "always not (c) and d",
        "always eventually (c) until d",
        "not always c and d",
        "c implies eventually[0, 3] d or c",
    ] {
        let error = check(formula, &ROWS).unwrap_err().to_string();
        assert!(error.contains("two readings"), "{formula}: {error}");
    }
    assert_eq!(check("always (c) and always (d)", &ROWS).unwrap(), Ok(()));
}

#[test]
fn a_binary_temporal_operator_needs_brackets_to_mix() {
    for formula in
        ["c and d until c", "c until d or c", "c until d release c", "c implies d until c"]
    {
        assert!(check(formula, &ROWS).unwrap_err().to_string().contains("brackets"), "{formula}");
    }
}

#[test]
fn a_property_with_no_future_operator_is_refused() {
    for formula in ["x > 0", "historically c", "c since d", "c implies once d", "max(x) < 5"] {
        assert!(check(formula, &ROWS).unwrap_err().to_string().contains("always ("), "{formula}");
    }
}

#[test]
fn a_sequence_needs_each_term_at_a_later_step_and_keeps_the_last() {
    let formula = "sequence(c, not d, x == 2)";
    assert_eq!(check(formula, &["112", "TFF", "TFT"]).unwrap(), Ok(()));
    for columns in [["111", "TFF", "TFT"], ["121", "TFF", "TFT"], ["112", "FTF", "TFT"]] {
        assert_eq!(gist(&check(formula, &columns).unwrap()), Some((Reason::Unfinished, Some(2))));
    }
}

#[test]
fn a_broken_response_shows_the_values_at_its_trigger_and_those_that_broke_it() {
    let result = check("always (c implies always x < 5)", &["1239", "FTTT"]).unwrap();
    assert_eq!(
        result.unwrap_err().summary(),
        "property \"p\" was triggered at step 1 and broke at step 3: c = true, x = 2, x at step 3 = 9"
    );
}

#[test]
fn the_manual_s_examples_compile() {
    let mut game = Description::new("example");
    game.add_agent_field("health", Type::Int);
    game.add_agent_field("score", Type::Int);
    game.add_kind(Kind::new("door").field("open", Type::Bool));
    let manual = include_str!("../../../../../docs/guide/properties.md");
    for example in manual.split("```").skip(1).step_by(2) {
        let script = parse(example).unwrap();
        let live = Compiler::for_game(&script, &game).properties();
        let properties = live.or_else(|_| Compiler::for_traces(&script).properties());
        assert!(!properties.unwrap().is_empty(), "{example}");
    }
}
