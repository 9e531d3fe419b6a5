//! One step along the current route, and what the last step showed.

use playproof_nav::mesh::{Flat, Stride};

use super::steering::{Aim, MeshNavigator};
use crate::belief::Belief;
use crate::belief::terrain::MeshChart;
use crate::navigate::navigator::Move;
use crate::navigate::open::retry::REPLAN_STEPS;

/// How many steps the agent may get nowhere, besides those it needs to gather speed.
const PATIENCE: u32 = 8;
/// A link may be a lift that has to come first.
const PATIENCE_ON_A_LINK: u32 = 120;
/// How long to wait for ground: the agent may be falling, or the game may still be baking its mesh.
const LONGEST_FALL: u32 = 120;

impl MeshNavigator {
    /// Takes in the last step, once in each step. It gives a move that must come before any plan.
    pub(super) fn review(&mut self, belief: &Belief) -> Option<Move> {
        let (chart, position, step) = (MeshChart::of(belief), belief.position(), belief.step());
        if self.reviewed_at.replace(step) == Some(step) {
            return None;
        }
        if self.pushed_at.is_none_or(|at| at + 1 != step) {
            self.stick.let_go();
            (self.course, self.sidestep, self.lingering) = (None, None, (position, 0));
        }
        self.stick.feel(position);
        let leap = self.course.as_ref().and_then(|course| course.walker.leap());
        let has_moved = self.lingering.0.distance(position) > self.stick.speed();
        self.lingering =
            if has_moved { (position, 0) } else { (self.lingering.0, self.lingering.1 + 1) };
        let patience =
            if leap.is_some() { PATIENCE_ON_A_LINK } else { PATIENCE + 2 * self.stick.lag() };
        if self.lingering.1 > patience {
            self.stumble(belief);
        }
        if let Some((way, steps)) = self.sidestep.take().filter(|(_, steps)| *steps > 0) {
            (self.sidestep, self.pushed_at, self.lingering.1) =
                (Some((way, steps - 1)), Some(step), 0);
            return Some(chart.scene.push(self.stick.push(way * self.stick.speed(), 1.0)));
        }
        if self.course.as_ref().is_some_and(|course| course.walker.leap().is_some())
            && let Some(step) = self.walk(belief)
        {
            return Some(step);
        }
        self.course.take_if(|course| {
            let is_due = step >= course.planned_at + REPLAN_STEPS;
            chart.changed_at.0 > course.planned_at
                || (is_due && chart.changed_at.1 > course.planned_at)
        });
        if self.course.is_some() || chart.mesh.locate(position).is_some() {
            self.adrift = 0;
            return None;
        }
        self.adrift += 1;
        (self.adrift <= LONGEST_FALL).then_some(Move::Wait)
    }

    /// The next move on the route. With none, the route is over and has been dropped.
    pub(super) fn walk(&mut self, belief: &Belief) -> Option<Move> {
        let course = self.course.as_mut()?;
        let position = belief.position();
        let step = match course.walker.stride(position, &mut self.stick) {
            Stride::Push(push) => {
                if course.walker.leap().is_none() {
                    self.heading = (position, course.walker.heading(position));
                }
                MeshChart::of(belief).scene.push(push)
            }
            Stride::Send(command) => Move::Send(command),
            Stride::Arrived => {
                match course.aim {
                    Aim::Frontier => self.visited = Some(course.end),
                    Aim::Doubt(entity) => self.checked.push(entity),
                    Aim::Place(_) => {}
                }
                self.course = None;
                return None;
            }
            Stride::Astray => {
                self.stumble(belief);
                self.stick.rest();
                Move::Wait
            }
        };
        self.pushed_at = Some(belief.step());
        Some(step)
    }

    /// Gives up the route, and learns from where it went wrong.
    fn stumble(&mut self, belief: &Belief) {
        let scene = &MeshChart::of(belief).scene;
        let leap = self.course.take().and_then(|course| course.walker.leap());
        // A link that fails is shunned at its start, wherever the agent has ended up.
        let (from, heading) = leap.map_or(self.heading, |start| (start, Flat::default()));
        let from = MeshChart::of(belief).mesh.locate(from).unwrap_or(from);
        let aside = self.snags.note(from, heading, scene.jostler(belief), &scene.settings);
        let steps =
            (scene.settings.girth() * 1.5 / scene.speed).ceil().min(60.0) as u32 + self.stick.lag();
        (self.sidestep, self.lingering) = (aside.map(|way| (way, steps)), (belief.position(), 0));
    }
}
