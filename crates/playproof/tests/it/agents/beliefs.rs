use playproof::game::{Frame, Game, KindId};
use playproof::*;

use super::{Counter, message};

fn show(frame: &mut Frame, id: &str, x: f64, worth: impl Into<Value>) {
    frame.observations[0].entities.push(id, KindId(0), Point::new(x, 0.0, 0.0), [worth.into()]);
}

/// `far` is in sight at steps 0 and 1. `near` doubles at step 2 and is destroyed at step 4.
fn coins(frame: &mut Frame) {
    if frame.step < 2 {
        show(frame, "far", 9.0, 50);
    }
    match frame.step {
        0..2 => show(frame, "near", 1.0, 5),
        2..4 => show(frame, "near", 1.0, 10),
        _ => frame.observations[0].destroyed.push("near".into()),
    }
}

fn at_step(step: u64, holds: impl Fn(&Belief) -> bool + Send + Sync + 'static) {
    let goal = seq([wait(step), assert_that("the belief is right", holds)]);
    Test::new("t").goal(goal).run(&mut Counter::showing(coins)).unwrap().assert_passed();
}

fn worth() -> Slot<i64> {
    Slot::of_kind(Counter::new().describe(), "coin", "worth").unwrap()
}

#[test]
fn an_entity_out_of_sight_is_remembered_with_its_timestamps() {
    at_step(3, |belief| {
        let far = belief.entity("far").unwrap();
        (far.in_sight(), far.destroyed(), far.last_seen(), far.get(worth()))
            == (false, false, 1, Some(50))
    });
}

#[test]
fn a_destroyed_entity_leaves_the_belief() {
    at_step(4, |belief| {
        belief.entities().map(Known::id).eq(["far"]) && belief.entity("near").unwrap().destroyed()
    });
}

#[test]
fn seeing_the_same_state_again_keeps_the_previous_one() {
    at_step(3, |belief| {
        let near = belief.entity("near").unwrap();
        (near.previous().unwrap().get(worth()), near.changed_at()) == (Some(5), 2)
    });
}

#[test]
fn observing_twice_in_a_step_keeps_the_previous_state() {
    use playproof_core::belief::{blank, observe};
    let description = Counter::new().describe().clone();
    let mut frame = Frame::new(&description, false);
    let mut belief = blank(description.into(), 0, Default::default());
    for (step, value) in [(0, 1), (1, 2), (1, 3)] {
        frame.begin(step);
        frame.observations[0].fields.push(0.into());
        show(&mut frame, "coin", 0.0, value);
        observe(&mut belief, &frame).unwrap();
    }
    let coin = belief.entity("coin").unwrap();
    assert_eq!((coin.get(worth()), coin.previous().unwrap().get(worth())), (Some(3), Some(1)));
}

#[test]
fn a_selector_finds_the_nearest_that_fits() {
    at_step(0, |belief| {
        let nearest =
            |least| belief.nearest(|it| it.get(worth()) >= Some(least)).map(|it| it.id().as_str());
        [nearest(1), nearest(20), nearest(99)] == [Some("near"), Some("far"), None]
    });
}

#[test]
fn a_misspelt_or_mistyped_field_fails_before_play() {
    let game = Counter::new();
    let misspelt = Slot::<i64>::of_kind(game.describe(), "coin", "wroth").unwrap_err();
    assert!(misspelt.to_string().contains("did you mean `worth`?"));
    assert!(Slot::<bool>::of_me(game.describe(), "count").is_err());
    assert!(Test::new("t").property("p", "always me.cuont > 0").run(&mut Counter::new()).is_err());
}

#[test]
fn a_frame_that_breaks_the_description_is_an_error() {
    let faults: [(fn(&mut Frame), _); 4] = [
        (|frame| show(frame, "coin", 0.0, "much"), "declared as a whole number"),
        (|frame| show(frame, "coin", f64::NAN, 1), "no position"),
        (|frame| (0..2).for_each(|_| show(frame, "coin", 0.0, 1)), "listed twice"),
        (|frame| frame.time = Some(-(frame.step as f64)), "backwards"),
    ];
    for (fault, cause) in faults {
        let results = Test::new("t").goal(wait(1)).run(&mut Counter::showing(fault)).unwrap();
        assert!(results.exit_code() == 3 && message(&results).contains(cause), "{results}");
    }
}
