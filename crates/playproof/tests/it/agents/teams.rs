use playproof::*;

use super::{Counter, add, adding, reason};

/// Adds the value of the message that arrives at step 1, times `scale`.
fn listener(scale: i64) -> Goal {
    let react = move |belief: &Belief| match belief.inbox() {
        [message] => add(scale * message.value.as_i64().unwrap()),
        _ => success(),
    };
    seq([wait(1), choose(react)])
}

#[test]
fn a_message_reaches_one_agent_a_role_or_all_but_never_its_sender() {
    for (to, expected) in [
        (Recipient::Agent("cy".into()), vec![700]),
        (Recipient::Role("scout".into()), vec![7]),
        (Recipient::All, vec![7, 700]),
    ] {
        let mut game = Counter::new();
        let test = Test::new("t")
            .agent_in_role("ann", "scout", listener(1))
            .agent_in_role("bob", "scout", seq([send(to, "found", 7), listener(10)]))
            .agent("cy", listener(100));
        test.run(&mut game).unwrap().assert_passed();
        assert_eq!(game.added, expected);
    }
}

#[test]
fn a_message_to_nobody_fails() {
    let test = Test::new("t").goal(send(Recipient::Role("typo".into()), "go", true));
    assert_eq!(reason(&test.run(&mut Counter::new()).unwrap()), Some(Reason::Unreachable));
}

#[test]
fn each_agent_and_seed_has_a_random_stream_of_its_own() {
    let dice = achieve("roll", |belief| belief.step() == 40, any_of((1..=6).map(adding)));
    let rolls = |seed| {
        let mut game = Counter::new();
        let test = Test::new("t").agent("ann", dice.clone()).agent("bob", dice.clone());
        test.seeds(seed..=seed).run(&mut game).unwrap().assert_passed();
        game.added.chunks(2).map(|both| (both[0], both[1])).unzip::<_, _, Vec<_>, Vec<_>>()
    };
    let (ann, bob) = rolls(1);
    assert_ne!(ann, bob);
    assert_ne!(ann, rolls(2).0);
    assert_eq!((ann, bob), rolls(1));
}

#[test]
fn a_property_is_checked_for_each_agent_that_plays() {
    let test = Test::new("t")
        .agent("ann", add(1))
        .agent("bob", add(5))
        .property("small", "always me.count < 3");
    assert!(test.run(&mut Counter::new()).unwrap().to_json().contains("\"agent\":\"bob\""));
}

#[test]
fn an_idle_agent_does_not_stall_while_another_works() {
    let idle = achieve("told", |it| it.message("go").is_some(), adding(1).when("never", |_| false));
    let busy = seq([add(1).times(300), send(Recipient::All, "go", true)]);
    Test::new("t")
        .agent("ann", idle)
        .agent("bob", busy)
        .run(&mut Counter::new())
        .unwrap()
        .assert_passed();
}
