//! Getting unstuck from what the mesh doesn't show.
//!
//! Each time the agent is stopped at one spot, it tries something stronger: going round, stepping
//! to one side, stepping to the other, giving the spot up. There are only so many spots, so every
//! goal ends.

use playproof_nav::mesh::{Flat, Obstacle, Settings};
use playproof_protocol::Point;

const MOST_TRIES: u32 = 4;
/// Someone who is in the way gets longer to move on.
const MOST_TRIES_AT_SOMEONE: u32 = 8;
/// What walking over a spot costs once the agent has been stopped there.
const WARINESS: f64 = 30.0;

#[derive(Clone, Default)]
pub(super) struct Snags {
    spots: Vec<Snag>,
    has_forgiven: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Snag {
    /// Where the agent was, and where it couldn't get to.
    pub from: Point,
    pub at: Point,
    pub culprit: Option<usize>,
    tries_left: u32,
}

impl Snags {
    /// Counts a stop at `from`, and gives the way to step aside if that is the next thing to try.
    pub fn note(
        &mut self,
        from: Point,
        heading: Flat,
        culprit: Option<usize>,
        settings: &Settings,
    ) -> Option<Flat> {
        let at = (heading * (settings.girth() * 1.25)).from(from);
        let Some(snag) = self.spots.iter_mut().find(|it| it.at.distance(at) < settings.girth())
        else {
            let tries = if culprit.is_some() { MOST_TRIES_AT_SOMEONE } else { MOST_TRIES };
            self.spots.push(Snag { from, at, culprit, tries_left: tries - 1 });
            return None;
        };
        if snag.tries_left == 0 {
            // It was given up and the agent still got here, so more of it must be closed.
            self.spots.push(Snag { from, at, culprit, tries_left: 0 });
            return None;
        }
        (snag.tries_left, snag.culprit) = (snag.tries_left - 1, culprit.or(snag.culprit));
        let side = if snag.tries_left % 2 == 0 { 1.0 } else { -1.0 };
        (snag.tries_left > 0).then(|| (heading.left() * side - heading * 0.3).unit())
    }

    /// Once in a goal, allows one more try of all that was given up: it may have cleared since.
    pub fn forgive(&mut self) -> bool {
        if self.given_up().next().is_none() || std::mem::replace(&mut self.has_forgiven, true) {
            return false;
        }
        self.spots.iter_mut().for_each(|snag| snag.tries_left = snag.tries_left.max(1));
        true
    }

    pub fn given_up(&self) -> impl Iterator<Item = &Snag> {
        self.spots.iter().filter(|snag| snag.tries_left == 0)
    }

    pub fn obstacles(&self, settings: &Settings) -> impl Iterator<Item = Obstacle> {
        let side = settings.girth() / 2.0;
        // Whatever the agent's radius, the spot must be as wide as the agent is taken to be.
        let range = settings.girth() - settings.radius;
        self.spots.iter().map(move |snag| {
            let cost = if snag.tries_left == 0 { f64::INFINITY } else { WARINESS };
            Obstacle::hazard(snag.at, Point::new(side, side, side), cost, range)
        })
    }
}
