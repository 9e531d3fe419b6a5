//! What checks nothing is no pass. In `office`, no flag is in sight at the start, and there are no
//! monsters.

use super::statements::expect;
use crate::project::{Project, Ran};

const NOTHING: &str = "nothing_checked";
/// Leaves `b1` and the open `d1` out of sight.
const LEAVE: &str = "interact('b1'); interact('b2'); reach('b3')";

/// A corridor in which `b1`, at the far end, opens `d1` out of sight.
fn corridor(text: &str) -> Project {
    let project = Project::on("office", text);
    let (wall, floor) = (["w"; 31].join(","), "f,".repeat(25));
    let row = format!("w,f:d>e^d1,f:a^a1,{floor}f:b^b1,f:bc>e^shelf,w");
    project.write("level.csv", format!("b1,d1\n|{wall}\n{row}\n{wall}\n"));
    project
}

/// The last result's reason, which is the property's own if it has one.
fn last(ran: &Ran) -> String {
    ran.outcomes().pop().unwrap()
}

#[test]
fn a_kind_that_was_never_seen_proves_nothing() {
    expect(
        "office",
        "goal holds(it) { assert it }",
        &[
            ("for f in entities('flag') { reach(f); assert near(f) }", NOTHING),
            ("reach('b1'); for f in entities('flag') { reach(f) }", NOTHING),
            ("wait; assert all(f in entities('flag'): f.heals)", NOTHING),
            ("wait; assert not any(f in entities('flag'): f.heals)", NOTHING),
            ("wait; assert count(f in entities('flag'): f.heals) == 0", NOTHING),
            ("let fine = all(f in entities('flag'): f.heals); assert fine", NOTHING),
            ("wait; let n = count(f in entities(flag): f.heals); assert n == 0", NOTHING),
            ("let n = count(f in entities(flag): f.heals); let m = n; holds(m < 1)", NOTHING),
            ("let bad = any(f in entities(flag): f.heals); if bad { fail }", NOTHING),
            ("let n = count(f in entities(flag): f.heals); assert me.health > n", "pass"),
            ("let n = count(f in entities(flag): f.heals); reach('b1'); assert n == 0", "pass"),
            ("let n = count(d in entities(door): d.open); assert n == 0", "pass"),
            ("holds(all(f in entities('flag'): f.heals))", NOTHING),
            ("wait until all(f in entities('flag'): f.heals)", NOTHING),
            ("solve all(f in entities('flag'): f.heals)", NOTHING),
            ("assert all(d in entities(door): all(f in entities(flag): f.heals))", NOTHING),
            ("wait; if any(f in entities('flag'): f.heals) { fail }", NOTHING),
            ("wait; if not all(f in entities('flag'): f.heals) { fail }", NOTHING),
            ("assert any(f in entities('flag'): f.heals)", "violated"),
            ("assert count(entities('flag')) == 0", "pass"),
            ("reach('b1'); assert not any(m in entities('monster'): m.x > 0)", "pass"),
            ("assert count(entities(flag)) == 0 or all(f in entities(flag): f.heals)", "pass"),
            ("assert all(d in entities('door'): not d.open)", "pass"),
        ],
    );
}

#[test]
fn a_test_that_reaches_no_check_is_no_pass() {
    expect(
        "office",
        "",
        &[
            ("succeed", NOTHING),
            ("let x = me.x", NOTHING),
            ("repeat 0 { assert false }", NOTHING),
            ("while me.x > 9 { assert false }", NOTHING),
            ("wait 3; if me.x > 9 { assert false }", NOTHING),
            ("interrupt when me.x > 9 { assert false }; wait 3", NOTHING),
            ("first_of { succeed; assert false }", NOTHING),
            ("achieve game.step == 2 { wait; when true: assert false }", NOTHING),
            ("wait; assert me.x > 9 implies false", "no_trigger"),
            ("wait; assert me.x > 0 implies me.x > 9 implies false", "no_trigger"),
            ("assert me.x > 9 implies false; assert me.x > 0 implies me.z > 0", "pass"),
            ("reach('b1'); assert me.x > 9 implies false", "pass"),
            ("assert all(d in entities(door): d.open implies false)", "no_trigger"),
            ("assert all(d in entities(door): not d.open implies d.x > 0)", "pass"),
            ("wait", "pass"),
            ("if me.x > 9 { fail }", "pass"),
            ("reach('b1'); if me.x > 9 { assert false }", "pass"),
        ],
    );
}

#[test]
fn a_stale_value_stays_stale_under_another_name() {
    let case = |rest: &str, outcome| (format!("{LEAVE}; {rest}"), outcome);
    let cases = [
        case("let on = entity('b1').on; assert on", "stale"),
        case("let on = entity('b1').on; let again = on; look('b1'); assert again", "stale"),
        case("holds(entity('b1').on)", "stale"),
        case("wait until entity('b1').on", "stale"),
        case("wait until entity('b1').on or me.health > 0", "pass"),
        case("wait until known(entity('b1').on)", "pass"),
        case("look('b1'); wait until entity('b1').on", "pass"),
        case("achieve false { when on = entity('b1').on { { assert on; succeed } } }", "stale"),
        case("if not entity('b1').on { fail }", "stale"),
        case("if not entity('b1').on { fail } else { wait }", "stale"),
        case("if entity('b1').on { wait } else { fail }", "stale"),
        case("if not entity('b1').on { assert false }", "stale"),
        case("if not entity('b1').on { interact('b1'); assert false }", "pass"),
        case(
            "let b = nearest(b in entities(button): b.on and b.x < 0); assert not known(b)",
            "stale",
        ),
        case("assert sum(1 where known(entity('b1').on)) > 0", "stale"),
        case("let b = nearest(b in entities(button): b.x < 5); look(b); assert b.on", "pass"),
        case("let x = entity('b1').x; reach('b1'); assert abs(me.x - x) < 2", "pass"),
        (format!("let was = entity('b1').on; {LEAVE}; assert not was"), "pass"),
    ];
    let cases: Vec<_> = cases.iter().map(|(body, outcome)| (&**body, *outcome)).collect();
    expect("office", "goal holds(it) { assert it }", &cases);
}

#[test]
fn a_stale_value_stays_stale_in_a_message() {
    for (before, expected) in [("interact('b1')", "stale"), ("wait", "pass")] {
        let project = corridor(&format!(
            "test 't' {{
              agent 'a1' {{ {before}; send 'open'(entity('d1').open) to all }}
              agent 'a2' {{ wait until received('open'); assert not message('open') }}
            }}"
        ));
        project.write("level.csv", project.read("level.csv").replace("f:bc>e^shelf", "f:a^a2"));
        assert_eq!(last(&project.run(&[])), expected);
    }
}

#[test]
fn a_property_does_not_pass_on_what_changed_out_of_sight() {
    let (press, walk) = ("interact('b1'); wait 3", "reach('b1'); wait 3");
    for (property, body, expected) in [
        (": always not entity('d1').open", press, "stale"),
        (": always not entity('d1').open", walk, "pass"),
        (" for d in entities(door): always not d.open", press, "stale"),
        (": always all(d in entities(door): not d.open)", press, "stale"),
        (": always entity('d1').open == prev(entity('d1').open)", press, "stale"),
        (": always (entity('d1').open implies me.score == 0)", press, "stale"),
        (": sometimes (happened('pressed') and not entity('d1').open)", press, "stale"),
        (" for d in entities(door): always (not d.open or me.score > 0)", press, "pass"),
        (" for d in entities(door): always (d.in_sight implies not d.open)", press, "pass"),
    ] {
        let ran = corridor(&format!("property 'p'{property}\ntest 't' {{ {body} }}")).run(&[]);
        assert_eq!(last(&ran), expected, "{property}\n{}", ran.stderr);
        assert_eq!(ran.stdout.contains("changed out of sight"), expected == "stale", "{property}");
    }
}

#[test]
fn a_property_of_a_kind_needs_one_to_be_seen() {
    let all_on = "all(b in entities(button): b.on)";
    for (formula, body, expected) in [
        ("always all(m in entities(monster): m.x > 0)", "wait", "no_trigger"),
        ("always not any(m in entities(monster): near(m))", "wait", "no_trigger"),
        ("always count(entities(monster)) == 0", "wait", "pass"),
        ("always all(b in entities(button): not b.on)", "reach('b1')", "pass"),
        ("always all(b in entities(button): b.on implies b.x > 0)", "reach('b1')", "no_trigger"),
        ("always all(b in entities(button): b.on implies b.x > 0)", "interact('b1')", "pass"),
        (&format!("eventually {all_on}"), "reach('b1')", NOTHING),
        (&format!("eventually {all_on}"), "interact('b1')", "pass"),
        (&format!("sometimes {all_on}"), "reach('b1')", "violated"),
    ] {
        let ran = corridor(&format!("property 'p': {formula}\ntest 't' {{ {body} }}")).run(&[]);
        assert_eq!(last(&ran), expected, "{formula}\n{}", ran.stderr);
    }
}

#[test]
fn an_implication_needs_its_always_and_its_whole_trigger() {
    let project = Project::empty();
    project.write("t.csv", "a,b,c\nfalse,false,true\ntrue,false,true\n");
    for (formula, status) in [
        ("a implies eventually b", 2),
        ("always (c) and (a implies next b)", 2),
        ("always[0, 0] (c implies eventually a)", 0),
        ("not a or eventually b", 2),
        ("(next b) or not a", 2),
        ("not a or always b", 0),
        ("b or eventually a", 0),
        ("a implies always b", 4),
        ("c implies always c", 0),
        ("(eventually a) implies (always c)", 0),
        ("always (a implies b implies c)", 4),
        ("always (c implies a implies c)", 0),
    ] {
        let ran = project.playproof(&["check", "-e", formula, "t.csv"]);
        assert_eq!(ran.status, status, "{formula}\n{}", ran.stderr);
        assert_eq!(ran.stderr.contains("write `always ("), status == 2, "{formula}");
    }
}

#[test]
fn runs_that_are_all_the_same_show_no_rate() {
    let outcome = |body| {
        let text = format!("test 't' (succeeds = 0.9) {{ {body} }}");
        last(&Project::on("office", &text).run(&[]))
    };
    assert_eq!(outcome("reach('b1')"), NOTHING);
    assert_eq!(outcome("reach('b1'); assert false"), "violated");
    assert_eq!(outcome("achieve game.step == 4 { any_of { wait; do move(1, 0) } }"), "pass");
}
