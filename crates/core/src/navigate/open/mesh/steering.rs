//! One goal's navigator: what it heads for next.

use playproof_nav::mesh::{Flat, Mesh, Obstacle, Route, Stick, Walker};
use playproof_protocol::Point;

use super::snags::Snags;
use crate::belief::Belief;
use crate::belief::terrain::MeshChart;
use crate::belief::terrain::unnamed;
use crate::goal::Turn;
use crate::navigate::navigator::{
    Closeness, Move, Navigator, Obstruction, Place, Quest, is_in_doubt,
};
use crate::navigate::open::retry::{Postponed, RETRY_STEPS};

/// How often a route to a place may end without the agent being there.
const MOST_MISSES: u32 = 3;

#[derive(Clone)]
pub(crate) struct MeshNavigator {
    pub(super) began: u64,
    pub(super) course: Option<Course>,
    pub(super) stick: Stick,
    pub(super) reviewed_at: Option<u64>,
    pub(super) pushed_at: Option<u64>,
    /// Where the agent last was on its route, and which way it was going.
    pub(super) heading: (Point, Flat),
    /// Where the agent has stayed, and for how many steps.
    pub(super) lingering: (Point, u32),
    /// A way to step aside, and for how many more steps.
    pub(super) sidestep: Option<(Flat, u32)>,
    /// How many steps the agent has had no ground under it.
    pub(super) adrift: u32,
    pub(super) snags: Snags,
    pub(super) postponed: Postponed,
    pub(super) misses: Option<(Place, u32)>,
    /// A frontier that has been reached, and isn't marked on the chart yet.
    pub(super) visited: Option<Point>,
    /// The blockers in doubt that the agent has walked up to.
    pub(super) checked: Vec<usize>,
    pub(super) sweep: Option<u32>,
}

#[derive(Clone)]
pub(super) struct Course {
    pub(super) aim: Aim,
    pub(super) walker: Walker,
    pub(super) end: Point,
    pub(super) planned_at: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aim {
    Place(Place),
    Frontier,
    Doubt(usize),
}

impl MeshNavigator {
    pub fn new(chart: &MeshChart, began: u64) -> Self {
        Self {
            began,
            course: None,
            stick: Stick::new(chart.scene.speed),
            reviewed_at: None,
            pushed_at: None,
            heading: Default::default(),
            lingering: Default::default(),
            sidestep: None,
            adrift: 0,
            snags: Snags::default(),
            postponed: Postponed::default(),
            misses: None,
            visited: None,
            checked: Vec::new(),
            sweep: None,
        }
    }

    pub(super) fn map_with(&self, belief: &Belief, mut obstacles: Vec<Obstacle>) -> Mesh {
        let chart = MeshChart::of(belief);
        obstacles.extend(self.snags.obstacles(&chart.scene.settings));
        chart.mesh.supposing(obstacles)
    }

    pub(super) fn map(&self, belief: &Belief, place: Option<&Place>) -> Mesh {
        self.map_with(belief, unnamed(MeshChart::of(belief).scene.in_the_way(belief, place, None)))
    }

    pub(super) fn approach(belief: &Belief, mesh: &Mesh, place: &Place) -> Option<Route> {
        Self::approach_from(belief, mesh, belief.position(), place)
    }

    pub(super) fn approach_from(
        belief: &Belief,
        mesh: &Mesh,
        position: Point,
        place: &Place,
    ) -> Option<Route> {
        let chart = MeshChart::of(belief);
        // An agent's position may be its middle, and reach is measured from there.
        let lift = position.y - mesh.locate(position)?.y;
        let arrives = chart.arrival(belief, place, 0.25);
        let near_enough = |ground: Point| arrives(Point { y: ground.y + lift, ..ground });
        mesh.approach(position, chart.scene.box_of(place), chart.range(belief), near_enough)
    }

    /// A way over open ground, or else through blockers that may have opened.
    pub(super) fn route_to(&self, belief: &Belief, place: &Place) -> Option<Route> {
        let scene = &MeshChart::of(belief).scene;
        let [sure, hopeful] = [None, Some(self.began)]
            .map(|began| unnamed(scene.in_the_way(belief, Some(place), began)));
        let hopeful = (hopeful != sure).then_some(hopeful);
        let mut outlooks = [Some(sure), hopeful].into_iter().flatten();
        outlooks
            .find_map(|obstacles| Self::approach(belief, &self.map_with(belief, obstacles), place))
    }

    /// Starts on a route. With no move, the agent is at its end already.
    pub(super) fn set_out(&mut self, belief: &Belief, aim: Aim, route: Route) -> Option<Move> {
        let end = route.end();
        let walker = Walker::new(route, belief.position(), MeshChart::of(belief).scene.settings);
        self.course = Some(Course { aim, walker, end, planned_at: belief.step() });
        self.walk(belief)
    }

    pub(super) fn head_for(&mut self, belief: &Belief, place: &Place) -> Option<Move> {
        let misses = self.misses.filter(|(other, _)| other == place).map_or(0, |(_, count)| count);
        let route = (misses < MOST_MISSES).then(|| self.route_to(belief, place)).flatten();
        let was_found = route.is_some();
        let step = route.and_then(|route| self.set_out(belief, Aim::Place(*place), route));
        if step.is_none() {
            self.misses = Some((*place, misses + u32::from(was_found)));
        }
        self.postponed.0 = step.is_none().then_some((*place, belief.step() + RETRY_STEPS));
        step
    }

    /// The nearest frontier or blocker in doubt.
    pub(super) fn find_lead(&self, belief: &Belief, lure: Option<Point>) -> Option<(Aim, Route)> {
        let (mesh, position) = (self.map(belief, None), belief.position());
        let worth =
            |route: &Route| route.length() + lure.map_or(0.0, |it| it.distance(route.end()));
        let mut best = mesh.route_to_frontier(position, lure).map(|route| (Aim::Frontier, route));
        for (entity, known) in
            belief.known.iter().enumerate().filter(|(it, _)| self.doubts(belief, *it))
        {
            let beats = |cost: f64| best.as_ref().is_none_or(|(_, route)| cost < worth(route));
            let place = Place {
                point: known.position(),
                closeness: Closeness::Beside,
                entity: Some(entity),
            };
            if beats(belief.distance_to(known))
                && let Some(route) =
                    Self::approach(belief, &mesh, &place).filter(|it| beats(worth(it)))
            {
                best = Some((Aim::Doubt(entity), route));
            }
        }
        best
    }

    pub(super) fn doubts(&self, belief: &Belief, entity: usize) -> bool {
        let known = &belief.known[entity];
        !known.destroyed()
            && is_in_doubt(belief, known, self.began)
            && !self.checked.contains(&entity)
    }
}

impl Navigator for MeshNavigator {
    fn place_at(&self, belief: &Belief, point: Point) -> Place {
        MeshChart::of(belief).scene.place_at(belief, point)
    }

    fn is_at(&self, belief: &Belief, place: &Place) -> bool {
        let (chart, position) = (MeshChart::of(belief), belief.position());
        chart.arrival(belief, place, 1.0)(position)
            && (place.closeness == Closeness::InReach
                || chart.mesh.faces(position, chart.scene.box_of(place), chart.range(belief)))
    }

    fn go_to(&mut self, turn: &mut Turn<'_>, place: &Place) -> Option<Move> {
        let belief = &*turn.belief;
        if let Some(step) = self.review(belief) {
            return Some(step);
        }
        if self.course.as_ref().is_some_and(|course| course.aim == Aim::Place(*place)) {
            return self.walk(belief).or_else(|| self.head_for(belief, place));
        }
        if self.postponed.holds(place, belief.step()) { None } else { self.head_for(belief, place) }
    }

    fn search(&mut self, turn: &mut Turn<'_>, quest: &Quest) -> Option<Move> {
        if let Some(step) = self.review(turn.belief) {
            return Some(step);
        }
        if quest.sweep.is_some() && std::mem::replace(&mut self.sweep, quest.sweep) != quest.sweep {
            let position = turn.belief.position();
            let mesh = MeshChart::mesh_of(turn.belief);
            mesh.forget_survey();
            mesh.look_from(position);
        }
        // Keep to a lead until it is settled, or the agent would swing between two.
        let belief = &*turn.belief;
        let stands = self.course.as_ref().is_some_and(|course| match course.aim {
            Aim::Place(place) => quest.wanted == Some(place),
            Aim::Frontier => MeshChart::of(belief).mesh.is_frontier(course.end),
            Aim::Doubt(entity) => self.doubts(belief, entity),
        });
        self.course.take_if(|_| !stands);
        let mut step = self.walk(belief);
        while step.is_none() {
            if let Some(frontier) = self.visited.take() {
                let position = turn.belief.position();
                let mesh = MeshChart::mesh_of(turn.belief);
                mesh.look_from(position);
                mesh.mark_visited(frontier);
            }
            let belief = &*turn.belief;
            step = quest.wanted.and_then(|place| self.head_for(belief, &place));
            if step.is_none() {
                match self.find_lead(belief, quest.lure) {
                    Some((aim, route)) => step = self.set_out(belief, aim, route),
                    None if self.snags.forgive() => {}
                    None => return None,
                }
            }
        }
        step
    }

    fn obstruction(&self, belief: &Belief, place: Option<&Place>) -> Obstruction {
        self.explain(belief, place)
    }
}
