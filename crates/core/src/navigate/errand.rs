//! One walk, for skills that decide for themselves where to go.

use playproof_protocol::{Movement, Point};

use super::aim::{Aim, place_of};
use super::grid::danger_at;
use super::navigator::{Closeness, Lazy, Move, Place, Quest};
use crate::belief::Belief;
use crate::goal::{Choice, Lasting, Turn};
use crate::random::Random;

/// How often an entity may be found to have moved on before the chase is given up.
const LONGEST_CHASE: u32 = 200;

/// What an errand needs next.
#[derive(Debug)]
pub enum Stride {
    /// This step.
    Take(Choice),
    /// Nothing: it is done.
    Arrived,
    /// There is no way over known ground.
    Blocked,
}

/// A walk in progress. Unlike `reach`, it takes the belief at its word about what is shut.
#[derive(Clone)]
pub struct Errand {
    aim: Aim,
    navigator: Lazy,
    is_stretching: bool,
    chased: u32,
}

impl Errand {
    /// An errand for an agent that believes `belief`.
    pub fn new(aim: Aim, belief: &Belief) -> Self {
        let began = if let Aim::Doubts(step) = aim { step } else { 0 };
        let navigator = Lazy::since(belief, began);
        Self { aim, navigator, is_stretching: false, chased: 0 }
    }

    /// Decides on one step.
    pub fn stride(&mut self, belief: &mut Belief, random: &mut Random) -> Stride {
        let place = self.place(belief);
        let navigator = self.navigator.get(belief);
        let turn = &mut Turn { belief, random, lasting: &mut Lasting::default() };
        let Some(place) = place else {
            let quest = Quest { sweep: (self.aim == Aim::Sweep).then_some(0), ..Quest::default() };
            let is_shy = self.aim == Aim::SafeFrontier;
            let step = navigator.search(turn, &quest);
            let step = step.filter(|step| !(is_shy && leads_into_danger(turn.belief, step)));
            return step.map_or(Stride::Arrived, |step| Stride::Take(step.into()));
        };
        if navigator.is_at(turn.belief, &place) {
            return Stride::Arrived;
        }
        if let Some(known) = place.entity.map(|entity| &turn.belief.known[entity]) {
            if known.destroyed() {
                return Stride::Blocked;
            }
            self.chased += u32::from(known.changed_at() == turn.belief.step());
        }
        match navigator.go_to(turn, &place).filter(|_| self.chased <= LONGEST_CHASE) {
            Some(step) => Stride::Take(step.into()),
            None if matches!(self.aim, Aim::Toward(_)) => {
                let quest = Quest { wanted: Some(place), lure: Some(place.point), sweep: None };
                navigator.search(turn, &quest).map_or(Stride::Blocked, |it| Stride::Take(it.into()))
            }
            None if place.entity.is_some() && !self.is_stretching => {
                self.is_stretching = true;
                self.stride(belief, random)
            }
            None => Stride::Blocked,
        }
    }

    fn place(&self, belief: &Belief) -> Option<Place> {
        match self.aim {
            Aim::Spot(point) | Aim::Toward(point) => {
                Some(Place { point, closeness: Closeness::On, entity: None })
            }
            Aim::Entity(entity) => Some(place_of(belief, entity, self.is_stretching)),
            _ => None,
        }
    }
}

fn leads_into_danger(belief: &Belief, step: &Move) -> bool {
    let (Move::Send(command), Movement::Grid { action, .. }) = (step, &belief.description.movement)
    else {
        return false;
    };
    let offsets: Vec<f64> = command.args.iter().filter_map(|arg| arg.as_f64()).collect();
    let Point { x, y, z } = belief.position();
    match offsets[..] {
        [dx, dz] if command.action == *action => danger(belief, Point::new(x + dx, y, z + dz)) > 0,
        _ => false,
    }
}

/// What the hazards that stay put add to the cost of standing at `point`. It is 0 off a grid.
pub fn danger(belief: &Belief, point: Point) -> u32 {
    danger_at(belief, point.cell())
}
