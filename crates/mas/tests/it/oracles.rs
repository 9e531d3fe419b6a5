//! Protocols, deadlock, livelock, floods and constraints.

use playproof_protocol::AgentMessage;
use serde_json::json;

use crate::harness::{answering, headline, message, play, saying, script, try_play};

fn judged(items: &str, lines: &[&str]) -> String {
    play(&format!("{items}\ntest \"t\" {{ wait 30 }}"), saying(lines)).ending()
}

/// Whether the protocol takes these performatives as a whole conversation. `<` marks the participant's.
fn accepts(protocol: &str, acts: &[&str]) -> bool {
    let line = |act: &&str| {
        act.strip_prefix('<').map_or(format!("a b {act} c"), |act| format!("b a {act} c"))
    };
    let lines: Vec<_> = acts.iter().map(line).collect();
    judged(
        &format!("protocol \"{protocol}\" (within = 5)"),
        &lines.iter().map(|it| &**it).collect::<Vec<_>>(),
    ) == "pass"
}

/// The paths are those of the FIPA specifications' diagrams.
#[test]
fn the_built_in_protocols_take_exactly_their_conversations() {
    let cases: [(&str, &str, &[&str], &[&str]); 2] = [
        (
            "fipa-request",
            "request",
            &["<refuse", "<agree", "<inform", "<failure", "agree"],
            &["<refuse", "<inform", "<failure", "<agree <inform", "<agree <failure"],
        ),
        (
            "fipa-contract-net",
            "cfp",
            &["<refuse", "<propose", "accept-proposal", "reject-proposal", "<inform", "<failure"],
            &[
                "<refuse",
                "<propose reject-proposal",
                "<propose accept-proposal <inform",
                "<propose accept-proposal <failure",
            ],
        ),
    ];
    for (protocol, opening, acts, whole) in cases {
        let mut paths = vec![vec![opening]];
        let mut accepted = Vec::new();
        while let Some(path) = paths.pop() {
            accepted.extend(accepts(protocol, &path).then(|| path[1..].join(" ")));
            paths.extend(
                acts.iter().filter(|_| path.len() < 4).map(|act| [&path[..], &[act]].concat()),
            );
        }
        accepted.sort();
        let mut whole = whole.to_vec();
        whole.sort_unstable();
        assert_eq!(accepted, whole);
    }
    assert!(accepts("fipa-request", &["request", "<agree", "cancel", "<inform"]));
    assert!(accepts("fipa-contract-net", &["cfp", "<not-understood"]));
}

#[test]
fn an_agent_that_never_answers_fails_when_its_time_is_up() {
    let ending = judged("protocol \"fipa-contract-net\" (within = 4)", &["a b cfp c"]);
    let cause = "b has owed a `refuse` or `propose` in c since step 2, and the limit is 4 steps";
    assert_eq!(
        ending,
        format!(
            "violated: property \"fipa-contract-net is answered in time\" broke at step 6: {cause}"
        )
    );
}

#[test]
fn the_system_is_not_blamed_for_what_the_test_did() {
    let asking = || {
        let mut answer = answering("inform");
        move |step, arriving: &[AgentMessage]| {
            if step == 2 { vec![message("a b request c")] } else { answer(step, arriving) }
        }
    };
    for first in [
        "disturb(drop = 1)",
        "disturb(duplicate = 1)",
        "disturb(delay = 1, longest = 20)",
        "mock \"b\"",
    ] {
        let text =
            format!("protocol \"fipa-request\" (within = 2)\ntest \"t\" {{ {first}; wait 60 }}");
        assert_eq!(play(&text, asking()).ending(), "pass", "{first}");
    }
}

#[test]
fn a_field_that_must_stay_the_same_may_not_change() {
    let text = "protocol \"fipa-request\" { same job }\ntest \"t\" { tell request Do(job = 1) from \"a\" to \"b\" }";
    assert_eq!(play(text, answering("inform")).ending(), "pass");
    let other = |_, arriving: &[AgentMessage]| {
        arriving.iter().map(|it| it.reply("inform").saying(json!({"job": 2}))).collect()
    };
    assert!(play(text, other).ending().ends_with("`job` must stay 1"));
}

#[test]
fn a_ring_of_waiting_agents_is_a_deadlock_and_a_chain_is_not() {
    let items = "protocol \"fipa-request\" (within = 99)\nforbid deadlock(within = 5)";
    assert_eq!(judged(items, &["a b request x", "b c request y"]), "pass");
    let ring = judged(items, &["a b request x", "b c request y", "c b request z"]);
    assert!(
        ring.ends_with("step 9: for 5 steps, b has waited for c in y, and c has waited for b in z"),
        "{ring}"
    );
    assert_eq!(judged(items, &["a b request x", "b a request y", "", "", "a b inform y"]), "pass");
}

#[test]
fn standing_still_with_work_to_do_is_a_deadlock() {
    let items = "forbid deadlock(within = 5, while = game.got < 2)";
    assert!(judged(items, &["a b inform"]).ends_with("nothing has happened since step 2"));
    assert_eq!(judged(items, &["a b inform", "a b inform"]), "pass");
}

#[test]
fn going_round_in_circles_is_a_livelock() {
    let chatter = ["a b inform"; 30];
    assert_eq!(judged("forbid livelock(progress = game.got, within = 5)", &chatter), "pass");
    let circling = judged("forbid livelock(progress = game.got % 3, within = 5)", &chatter);
    assert!(circling.ends_with(
        "step 8: the agents are busy, but `game.got % 3` has had no new value since step 3"
    ));
}

#[test]
fn a_flood_is_counted_for_each_sender_over_its_window() {
    let items = "forbid flood(messages = 2, within = 3)";
    assert_eq!(judged(items, &["a b inform", "a b inform", "b a inform", "a b inform"]), "pass");
    assert!(
        judged(items, &["a b inform"; 3])
            .ends_with("step 3: a sent more than 2 messages in 3 step(s)")
    );
}

#[test]
fn a_constraint_reads_the_start_the_whole_and_the_end_of_an_activity() {
    for (clause, broken_at) in [
        ("pre game.step == 3", None),
        ("pre game.step == 4", Some(3)),
        ("invariant game.step < 5", Some(5)),
        ("post game.step == 6", None),
        ("post game.step == 5", Some(6)),
    ] {
        let text = format!(
            "constraint \"c\" during game.step >= 3 and game.step <= 5 {{ {clause} }}\ntest \"t\" {{ wait 9 }}"
        );
        assert_eq!(play(&text, saying(&[])).finding.and_then(|it| it.step), broken_at, "{clause}");
    }
}

#[test]
fn a_protocol_that_cannot_end_is_refused_with_its_line() {
    for (lines, error) in [
        ("s: initiator ping to t\nt: participant pong to s", "1: the protocol `p` has no end"),
        (
            "s: initiator a to done\ns: initiator b to t\nt: participant c to t\nend done",
            "3: the protocol has no end once it is in the state `t`",
        ),
        ("s: initiator a to done\nend don", "3: this protocol has no state `don`"),
        (
            "s: initiator a to done\nlost: initiator a to done\nend done",
            "3: nothing leads to the state `lost`",
        ),
        ("s: initiator a to done\ns: initiator a to s\nend done", "3: `s` has this move twice"),
        ("", "1: the protocol `p` has no moves, and is not built in"),
    ] {
        let refusal = script(&format!("protocol \"p\" {{\n{lines}\n}}"), &[]).unwrap_err();
        assert_eq!(headline(refusal), format!("t.play:{error}"));
    }
}

#[test]
fn a_duplicate_excuses_only_the_agent_that_got_it() {
    let text = "protocol 'fipa-request'
        test 't' { disturb(duplicate = 1); tell request from 'a' to 'b'; wait 9 }";
    let mut once = answering("inform");
    let twice = move |step, arriving: &[AgentMessage]| {
        let answers = once(step, arriving);
        [&answers[..], &answers[..]].concat()
    };
    assert_eq!(play(text, answering("inform")).ending(), "pass");
    assert!(play(text, twice).ending().ends_with("the conversation is over"));
}

#[test]
fn a_misspelt_name_that_would_leave_something_unchecked_is_refused() {
    let refusal = |body: &str| {
        let text = format!("protocol 'fipa-request'\ntest 't' {{ {body} }}");
        try_play(&text, &[], 1, answering("inform")).err().map(|it| it.to_string())
    };
    for (body, meant) in [
        ("tell request from 'a' to 'b' by 'fipa-requst'", "`fipa-request`"),
        ("disturb(drop = 1, performative = 'infrom')", "`inform`"),
        ("assert not any(m in messages: 'refuze' == m.performative)", "`refuse`"),
        ("assert not any(m in messages: m.sender == 'bb')", "no participant `bb`"),
    ] {
        assert!(refusal(body).is_some_and(|it| it.contains(meant)), "{body}");
    }
    let own = "tell request from 'a' to 'b' by 'fipa-request-when'
        disturb(drop = 1, performative = 'agreed')
        assert not any(m in messages: m.performative == 'accept_proposal')";
    assert_eq!(refusal(own), None);
}
