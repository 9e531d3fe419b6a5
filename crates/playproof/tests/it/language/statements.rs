//! What statements and expressions mean. In `office`, the agent starts at (1, 0, 1) and sees `b1`
//! and the closed `d1`, which hides `b2`.

use crate::project::Project;

/// Plays each body as a test of its own, and compares the reasons.
pub fn expect(level: &str, shared: &str, cases: &[(&str, &str)]) {
    let test = |(index, (body, _)): (usize, &(&str, &str))| {
        format!("test \"{index}\" (budget = 500) {{ {body} }}\n")
    };
    let tests: String = cases.iter().enumerate().map(test).collect();
    let ran = Project::on(level, &format!("{shared}\n{tests}")).run(&[]);
    let outcomes = ran.outcomes();
    assert_eq!(outcomes.len(), cases.len());
    for ((body, expected), outcome) in cases.iter().zip(outcomes) {
        assert_eq!(outcome, *expected, "{body}\n{}", ran.stderr);
    }
}

#[test]
fn operators_bind_as_the_contract_orders_them() {
    let truths = [
        "1 + 2 * 3 == 7",
        "10 - 4 - 3 == 3",
        "-2 * -3 == 6 and 1 + 1 >= - 2",
        "7 / 2 == 3.5 and 7 % 4 * 2 == 6",
        "not 1 == 2",
        "not (not true and false) and (true or false and false)",
        "false implies false implies false",
        "not (true or true implies false)",
        "9007199254740993 != 9007199254740992",
        "'a' < \"b\" and abs(-3) == max(1, 3)",
        "contains('You hit it.', 'hit') and not contains('hit', 'You hit it.')",
        "contains('un cafe\u{301} noir', 'caf\u{e9}') and not contains('Hit', 'hit')",
    ];
    let bodies = truths.map(|truth| format!("assert {truth}"));
    expect("office", "", &bodies.iter().map(|body| (body.as_str(), "pass")).collect::<Vec<_>>());
}

#[test]
fn an_assertion_passes_only_on_fresh_knowledge() {
    let leave = "interact('b1'); interact('b2'); reach('b3')";
    expect(
        "office",
        "",
        &[
            ("assert not entity('d1').open", "pass"),
            ("assert entity('d1').open", "violated"),
            ("assert entity('d3').open", "missing_value"),
            ("assert not near('typo')", "missing_value"),
            ("assert not known(entity('d3').open)", "pass"),
            ("assert truth('d3').open == false", "pass"),
            ("assert truth('typo').open == false", "missing_value"),
            (&format!("{leave}; assert entity('b1').on"), "stale"),
            (&format!("{leave}; assert all(b in entities('button'): b.x > 0)"), "stale"),
            (&format!("{leave}; assert entity('b1').on; assert false"), "violated"),
            (&format!("{leave}; look('b1'); assert entity('b1').on"), "pass"),
            (&format!("{leave}; assert count(entities('button')) == 3"), "pass"),
        ],
    );
}

#[test]
fn blocks_combine_goals() {
    expect(
        "office",
        "",
        &[
            ("reach('b2')", "unreachable"),
            (
                "first_of { reach('b2'); { interact('b1'); reach('b2') } }; assert near('b2')",
                "pass",
            ),
            ("first_of { assert false; succeed }", "violated"),
            ("first_of { fail; fail 'neither' }", "violated"),
            ("repeat 3 { do move(1, 0) }; assert me.x == 4 and game.step == 3", "pass"),
            ("repeat { do move(1, 0); if me.x < 3 { fail } }; assert me.x == 3", "pass"),
            ("while me.z < 3 { do move(0, 1) }; assert game.step == 2", "pass"),
            (
                "if me.x == 0 { fail } else if me.x == 1 { wait 2 } else { fail }; assert game.step == 2",
                "pass",
            ),
            ("if entity('d3').open { succeed }", "missing_value"),
            ("within 2 { wait 3 }", "budget"),
            ("first_of { within 2 { wait 3 }; succeed }; assert game.step == 2", "pass"),
            ("wait until game.time >= 2; assert game.step == 4", "pass"),
            ("wait until false", "budget"),
            ("while true { }", "stalled"),
            ("for b in entities('button') { interact(b) }; assert me.score == 11", "pass"),
        ],
    );
}

#[test]
fn names_take_their_value_when_they_are_bound() {
    let goals = "goal gains(before) { interact('b1'); assert me.score == before + 11 }";
    expect(
        "office",
        goals,
        &[
            ("gains(me.score)", "pass"),
            ("let x = me.x; do move(1, 0); assert me.x == x + 1 and prev(me.x) == x", "pass"),
            ("assert prev(me.x) == me.x", "pass"),
            ("do move(1, 0); do move(-1, 0); assert max(me.x) == 2 and sum(me.x) == 4", "pass"),
            ("let b = nearest('button'); interact(b); assert b.on and not prev(b.on)", "pass"),
        ],
    );
}

#[test]
fn tactics_follow_their_guards() {
    expect(
        "office",
        "",
        &[
            (
                "achieve me.z == 2 { when me.x < 3: do move(1, 0); do move(0, 1) }; assert me.x == 3",
                "pass",
            ),
            (
                "achieve me.z == 3 { sequence { do move(1, 0); do move(0, 1) } }; assert me.x == 3",
                "pass",
            ),
            (
                "achieve me.z == 3 { once { do move(1, 0) }; do move(0, 1) }; assert me.x == 2",
                "pass",
            ),
            (
                "achieve me.score > 5 { when b = nearest('button') { when near(b): do interact(b); reach(b) } }",
                "pass",
            ),
            (
                "achieve me.x == 2 { once { after do move(0, 1) }; do move(1, 0) }; assert me.z == 2",
                "pass",
            ),
            ("achieve false { when me.x > 9: wait; abort }", "unreachable"),
            ("achieve false { when me.x > 9: wait }", "stalled"),
        ],
    );
}

#[test]
fn set_up_and_interrupts_of_a_file_serve_each_test() {
    let shared = "setup { do move(1, 0) }\ninterrupt when me.z == 2 { do move(0, 1) }";
    expect(
        "office",
        shared,
        &[
            ("assert me.x == 2", "pass"),
            ("do move(0, 1); assert me.z == 2", "pass"),
            ("do move(0, 1); do move(1, 0); assert me.z == 3 and me.x == 3", "pass"),
        ],
    );
}

#[test]
fn game_over_applies_only_if_a_step_is_needed() {
    let win = "interact('b1'); reach('Finish')";
    expect(
        "two-storeys",
        "",
        &[
            (&format!("{win}; assert game.won; wait until game.over; reach('Finish')"), "pass"),
            (&format!("{win}; wait"), "game_over"),
            (&format!("{win}; repeat {{ wait }}"), "game_over"),
        ],
    );
}

#[test]
fn imports_bring_goals_definitions_and_properties_but_no_tests() {
    let project = Project::on("office", "import \"lib/a.play\"\ntest \"t\" { east(); east() }");
    project.write(
        "lib/a.play",
        "import \"b.play\"\ngoal east { do move(1, 0) }\ntest \"own\" { fail }",
    );
    project
        .write("lib/b.play", "import \"a.play\"\nlet edge = 3\nproperty \"p\": always me.x < edge");
    let results = project.run(&[]).results();
    assert_eq!((results.len(), &results[0]["check"]), (1, &"p".into()));
}

#[test]
fn a_file_plays_alike_however_it_was_saved() {
    let text = "game lab(\n  level = \"level.csv\", # café\n)\ntest \"t\"\n{\n\tassert true\n  and true\n}";
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in
        [text.replace('\n', "\r\n").into_bytes(), format!("\u{feff}{text}").into_bytes(), utf16]
    {
        let project = Project::on("office", "");
        project.write("t.play", bytes);
        assert_eq!(project.run(&[]).outcomes(), ["pass"]);
    }
}

#[test]
fn a_bare_name_is_a_kind_unless_something_defines_it() {
    let shared = "let flag = 'button'\nlet first(kind) = nearest(kind)";
    let cases = [
        ("assert count(entities(door)) == count(entities('door')) and count(door) > 0", "pass"),
        ("assert first(door) == 'd1'", "pass"),
        ("assert nearest(flag) == 'b1'", "pass"),
    ];
    expect("office", shared, &cases);
}

#[test]
fn a_missing_value_names_the_id_that_was_never_seen() {
    for tests in [
        "test 't' { assert entity('dl').open }",
        "test 't' { if near('dl') { wait } }",
        "property 'p': always not entity('dl').open\ntest 't' { wait }",
    ] {
        let result = &Project::on("office", tests).run(&[]).results()[0];
        let message = result["message"].as_str().unwrap();
        assert!(message.contains("`dl` was never seen; did you mean `d1`?"), "{message}");
    }
}

#[test]
fn succeed_ends_its_goal_and_no_more() {
    let goals = "goal early() { repeat 3 { if me.health == 100 { succeed }; fail }; fail }
        goal in_rule() { achieve false { when game.step == 2: succeed; wait }; fail }
        goal ensured() { ensure false; succeed }
        goal tidy() { teardown { wait 2 }; if true { succeed }; fail }";
    expect(
        "office",
        goals,
        &[
            ("early(); wait; assert game.step == 1", "pass"),
            ("early(); assert false", "violated"),
            ("in_rule(); assert game.step == 2", "pass"),
            ("ensured()", "violated"),
            ("tidy(); assert game.step == 2", "pass"),
            ("wait; if true { succeed }; fail", "pass"),
            ("setup { if true { succeed }; fail }; assert false", "violated"),
            ("first_of { { if true { succeed }; wait }; wait }; assert game.step == 1", "violated"),
            (
                "repeat { wait; if game.step == 3 { succeed }; fail }; assert game.step != 3",
                "violated",
            ),
            ("interrupt when game.step == 1 { wait; succeed }; wait 3; assert false", "violated"),
            ("agent 'agent1' { wait; succeed }; assert false", "violated"),
        ],
    );
    let ran = Project::on("office", "test 't' { wait; succeed; assert false }").run(&[]);
    assert!(ran.status == 2 && ran.stderr.contains("never reached"), "{}", ran.stderr);
}

#[test]
fn an_after_rule_runs_once_wherever_it_stands() {
    expect(
        "office",
        "",
        &[
            ("achieve game.step >= 3 { wait; after assert false }", "violated"),
            ("achieve true { wait; after assert false }", "violated"),
            (
                "achieve game.step >= 3 { wait; when game.step == 1: after assert false }",
                "violated",
            ),
            ("achieve game.step >= 3 { after do move(1, 0); wait }; assert me.x == 2", "pass"),
            (
                "achieve game.step >= 3 { wait; when true: after do move(1, 0) }; assert me.x == 2",
                "pass",
            ),
            (
                "achieve game.step >= 3 { when false: after do move(1, 0); wait }; assert me.x == 1",
                "pass",
            ),
            ("achieve game.step >= 3 { when false: after assert false; wait }", "nothing_checked"),
            ("achieve game.step >= 1 { sequence { wait; after assert false } }", "nothing_checked"),
        ],
    );
}
