//! Mistakes in a feature, each of which would otherwise weaken a check without a word.

use playproof_stories::log::Options;

use crate::{compile, feature, log, read};

const REST: &str = "When it sees fire; Then never it believes a is 1";

#[track_caller]
fn assert_refused(text: &str, line: u64, hint: &str) {
    let error = compile(text).err().unwrap_or_else(|| panic!("accepted: {text}")).remove(0);
    assert!(error.line() == Some(line) && error.to_string().contains(hint), "{text}\n{error}");
}

#[test]
fn a_slip_in_a_step_keyword_is_never_description() {
    for word in
        ["Givn", "given", "GIVEN", "Gievn", "Given:", "Give", "Gven", "Suppose", "and", "Adn", ""]
    {
        assert_refused(&feature(&format!("{word} it believes b is 1; {REST}")), 3, "keyword");
    }
    assert_refused(&feature(&format!("Givn the weather; {REST}")), 3, "did you mean `Given`?");
    assert_refused(&feature(&format!("Givenit believes b is 1; {REST}")), 3, "keyword");
    assert_refused(
        &feature(&format!("{REST}; Adn never it believes b is 1")),
        5,
        "did you mean `And`?",
    );
    assert_refused(
        &feature("When it sees; Thn never it believes b is 1"),
        4,
        "did you mean `Then`?",
    );
    assert_refused(&feature("when it sees fire; Then never it believes b is 1"), 3, "`When`?");
}

#[test]
fn a_slip_in_a_heading_is_never_description() {
    for heading in
        ["Scenaro: s", "scenario: s", "Scenario : s", "Scenario outline: s", "Backgroud:"]
    {
        assert_refused(&format!("Feature: f\n{heading}\nWhen it sees fire\n"), 2, "did you mean");
        assert_refused(&feature(&format!("{REST};{heading}")), 5, "did you mean");
    }
    assert_refused("Feature: f\nScenario s\nWhen it sees fire\n", 2, "did you mean `Scenario:`?");
    assert_refused("Feature: f\nTest: s\nWhen it sees fire\n", 3, "not in a scenario");
    assert_refused("Featur: f\n", 1, "did you mean `Feature:`?");
}

#[test]
fn prose_stays_description() {
    let prose = "Role: resident\nGiven the season, people worry.\nwhen it burns, they leave\n";
    let steps = format!(
        "it should start a response;and then go on;The end;it sees the fire and runs;{REST}"
    );
    let suite =
        compile(&feature(&steps).replace("Scenario:", &format!("{prose}Scenario:"))).unwrap();
    assert_eq!(suite.criteria[0].story.description, prose.trim());
}

#[test]
fn a_step_outside_the_grammar_gets_its_line_and_a_hint() {
    for (then, hint) in [
        ("eventually it belives a is 1", "did you mean `eventually it believes a is 1`?"),
        ("evntually it believes a = 1", "did you mean `eventually it believes a is 1`?"),
        ("the sun rises", "undefined step"),
        ("it believes a is 1", "doesn't say when"),
        ("never it believes a is", "stops short"),
        ("never it sees fire", "can't have that keyword"),
        ("never it believes a is more than 1", "not a known comparison"),
        ("never it believes a is > 1", "not a known comparison"),
        ("never it believes a is less than b", "not a number"),
        ("never it believes a is 1 and b is 2", "more than one value"),
        ("never it believes a is 1 # why", "more than one value"),
        ("never it believes a is 1 within 3 steps", "two ways"),
        ("eventually it believes a is 1 within 3 seconds", "whole number of steps"),
        ("never it believes a is <value>", "<value>"),
        ("never it believes a is 1;| a |", "no table"),
        ("never it believes that a > (1", "a.feature:4"),
    ] {
        assert_refused(&feature(&format!("When it sees fire; Then {then}")), 4, hint);
    }
}

#[test]
fn a_feature_that_would_check_nothing_is_refused() {
    assert_refused("", 1, "no scenarios");
    assert_refused("Feature: f\n", 1, "no scenarios");
    assert_refused(&feature("When it sees fire"), 2, "no `Then`");
    assert_refused(&feature("Then never it believes a is 1"), 2, "no `When`");
    assert_refused(&feature(&format!("{REST};Examples:;| a |")), 5, "no rows");
    assert_refused(&feature(&format!("{REST};Examples:;| a |;| 1 | 2 |")), 7, "cells");
    assert_refused(&feature(&format!("When it sees smoke;{REST}")), 4, "one `When`");
    assert_refused(&feature(&format!("{REST};Given it believes a is 1")), 5, "out of order");
}

#[test]
fn names_and_values_that_no_log_holds_get_a_suggestion() {
    let steps = "When it believes that stauts == \"x\"; Then never it believes status is at:Hime";
    let suite = compile(&feature(steps)).unwrap();
    let census =
        read(&suite, "log", &log("1 believes status=at:Home"), &Options::default()).unwrap().census;
    let (error, doubt) = (&suite.unknown_beliefs(&census)[0], &suite.doubts(&census)[0]);
    assert!(error.line() == Some(3) && error.to_string().contains("did you mean `status`?"));
    assert!(doubt.line() == Some(4) && doubt.to_string().contains("did you mean `at:Home`?"));
}
