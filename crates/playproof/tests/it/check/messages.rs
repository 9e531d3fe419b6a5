//! Oracles on logs of messages.

use std::fmt::Write;

use playproof_core::episode::{Plan, Step};
use playproof_recording::Recording;
use playproof_runner::recordings::playback;
use serde_json::json;

use crate::project::{Project, Ran, example};

const RULES: &str = "protocol \"fipa-request\" (within = 5)\nforbid deadlock(within = 3)\nforbid flood(messages = 2)";
const HEADER: &str = "step,sender,receiver,performative,conversation\n";

fn check(rules: &str, (name, log): (&str, &str), flags: &[&str]) -> Ran {
    let project = Project::empty();
    project.write("o.play", rules);
    project.write(name, log);
    project.playproof(&[&["check", "o.play", name, "--json"], flags].concat())
}

/// Whether the protocol is followed and answered in time, and whether there is deadlock or a flood.
fn outcomes(rows: &str) -> Vec<String> {
    check(RULES, ("m.csv", &format!("{HEADER}{rows}")), &[]).outcomes()
}

#[test]
fn each_oracle_finds_its_own_fault() {
    assert_eq!(outcomes("0,a,b,request,c\n1,b,a,agree,c\n6,b,a,inform,c\n"), ["pass"; 4]);
    assert_eq!(
        outcomes("0,a,b,request,c\n1,b,a,refuse,c\n3,b,a,inform,c\n"),
        ["violated", "pass", "pass", "pass"]
    );
    assert_eq!(outcomes("0,a,b,request,c\n7,b,a,inform,c\n"), ["pass", "violated", "pass", "pass"]);
    let ring = "0,a,b,request,c\n0,b,a,request,d\n";
    assert_eq!(outcomes(&format!("{ring}4,,,,\n")), ["pass", "pass", "violated", "pass"]);
    assert_eq!(outcomes(ring), ["pass", "pass", "unfinished", "pass"]);
    assert_eq!(
        outcomes(&"0,a,b,inform,\n".repeat(3)),
        ["no_trigger", "no_trigger", "no_trigger", "violated"]
    );
    assert_eq!(outcomes(""), ["empty_trace"; 4]);
}

#[test]
fn a_failure_has_the_logs_own_step_and_line_however_long_the_silence() {
    let log =
        format!("{HEADER}500,a,b,request,c\n9000000000,b,a,propose,c\n9000000000,a,b,request,d\n");
    let results = check(RULES, ("m.csv", &log), &[]).results();
    // The request arrives at 501, and may wait for five steps.
    assert_eq!(
        (&results[0]["step"], &results[1]["step"]),
        (&json!(9_000_000_000_u64), &json!(506))
    );
    assert!(results[0]["message"].as_str().unwrap().ends_with("(m.csv:3)"));
}

#[test]
fn another_platforms_columns_are_mapped_and_its_times_make_steps() {
    let log = r#"{"at": "2026-05-17T10:00:00Z", "from": "a", "to": ["b", "c"], "meta": {"act": "REQUEST", "thread": 7}}
        {"at": "2026-05-17T10:00:02Z", "from": "b", "to": "a", "meta": {"act": "INFORM", "thread": 7}}
        {"at": "2026-05-17T10:00:09Z", "from": "c", "to": "a", "meta": {"act": "INFORM", "thread": 7}}"#;
    let run = |flags: &str| check(RULES, ("m.jsonl", log), &flags.split(' ').collect::<Vec<_>>());
    let flags = "--time at --column sender=from --column receiver=to --column performative=meta.act --column conversation=meta.thread";
    assert_eq!(run(flags).outcomes(), ["pass", "violated", "pass", "pass"]);
    assert_eq!(run(&format!("{flags} --step-length 2")).outcomes(), ["pass"; 4]);
    for (flags, cause) in [
        ("--time at", "--column sender="),
        (flags.replace(".thread", ".thred").as_str(), "`meta.thred`"),
    ] {
        let ran = run(flags);
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{}", ran.stderr);
    }
}

#[test]
fn what_a_log_cannot_show_does_not_pass() {
    let ran = check(
        RULES,
        ("m.csv", "Sender;Receiver;Performative;Conversation\na;b;request;c\nb;a;inform;c\n"),
        &[],
    );
    assert_eq!(ran.outcomes(), ["pass", "pass", "pass", "missing_value"]);
    for (rules, rows, cause) in [
        ("forbid livelock(progress = game.score)", "0,a,b,request,c\n", "o.play:1"),
        (RULES, "5,a,b,request,c\n4,b,a,inform,c\n", "m.csv:3"),
        (RULES, "0,a,,request,c\n", "no receiver"),
    ] {
        let ran = check(rules, ("m.csv", &format!("{HEADER}{rows}")), &[]);
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{}", ran.stderr);
    }
}

#[test]
fn properties_of_the_columns_are_checked_beside_the_oracles() {
    let rules = "protocol \"fipa-request\"\nproperty \"no monologue\": always sender != \"b\"";
    let ran = check(rules, ("m.csv", &format!("{HEADER}0,a,b,request,c\n1,b,a,inform,c\n")), &[]);
    assert_eq!(ran.outcomes(), ["violated", "pass", "pass"]);
}

fn log_of(recording: &Recording) -> String {
    let (mut log, last) = (String::new(), recording.last_step().unwrap().unwrap());
    let mut write = |step: &Step<'_>| {
        for it in &step.frame.messages {
            let row = json!({
                "step": step.frame.step, "sender": it.sender, "receiver": it.receiver, "performative": it.performative,
                "conversation": it.conversation, "protocol": it.protocol, "content": it.content, "injected": it.fate.is_injected,
            });
            writeln!(log, "{row}").unwrap();
        }
    };
    playback::observed(recording, last, &Plan::new(Vec::new()), false, &mut write).unwrap();
    format!("{log}{}\n", json!({"step": last}))
}

#[test]
fn the_cleaners_messages_get_the_verdicts_that_they_got_live() {
    let oracles = std::fs::read_to_string(example("cleaners/oracles.play")).unwrap();
    let talk =
        &oracles[oracles.find("ontology \"").unwrap()..oracles.find("forbid livelock").unwrap()];
    let mut failures = Vec::new();
    for (fault, file, test) in [
        (0, "acceptance", "is met"),
        (3, "integration", "every case"),
        (4, "acceptance", "is met"),
        (5, "acceptance", "is met"),
    ] {
        let project = Project::empty();
        project.write("talk.play", talk);
        project.write("cleaners.ttl", std::fs::read(example("cleaners/cleaners.ttl")).unwrap());
        let (file, fault) = (example(&format!("cleaners/{file}.play")), format!("fault={fault}"));
        let flags = ["--json", "-j1", "--record", "all", "--set", &fault, "--filter", test];
        let live = &project
            .playproof(&[&["run", file.to_str().unwrap()], &flags[..]].concat())
            .results()[0];
        let recording =
            Recording::open(&project.path(live["recording"].as_str().unwrap())).unwrap();
        project.write("m.jsonl", log_of(&recording));
        let results = project.playproof(&["check", "talk.play", "m.jsonl", "--json"]).results();
        let failed = results
            .iter()
            .filter(|it| it["verdict"] == "fail")
            .map(|it| (&it["name"], &it["step"]));
        let wanted = (live["verdict"] == "fail").then_some((&live["check"], &live["step"]));
        assert_eq!(failed.collect::<Vec<_>>(), Vec::from_iter(wanted), "{fault}");
        assert!(results.iter().any(|it| it["verdict"] == "pass"));
        failures.push(live["check"].clone());
    }
    assert_eq!(
        json!(failures),
        json!([
            null,
            "messages follow the ontology",
            "fipa-contract-net is followed",
            "no deadlock"
        ])
    );
}

#[test]
fn a_finished_a2a_task_may_be_polled_but_not_go_on() {
    let response = |result| format!("{}\n", json!({"jsonrpc": "2.0", "id": 1, "result": result}));
    let update = |state| {
        response(json!({"kind": "status-update", "taskId": "t", "status": {"state": state}}))
    };
    let poll = response(json!({"id": "t", "status": {"state": "TASK_STATE_COMPLETED"}}));
    let artifact = response(json!({"artifactUpdate": {"taskId": "t", "artifact": {}}}));
    let life = ["submitted", "input-required", "working", "completed"].map(update).concat();
    for (then, outcome) in [
        (poll, "pass"),
        (update("working"), "violated"),
        (update("failed"), "violated"),
        (artifact, "violated"),
    ] {
        let ran = check("protocol \"a2a\"", ("m.jsonl", &format!("{life}{then}")), &[]);
        assert_eq!(ran.outcomes(), [outcome], "{then}");
    }
}

/// The log is of a client and a server on `a2a-sdk` 1.3.0. Its sixth line reports `working`.
#[test]
fn the_traffic_of_real_a2a_agents_passes_until_a_finished_task_goes_on() {
    let log = include_str!("../../fixtures/a2a-traffic.jsonl");
    assert_eq!(check("protocol \"a2a\"", ("m.jsonl", log), &[]).outcomes(), ["pass"]);
    let log = format!("{log}{}\n", log.lines().nth(5).unwrap());
    let result = &check("protocol \"a2a\"", ("m.jsonl", &log), &[]).results()[0];
    let message = result["message"].as_str().unwrap();
    assert!(message.ends_with("it may only say `completed` (m.jsonl:17)"), "{message}");
}

#[test]
fn an_agent_in_two_letter_cases_is_refused() {
    let log = format!("{HEADER}0,a,boss,request,c\n1,Boss,a,refuse,c\n");
    let ran = check(RULES, ("m.csv", &log), &[]);
    assert_eq!(ran.status, 2);
    assert!(ran.stderr.contains("m.csv:3") && ran.stderr.contains("`boss` on line 2"));
}

#[test]
fn a_whole_number_that_would_be_rounded_is_refused() {
    for (rest, is_refused) in [
        (r#""content": {"ids": [18446744073709551617]}"#, true),
        (r#""content": "{\"id\": -9223372036854775809}""#, true),
        (r#""conversation": 18446744073709551617"#, true),
        (r#""content": [18446744073709551615, 1e30, 100000000000000000000]"#, false),
        (r#""content": ["\" 18446744073709551617", 0.18446744073709551617]"#, false),
        (r#""unread": 18446744073709551617"#, false),
    ] {
        let log =
            format!(r#"{{"sender": "a", "receiver": "b", "performative": "inform", {rest}}}"#);
        let ran = check(RULES, ("m.jsonl", &log), &[]);
        assert_eq!(ran.status == 2, is_refused, "{rest}\n{}", ran.stderr);
        assert_eq!(ran.stderr.contains("would be rounded"), is_refused, "{rest}");
    }
}
