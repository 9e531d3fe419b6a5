use playproof::*;

use super::{Counter, adding, count, message, play, reason};

fn until_step(step: u64, tactic: Tactic) -> Goal {
    achieve("go on", move |belief| belief.step() >= step, tactic)
}

#[test]
fn a_guard_hands_its_find_to_the_action() {
    let double = act_on(
        "double",
        |it| Some(count(it)).filter(|n| *n > 0),
        |_, n| Command::new("add").arg(n),
    );
    assert_eq!(play(until_step(4, first_of([double, adding(1)]))), (None, vec![1, 1, 2, 4]));
}

#[test]
fn a_guard_on_a_tactic_covers_all_its_actions() {
    let guarded = seq([adding(1), adding(2)]).when("small", |belief| count(belief) < 4);
    assert_eq!(play(until_step(4, first_of([guarded, adding(9)]))).1, [1, 2, 1, 9]);
}

#[test]
fn a_waiting_sequence_does_not_hide_a_higher_priority() {
    let urgent = adding(100).when("step 2", |belief| belief.step() == 2);
    let routine = seq([adding(1), adding(2).when("late", |belief| belief.step() >= 4)]);
    assert_eq!(play(until_step(5, first_of([urgent, routine]))).1, [1, 100, 2]);
}

#[test]
fn nested_sequences_run_in_order() {
    let nested = seq([adding(1), seq([adding(2), adding(3)]), adding(4)]);
    assert_eq!(play(until_step(6, nested)).1, [1, 2, 3, 4, 1, 2]);
}

#[test]
fn any_of_chooses_evenly_among_the_enabled() {
    let choices = any_of([adding(1), adding(2).when("never", |_| false), adding(3)]);
    let (_, added) = play(until_step(2000, choices));
    let ones = added.iter().filter(|number| **number == 1).count();
    assert!(!added.contains(&2) && (900..1100).contains(&ones), "{ones}");
}

#[test]
fn with_no_action_enabled_it_stalls_and_names_the_guards() {
    let tactic = first_of([
        adding(1).when("hungry", |_| false),
        act_on("fight", |_| None::<i64>, |_, _| Effect::Wait),
    ]);
    let test = Test::new("t").goal(achieve("never", |_| false, tactic));
    let results = test.run(&mut Counter::new()).unwrap();
    assert_eq!(reason(&results), Some(Reason::Stalled));
    assert!(message(&results).ends_with("these guards were off: `hungry`, `fight`"));
    // Idle steps are spent from the budget like any others.
    assert_eq!(reason(&test.budget(10).run(&mut Counter::new()).unwrap()), Some(Reason::Budget));
}

#[test]
fn each_decision_is_logged_with_its_goal_path() {
    let tactic = first_of([adding(5).when("two", |belief| count(belief) == 2), adding(1)]);
    let test = Test::new("t").goal(until_step(3, tactic).named("outer")).log_decisions();
    let results = test.run(&mut Counter::new()).unwrap();
    let expected = ["step 1..2: ann: add 1 [outer > go on]", "step 3: ann: add 5 [outer > go on]"];
    assert_eq!(results.iter().next().unwrap().decisions(), expected);
}
