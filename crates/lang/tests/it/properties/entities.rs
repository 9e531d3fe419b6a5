//! Properties over every entity of a kind.

use playproof_core::finding::Reason::{self, NoTrigger, Stale, Unfinished, Violated};
use playproof_protocol::{Description, Event, Kind, Point, Type};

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
