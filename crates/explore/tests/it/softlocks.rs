use playproof_core::finding::Reason;
use playproof_explore::Move;
use playproof_explore::softlock::{Conclusion, Evidence};

use crate::families::{Rule, Track};
use crate::vault::{Level, Quirk, Vault};
use crate::{Flags, explore};

/// One key, and a door on either side of it.
const WASTEFUL: [&str; 1] = ["..D@k.D.X"];
const SOUND: [&str; 1] = [".kD@k.D.X"];

fn conclusion(level: &Level, quirk: Quirk, saves: bool, goal: &str) -> Conclusion {
    let budget = if quirk == Quirk::Odometer { 3000 } else { 300 };
    let flags = Flags { budget, goal: Some(goal), ..Flags::default() };
    explore(&Vault::new(level, quirk, saves), flags).softlocks.unwrap().conclusion
}

fn winning(rows: &[&str], quirk: Quirk) -> Conclusion {
    conclusion(&Level::new(rows), quirk, true, "game.won")
}

fn locks(level: &Level, moves: &[Move]) -> bool {
    let mut state = level.start();
    moves.iter().flatten().for_each(|command| level.play(&mut state, command));
    level.is_locked(&state)
}

#[test]
fn random_levels_are_judged_as_brute_force_judges_them() {
    let levels = (0..).map(Level::random).filter(|level| level.can_be_won_from(&level.start()));
    let mut locked = 0;
    for (place, level) in levels.take(30).enumerate() {
        match (
            conclusion(&level, Quirk::None, place % 2 == 0, "game.won"),
            level.fewest_moves_to_a_lock(),
        ) {
            (Conclusion::NoneAtAll(_), None) => {}
            (
                Conclusion::Softlock(moves, evidence @ Evidence::Enumeration { .. }),
                Some(fewest),
            ) if evidence.is_proof() => {
                assert!(locks(&level, &moves) && moves.len() == fewest, "level {place}: {moves:?}");
                locked += 1;
            }
            other => panic!("level {place}: {other:?}"),
        }
    }
    assert!((4..26).contains(&locked), "{locked} levels had a softlock");
}

#[test]
fn a_goal_that_is_never_met_or_always_met_is_no_pass() {
    let reason = |rows: &[&str], goal| match conclusion(&Level::new(rows), Quirk::None, false, goal)
    {
        Conclusion::Undecided(finding) => finding.reason,
        other => panic!("{other:?}"),
    };
    assert_eq!(reason(&["@.D.X"], "game.won"), Reason::Unreachable);
    assert_eq!(reason(&SOUND, "entity(\"typo\").open"), Reason::Unreachable);
    assert_eq!(reason(&SOUND, "me.keys >= 0"), Reason::EmptyTrace);
}

#[test]
fn running_out_of_time_is_no_softlock_and_hides_none() {
    assert!(matches!(winning(&SOUND, Quirk::TimeLimit(25)), Conclusion::NoneFound { left: 0, .. }));
    let Conclusion::Softlock(moves, Evidence::Enumeration { gaps, .. }) =
        winning(&WASTEFUL, Quirk::TimeLimit(25))
    else {
        panic!("the wasted key was missed");
    };
    assert_eq!(moves.len(), 3);
    assert!(gaps.to_string().contains("differ only in `game.count`"), "{gaps}");
}

#[test]
fn with_no_end_of_states_the_answer_is_limited_by_budget() {
    for saves in [true, false] {
        let sound = conclusion(&Level::new(&SOUND), Quirk::Odometer, saves, "game.won");
        assert!(matches!(sound, Conclusion::NoneFound { cleared: 1.., .. }), "{sound:?}");
        let level = Level::new(&WASTEFUL);
        match conclusion(&level, Quirk::Odometer, saves, "game.won") {
            Conclusion::Softlock(moves, Evidence::Budget { .. }) => {
                assert!(locks(&level, &moves) && !locks(&level, &moves[..moves.len() - 1]));
            }
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn a_way_out_that_observations_dont_show_is_no_softlock() {
    for quirk in [Quirk::KeyByPost(250), Quirk::KeyByPost(1400), Quirk::Password] {
        let found = winning(&WASTEFUL, quirk);
        assert!(matches!(found, Conclusion::NoneFound { .. }), "{quirk:?}: {found:?}");
    }
}

#[test]
fn a_way_out_that_comes_after_the_budget_leaves_the_softlock_unproven() {
    let Conclusion::Softlock(_, evidence) = winning(&WASTEFUL, Quirk::KeyByPost(1_000_000)) else {
        panic!("the wasted key was missed");
    };
    assert!(!evidence.is_proof(), "{evidence:?}");
}

#[test]
fn a_cooldown_that_outlasts_every_search_but_the_last_is_no_softlock() {
    let is_long = |it: &Track| matches!(it.rule, Rule::Cooldown(Some(900..)));
    for game in (0..500).map(Track::generate).filter(is_long).take(6) {
        let flags = Flags { budget: 300, goal: Some("game.won"), ..Flags::default() };
        let found = explore(&game, flags).softlocks.unwrap().conclusion;
        assert!(!matches!(found, Conclusion::Softlock(..)), "{game:?}: {found:?}");
    }
}
