//! The example's stories on the example's town, and the experiment of the paper's Table 3: edit
//! faults into clean logs, and see that exactly those are found.
//!
//! `cargo test -p playproof-stories --test it injected -- --nocapture` prints the table.

use std::collections::{BTreeMap, BTreeSet};

use playproof_core::random::Random;
use playproof_input::Source;
use playproof_stories::judge::Judged;
use playproof_stories::log::Options;
use playproof_stories::spec::Phrases;

use crate::town::Town;
use crate::{compile_with, read};

/// A scenario's place, an agent, `violated`, `unfinished` or `blocked`, and the trigger's step.
type Alarm = (usize, String, &'static str, i64);

struct Fault {
    kind: &'static str,
    scenario: usize,
    class: &'static str,
    /// What an agent's records must hold for the fault to fit it.
    needs: &'static str,
    /// The first record with this is the trigger.
    trigger: &'static str,
    edit: Edit,
}

enum Edit {
    /// Drops every record with this.
    Drop(&'static str),
    /// Moves the first record with this to just before the agent's next step.
    Delay(&'static str),
    /// Adds this after the agent's last record.
    Append(&'static str),
    /// Puts the first before the trigger and the second after it.
    Surround(&'static str, &'static str),
}

const PARENT: &str = "hasDependents=true";
const INITIAL: &str = "#GoalInitialResponse";

#[rustfmt::skip]
const FAULTS: [Fault; 9] = [
    Fault { kind: "immediately", scenario: 4, class: "violated", needs: PARENT, trigger: "=at:DependentsPlace", edit: Edit::Delay("dependentsAboard=true") },
    Fault { kind: "immediately", scenario: 0, class: "violated", needs: "", trigger: "saw fire", edit: Edit::Drop("believes anxiety=") },
    Fault { kind: "eventually", scenario: 3, class: "unfinished", needs: PARENT, trigger: INITIAL, edit: Edit::Drop("=to:DependentsPlace") },
    Fault { kind: "eventually", scenario: 2, class: "unfinished", needs: "|Resident|", trigger: "finalThresholdReached=true", edit: Edit::Drop("#GoalFinalResponse") },
    Fault { kind: "never", scenario: 5, class: "violated", needs: PARENT, trigger: INITIAL, edit: Edit::Append("will do #GoalFinalResponse~>PlanStayAndDefend") },
    Fault { kind: "never", scenario: 8, class: "violated", needs: "", trigger: "=at:Shelter", edit: Edit::Append("believes isDriving=true") },
    Fault { kind: "always", scenario: 1, class: "violated", needs: "", trigger: "saw warning", edit: Edit::Append("believes isWarned=") },
    Fault { kind: "given not met", scenario: 7, class: "blocked", needs: "", trigger: "saw roadblock", edit: Edit::Surround("believes isDriving=false", "believes isDriving=true") },
    Fault { kind: "given not met", scenario: 1, class: "blocked", needs: "", trigger: "saw warning", edit: Edit::Surround("believes hasPhone=null", "believes hasPhone=true") },
];

fn simulate(town: &Town) -> String {
    let mut log = Vec::new();
    town.simulate(&mut log).unwrap();
    String::from_utf8(log).unwrap()
}

fn judge(log: &str) -> Judged {
    let mut phrases = Phrases::default();
    phrases
        .add(&Source::new("town", include_str!("../../../../examples/evacuation/town.phrases")))
        .unwrap();
    let features = [
        include_str!("../../../../examples/evacuation/awareness.feature"),
        include_str!("../../../../examples/evacuation/dependents.feature"),
        include_str!("../../../../examples/evacuation/leaving.feature"),
    ];
    read(&compile_with(&features, &phrases).unwrap(), "log", log, &Options::default()).unwrap()
}

fn alarms(judged: &Judged) -> BTreeSet<Alarm> {
    let each = judged.outcomes.iter().enumerate().flat_map(|(scenario, outcome)| {
        let failed = outcome.failures.iter().map(|it| (&it.instance, it.reason.as_str()));
        let all = failed.chain(outcome.blocked.iter().map(|it| (&it.first, "blocked")));
        all.map(move |(it, class)| (scenario, it.agent.to_string(), class, it.step))
    });
    each.collect()
}

fn step(record: &str) -> i64 {
    record.split('|').next().unwrap().parse().unwrap()
}

/// Edits one agent's records, and gives the trigger's step, if the fault fits.
fn inject(fault: &Fault, records: &mut Vec<String>) -> Option<i64> {
    let find = |text| records.iter().position(|record| record.contains(text));
    let trigger = find(fault.needs).and(find(fault.trigger))?;
    let beside =
        |at: usize, details| format!("{}|{details}", records[at].rsplit_once('|').unwrap().0);
    let trigger_step = step(&records[trigger]);
    match fault.edit {
        Edit::Drop(text) => records.retain(|record| !record.contains(text)),
        Edit::Append(details) => records.push(beside(records.len() - 1, details)),
        Edit::Surround(before, after) => {
            let three = [beside(trigger, before), records[trigger].clone(), beside(trigger, after)];
            records.splice(trigger..=trigger, three);
        }
        Edit::Delay(text) => {
            let (from, to) = (find(text)?, records.iter().position(|it| step(it) > trigger_step)?);
            records.insert(to, beside(to, &format!("believes {text}")));
            records.remove(from);
        }
    }
    Some(trigger_step)
}

#[test]
fn every_injected_fault_is_found_and_classed_and_nothing_else_is() {
    let mut table = BTreeMap::<_, usize>::new();
    for seed in 1..=4 {
        let clean = simulate(&Town { agents: 400, seed, fire_at: 0, ..Town::default() });
        let judged = judge(&clean);
        assert!(
            judged.outcomes.len() == 9 && judged.outcomes.iter().all(|it| it.reason().is_none())
        );
        // Those whom a scenario isn't about, such as visitors, are blocked in a clean log too.
        let mut expected = alarms(&judged);
        let mut agents = BTreeMap::<_, Vec<_>>::new();
        clean.lines().for_each(|it| {
            agents.entry(it.split('|').nth(3).unwrap()).or_default().push(it.to_owned())
        });
        let mut random = Random::new(seed, u64::MAX);
        for (agent, records) in &mut agents {
            let mut faults: Vec<_> = FAULTS.iter().collect();
            random.shuffle(&mut faults);
            let injected = |fault: &'static Fault| Some((fault, inject(fault, records)?));
            let Some((fault, step)) = faults.into_iter().take(5).find_map(injected) else {
                continue;
            };
            assert!(expected.insert((fault.scenario, agent.to_string(), fault.class, step)));
            *table.entry(fault.kind).or_default() += 1;
        }
        let mut faulty: Vec<_> = agents.into_values().flatten().collect();
        faulty.sort_by_cached_key(|record| step(record));
        let found = alarms(&judge(&faulty.join("\n")));
        assert_eq!(found.symmetric_difference(&expected).next(), None);
    }
    println!("injected, and all found: {table:?}");
    let of_the_paper = table.iter().filter(|(kind, _)| **kind != "always").map(|(_, count)| count);
    assert!(of_the_paper.sum::<usize>() >= 1000 && table.values().all(|count| *count >= 100));
}

#[test]
fn a_log_that_is_cut_off_is_unfinished_and_careless_people_violate() {
    let classes =
        |town| alarms(&judge(&simulate(&town))).into_iter().map(|it| it.2).collect::<BTreeSet<_>>();
    let town = || Town { agents: 150, fire_at: 0, ..Town::default() };
    assert_eq!(classes(Town { until: 2000, ..town() }), ["blocked", "unfinished"].into());
    assert_eq!(classes(Town { careless: 0.2, ..town() }), ["blocked", "violated"].into());
}
