//! One history in every kind of log.

use playproof_input::Diagnostic;
use playproof_stories::judge::Judged;
use playproof_stories::log::{Layout, Options};

use crate::{brief, compile, feature, read};

const STEPS: &str = "Given agent is type Resident; When it sees fire; \
    Then immediately it believes fear is 0.5; And never it believes current_plan is Stay";

fn judge(name: &str, log: &str, options: &Options) -> Result<Judged, Diagnostic> {
    read(&compile(&feature(STEPS)).unwrap(), name, log, options)
}

#[track_caller]
fn assert_read(name: &str, log: &str, options: &Options) {
    let judged = judge(name, log, options).unwrap();
    let failure = judged.outcomes[0]
        .failures
        .first()
        .map(|it| (&*it.instance.agent, it.then, it.decided_step));
    assert_eq!(
        (brief(&judged.outcomes[0]), failure),
        ("violated@7 x1".into(), Some(("007", 1, 9)))
    );
}

fn with_pattern(pattern: &str) -> Options {
    Options { layout: Some(pattern.parse().unwrap()), ..Options::default() }
}

#[test]
fn a_log_may_have_a_mark_returns_and_wrapped_records() {
    let log = "\u{feff}00007|0:07|Resident|007|saw fire\r\n00007|0:07|Resident|007|\r\n    believes fear=0.5\r\n\
               00009|0:09|Resident|007|will do #Safe~>\r\n  Stay";
    assert_read("log", log, &Options::default());
}

#[test]
fn a_table_may_hold_details_or_a_column_for_each_belief() {
    for log in [
        "step,type,agent,details\n7,Resident,007,saw fire\n7,Resident,007,believes fear=0.5\n9,Resident,007,will Safe~>Stay",
        "Run 4\n\nTick;Agent;Type;percept;fear;plan\n7;007;Resident;fire;0,5;\n9;007;Resident;;0,5;Stay\n",
        "step,id,type,percept,belief,value\n7,007,Resident,fire,fear,0.5\n9,007,Resident,,current_plan,Stay\n",
    ] {
        assert_read("log.csv", log, &Options::default());
    }
}

#[test]
fn in_json_lines_an_absent_field_keeps_its_belief() {
    let log = r#"{"step": 6, "agent": "007", "type": "Resident", "fear": 0.50}
        {"step": 7, "agent": "007", "percept": "fire"}
        {"step": 9, "agent": "007", "goal": "Safe", "plan": "Stay"}"#;
    assert_read("log", log, &Options::default());
}

#[test]
fn a_pattern_is_a_template_or_a_regular_expression() {
    let log = "[   7] Resident  007: saw fire\n[   7] Resident  007: believes fear=0.5 @@\n[   9] Resident  007: will Safe~>Stay\n";
    assert_read("log", log, &with_pattern("[{step}] {type} {agent}: {details}"));
    assert_read(
        "log",
        log,
        &with_pattern(r"(?P<step>\d+)\] (?<type>\w+) +(?<id>\d+): (?<details>.*)"),
    );
    let refusal = |pattern: &str| pattern.parse::<Layout>().unwrap_err();
    assert!(refusal("{step} {agnet} {details}").contains("did you mean `agent`?"));
    assert!(refusal("{step} {details}").contains("lacks `agent`"));
}

#[test]
fn other_output_and_backward_steps_that_change_nothing_are_counted_and_reported() {
    let log = "INFO start\n5|t|R|1|saw fire\n\n2|t|R|2|rests\n12:00 | INFO | saw 3 players join\n4|t|R|1|rests\n";
    let reading = judge("log", log, &Options::default()).unwrap().reading;
    let warnings: Vec<_> =
        reading.warnings.iter().map(|it| (it.line().unwrap(), it.message())).collect();
    let skipped = "2 lines are not records, and were skipped; this is the first: INFO start";
    assert_eq!(warnings, [(1, skipped), (6, "agent 1 goes backwards from step 5 to 4")]);
}

#[test]
fn a_log_without_records_or_agents_is_an_error() {
    for (name, log, cause) in [
        ("log", "", "no records"),
        ("log", "01:00:00|Resident|1|saw fire\n", "--pattern"),
        ("log.csv", "step,agent\n", "no records"),
        ("log.csv", "step,who\n1,a\n", "--by"),
        ("log.csv", "step,agent\n1.5,a\n", "log.csv:2: the step `1.5`"),
        ("log.jsonl", "{\"step\": 1, \"agent\": null}\n", "names no agent"),
    ] {
        let error = judge(name, log, &Options::default()).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
