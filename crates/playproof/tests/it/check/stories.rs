//! Stories through the command line.

use serde_json::json;

use super::Folder;

const FEATURE: &str = "Feature: fire
  Background:
    Given agent is type Resident
  @calm
  Scenario: stays calm
    When it sees fire
    Then it never panics
  Scenario Outline: reaches <place>
    When it sees fire
    Then eventually it believes status is <place>
    Examples:
      | place |
      | road  |
      | town  |
";
const LOG: &str = "-0001|0|Resident|7|believes fear=0 @@
-0001|0|Resident|7|saw fire @@
00002|2|Tourist|8|saw fire @@
00005|5|Resident|7|thinks Flee~>Run is applicable
00005|5|Resident|7|will do #Flee~>Run
00005|5|Resident|7|believes fear=2 @@
00005|5|Resident|7|believes status=road @@
";

fn folder() -> Folder {
    let phrases = "it panics => it believes fear is greater than 1";
    Folder::with(&[("s/a.feature", FEATURE), ("s/a.phrases", phrases), ("logs/a.out", LOG)])
}

#[test]
fn each_scenario_gets_a_result_with_the_logs_own_step() {
    let ran = folder().check(&["s/a.feature", "logs"]);
    assert_eq!(ran.outcomes(), ["violated@-1", "pass", "unfinished@-1"]);
    assert_eq!(ran.status, 1);
    let passed = &ran.results()[1];
    assert_eq!((&passed["name"], &passed["triggered"]), (&json!("reaches road"), &json!(1)));
    assert_eq!(passed["blocked"][0]["given"], "Given agent is type Resident");
    assert!(ran.err.contains("blocked 1 instance (agent 8 at step 2)"), "{}", ran.err);
}

#[test]
fn a_failure_carries_the_beliefs_and_plans_of_the_step_that_broke_it() {
    let step = &folder().check(&["s", "logs/a.out"]).results()[0]["cases"][0]["decided"];
    assert_eq!(step["beliefs"][2], json!({"name": "fear", "before": "0", "after": "2"}));
    assert_eq!(
        step["plans"],
        json!([{"goal": "Flee", "plan": "Run", "applicable": true, "chosen": true}])
    );
    assert_eq!(step["timeline"].as_array().unwrap().len(), 6);
}

#[test]
fn filters_choose_scenarios_and_choosing_none_is_not_a_pass() {
    let folder = folder();
    assert_eq!(folder.check(&["s", "logs", "--tags", "not @calm", "--filter", "road"]).status, 0);
    let ran = folder.check(&["s", "logs", "--tags", "@clam"]);
    assert!(ran.status == 4 && ran.err.contains("did you mean `@calm`?"), "{}", ran.err);
}

#[test]
fn a_belief_must_be_in_some_log_though_not_in_each() {
    let folder = folder();
    std::fs::write(folder.0.path().join("b.out"), "1|1|Resident|1|believes feer=1\n").unwrap();
    folder.check(&["s", "b.out"]).assert_refused(&[
        "a.feature:7",
        "did you mean `feer`?",
        "a.feature:10",
    ]);
    assert_eq!(folder.check(&["s", "b.out", "logs", "--filter", "road"]).status, 0);
}

#[test]
fn every_failing_agent_is_listed_however_many_there_are() {
    let log: String =
        (0..1000).map(|id| format!("1|0|R|{id}|saw fire\n2|0|R|{id}|believes fear=2\n")).collect();
    let feature = "Feature: f\nScenario: s\nWhen it sees fire\nThen never it believes fear is 2\n";
    let ran =
        Folder::with(&[("a.feature", feature), ("a.log", &log)]).check(&["a.feature", "a.log"]);
    let failures = ran.results()[0]["failures"].as_array().unwrap().clone();
    let agents: Vec<_> = failures.iter().map(|it| it["agent"].as_str().unwrap()).collect();
    assert_eq!(agents, (0..1000).map(|id| id.to_string()).collect::<Vec<_>>());
    assert_eq!(failures[999]["values"], json!({"fear": "2"}));
}
