//! A long search with several copies of the game.

use std::sync::Arc;

use playproof_core::episode::{Outcome, Plan, play};
use playproof_core::finding::{Finding, Reason};
use playproof_core::goal::{Goal, Notes, assert_that, command, seq};
use playproof_protocol::{Command, Description, Frame, Game, GameError, KEYS_ACTION, Snapshot};
use playproof_search::pilot::{self, Learnt, Scouts, Staffing};

use crate::platformer::{Level, Options, Platformer};

const BUDGET: u64 = 12_000;

/// A level that can't be won, and whose engine reports an error at some of the steps that it plays.
struct Faulty {
    game: Platformer,
    played: u64,
    is_faulty: fn(u64, &Frame) -> bool,
}

impl Faulty {
    fn new(is_faulty: fn(u64, &Frame) -> bool) -> Self {
        Self {
            game: Platformer::new(Level::new(0, true), Options::varied(0)),
            played: 0,
            is_faulty,
        }
    }
}

impl Game for Faulty {
    fn describe(&self) -> &Description {
        self.game.describe()
    }

    fn reset(&mut self, seed: u64, frame: &mut Frame) -> Result<(), GameError> {
        self.game.reset(seed, frame)
    }

    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        self.game.step(commands, frame)?;
        self.played += 1;
        if (self.is_faulty)(self.played, frame) {
            frame.errors.push("planted".into());
        }
        Ok(())
    }

    fn save(&mut self) -> Result<Snapshot, GameError> {
        self.game.save()
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), GameError> {
        self.game.restore(snapshot)
    }
}

/// The outcome in the test's own game, and the steps and the failure of the others.
fn search(
    goal: Goal,
    at_once: usize,
    [own, others]: [fn(u64, &Frame) -> bool; 2],
) -> (Outcome, u64, Option<Box<Finding>>) {
    let plan = Plan { budget: BUDGET, ..Plan::solo(0, goal) };
    let launch = Box::new(move || Ok(Box::new(Faulty::new(others)) as Box<dyn Game>));
    let scouts = Scouts::new(launch, &plan, 1, Staffing { workers: 4, at_once, after: 2_000 });
    let learnt = Learnt { scouts: Notes::new(Arc::clone(&scouts)), ..Learnt::default() };
    let plan = Plan { notes: Notes::new(learnt), ..plan };
    let outcome = play(&mut Faulty::new(own), &plan, 1, &mut scouts.observer());
    let failure = scouts.finish();
    (outcome, scouts.steps(), failure)
}

fn sound(_: u64, _: &Frame) -> bool {
    false
}

#[test]
fn the_result_is_the_same_on_any_number_of_cores_and_within_the_budget() {
    let [one, four] = [1, 4].map(|at_once| {
        let (outcome, others, failure) = search(pilot::reach("Arch"), at_once, [sound; 2]);
        (outcome.finding.unwrap(), outcome.steps, others, failure)
    });
    assert_eq!(one, four);
    let (finding, own, others, _) = one;
    assert_eq!(finding.reason, Reason::NoWayFound);
    assert!(others > BUDGET / 4 && (BUDGET - 5..BUDGET + 5).contains(&(own + others)));
}

#[test]
fn the_others_begin_where_the_search_does() {
    let is_on_the_title = |played: u64, frame: &Frame| {
        played == 1 && frame.observations[0].fields[0].as_bool() == Some(false)
    };
    let start = command(Command::new(KEYS_ACTION).arg("return"));
    let goal = seq([start, assert_that("begun", |it| it.has_body()), pilot::reach("Arch")]);
    let (_, others, failure) = search(goal, 4, [sound, is_on_the_title]);
    assert!(others > 0 && failure.is_none());
}

#[test]
fn a_failure_that_only_another_copy_meets_is_not_lost() {
    let (_, _, failure) = search(pilot::reach("Arch"), 4, [sound, |played, _| played == 500]);
    assert!(failure.unwrap().message.contains("planted"));
}

#[test]
fn the_test_s_own_game_is_played_to_the_failure_of_another() {
    static SEEN: std::sync::Mutex<Option<(u64, f64)>> = std::sync::Mutex::new(None);
    fn moment(frame: &Frame) -> Option<(u64, f64)> {
        Some((frame.step, frame.observations[0].position.x))
    }
    let plants = |played: u64, frame: &Frame| {
        let mut seen = SEEN.lock().unwrap();
        let is_first = played == 1_500 && seen.is_none();
        *seen = seen.or(moment(frame).filter(|_| is_first));
        is_first
    };
    let meets = |_: u64, frame: &Frame| *SEEN.lock().unwrap() == moment(frame);
    let (outcome, ..) = search(pilot::reach("Arch"), 1, [meets, plants]);
    let finding = outcome.finding.unwrap();
    assert!(finding.message.contains("planted"), "{}", finding.message);
    assert_eq!(finding.step, SEEN.lock().unwrap().map(|(step, _)| step));
}
