//! One goal's navigator: what it heads for next.

use playproof_nav::mesh::{Stick, gap};
use playproof_protocol::{Cell, Direction, Point};

use super::attempt::{Attempt, Purpose};
use crate::belief::Belief;
use crate::belief::terrain::FreeChart;
use crate::belief::terrain::unnamed;
use crate::goal::Turn;
use crate::navigate::navigator::{
    Closeness, Move, Navigator, Obstruction, Place, Quest, can_open, kind_of,
};
use crate::navigate::open::retry::{Postponed, REPLAN_STEPS, RETRY_STEPS};

#[derive(Clone)]
pub(crate) struct FreeNavigator {
    pub(super) began: u64,
    /// The node that the agent is at, or has set out from.
    pub(super) node: Cell,
    pub(super) course: Option<Course>,
    pub(super) attempt: Option<Attempt>,
    pub(super) stick: Stick,
    pub(super) reviewed_at: Option<u64>,
    pub(super) pushed_at: Option<u64>,
    /// A place, and the step at which something stopped the agent as it walked straight at it.
    pub(super) pressed: Option<(Place, u64)>,
    /// The nodes from which walking straight at a place didn't work.
    pub(super) spent: Vec<(Cell, Place)>,
    pub(super) postponed: Postponed,
    /// Those who stopped the agent, each with a node on their far side.
    pub(super) jostled: Vec<(usize, Cell)>,
    pub(super) has_forgiven: bool,
    pub(super) sweep: Option<u32>,
}

#[derive(Clone)]
pub(super) struct Course {
    pub(super) aim: Aim,
    /// The last is the next.
    pub(super) moves: Vec<Direction>,
    pub(super) end: Cell,
    pub(super) planned_at: u64,
}

/// Exploring first gets within sight of all ground, which finds most things soon. Only passing next
/// to all of it shows that no wall hides anything.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aim {
    Place(Place),
    FarGround,
    UnpassedGround,
}

impl FreeNavigator {
    pub fn new(chart: &FreeChart, began: u64) -> Self {
        Self {
            began,
            node: Cell::default(),
            course: None,
            attempt: None,
            stick: Stick::new(chart.scene.speed),
            reviewed_at: None,
            pushed_at: None,
            pressed: None,
            spent: Vec::new(),
            postponed: Postponed::default(),
            jostled: Vec::new(),
            has_forgiven: false,
            sweep: None,
        }
    }

    pub(super) fn is_goal(&self, chart: &FreeChart, aim: Aim, node: Cell) -> bool {
        match aim {
            Aim::FarGround => !chart.trail.has_been_near(node),
            Aim::UnpassedGround => !chart.trail.has_passed(node),
            Aim::Place(place) => {
                let (at, (point, size)) = (chart.trail.point_of(node), chart.scene.box_of(&place));
                let is_solid = place.closeness != Closeness::On;
                let range = chart.scene.berth(size) + chart.trail.spacing();
                gap(at, point, if is_solid { size } else { Point::default() }) <= range
                    && (at.y - point.y).abs() <= size.y / 2.0 + chart.scene.settings.height() * 1.5
                    && !self.spent.contains(&(node, place))
            }
        }
    }

    /// Keeps the course if it still serves `aim`, or else plans one. Says whether there is one.
    pub(super) fn steer_for(&mut self, belief: &Belief, aim: Aim, lure: Option<Point>) -> bool {
        let chart = FreeChart::of(belief);
        if self.course.as_ref().is_some_and(|course| {
            let is_stale = chart.changed_at > course.planned_at
                && belief.step() >= course.planned_at + REPLAN_STEPS;
            course.aim == aim && !is_stale && self.is_goal(chart, aim, course.end)
        }) {
            return true;
        }
        let place = if let Aim::Place(place) = &aim { Some(place) } else { None };
        let obstacles = unnamed(chart.scene.in_the_way(belief, place, Some(self.began)));
        let path =
            chart.trail.path(self.node, &obstacles, lure, |node| self.is_goal(chart, aim, node));
        let course = path.map(|(moves, end)| Course { aim, moves, end, planned_at: belief.step() });
        course.map(|course| self.course = Some(course)).is_some()
    }

    pub(super) fn walk(&mut self, belief: &Belief) -> Option<Move> {
        let course = self.course.as_mut()?;
        let (purpose, to) = match (course.moves.pop(), course.aim) {
            (Some(side), _) => (
                Purpose::Step(self.node, side),
                FreeChart::of(belief).trail.point_of(self.node.toward(side)),
            ),
            (None, Aim::Place(place)) => (Purpose::Close(self.node, place), place.point),
            (None, _) => return None,
        };
        Some(self.attempt(belief, purpose, to))
    }

    pub(super) fn head_for(&mut self, belief: &Belief, place: &Place) -> Option<Move> {
        let has_way = self.steer_for(belief, Aim::Place(*place), Some(place.point));
        self.postponed.0 = (!has_way).then_some((*place, belief.step() + RETRY_STEPS * 5));
        if has_way { self.walk(belief) } else { None }
    }
}

impl Navigator for FreeNavigator {
    fn place_at(&self, belief: &Belief, point: Point) -> Place {
        FreeChart::of(belief).scene.place_at(belief, point)
    }

    fn is_at(&self, belief: &Belief, place: &Place) -> bool {
        let (scene, position) = (&FreeChart::of(belief).scene, belief.position());
        // What is on a wall is reached by pressing against it. What is behind one is farther away.
        let is_pressed = self.pressed == Some((*place, belief.step()))
            && position.distance(place.point) <= belief.description.reach
            && gap(position, place.point, scene.size_of(place.entity))
                <= scene.settings.girth() * 1.5;
        is_pressed || scene.touches(belief, position, place, 1.0)
    }

    fn go_to(&mut self, turn: &mut Turn<'_>, place: &Place) -> Option<Move> {
        if let Some(step) = self.review(turn.belief) {
            return Some(step);
        }
        let belief = &*turn.belief;
        if self.postponed.holds(place, belief.step()) { None } else { self.head_for(belief, place) }
    }

    fn search(&mut self, turn: &mut Turn<'_>, quest: &Quest) -> Option<Move> {
        if let Some(step) = self.review(turn.belief) {
            return Some(step);
        }
        if quest.sweep.is_some() && std::mem::replace(&mut self.sweep, quest.sweep) != quest.sweep {
            let trail = FreeChart::trail_of(turn.belief);
            trail.forget_survey();
            trail.stand(self.node);
        }
        loop {
            let belief = &*turn.belief;
            let aim = self.course.as_ref().map(|course| course.aim);
            let unfinished = aim.filter(|aim| match aim {
                Aim::Place(place) => quest.wanted == Some(*place),
                _ => self
                    .course
                    .as_ref()
                    .is_some_and(|it| self.is_goal(FreeChart::of(belief), *aim, it.end)),
            });
            let mut aims = unfinished.into_iter().chain([Aim::FarGround, Aim::UnpassedGround]);
            if aims.any(|aim| self.steer_for(belief, aim, quest.lure)) {
                return self.walk(belief);
            }
            if let Some(step) = quest.wanted.and_then(|place| self.head_for(belief, &place)) {
                return Some(step);
            }
            // What stopped the agent before this goal may have been a door that nothing declares.
            if std::mem::replace(&mut self.has_forgiven, true)
                || !FreeChart::trail_of(turn.belief).forgive(self.began)
            {
                return None;
            }
            self.postponed = Postponed::default();
        }
    }

    fn obstruction(&self, belief: &Belief, place: Option<&Place>) -> Obstruction {
        let chart = FreeChart::of(belief);
        let obstacles = chart.scene.in_the_way(belief, place, None);
        let hides_ground = |suspect: &usize| {
            let others =
                obstacles.iter().filter(|(entity, _)| entity != suspect).map(|(_, it)| *it);
            let is_new = |node| !chart.trail.has_passed(node);
            chart.trail.path(self.node, &others.collect::<Vec<_>>(), None, is_new).is_some()
        };
        let solids = obstacles.iter().filter(|(_, it)| it.is_solid()).map(|(entity, _)| *entity);
        let doors = solids.filter(|entity| can_open(kind_of(belief, &belief.known[*entity])));
        let mut blockers: Vec<usize> = doors.filter(hides_ground).collect();
        for (entity, beyond) in &self.jostled {
            if !chart.trail.has_passed(*beyond) && !blockers.contains(entity) {
                blockers.push(*entity);
            }
        }
        Obstruction { blockers, ..Obstruction::default() }
    }
}
