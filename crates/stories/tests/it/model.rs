//! Random stories and logs, against a model that expands every state and tries every instance.

use std::collections::{BTreeMap, BTreeSet};

use playproof_core::random::Random;
use playproof_stories::log::Options;

use crate::{compile, read};

const NAMES: [&str; 4] = ["a", "b", "current_goal", "current_plan"];
const VALUES: [&str; 7] = ["0", "1", "1.0", "2", "x y", "", "null"];
const TESTS: [&str; 6] = ["0", "1", "x y", "less than 2", "greater than 0", "null"];
const TIMINGS: [&str; 5] = ["immediately", "eventually", "never", "always", "within 2 steps"];

#[derive(Clone)]
struct State {
    line: usize,
    step: i64,
    saw: bool,
    beliefs: BTreeMap<&'static str, &'static str>,
}

#[derive(Clone, Copy)]
struct Condition(&'static str, &'static str);

struct Story {
    givens: Vec<Condition>,
    /// Otherwise the percept.
    when: Option<Condition>,
    thens: Vec<(&'static str, Condition)>,
}

fn pick<T: Copy>(random: &mut Random, from: &[T]) -> T {
    from[random.below(from.len())]
}

impl Condition {
    fn random(random: &mut Random) -> Self {
        Self(pick(random, &NAMES), pick(random, &TESTS))
    }

    fn holds(self, state: &State) -> bool {
        let value = state.beliefs.get(self.0).copied().unwrap_or("");
        let number = value.parse::<f64>().ok();
        match self.1 {
            "null" => false,
            "x y" => value == "x y",
            "less than 2" => number.is_some_and(|it| it < 2.0),
            "greater than 0" => number.is_some_and(|it| it > 0.0),
            other => number == other.parse().ok(),
        }
    }

    fn text(self) -> String {
        format!("it believes {} is {}", self.0, self.1)
    }
}

impl Story {
    fn random(random: &mut Random) -> Self {
        let then = |random: &mut Random| (pick(random, &TIMINGS), Condition::random(random));
        Self {
            givens: (0..random.below(3)).map(|_| Condition::random(random)).collect(),
            when: (random.below(3) > 0).then(|| Condition::random(random)),
            thens: (0..1 + random.below(3) / 2).map(|_| then(random)).collect(),
        }
    }

    fn text(&self) -> String {
        let givens = self.givens.iter().map(|it| format!("Given {}\n", it.text()));
        let when = format!("When {}\n", self.when.map_or("it sees fire".into(), Condition::text));
        let thens = self.thens.iter().map(|(timing, it)| format!("Then {timing} {}\n", it.text()));
        ["Scenario: s\n".to_owned()].into_iter().chain(givens).chain([when]).chain(thens).collect()
    }

    /// Whether the instance at the first of `states` is unfinished or violated, if it fails.
    fn failure(&self, states: &[State], last_step: i64) -> Option<bool> {
        let step = states[0].step;
        let in_step = states.iter().take_while(|it| it.step == step).count();
        let failures = self.thens.iter().filter_map(|&(timing, condition)| {
            let holds = |state| condition.holds(state);
            let (is_met, is_unfinished) = match timing {
                "immediately" => (states[..in_step].iter().any(holds), false),
                "eventually" => (states.iter().any(holds), true),
                "never" => (!states.iter().any(holds), false),
                "always" => (states[in_step - 1..].iter().all(holds), false),
                _ => (
                    states.iter().filter(|it| it.step <= step + 2).any(holds),
                    last_step < step + 2,
                ),
            };
            (!is_met).then_some(is_unfinished)
        });
        failures.min()
    }

    /// Counts, and each failing agent's gravest instance as (unfinished, step, line).
    fn expected(&self, agents: &[Vec<State>]) -> ([usize; 5], Vec<(bool, i64, usize)>) {
        let last_step = agents.iter().flatten().map(|it| it.step).max().unwrap();
        let (mut triggered, mut blocked, mut failures) = (0, 0, Vec::new());
        let mut steps: [BTreeSet<_>; 3] = Default::default();
        for (agent, states) in agents.iter().enumerate() {
            let mut own = Vec::new();
            for (at, state) in states.iter().enumerate() {
                let is_ready = self.givens.iter().all(|it| it.holds(state));
                let turns_true =
                    |it: Condition| it.holds(state) && (at == 0 || !it.holds(&states[at - 1]));
                let fires = self.when.map_or(state.saw, turns_true);
                for (steps, counts) in steps.iter_mut().zip([is_ready, fires, is_ready && fires]) {
                    steps.extend(counts.then_some((agent, state.step)));
                }
                blocked += usize::from(fires && !is_ready);
                if fires && is_ready {
                    triggered += 1;
                    own.extend(
                        self.failure(&states[at..], last_step)
                            .map(|it| (it, state.step, state.line)),
                    );
                }
            }
            failures.extend(own.into_iter().min());
        }
        failures.sort_unstable();
        ([triggered, blocked, steps[0].len(), steps[1].len(), steps[2].len()], failures)
    }
}

fn random_log(random: &mut Random) -> (String, Vec<Vec<State>>) {
    let (mut text, mut agents) = (String::new(), vec![Vec::<State>::new(); 1 + random.below(3)]);
    for line in 1..=1 + random.below(40) {
        let agent = random.below(agents.len());
        let first = State { line, step: -1, saw: false, beliefs: BTreeMap::new() };
        let mut state =
            State { line, saw: false, ..agents[agent].last().cloned().unwrap_or(first) };
        state.step += pick(random, &[0, 0, 0, 1, 1, 3]);
        let details = match random.below(8) {
            0 | 1 => {
                state.saw = true;
                "saw fire @@".to_owned()
            }
            2 => pick(
                random,
                &["saw fireworks", "will rest", "reached #1~>1", "thinks 1~>1 is applicable"],
            )
            .into(),
            3 => {
                let (goal, plan) = (pick(random, &VALUES[..4]), pick(random, &VALUES[..4]));
                state.beliefs.extend([("current_goal", goal), ("current_plan", plan)]);
                format!("will go (x=1, y|2) #{goal}~>{plan}")
            }
            _ => {
                let (name, value) = (pick(random, &NAMES[..2]), pick(random, &VALUES));
                state.beliefs.insert(name, value);
                format!("believes {name}={value}{}", pick(random, &["", " @@", " #alias @@"]))
            }
        };
        text += &format!("{:05}|0:00|Resident|{agent}|{details}\n", state.step);
        agents[agent].push(state);
    }
    (text, agents)
}

#[test]
fn the_streaming_judge_agrees_with_a_model_that_expands_every_state() {
    let mut reasons = BTreeSet::new();
    for seed in 0..60 {
        let random = &mut Random::new(seed, 0);
        let stories: Vec<_> = (0..20).map(|_| Story::random(random)).collect();
        let text: String = stories.iter().map(Story::text).collect();
        let suite = compile(&format!("Feature: f\n{text}")).unwrap();
        for _ in 0..20 {
            let (log, agents) = random_log(random);
            let judged = read(&suite, "log", &log, &Options::default()).unwrap();
            for (story, it) in stories.iter().zip(&judged.outcomes) {
                let blocked = it.blocked.iter().map(|it| it.instances).sum();
                let counts = [
                    it.triggered,
                    blocked,
                    it.triggerable_steps,
                    it.event_steps,
                    it.triggered_steps,
                ];
                let failures = (it.failures.iter()).map(|it| {
                    (
                        it.reason.as_str() == "unfinished",
                        it.instance.step,
                        it.instance.line as usize,
                    )
                });
                let found = (counts.map(|it| it as usize), failures.collect());
                assert_eq!(found, story.expected(&agents), "{}\n{log}", story.text());
                reasons.insert(it.reason());
            }
        }
    }
    assert_eq!(reasons.len(), 5);
}
