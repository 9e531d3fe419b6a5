//! The learnt model, against the link tables of generated levels.

use std::collections::BTreeSet;

use playproof_core::episode::Plan;
use playproof_core::goal::Notes;
use playproof_solve::learn;
use playproof_solve::model::Model;

use crate::harness::{lab, outcome_of, plan_of, verdict};
use crate::puzzle::generate;

fn learnt(csv: &str) -> Model {
    let outcome = outcome_of(&mut lab(csv), &Plan::solo(0, learn()));
    outcome.notes.get::<Model>().unwrap().clone()
}

/// The verdict of `solve game.won`, and its steps.
fn solved(csv: &str, prior: Option<Model>) -> (&'static str, u64) {
    let mut game = lab(csv);
    let mut plan = plan_of(&game, "test \"it\" { solve game.won }");
    plan.notes = prior.map(Notes::new).unwrap_or_default();
    let outcome = outcome_of(&mut game, &plan);
    (verdict(&outcome), outcome.steps)
}

#[test]
fn every_flip_that_is_called_certain_is_in_the_link_table_and_none_is_missing() {
    let mut compared = 0;
    for seed in 1..=30 {
        let csv = generate(seed, 6).csv;
        let model = learnt(&csv);
        let table = csv
            .split('|')
            .next()
            .unwrap()
            .lines()
            .map(|row| row.split_once(',').unwrap_or((row, "")));
        let links: BTreeSet<_> = table
            .flat_map(|(button, doors)| doors.split(',').map(move |it| (button, it)))
            .collect();
        for switch in model.switches.iter().filter(|it| model.complete && !it.stands.is_empty()) {
            for blocker in model.blockers.iter().filter(|it| it.certain) {
                let is_linked = links.contains(&(&switch.id, &blocker.id));
                assert_eq!(
                    switch.flips.contains(&blocker.id),
                    is_linked,
                    "seed {seed}: {switch:?}"
                );
                compared += 1;
            }
        }
    }
    assert!(compared > 200, "{compared}");
}

#[test]
fn a_level_s_own_model_saves_steps_and_another_level_s_changes_no_verdict() {
    let (mut afresh, mut knowing) = (0, 0);
    for seed in 1..=30 {
        let puzzle = generate(seed, 8);
        let expected = if puzzle.is_solvable { "pass" } else { "unreachable" };
        let [own, other] = [seed, seed + 1].map(|it| learnt(&generate(it, 8).csv));
        assert_eq!(solved(&puzzle.csv, Some(other)).0, expected, "seed {seed}");
        let (verdict, steps) = solved(&puzzle.csv, Some(own));
        assert_eq!(verdict, expected, "seed {seed}");
        if puzzle.is_solvable {
            (afresh, knowing) = (afresh + solved(&puzzle.csv, None).1, knowing + steps);
        }
    }
    println!("{knowing} steps against {afresh}");
    assert!(knowing < afresh, "{knowing} steps against {afresh}");
}
