//! Properties over every entity of a kind.

use playproof_core::finding::Reason::{self, NoTrigger, Stale, Unfinished, Violated};
use playproof_core::random::Random;
use playproof_protocol::{Description, Entities, Event, Kind, Point, Still, Type};

use super::harness::{gist, play_file};

/// One string a monster and one character a step: its health, `.` for unseen, `x` as it dies.
fn outcome(formula: &str, monsters: &[&str]) -> Option<(Reason, Option<u64>)> {
    let mut game = Description::new("puppet");
    let kind = game.add_kind(Kind::new("monster").field("health", Type::Int));
    game.events.push("died".into());
    let text = format!("property \"p\" for m in entities(\"monster\"): {formula}");
    let outcome = play_file(&text, game, monsters[0].len(), |frame| {
        for (number, life) in monsters.iter().enumerate() {
            let (id, seen) = (format!("m{number}"), &mut frame.observations[0]);
            match life.as_bytes()[frame.step as usize] {
                b'.' => {}
                b'x' => {
                    frame.events.push(Event::new("died").with(&id));
                    seen.destroyed.push(id.into());
                }
                digit => {
                    seen.entities.push(id, kind, Point::default(), [i32::from(digit - b'0').into()])
                }
            }
        }
    });
    gist(&outcome.properties[0])
}

#[test]
fn each_entity_is_judged_from_when_it_is_first_seen() {
    let formula = "always m.health <= prev(m.health)";
    assert_eq!(outcome(formula, &["5443", "..99"]), None);
    assert_eq!(outcome(formula, &["5443", "..89"]), Some((Violated, Some(3))));
}

#[test]
fn an_entity_s_trace_includes_its_destruction() {
    assert_eq!(outcome("always not m.destroyed", &["55x."]), Some((Violated, Some(2))));
    assert_eq!(outcome("always not happened(\"died\", m)", &["55x."]), Some((Violated, Some(2))));
    assert_eq!(outcome("eventually m.destroyed", &["55x."]), None);
    assert_eq!(outcome("eventually m.destroyed", &["55x.", "5555"]), Some((Unfinished, Some(3))));
}

#[test]
fn destruction_alone_leaves_no_doubt_about_its_fields() {
    assert_eq!(outcome("always m.health > 0", &["53x.", "9999"]), None);
}

#[test]
fn an_id_that_comes_back_is_reported_at_the_game_s_step() {
    assert_eq!(outcome("always m.health < 9", &["5x..59"]), Some((Violated, Some(5))));
}

#[test]
fn a_kind_that_is_never_seen_checks_nothing() {
    assert_eq!(outcome("always m.health > 0", &["..."]), Some((NoTrigger, None)));
}

#[test]
fn one_triggered_entity_is_enough() {
    let formula = "always (m.health == 1 implies eventually m.destroyed)";
    assert_eq!(outcome(formula, &["51x", "555"]), None);
    assert_eq!(outcome(formula, &["55x", "555"]), Some((NoTrigger, None)));
}

#[test]
fn without_truth_an_entity_out_of_sight_must_be_seen_again_unchanged() {
    assert_eq!(outcome("always m.health > 0", &["55..5"]), None);
    assert_eq!(outcome("always m.health > 0", &["55..."]), Some((Stale, Some(2))));
    assert_eq!(outcome("always (m.in_sight implies m.health > 0)", &["55..."]), None);
    let by_step_3 = "always (game.step < 4 implies m.health == 5)";
    assert_eq!(outcome(by_step_3, &["55..1"]), Some((Stale, Some(2))));
}

/// A formula that reads `game.step` is checked on every entity at every step.
#[test]
fn entities_that_rest_out_of_sight_get_the_judgement_of_those_that_never_do() {
    const STEPS: usize = 40;
    let formulas = [
        "always H > 0",
        "eventually H == 0",
        "always H >= prev(H)",
        "always prev(prev(H)) - H < 2",
        "always H + 1 >= max(H)",
        "always sum(H) < 60",
        "always (H == 1 implies eventually H == 3)",
        "always (H == 1 implies eventually[0, 9] H != 1)",
        "always (H == 0 implies once H == 3)",
        "H > 0 until (H == 3 and not m.in_sight)",
        "always T > 0",
        "eventually always T == prev(T)",
    ];
    let mut reasons = Vec::new();
    for seed in 0..120 {
        let mut random = Random::new(seed, 0);
        let (mut now, mut stills) = ([(2, true); 3], Vec::<(_, Still)>::new());
        let mut game = Description::new("puppet");
        let kind = game.add_kind(Kind::new("monster").field("health", Type::Int));
        game.reveals_truth = seed % 3 > 0;
        let push = |list: &mut Entities, number: usize, health: usize| {
            list.push(format!("m{number}"), kind, Point::default(), [health.into()]);
        };
        for _ in 0..STEPS {
            let before = now;
            for (health, is_seen) in &mut now {
                *health = if random.below(40) == 0 { random.below(4) } else { *health };
                *is_seen ^= random.below(if *is_seen { 2 } else { 12 }) == 0;
            }
            // The last monster is not marked as still.
            let kept = stills.last().filter(|_| (0..2).all(|it| now[it].0 == before[it].0));
            let mut list = Entities::default();
            (0..2).for_each(|it| push(&mut list, it, now[it].0));
            stills.push((now, kept.map_or(Still::new(list), |it| it.1.clone())));
        }
        for formula in formulas.iter().filter(|it| game.reveals_truth || !it.contains('T')) {
            let [resting, restless] = ["", " + 0 * game.step"].map(|more| {
                let formula = formula.replace('H', &format!("(m.health{more})"));
                let formula = formula.replace('T', &format!("(truth(m).health{more})"));
                let text = format!("property \"p\" for m in entities(\"monster\"): {formula}");
                let outcome = play_file(&text, game.clone(), STEPS, |frame| {
                    let (now, still) = &stills[frame.step as usize];
                    for (number, (health, _)) in now.iter().enumerate().filter(|it| it.1.1) {
                        push(&mut frame.observations[0].entities, number, *health);
                    }
                    if let Some(truth) = &mut frame.truth {
                        truth.begin_with(still);
                        push(truth, 2, now[2].0);
                    }
                });
                outcome.properties[0].clone().err().map(|it| (it.reason, it.step, it.message))
            });
            assert_eq!(resting, restless, "{formula}, seed {seed}");
            reasons.push(resting.map(|it| it.0));
        }
    }
    for wanted in [None, Some(Violated), Some(Unfinished), Some(Stale), Some(NoTrigger)] {
        assert!(reasons.contains(&wanted), "{wanted:?}");
    }
}
