//! One goal's navigator: what it heads for next.

use playproof_nav::grid::{Obstacles, Path};
use playproof_protocol::Point;

use super::arrival::{self, Arrival};
use super::leads::Leads;
use super::route::{Aim, Route, Sent};
use super::setbacks::Setbacks;
use super::traffic::Traffic;
use super::view::{Outlook, View};
use crate::belief::Belief;
use crate::belief::terrain::Chart;
use crate::goal::Turn;
use crate::navigate::navigator::{Closeness, Move, Navigator, Obstruction, Place, Quest};

/// After a search for a way has failed, the next waits one step for this many cells it visited.
/// That keeps the cost per step flat; a way that opens nearby is found as a lead in the meantime.
const CELLS_PER_STEP: usize = 32;
/// How long to explore for a way round a blocker that won't move, when no such way is known.
const DETOUR_STEPS: u64 = 32;

#[derive(Clone)]
pub(crate) struct GridNavigator {
    pub(super) began: u64,
    pub(super) route: Option<Route>,
    /// A place to which there was no way, and the step at which to look for one again.
    pub(super) postponed: Option<(Place, u64)>,
    pub(super) last_move: Option<Sent>,
    pub(super) reviewed_at: Option<u64>,
    pub(super) leads: Leads,
    pub(super) setbacks: Setbacks,
    pub(super) traffic: Traffic,
}

impl GridNavigator {
    pub fn new(began: u64) -> Self {
        Self {
            began,
            route: None,
            postponed: None,
            last_move: None,
            reviewed_at: None,
            leads: Leads::default(),
            setbacks: Setbacks::default(),
            traffic: Traffic::default(),
        }
    }

    pub(super) fn view<'a>(
        &self,
        belief: &'a Belief,
        outlook: Outlook,
        place: Option<&Place>,
    ) -> View<'a> {
        let target = place.filter(|it| it.closeness == Closeness::On).map(|it| it.point.cell());
        View { belief, chart: Chart::of(belief), outlook, began: self.began, target }
    }

    pub(super) fn obstacles(&self, belief: &Belief, place: Option<&Place>) -> Obstacles {
        let mut obstacles = self.setbacks.obstacles();
        self.traffic.mark(belief, place, &mut obstacles);
        obstacles
    }

    /// The cheapest way over open ground, or else through blockers that may have opened. The error
    /// is how many steps to let pass before trying again.
    pub(super) fn plan(&self, belief: &Belief, place: &Place) -> Result<Route, u64> {
        let (arrival, obstacles) =
            (Arrival::new(belief, place), self.obstacles(belief, Some(place)));
        let (from, mut visited) = (belief.position().cell(), 0);
        let mut router = Chart::of(belief).router();
        for outlook in [Outlook::Sure, Outlook::Hopeful] {
            let view = self.view(belief, outlook, Some(place));
            let tiles = obstacles.over(&view);
            if !arrival.may_be_possible(&tiles) {
                continue;
            }
            match router.quick_path_into(&tiles, from, arrival.area(), |cell| arrival.accepts(cell))
            {
                Some(path) if self.traffic.is_stuck_on(belief, &path) => return Err(DETOUR_STEPS),
                Some(path) => return Ok(Route::new(Aim::Place(*place), path, &view)),
                None => visited += router.visited(),
            }
        }
        Err((visited / CELLS_PER_STEP) as u64)
    }

    pub(super) fn find_lead(&self, belief: &Belief, quest: &Quest) -> Option<Route> {
        let wanted = quest.wanted.as_ref();
        let arrival = wanted.map(|place| Arrival::new(belief, place));
        let arrives = |cell| arrival.as_ref().is_some_and(|arrival| arrival.accepts(cell));
        let view = self.view(belief, Outlook::Hopeful, wanted);
        let obstacles = self.obstacles(belief, wanted);
        let (tiles, from) = (obstacles.over(&view), belief.position().cell());
        let accepts = |cell, _| cell != from && (arrives(cell) || self.leads.has(&view, cell));
        let mut router = view.chart.router();
        let path: Path = match quest.lure {
            Some(lure) => router.search().nearest_toward(&tiles, from, lure.cell(), accepts),
            None => router.search().nearest(&tiles, from, accepts),
        }?;
        let aim = wanted.filter(|_| arrives(path.end())).map_or(Aim::Lead, |it| Aim::Place(*it));
        Some(Route::new(aim, path, &view))
    }
}

impl Navigator for GridNavigator {
    fn place_at(&self, belief: &Belief, point: Point) -> Place {
        arrival::place_at(belief, point)
    }

    fn is_at(&self, belief: &Belief, place: &Place) -> bool {
        Arrival::new(belief, place).accepts(belief.position().cell())
    }

    fn go_to(&mut self, turn: &mut Turn<'_>, place: &Place) -> Option<Move> {
        if let Some(step) = self.review(turn) {
            return Some(step);
        }
        let belief = &*turn.belief;
        if self.route.as_ref().is_none_or(|route| route.aim != Aim::Place(*place)) {
            let is_postponed = self.postponed.is_some_and(|(other, until)| {
                let is_same = other.point == place.point || place.entity.is_some();
                is_same
                    && (other.entity, other.closeness) == (place.entity, place.closeness)
                    && belief.step() < until
            });
            if is_postponed {
                return None;
            }
            match self.plan(belief, place) {
                Ok(route) => (self.route, self.postponed) = (Some(route), None),
                Err(steps) => {
                    self.postponed = Some((*place, belief.step() + steps));
                    return None;
                }
            }
        }
        self.walk(turn)
    }

    fn search(&mut self, turn: &mut Turn<'_>, quest: &Quest) -> Option<Move> {
        if let Some(step) = self.review(turn) {
            return Some(step);
        }
        let belief = &*turn.belief;
        let view = self.view(belief, Outlook::Hopeful, None);
        self.leads.update(&view, quest.sweep);
        // Keep to a lead until it is settled, or the agent would swing between two.
        self.route.take_if(|route| match route.aim {
            Aim::Lead => !self.leads.has(&view, route.end()),
            Aim::Place(place) => quest.wanted != Some(place),
        });
        while self.route.is_none() {
            self.route = self.find_lead(belief, quest);
            if self.route.is_none() && !self.leads.refine(&view) && !self.setbacks.forgive() {
                return None;
            }
        }
        if self.route.as_ref().is_some_and(|route| route.aim != Aim::Lead) {
            self.postponed = None;
        }
        self.walk(turn)
    }

    fn obstruction(&self, belief: &Belief, place: Option<&Place>) -> Obstruction {
        self.explain(belief, place)
    }
}
