//! Stories between agents.

use std::collections::BTreeSet;

use playproof_core::random::Random;
use playproof_stories::log::Options;

use crate::{compile, feature, judged, read, verdict};

fn after_fire(then: &str, records: &str) -> String {
    verdict(&format!("When it sees fire; Then {then}"), records)
}

#[test]
fn the_belief_must_be_the_other_agents() {
    let then = "eventually agent b believes alarm is true";
    assert_eq!(after_fire(then, "1/a saw fire; 5/b believes alarm=true"), "pass x1");
    assert_eq!(
        after_fire(then, "1/a saw fire; 2/a believes alarm=true; 3/b rests"),
        "unfinished@1 x1"
    );
}

#[test]
fn a_when_may_name_its_agent() {
    let steps = "When agent \"a\" sees fire; Then agent b believes alarm is true within 2 steps";
    assert_eq!(verdict(steps, "1/c saw fire; 6/a saw fire; 8/b believes alarm=true"), "pass x1");
    assert_eq!(verdict(steps, "1/c saw fire; 8/b believes alarm=true"), "no_trigger x0");
}

#[test]
fn an_agent_or_a_type_that_is_not_there_never_passes() {
    for who in ["agent c", "its friend", "every Resdent"] {
        let then = format!("{who} never believes alarm is true");
        assert_eq!(after_fire(&then, "1/a saw fire; 2/b believes alarm=false"), "violated@1 x1");
    }
}

#[test]
fn a_failure_names_the_other_agent_and_the_value() {
    let steps = "When it sees fire; Then its friend believes caller is its id within 1 step";
    let log = "0/a believes friend=b; 1/a saw fire; 2/b believes caller=c";
    let outcomes = judged(steps, log).outcomes;
    let (other, why) = &**outcomes[0].failures[0].between.as_ref().unwrap();
    assert_eq!(other.as_deref(), Some("b"));
    assert_eq!(why, "for agent b the `Then` didn't hold within 1 step, with the value `a`");
}

#[test]
fn steps_that_could_be_read_in_two_ways_are_refused() {
    for (steps, cause) in [
        ("When it sees fire; Then never some agent believes a is 1", "two readings"),
        ("When it sees fire; Then always agent b believes a is not its a", "`is not its"),
        ("When every agent sees fire; Then always it believes a is 1", "another agent"),
        (
            "Given agent b believes a is 1; When it sees x; Then always it believes a is 1",
            "another",
        ),
    ] {
        let errors = compile(&feature(steps)).err().unwrap();
        assert!(errors[0].to_string().contains(cause), "{}", errors[0]);
    }
}

#[test]
fn prose_about_agents_is_still_prose() {
    let text = "Feature: f\nEvery agent sees fire\nScenario: s\nSome agent believes it is safe\n\
                When it sees fire\nThen always it believes a is 1\n";
    assert!(compile(text).is_ok());
}

const AGENTS: usize = 4;
const STEPS: usize = 7;
const TIMINGS: [&str; 5] = ["immediately", "within 2 steps", "eventually", "never", "always"];

/// One agent's step: the values that `a` takes in turn, and whether it then sees fire.
#[derive(Clone)]
struct Turn {
    changes: Vec<usize>,
    last: usize,
    sees: bool,
}

/// Whether the other agent keeps the duty, from a table of all its steps.
fn keeps(timing: &str, turns: &[Turn], step: usize, wanted: usize) -> bool {
    let holds = |it: &Turn| it.last == wanted || it.changes.contains(&wanted);
    let stays = |it: &Turn| it.changes.iter().all(|it| *it == wanted);
    match timing {
        "immediately" => holds(&turns[step]),
        "within 2 steps" => turns[step..].iter().take(3).any(holds),
        "eventually" => turns[step..].iter().any(holds),
        "never" => !turns[step..].iter().any(holds),
        _ => turns[step].last == wanted && turns[step + 1..].iter().all(stays),
    }
}

fn random_turns(random: &mut Random) -> Vec<Turn> {
    let mut last = AGENTS;
    let turn = |step| {
        let count = if step == 0 { 1 } else { [0, 0, 0, 1, 2][random.below(5)] };
        let mut changes = Vec::new();
        for _ in 0..count {
            last = (last + 1 + random.below(AGENTS - 1)) % AGENTS;
            changes.push(last);
        }
        Turn { changes, last, sees: random.below(6) == 0 }
    };
    (0..STEPS).map(turn).collect()
}

#[test]
fn verdicts_agree_with_a_table_of_every_step_however_the_log_is_sorted() {
    let subjects = ["agent 0", "its a", "some agent", "every agent", "some T1", "every T1"];
    let stories: Vec<_> = (subjects.iter())
        .flat_map(|who| TIMINGS.map(|timing| (*who, timing)))
        .filter(|(who, timing)| !(who.starts_with("some") && *timing == "never"))
        .flat_map(|(who, timing)| ["1", "its id", "its a"].map(|value| (who, timing, value)))
        .collect();
    let scenario = |(who, timing, value): &(&str, &str, &str)| {
        format!("Scenario: s\nWhen it sees fire\nThen {timing} {who} believes a is {value}\n")
    };
    let text: String = stories.iter().map(scenario).collect();
    let (suite, mut reasons) = (compile(&format!("Feature: f\n{text}")).unwrap(), BTreeSet::new());
    for seed in 0..200 {
        let random = &mut Random::new(seed, 0);
        let agents: Vec<_> = (0..AGENTS).map(|_| random_turns(random)).collect();
        let mut order: Vec<_> = (0..AGENTS * STEPS).map(|it| (it / STEPS, it % STEPS)).collect();
        order.sort_by_key(|(_, step)| step * (seed % 2) as usize);
        let mut log = String::new();
        for (agent, step) in order {
            let turn = &agents[agent][step];
            let beliefs = turn.changes.iter().map(|it| format!("believes a={it}"));
            for details in beliefs.chain([if turn.sees { "saw fire" } else { "rests" }.into()]) {
                log += &format!("{step}|0:00|T{}|{agent}|{details}\n", agent % 2);
            }
        }
        let outcomes = read(&suite, "log", &log, &Options::default()).unwrap().outcomes;
        for (story @ (who, timing, value), outcome) in stories.iter().zip(&outcomes) {
            let failure = |agent: usize, step: usize| {
                let own = agents[agent][step].last;
                let wanted = match *value {
                    "1" => 1,
                    "its id" => agent,
                    _ => own,
                };
                let keeps = |other: usize| keeps(timing, &agents[other], step, wanted);
                let is_member =
                    |it: &usize| *it != agent && (who.ends_with("agent") || it % 2 == 1);
                let mut group = (0..AGENTS).filter(is_member);
                let is_kept = match *who {
                    "agent 0" => keeps(0),
                    "its a" => keeps(own),
                    "some agent" | "some T1" => group.any(keeps),
                    _ => group.all(keeps),
                };
                let is_open =
                    *timing == "eventually" || (*timing == TIMINGS[1] && step + 2 >= STEPS);
                (agents[agent][step].sees && !is_kept).then_some((is_open, step, agent))
            };
            let gravest = |agent| (0..STEPS).filter_map(|step| failure(agent, step)).min();
            let expected: BTreeSet<_> = (0..AGENTS).filter_map(gravest).collect();
            let found = outcome.failures.iter().map(|it| {
                let agent = it.instance.agent.parse().unwrap();
                (it.reason.as_str() == "unfinished", it.instance.step as usize, agent)
            });
            assert_eq!(found.collect::<BTreeSet<_>>(), expected, "{story:?}\n{log}");
            reasons.insert(outcome.reason());
        }
    }
    assert_eq!(reasons.len(), 4);
}
