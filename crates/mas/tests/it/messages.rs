//! Telling, expecting, mocking and disturbing.

use playproof_mas::post::Order;
use playproof_protocol::AgentMessage;
use serde_json::json;

use crate::harness::{Played, answering, headline, message, play, saying, try_play};

#[test]
fn a_told_message_arrives_in_its_step_and_its_answer_can_be_read() {
    let text = r#"test "t" {
        tell request Move(x = 1 + 2, to = Place(names = list("p", "q"))) from "a" to "b"
        expect answer = inform from "b" within 0
        assert answer.content.x == 3 and it.content.to.names.length == 2 and it.conversation == "t1"
    }"#;
    let played = play(text, answering("inform"));
    assert_eq!(played.ending(), "pass");
    let content = json!({"type": "Move", "x": 3, "to": {"type": "Place", "names": ["p", "q"]}});
    assert_eq!((played.got[0].0, &played.got[0].1.content), (1, &content));
}

#[test]
fn one_message_meets_one_expectation_and_the_tests_own_meets_none() {
    let tell = r#"tell request from "a" to "b""#;
    for expectations in ["expect inform; expect inform within 7", "expect request within 7"] {
        let played = play(&format!("test \"t\" {{ {tell}; {expectations} }}"), answering("inform"));
        assert_eq!(played.ending(), "budget: no such message came in 7 steps");
    }
}

#[test]
fn a_mock_answers_in_place_of_the_real_agent() {
    let text = r#"test "t" {
        mock "b" { on request where it.conversation == "c2" { reply refuse after 2 } }
        wait 8
    }"#;
    let played = play(text, saying(&["a b request c1", "a b request c2", "b a agree c2"]));
    let got: Vec<_> = played.got.iter().map(|(step, it)| format!("{step} {it}")).collect();
    assert_eq!(got, ["5 b -> a: refuse in c2"]);
}

/// Sends message number N at step N, for 2,000 steps.
fn stream(faults: &str, seed: u64) -> (Played, Vec<u64>) {
    let text = format!("test \"t\" {{ disturb({faults}); wait 2010 }}");
    let numbered = |step: u64, _: &[AgentMessage]| {
        (1..=2000)
            .contains(&step)
            .then(|| message("a b inform").saying(step.into()))
            .into_iter()
            .collect()
    };
    let played = try_play(&text, &[], seed, numbered).unwrap();
    let numbers = played.got.iter().map(|(_, it)| it.content.as_u64().unwrap()).collect();
    (played, numbers)
}

#[test]
fn each_fault_does_what_its_name_says_and_no_more() {
    // A count of 2,000 draws at 0.25 is within five standard deviations of 500.
    let quarter = 403..=597;
    let (_, dropped) = stream("drop = 0.25", 1);
    assert!(quarter.contains(&(2000 - dropped.len())) && dropped.is_sorted());

    let (_, mut doubled) = stream("duplicate = 0.25", 1);
    assert!(quarter.contains(&(doubled.len() - 2000)));
    doubled.sort_unstable();
    doubled.dedup();
    assert_eq!(doubled.len(), 2000);

    let (played, delayed) = stream("delay = 0.25, longest = 4", 1);
    assert!(delayed.iter().copied().eq(1..=2000));
    let lateness = played.got.iter().zip(1..).map(|((step, _), sent)| step - sent - 1);
    assert_eq!((lateness.clone().min(), lateness.max()), (Some(0), Some(4)));

    let (_, mut shuffled) = stream("reorder = 0.25", 1);
    assert!(!shuffled.is_sorted());
    shuffled.sort_unstable();
    assert!(shuffled.into_iter().eq(1..=2000));

    assert_eq!(stream("drop = 1, from = \"b\"", 1).1.len(), 2000);
}

#[test]
fn faults_follow_from_the_seed() {
    let faults = "drop = 0.1, delay = 0.1, duplicate = 0.1, reorder = 0.1";
    assert_eq!(stream(faults, 5).1, stream(faults, 5).1);
    assert_ne!(stream(faults, 5).1, stream(faults, 6).1);
}

#[test]
fn an_echo_that_doubles_ends_as_a_flood() {
    let echo = |step: u64, arriving: &[AgentMessage]| match step {
        0 => vec![message("a a inform")],
        _ => [arriving, arriving].concat(),
    };
    let played = play("test \"t\" { wait 99999 }", echo);
    assert!(played.ending().ends_with("a floods: messages reach the limit of 10000 in one step"));
    assert_eq!(played.finding.unwrap().step, Some(14));

    let heavy =
        |_: u64, _: &[AgentMessage]| vec![message("b a inform").saying("x".repeat(1 << 20).into())];
    assert!(play("test \"t\" { wait }", heavy).ending().contains("b floods"));
}

#[test]
fn every_order_is_written_as_a_statement_that_gives_it_again() {
    let contents = [
        json!(null),
        json!("a \"text\"\n"),
        json!({"type": "Move", "x": -3, "f": 0.5, "whole": 2.0, "big": 1e300, "in": {"type": "P", "on": true}}),
        json!({"type": "lower", "odd key": [1, null]}),
        json!({"type": "A", "gap": null, "least": i64::MIN, "list": []}),
    ];
    for (content, act) in contents.into_iter().zip(["accept-proposal", "a_b", "from", "é", "x"]) {
        let order = Order::Inject(message(&format!("a b {act}")).saying(content.clone()), 2);
        let played = play(&format!("test \"t\" {{ {order} }}"), saying(&[]));
        let sent = &played.sent[0];
        assert_eq!((&sent.content, &*sent.performative, &*sent.conversation), (&content, act, ""));
        assert_eq!(sent.fate.arrivals, [3]);
    }
}

#[test]
fn a_quantifier_over_messages_is_unknown_where_a_field_is_missing() {
    let ending = |property: &str| {
        play(
            &format!("property \"p\": {property}\ntest \"t\" {{ wait 2 }}"),
            saying(&["a b inform"]),
        )
        .ending()
    };
    assert_eq!(ending("always count(messages) <= 1"), "pass");
    assert!(ending("always all(m in messages: m.content.x > 0)").starts_with("missing_value"));
    assert!(ending("always not any(m in messages: m.sender == \"a\")").starts_with("violated"));
}

#[test]
fn a_case_has_its_conditions_and_its_tear_down() {
    let ending = |body: &str| play(&format!("test \"t\" {{ {body} }}"), saying(&[]));
    let tell = r#"tell inform from "a" to "b""#;
    assert!(ending("require game.got > 0; fail").ending().starts_with("given_not_met"));
    assert_eq!(ending(&format!("ensure game.got == 1; {tell}")).ending(), "pass");
    assert!(ending("ensure game.got == 1; wait").ending().starts_with("violated"));
    let failed = ending(&format!("fail \"first\"; teardown {{ {tell} }}"));
    assert_eq!((failed.ending(), failed.got.len()), ("violated: first".into(), 1));
    assert!(ending("wait; if false { todo \"later\" }").ending().starts_with("empty_trace"));
}

#[test]
fn the_new_words_still_name_goals() {
    let text = "goal tell(n) { wait }\ngoal set(n) { tell(n) }\ngoal disturb() { set(1) }\ntest \"t\" { set(1); disturb() }";
    assert_eq!(play(text, saying(&[])).ending(), "pass");
}

#[test]
fn slips_are_refused_before_play() {
    for (statement, error) in [
        (r#"tell request from "a" to "bb""#, "the system has no participant `bb`"),
        (r#"tell request to "b""#, "`tell` needs `from` and `to`"),
        ("expect inform; assert it.sendr == \"a\"", "a message has no field `sendr`"),
        ("reply agree", "`reply` goes after an `expect`, or in a mock's `on`"),
        ("disturb(drop = 10)", "expected a chance from 0 to 1"),
        ("disturb(lose = 1)", "`disturb` has no option `lose`"),
        ("expect accept-proposal", "a word can't hold a `-`"),
        ("{ minimize game.got }", "this is about the whole test, so it goes directly in one"),
    ] {
        let refusal =
            try_play(&format!("test \"t\" {{\n{statement}\n}}"), &[], 1, saying(&[])).err();
        assert_eq!(headline(refusal.unwrap()), format!("t.play:2: {error}"));
    }
}
