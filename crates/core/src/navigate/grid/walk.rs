//! Following a route one step at a time, and noticing when that goes wrong.

use playproof_nav::grid::Tiles;
use playproof_protocol::{Cell, Command};

use super::route::{Aim, Flaw, Route, Sent};
use super::setbacks::{FOUND_SHUT, GIVING_WAY, REFUSED, UNFINISHED};
use super::steering::GridNavigator;
use super::traffic::{Jam, Retreat, Retreating, blocker_near, is_threatened};
use super::view::Outlook;
use crate::belief::Belief;
use crate::belief::terrain::Chart;
use crate::goal::Turn;
use crate::navigate::navigator::Move;
use crate::random::Random;

/// After this many steps of failing to enter a cell beside a passer-by, the agent tries elsewhere.
const LONGEST_CONTEST: u32 = 3;

impl GridNavigator {
    /// Takes in what the last step did, and drops the route if it is no longer good. Gives a move
    /// if the agent is busy giving way.
    pub(super) fn review(&mut self, turn: &mut Turn<'_>) -> Option<Move> {
        let belief = &*turn.belief;
        if self.reviewed_at.replace(belief.step()) == Some(belief.step()) {
            return None;
        }
        let here = belief.position().cell();
        self.route.take_if(|route| !route.advance_to(here));
        self.traffic.jam.take_if(|jam| jam.at != here);
        if let Some(jam) = &mut self.traffic.jam {
            jam.waited += 1;
        }
        if let Some((cell, rival)) = self.judge_last_move(belief)
            && self.hangs_back(belief, cell, rival, turn.random)
        {
            return Some(Move::Wait);
        }
        if let Some(step) = self.give_way(belief) {
            return Some(step);
        }
        self.check_route(belief);
        self.check_traffic(turn)
    }

    /// The next move on the route.
    pub(super) fn walk(&mut self, turn: &mut Turn<'_>) -> Option<Move> {
        let belief = &*turn.belief;
        let route = self.route.as_ref()?;
        let next = route.ahead().next()?;
        let Some(blocker) = blocker_near(belief, next, 0.0, target_of(route)) else {
            return Some(self.send(belief, next));
        };
        let jam = self.traffic.jam(belief, blocker, turn.random);
        if jam.is_impatient() {
            let view = self.view(belief, Outlook::Sure, None);
            let obstacles = self.obstacles(belief, None);
            self.traffic.retreat = Retreat::plan(&view, obstacles, blocker, turn.random);
        }
        let delay = if self.traffic.retreat.is_some() { GIVING_WAY } else { 1 };
        if self.setbacks.delay(next, delay, Some(blocker)) {
            (self.route, self.traffic.retreat) = (None, None);
        }
        Some(self.give_way(belief).unwrap_or(Move::Wait))
    }

    fn send(&mut self, belief: &Belief, to: Cell) -> Move {
        let (chart, from) = (Chart::of(belief), belief.position());
        self.last_move = Some(Sent { step: belief.step(), from, to });
        let here = from.cell();
        let link = chart.map.links().get(here, to);
        Move::Send(link.and_then(|link| link.command.clone()).unwrap_or_else(|| {
            let (dx, dz) = (to.x.cmp(&here.x) as i32, to.z.cmp(&here.z) as i32);
            Command::new(chart.action.clone()).arg(dx).arg(dz)
        }))
    }

    /// Counts a move that the game didn't carry out. If a passer-by may be why, gives the cell that
    /// was contested and the passer-by.
    fn judge_last_move(&mut self, belief: &Belief) -> Option<(Cell, usize)> {
        // If an interrupt took steps since, where the agent stands says nothing of the move.
        let sent = self.last_move.take().filter(|sent| sent.step + 1 == belief.step())?;
        let (now, edge) = (belief.position(), (sent.from.cell(), sent.to));
        if now.cell() == sent.to {
            self.setbacks.arrive(edge);
            return None;
        }
        let rival = blocker_near(belief, sent.to, 1.5, None).filter(|_| now == sent.from);
        let is_under_way = now != sent.from && now.cell() == edge.0;
        let is_given_up = match rival {
            Some(_) => self.setbacks.delay(sent.to, 1, rival),
            None => self.setbacks.refuse(edge, if is_under_way { UNFINISHED } else { REFUSED }),
        };
        if is_given_up {
            (self.route, self.traffic.retreat) = (None, None);
        }
        Some((sent.to, rival?))
    }

    /// Whether to let `rival` have the cell that both went for.
    fn hangs_back(
        &mut self,
        belief: &Belief,
        cell: Cell,
        rival: usize,
        random: &mut Random,
    ) -> bool {
        if self.traffic.jam(belief, rival, random).waited >= LONGEST_CONTEST {
            self.setbacks.resent(cell);
            self.route = None;
        }
        !Jam::new(belief, rival, random).has_right_of_way
    }

    fn give_way(&mut self, belief: &Belief) -> Option<Move> {
        let view = self.view(belief, Outlook::Sure, None);
        match self.traffic.retreat.as_mut()?.next(&view) {
            Some(Retreating::To(cell)) => Some(self.send(belief, cell)),
            Some(Retreating::Aside) => Some(Move::Wait),
            None => {
                self.traffic.retreat = None;
                None
            }
        }
    }

    fn check_route(&mut self, belief: &Belief) {
        let Some(route) = &self.route else { return };
        let here = belief.position().cell();
        let is_spoilt = match route.flaw(self.view(belief, Outlook::Sure, None)) {
            Some(Flaw::Blocked(cell)) => {
                let culprit = Chart::of(belief).fixtures_at(cell).first().copied();
                self.setbacks.delay(cell, FOUND_SHUT, culprit);
                true
            }
            Some(Flaw::Costlier) => self.setbacks.dodge(here),
            None => {
                is_threatened(belief, route.ahead().take(2), target_of(route))
                    && self.setbacks.dodge(here)
            }
        };
        if is_spoilt {
            self.route = None;
        }
    }

    /// If someone stands on the next cell, waits or drops the route to look for a way round.
    fn check_traffic(&mut self, turn: &mut Turn<'_>) -> Option<Move> {
        let belief = &*turn.belief;
        let route = self.route.as_ref()?;
        let next = route.ahead().next()?;
        let blocker = blocker_near(belief, next, 0.0, target_of(route))?;
        let jam = self.traffic.jam(belief, blocker, turn.random);
        if jam.waited == jam.patience + 1 {
            self.setbacks.resent(next);
        }
        // Even going round counts, or a blocker that mirrors the agent would keep it for ever.
        let is_given_up = self.setbacks.delay(next, 1, Some(blocker));
        if jam.has_right_of_way && jam.waited == 0 && !is_given_up {
            return Some(Move::Wait);
        }
        self.route = None;
        None
    }
}

fn target_of(route: &Route) -> Option<usize> {
    match route.aim {
        Aim::Place(place) => place.entity,
        Aim::Lead => None,
    }
}
