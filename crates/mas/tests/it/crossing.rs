//! Messages that cross, and FIPA's `cancel`. A message arrives one step after it is sent.

use playproof_protocol::AgentMessage;
use serde_json::json;

use crate::harness::{message, play};

/// Steps are parted by `,`, and `<` marks the participant's messages.
fn ending(protocol: &str, talk: &str) -> String {
    let steps: Vec<_> = talk.split(',').collect();
    let say = |step: u64, _: &[AgentMessage]| {
        let acts = steps.get(step as usize).into_iter().flat_map(|it| it.split_whitespace());
        let line = |act: &str| {
            act.strip_prefix('<').map_or(format!("a b {act} c"), |act| format!("b a {act} c"))
        };
        acts.map(|act| message(&line(act)).saying(json!({"type": "Other"}))).collect()
    };
    play(&format!("protocol {protocol}\ntest 't' {{ wait 40 }}"), say).ending()
}

#[test]
fn a_cancel_may_cross_any_answer_and_may_fail() {
    for talk in [
        "request, cancel <agree, <inform",
        "request, <agree cancel, <inform",
        "request, cancel <refuse",
        "request, <refuse cancel, <failure",
        "request, <agree, cancel <inform, <failure",
        "request, <agree, <inform cancel",
        "request, <agree, cancel, <failure",
        "request, <agree, cancel, <failure, <inform",
        "request, cancel, <failure, <agree, <inform",
        "request, cancel <agree, <failure, <inform",
        "request, cancel, <not-understood",
        "request, <agree, not-understood <inform",
        "request, <inform, not-understood",
    ] {
        assert_eq!(ending("'fipa-request'", talk), "pass", "{talk}");
    }
    for talk in [
        "cfp, cancel <propose, <inform",
        "cfp, cancel <propose, <failure, accept-proposal, <inform",
        "cfp, <propose, accept-proposal, <inform cancel, <failure",
    ] {
        assert_eq!(ending("'fipa-contract-net'", talk), "pass", "{talk}");
    }
}

#[test]
fn what_has_arrived_is_no_excuse() {
    for (talk, cause) in [
        ("request, cancel, <agree", "it may only say `inform` or `failure`"),
        ("request, <inform, cancel", "the conversation is over"),
        ("request, cancel, <inform, <inform", "the conversation is over"),
        ("request, <agree, cancel <agree", "it may only say `inform` or `failure`"),
        ("request, cancel <agree", "b has owed a `inform` or `failure`"),
        ("request, cancel <refuse, <failure, <inform", "the conversation is over"),
        ("request, <agree, cancel, <failure, <inform, <inform", "the conversation is over"),
    ] {
        let ending = ending("'fipa-request'", talk);
        assert!(ending.contains(cause), "{talk}: {ending}");
    }
}

#[test]
fn the_answer_to_a_cancel_carries_no_result() {
    let protocol = "'fipa-request' { content inform: Result }";
    assert_eq!(ending(protocol, "request, cancel, <inform"), "pass");
    assert!(ending(protocol, "request, <inform").ends_with("its content must be `Result`"));
}

#[test]
fn messages_cross_in_a_protocol_of_ones_own_too() {
    let protocol = "'news' {
        start: initiator subscribe to on
        on: participant inform to on
        on: initiator cancel to off
        end off
    }";
    assert_eq!(ending(protocol, "subscribe, <inform, cancel <inform"), "pass");
    assert!(ending(protocol, "subscribe, cancel, <inform").ends_with("the conversation is over"));
}
