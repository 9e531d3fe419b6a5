use std::sync::Arc;

use playproof_core::belief::Belief;
use playproof_core::episode::{Outcome, Plan, Step, play};
use playproof_core::finding::Reason;
use playproof_core::goal::{Goal, Notes, assert_that, seq};
use playproof_search::pilot::{self, Body, Condition, Learnt, Objective};

use crate::platformer::{Death, Level, Options, Platformer};

struct Won;

impl Condition for Won {
    fn holds(&self, belief: &Belief) -> bool {
        belief.won()
    }

    fn shortfall(&self, _: &Belief) -> f64 {
        1.0
    }
}

pub fn win() -> Goal {
    pilot::solve("game.won", Objective::Condition(Arc::new(Won)))
}

fn run(game: &mut Platformer, goal: Goal, budget: u64, notes: Notes) -> Outcome {
    play(game, &Plan { budget, notes, ..Plan::solo(0, goal) }, 1, &mut |_: &Step<'_>| {})
}

fn attempt(seed: u64, options: Options, goal: Goal) -> Outcome {
    run(&mut Platformer::new(Level::new(seed, false), options), goal, 100_000, Notes::default())
}

fn stored(outcome: &Outcome) -> Notes {
    let stored = outcome.notes.get::<Learnt>().unwrap().routes();
    Notes::new(Learnt { stored, ..Learnt::default() })
}

#[test]
fn it_wins_the_levels_that_can_be_won() {
    let is_won = |seed: &u64| attempt(*seed, Options::varied(*seed), win()).finding.is_none();
    let (won, lost): (Vec<u64>, Vec<u64>) = (0..24).partition(is_won);
    let missed: Vec<_> = lost.iter().filter(|it| Level::new(**it, false).can_be_won()).collect();
    assert!(won.len() >= 18, "only {won:?} were won; missed {missed:?}");
    assert!(missed.len() * 19 <= won.len(), "it missed {missed:?}");
}

#[test]
fn a_gap_that_is_too_wide_is_no_way_found_and_not_a_proof() {
    let level = Level::new(0, true);
    assert!(!level.can_be_won());
    let door = level.door[0];
    let mut game = Platformer::new(level, Options::varied(0));
    let outcome = run(&mut game, pilot::reach("Arch"), 30_000, Notes::default());
    assert_eq!(outcome.finding.unwrap().reason, Reason::NoWayFound);
    let nearest = outcome.notes.get::<Learnt>().unwrap().extent.clone().unwrap().nearest.unwrap();
    // The chasm begins 16.5 tiles before the door.
    assert!((6.0..17.0).contains(&((door - nearest.x) / 32.0)), "{nearest}");
}

#[test]
fn it_wins_a_game_that_can_only_be_replayed() {
    assert_eq!(attempt(0, Options { saves: false, ..Options::varied(0) }, win()).finding, None);
}

#[test]
fn a_stored_route_is_played_with_no_search() {
    let first = attempt(1, Options::varied(1), win());
    let mut game = Platformer::new(Level::new(1, false), Options::varied(1));
    assert_eq!(run(&mut game, win(), 100_000, stored(&first)).finding, None);
    assert_eq!(game.returns, 1);
}

#[test]
fn a_route_is_mended_when_the_level_changes() {
    let first = attempt(0, Options::varied(0), win());
    let mut level = Level::new(0, false);
    // The route fetches the key and ends at the far side, and the door is now back at the start.
    level.door = [level.start[0] - 64.0, level.start[1]];
    let second =
        run(&mut Platformer::new(level, Options::varied(0)), win(), 100_000, stored(&first));
    assert_eq!(second.finding, None);
    assert_ne!(stored(&second).get::<Learnt>(), stored(&first).get::<Learnt>());
}

#[test]
fn one_goal_leaves_the_player_alive_for_the_next() {
    let is_taken = |belief: &Belief| belief.entity("Gem").is_some_and(|it| it.destroyed());
    for seed in 0..4 {
        let goal = seq([
            pilot::reach("Gem"),
            assert_that("taken", is_taken),
            pilot::reach("Arch"),
            assert_that("won", Belief::won),
        ]);
        assert_eq!(attempt(seed, Options::varied(seed), goal).finding, None, "level {seed}");
    }
}

#[test]
fn interact_finds_the_key_that_operates_and_reach_leaves_it_alone() {
    let options = Options { has_handle: true, ..Options::varied(0) };
    let then =
        |goal, won| seq([pilot::reach("Gem"), goal, assert_that("won", move |it| it.won() == won)]);
    assert_eq!(attempt(0, options, then(pilot::interact("Arch"), true)).finding, None);
    assert_eq!(attempt(0, options, then(pilot::reach("Arch"), false)).finding, None);
    assert_eq!(attempt(0, options, win()).finding, None);
}

#[test]
fn a_misspelt_id_suggests_the_one_that_was_seen() {
    let mut game = Platformer::new(Level::new(0, false), Options::varied(0));
    let finding = run(&mut game, pilot::reach("Arhc"), 2_000, Notes::default()).finding.unwrap();
    assert!(finding.message.contains("did you mean `Arch`?"), "{}", finding.message);
}

#[test]
fn the_player_is_the_body_that_follows_the_inputs() {
    let found = |has_sprites, keys| {
        let options = Options { has_sprites, keys, death: Death::Respawns, ..Options::varied(0) };
        attempt(1, options, pilot::find_body()).notes.get::<Body>().map(Body::watch)
    };
    assert_eq!(found(true, ["left", "right", "space"]).unwrap(), "\"Blob\"");
    assert_eq!(found(true, ["j", "l", "i"]).unwrap(), "\"Blob\"");
    assert_eq!(found(false, ["left", "right", "space"]).unwrap(), "[px, py]");
}
