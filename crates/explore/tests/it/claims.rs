//! No claim of `unreachable` or "proven" is false, on 500 generated games.

use std::collections::BTreeMap;
use std::sync::Arc;

use playproof_core::episode::{Plan, Step, play};
use playproof_core::expr::{GamePart, Live};
use playproof_core::finding::Reason;
use playproof_explore::softlock::Conclusion;
use playproof_solve::{Condition, solve};

use crate::families::{State, Track};
use crate::{Flags, explore};

const GAMES: u64 = 500;

#[test]
fn solve_calls_only_what_cant_be_won_unreachable() {
    let mut counts: BTreeMap<(bool, &str), u32> = BTreeMap::new();
    for seed in 0..GAMES {
        let mut game = Track::generate(seed);
        let won = Condition::new("won".into(), Live::Game(GamePart::Won).into(), Arc::default());
        let plan = Plan { budget: 20_000, ..Plan::solo(0, solve(won)) };
        let outcome = play(&mut game, &plan, 1, &mut |_: &Step<'_>| {});
        let verdict = outcome.finding.map_or("pass", |it| it.reason.as_str());
        let can_be_won = game.can_be_won_from(State::default());
        let wrong = if can_be_won { "unreachable" } else { "pass" };
        assert_ne!(verdict, wrong, "seed {seed}: {:?}", game.rule);
        *counts.entry((can_be_won, verdict)).or_default() += 1;
    }
    println!("(can be won, verdict): {counts:?}");
    // Giving up at once would claim nothing false either.
    let winnable: u32 = counts.iter().filter(|it| it.0.0).map(|it| it.1).sum();
    assert!(counts[&(true, "pass")] * 10 >= winnable * 9, "{counts:?}");
    assert!(counts[&(false, "unreachable")] >= 10, "{counts:?}");
}

#[test]
fn what_is_proven_of_softlocks_is_true() {
    let mut counts: BTreeMap<&str, u32> = BTreeMap::new();
    for seed in 0..GAMES {
        let game = Track::generate(seed);
        let flags = Flags { budget: 300, goal: Some("game.won"), ..Flags::default() };
        let (claim, is_true) = match explore(&game, flags).softlocks.unwrap().conclusion {
            Conclusion::NoneAtAll(_) => ("proven free", !game.has_softlock()),
            Conclusion::Softlock(moves, evidence) if evidence.is_proof() => {
                ("proven locked", !game.can_be_won_from(game.state_after(&moves)))
            }
            Conclusion::Undecided(finding) if finding.reason == Reason::Unreachable => {
                ("unreachable", !game.can_be_won_from(State::default()))
            }
            _ => ("no proof", true),
        };
        assert!(is_true, "seed {seed} isn't {claim}: {:?}", game.rule);
        *counts.entry(claim).or_default() += 1;
    }
    println!("{counts:?}");
    assert!(counts.len() == 4 && counts.values().all(|count| *count >= 10), "{counts:?}");
}
