use playproof::Reason::{Budget, Crash, Stalled, Unreachable, Violated};
use playproof::*;

use super::{Counter, add, adding, count, message, play, reason};

#[test]
fn a_sequence_stops_at_a_failure_and_first_of_at_a_success() {
    assert_eq!(play(seq([add(1), fail("no"), add(2)])), (Some(Violated), vec![1]));
    assert_eq!(play(first_of([seq([add(1), fail("no")]), add(2), add(3)])), (None, vec![1, 2]));
}

#[test]
fn three_one_step_goals_need_a_budget_of_three() {
    let test = Test::new("t").goal(seq([add(1), add(1), add(1)]));
    let with = |budget| reason(&test.clone().budget(budget).run(&mut Counter::new()).unwrap());
    assert_eq!([with(1), with(2), with(3)], [Some(Budget), Some(Budget), None]);
}

#[test]
fn if_and_while_spend_no_steps_on_bookkeeping() {
    let goal = seq([
        if_else(|belief| count(belief) == 0, add(1), add(9)),
        repeat_while(|belief| count(belief) < 5, add(2)),
        if_else(|_| false, add(9), success()),
    ]);
    let mut game = Counter::new();
    let results = Test::new("t").goal(goal).run(&mut game).unwrap();
    assert_eq!((results.iter().next().unwrap().steps(), game.added), (3, vec![1, 2, 2]));
}

#[test]
fn repeat_tries_again_until_it_succeeds() {
    let attempt = seq([add(1), if_else(|belief| count(belief) < 3, fail("not yet"), success())]);
    assert_eq!(play(repeat(attempt)), (None, vec![1, 1, 1]));
}

#[test]
fn loops_that_never_act_end_as_stalled() {
    fn for_ever() -> Goal {
        seq([choose(|_| for_ever())])
    }
    for goal in [
        repeat(fail("no")),
        repeat_while(|_| true, success()),
        for_ever(),
        success().times(u64::MAX),
    ] {
        assert_eq!(play(goal), (Some(Stalled), vec![]));
    }
}

#[test]
fn goals_can_be_added_before_and_after_the_current_one() {
    let tactic = first_of([
        act("later", |_| Effect::After(add(100))).once(),
        act("sooner", |_| add(10)).once(),
        adding(1),
    ]);
    let goal = seq([achieve("twelve", |belief| count(belief) >= 12, tactic), add(7)]);
    assert_eq!(play(goal), (None, vec![10, 1, 1, 100, 7]));
}

#[test]
fn an_interrupt_is_declared_once_for_a_whole_tree() {
    let even_out = act("even out", |_| seq([add(10), add(1)])).when("odd", |it| count(it) % 2 == 1);
    let goal = seq([add(1), first_of([add(3)]), add(2)]).interrupted_by(even_out);
    assert_eq!(play(goal), (None, vec![1, 10, 1, 3, 10, 1, 2]));
}

#[test]
fn only_an_outer_interrupt_breaks_into_another() {
    let at = |value, goal: Goal| {
        act("react", move |_| goal.clone()).when("at", move |it| count(it) == value)
    };
    let main = || seq([add(1), add(1000)]);
    let (long, short) = (|| at(1, seq([add(10), add(20)])), || at(11, add(100)));
    assert_eq!(
        play(main().interrupted_by(long()).interrupted_by(short())).1,
        [1, 10, 100, 20, 1000]
    );
    assert_eq!(play(main().interrupted_by(short()).interrupted_by(long())).1, [1, 10, 20, 1000]);
}

#[test]
fn a_failed_interrupt_fails_the_goal_it_guards() {
    let give_up = abort().when("two", |belief| count(belief) == 2);
    assert_eq!(play(add(1).times(5).interrupted_by(give_up)), (Some(Unreachable), vec![1, 1]));
}

#[test]
fn a_goals_own_budget_can_be_recovered_from() {
    let endless = achieve("never", |_| false, adding(1));
    assert_eq!(play(first_of([endless.within(2), add(5)])), (None, vec![1, 1, 5]));
}

#[test]
fn a_property_gives_its_failing_step_and_needs_no_step_at_all() {
    let test =
        Test::new("t").define("double", |it| 2 * count(it)).property("small", "always double < 6");
    let results = test.clone().goal(add(1).times(9)).run(&mut Counter::new()).unwrap();
    let result = results.iter().next().unwrap();
    assert_eq!((result.check(), result.step(), result.steps()), (Some("small"), Some(3), 3));
    assert_eq!(result.values().collect::<Vec<_>>(), [("double", &Value::Int(6))]);
    test.run(&mut Counter::new()).unwrap().assert_passed();
}

#[test]
fn a_game_that_panics_or_logs_an_error_fails() {
    let test = Test::new("t").goal(wait(5));
    let panics = test.run(&mut Counter::showing(|frame| assert!(frame.step < 2, "boom"))).unwrap();
    assert_eq!((reason(&panics), message(&panics)), (Some(Crash), "the game panicked: boom"));
    let logs = test.run(&mut Counter::showing(|frame| frame.errors.push("null".into()))).unwrap();
    assert_eq!(logs.exit_code(), 1);
}

#[test]
fn a_command_that_the_game_does_not_declare_is_never_sent() {
    assert_eq!(play(command(Command::new("add").arg("one"))), (Some(Violated), vec![]));
}
