//! Trying one move at a time, and writing down how it went.

use playproof_nav::mesh::{Flat, apart};
use playproof_protocol::{Cell, Point};

use super::attempt::{Attempt, Purpose};
use super::steering::FreeNavigator;
use crate::belief::Belief;
use crate::belief::terrain::FreeChart;
use crate::navigate::navigator::Move;

/// How many steps may bring the agent no nearer, besides those it needs to gather speed.
const PATIENCE: u32 = 3;
/// How long to wait for someone to get out of the way.
const COURTESY: u32 = 30;

impl FreeNavigator {
    pub(super) fn attempt(&mut self, belief: &Belief, purpose: Purpose, to: Point) -> Move {
        self.attempt = Some(Attempt { purpose, to, nearest: f64::INFINITY, idle: 0 });
        self.push(belief, to)
    }

    /// Takes in the last step, once in each step. It gives a move if an attempt is still going on.
    pub(super) fn review(&mut self, belief: &mut Belief) -> Option<Move> {
        let (position, step) = (belief.position(), belief.step());
        if self.reviewed_at.replace(step) == Some(step) {
            return None;
        }
        if self.pushed_at.is_none_or(|at| at + 1 != step) {
            self.stick.let_go();
            (self.attempt, self.course) = (None, None);
            self.settle(belief);
        }
        self.stick.feel(position);
        let chart = FreeChart::of(belief);
        let (spacing, speed) = (chart.trail.spacing(), chart.scene.speed);
        let mut attempt = self.attempt.take()?;
        let distance = apart(position, attempt.to);
        attempt.idle = if distance < attempt.nearest - speed * 0.05 { 0 } else { attempt.idle + 1 };
        attempt.nearest = attempt.nearest.min(distance);
        let courtesy = if chart.scene.jostler(belief).is_some() { COURTESY } else { 0 };
        let is_stopped = attempt.idle >= PATIENCE + 2 * self.stick.lag() + courtesy;
        let is_thrown = distance > attempt.nearest + 3.0 * spacing + speed;
        let is_there = distance <= (spacing * 0.25).max(speed * 0.55);
        match attempt.purpose {
            Purpose::Step(from, side) if is_there => {
                let node = Cell { y: chart.trail.node_at(position).y, ..from.toward(side) };
                if chart.trail.after(from, side) != Some(node) {
                    self.course = None;
                }
                let trail = FreeChart::trail_of(belief);
                trail.walked(from, side, node.y, step);
                trail.stand(node);
                self.node = node;
                return None;
            }
            Purpose::Return if is_there => return None,
            _ if !is_stopped && !is_thrown => {
                let to = attempt.to;
                self.attempt = Some(attempt);
                return Some(self.push(belief, to));
            }
            Purpose::Return => {
                // The node may be inside a wall, or on the ledge that the agent fell from.
                self.settle(belief);
                return None;
            }
            Purpose::Step(from, side) => {
                if let Some(entity) = chart.scene.jostler(belief) {
                    let centre = belief.known[entity].position();
                    let beyond =
                        Point { y: position.y, ..Flat::between(position, centre).from(centre) };
                    self.jostled.push((entity, chart.trail.node_at(beyond)));
                }
                FreeChart::trail_of(belief).refused(from, side, step);
            }
            Purpose::Close(from, place) => {
                // One step is left for the goal to see whether this is as close as can be.
                if self.pressed.replace((place, step + 1)).is_none_or(|(_, at)| at != step) {
                    self.attempt = Some(attempt);
                    return Some(self.push(belief, place.point));
                }
                self.spent.push((from, place));
            }
        }
        self.course = None;
        if is_thrown {
            self.settle(belief);
        }
        let to = FreeChart::of(belief).trail.point_of(self.node);
        (apart(position, to) > spacing * 0.25).then(|| self.attempt(belief, Purpose::Return, to))
    }

    /// Takes the agent to be at the nearest node.
    fn settle(&mut self, belief: &mut Belief) {
        let position = belief.position();
        let trail = FreeChart::trail_of(belief);
        self.node = trail.node_at(position);
        trail.stand(self.node);
    }

    fn push(&mut self, belief: &Belief, to: Point) -> Move {
        let next = self.course.as_ref().and_then(|course| course.moves.last());
        let goes_straight_on = matches!(
            self.attempt, Some(Attempt { purpose: Purpose::Step(_, side), .. }) if next == Some(&side)
        );
        self.pushed_at = Some(belief.step());
        let push = self
            .stick
            .push(Flat::between(belief.position(), to), f64::from(u8::from(goes_straight_on)));
        FreeChart::of(belief).scene.push(push)
    }
}
