//! Ways that were found, and the file that keeps them for the next run.

use std::collections::VecDeque;

use playproof_core::goal::Notes;
use playproof_protocol::{Point, Text};
use serde::{Deserialize, Serialize};

use crate::moves::{Hold, Move};

/// A stretch of a route.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Leg {
    /// Where the player was as it began, with y up. A mended route is taken up again by this.
    pub from: Option<[f64; 3]>,
    pub moves: Vec<Hold>,
}

/// The inputs that met a goal, from where that goal began.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Route {
    /// The goal, as it is written.
    pub goal: Text,
    pub(super) legs: Vec<Leg>,
}

/// How far a search got that didn't meet its goal.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Extent {
    /// One place for each region that the player was in.
    pub places: Vec<Point>,
    /// Where it came nearest to the goal, or else where it got furthest from the start.
    pub nearest: Option<Point>,
    /// Where the goal is, if it has a place.
    pub target: Option<Point>,
}

/// What the pilot takes from an earlier run, and leaves for the next.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Learnt {
    /// The routes to try first.
    pub stored: Vec<Route>,
    /// Those that met their goals in this episode, in order.
    pub found: Vec<Route>,
    /// How far the last search got, if it failed.
    pub extent: Option<Extent>,
    /// The episode's [`Scouts`](super::Scouts) in an `Arc`, if its game can be started again.
    pub scouts: Notes,
}

impl Learnt {
    /// The stored route for this goal, which a test may have more than once.
    pub(super) fn recall(&self, goal: &Text) -> Option<&Route> {
        let met = self.found.iter().filter(|route| route.goal == *goal).count();
        self.stored.iter().filter(|route| route.goal == *goal).nth(met)
    }

    /// What to store: the routes found, and then those of the goals that this episode didn't meet.
    pub fn routes(&self) -> Vec<Route> {
        let mut rest = self.stored.clone();
        for route in &self.found {
            rest.iter().position(|it| it.goal == route.goal).map(|place| rest.remove(place));
        }
        self.found.iter().cloned().chain(rest).collect()
    }
}

/// Moves that are being made, a step at a time.
#[derive(Clone, Debug, Default)]
pub struct Playback(VecDeque<Hold>);

impl Playback {
    pub fn of_legs(legs: &[Leg]) -> Self {
        legs.iter().flat_map(|leg| leg.moves.iter().cloned()).collect()
    }

    pub fn steps(&self) -> u64 {
        self.0.iter().fold(0, |sum, hold| sum.saturating_add(hold.steps))
    }
}

impl FromIterator<Hold> for Playback {
    fn from_iter<I: IntoIterator<Item = Hold>>(holds: I) -> Self {
        Self(holds.into_iter().filter(|hold| hold.steps > 0).collect())
    }
}

impl Iterator for Playback {
    type Item = Move;

    fn next(&mut self) -> Option<Move> {
        let hold = self.0.front_mut()?;
        hold.steps -= 1;
        if hold.steps > 0 {
            Some(hold.command.clone())
        } else {
            self.0.pop_front().map(|it| it.command)
        }
    }
}

/// Adds one step to a list of moves.
pub fn extend(moves: &mut Vec<Hold>, next: &Move) {
    match moves.last_mut().filter(|hold| hold.command == *next) {
        Some(hold) => hold.steps += 1,
        None => moves.push(Hold { command: next.clone(), steps: 1 }),
    }
}
