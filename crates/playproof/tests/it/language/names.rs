//! A misspelt name is no pass, wherever it stands.

use crate::project::Project;

/// Plays each text on `office`, and compares the exit status and looks for the words.
fn expect(cases: &[(&str, i32, &str)]) {
    for (text, status, words) in cases {
        let ran = Project::on("office", text).run(&[]);
        let said = format!("{}{}", ran.stdout, ran.stderr);
        assert!(ran.status == *status && said.contains(words), "{text}\n{said}");
    }
}

#[test]
fn an_id_that_the_game_lacks_is_noticed() {
    let hint = "`bb1` was never seen; did you mean `b1`?";
    expect(&[
        ("property 'p': always not happened('pressed', 'bb1')\ntest 't' { wait }", 4, hint),
        ("property 'p': always nearest(button) != 'bb1'\ntest 't' { wait }", 4, hint),
        ("property 'p': always (me.x > 0 or near('bb1'))\ntest 't' { wait }", 4, hint),
        ("test 't' { wait; assert not happened('pressed', 'bb1') }", 4, hint),
        ("goal quiet(b) { assert not happened('pressed', b) }\ntest 't' { quiet('bb1') }", 4, hint),
        ("test 't' { do interact('bb1'); assert me.score == 0 }", 4, hint),
        ("test 't' { achieve game.step == 2 { do interact('bb1') } }", 4, hint),
        ("test 't' { interrupt when near('bb1') { fail }; reach('b1') }", 4, hint),
        ("test 't' { assert me.x > 0 or entity('bb1').on }", 4, hint),
        ("test 't' { assert not (me.x < 0 and entity('bb1').on) }", 4, hint),
        ("test 't' { wait until entity('bb1').on or game.step == 2 }", 4, hint),
        ("test 't' { first_of { reach('bb1'); wait } }", 4, hint),
        ("test 't' { assert all(b in entities(button): b != 'bb1') }", 4, hint),
        (
            "property 'p': always all(b in entities(button): b.id != 'bb1')\ntest 't' { wait }",
            4,
            hint,
        ),
    ]);
}

#[test]
fn an_id_that_is_only_out_of_sight_is_sound() {
    expect(&[
        ("property 'p': always not happened('pressed', 'b3')\ntest 't' { wait }", 0, ""),
        ("test 't' { do interact('b3'); assert not happened('pressed', 'b3') }", 0, ""),
        ("test 't' { interrupt when near('b3') or near('dragon') { fail }; reach('b1') }", 0, ""),
        ("test 't' { first_of { reach('b9'); reach('dragon'); reach('b1') } }", 0, ""),
        ("test 't' { assert me.x > 0 or entity('b3').on }", 0, ""),
        ("test 't' { assert not known(entity('bb1').on) or entity('bb1').on }", 0, ""),
    ]);
}

#[test]
fn an_id_that_is_waited_for_in_vain_suggests_one_that_was_seen() {
    let hint = "did you mean `d1`?";
    expect(&[
        ("test 't' (budget = 9) { wait until entity('dl').open }", 1, hint),
        ("test 't' { achieve false { when near('dl'): wait } }", 1, hint),
        ("test 't' { solve entity('dl').open }", 1, hint),
        ("test 't' { assert entity('dl').open }", 4, hint),
        ("test 't' { assert truth('dl').open }", 4, hint),
        ("test 't' { let open = entity('dl').open; assert open }", 4, hint),
        ("test 't' { assert prev(entity('dl').open) }", 4, hint),
        ("test 't' { assert happened('pressed', 'dl') }", 1, hint),
    ]);
}

#[test]
fn a_property_s_topic_must_be_one_that_is_sent() {
    let test = "test 't' { if me.x > 9 { send 'alarm' to all }; wait }";
    expect(&[
        (&format!("property 'p': always not received('alram')\n{test}"), 4, "mean `alarm`?"),
        (&format!("property 'p': always not received('alarm')\n{test}"), 0, ""),
    ]);
}

#[test]
fn definitions_that_nothing_uses_are_checked_too() {
    let with_test = |text| format!("{text}\ntest 't' {{ wait }}");
    let sound = "let gain(x) = x - prev(x)
        let hurt(who) = who.health < 50
        let answered(a, b) = always (a implies eventually b)
        let both = coins > 1 and state == 'idle'
        goal visit(kind, n) { repeat n { for e in entities(kind) { reach(e) } } }
        goal warn() { send 'x' to role 'runner' }
        machine { var coins = 0; state idle }";
    expect(&[
        (&with_test("goal g(d) { assert entity(d).opne }"), 2, "mean `open`?"),
        (&with_test("goal g(n) { wait n; assert me.helth > 0 }"), 2, "mean `health`?"),
        (&with_test("goal g() { raech('b1') }"), 2, "mean `reach`?"),
        (&with_test("let low = me.helth < 50"), 2, "mean `health`?"),
        (&with_test("let low(x) = prev(x) < me.helth"), 2, "mean `health`?"),
        ("test 't' { assert entity('d1').kind != 'dor' }", 2, "mean `door`?"),
        (&with_test(sound), 0, ""),
    ]);
    let ran = Project::on("office", "let low = me.helth < 50").playproof(&["explore", "t.play"]);
    assert_eq!(ran.status, 2, "{}", ran.stderr);
}

#[test]
fn a_slip_in_an_ignored_argument_or_an_agent_s_id_is_noticed() {
    let ignoring = |rest: &str| format!("let well(it) = me.health > 0\n{rest}");
    expect(&[
        (&ignoring("test 't' { assert well('bb1') }"), 4, "mean `b1`?"),
        (&ignoring("test 't' { assert well(entity('bb1').on) }"), 4, "mean `b1`?"),
        (&ignoring("test 't' { assert well(me.helth) }"), 2, "mean `health`?"),
        (&ignoring("property 'p': always well('bb1')\ntest 't' { wait }"), 4, "mean `b1`?"),
        (&ignoring("property 'p': always well('a note')\ntest 't' { wait }"), 0, ""),
        (&ignoring("test 't' { assert well(door) and well('b1') }"), 0, ""),
        ("test 't' { assert me.id != 'agnet1' }", 2, "mean `agent1`?"),
        ("test 't' { assert me.id == 'agent1' and me.id != 'agent7' }", 0, ""),
    ]);
}

#[cfg(unix)]
#[test]
fn without_truth_only_a_slip_of_the_fingers_counts() {
    let project = Project::empty();
    project.write(
        "game.sh",
        r#"read l; echo '{"id":1,"protocol":1,"description":{"name":"g","agents":["p"],"kinds":{"thing":{}}}}'
        n=2; while read l; do
          echo '{"id":'$n',"frame":{"agents":{"p":{"entities":[{"id":"lever1","kind":"thing"}]}}}}'; n=$((n+1))
        done"#,
    );
    for (id, status) in [("levr1", 4), ("Lever1", 4), ("lever2", 0), ("sever1", 0), ("dragon", 0)] {
        let either = format!("game.step >= 0 or entity('{id}').in_sight");
        for text in [
            format!("test 't' {{ assert {either} }}"),
            format!("test 't' {{ first_of {{ within 2 {{ reach('{id}') }}; wait }} }}"),
            format!("property 'p': always ({either})\ntest 't' {{ wait }}"),
        ] {
            project.write("t.play", format!("game exec('sh', 'game.sh')\n{text}"));
            let ran = project.run(&[]);
            assert_eq!(ran.status, status, "{text}\n{}", ran.stderr);
        }
    }
}
