//! Where an agent's body may stand among the boxes, and what is in its way.

use playproof_nav::mesh::{Flat, Obstacle, apart, gap};
use playproof_protocol::{Command, Point};

use crate::belief::terrain::{Scene, present};
use crate::belief::{Belief, Known, holds};
use crate::navigate::navigator::{Closeness, Move, Place, can_block, is_in_doubt, kind_of};

impl Scene {
    pub(super) fn push(&self, stick: Flat) -> Move {
        Move::Send(Command::new(self.action.clone()).arg(stick.x).arg(stick.z))
    }

    /// The centre and size of what is at a place.
    pub(super) fn box_of(&self, place: &Place) -> (Point, Point) {
        (place.point, self.size_of(place.entity))
    }

    /// How far from a point an agent may stop and still be on it.
    pub(super) fn slack(&self) -> f64 {
        (self.settings.girth() / 2.0).max(self.speed * 0.75)
    }

    /// Whether an agent at `position` is at a place, were there no walls. The nearer to 0 `share` is,
    /// the less of the slack counts.
    pub(super) fn touches(
        &self,
        belief: &Belief,
        position: Point,
        place: &Place,
        share: f64,
    ) -> bool {
        let ((point, size), slack) = (self.box_of(place), self.slack() * share);
        let reach = belief.description.reach;
        let is_in_reach =
            position.distance(point) <= reach - (self.slack() - slack).min(reach / 10.0);
        let is_level =
            is_in_reach || (position.y - point.y).abs() <= size.y / 2.0 + self.settings.height();
        match place.closeness {
            Closeness::InReach => is_in_reach,
            Closeness::On => {
                // A touch is enough to pick a thing up or to set an exit off.
                let has_gone_off = place.entity.map(|it| &belief.known[it]).is_some_and(|known| {
                    let kind = kind_of(belief, known);
                    known.destroyed() || (belief.over() && holds(&kind.ends_game, kind, known))
                });
                let is_touching = gap(position, point, size) <= self.berth(size) + slack;
                is_level && (apart(position, point) <= slack || (has_gone_off && is_touching))
            }
            Closeness::Beside => {
                let berth = self.berth(size);
                // The middle of something big is out of reach from anywhere outside it.
                let nearest =
                    (size.x.min(size.z) / 2.0 + berth + self.slack()).hypot(position.y - point.y);
                is_level
                    && gap(position, point, size) <= berth + slack
                    && (is_in_reach || nearest > reach * 0.9)
            }
        }
    }

    /// How far from a solid box the centre of an agent that touches it may be.
    pub(super) fn berth(&self, size: Point) -> f64 {
        self.settings.girth() * if size == Point::default() { 2.25 } else { 1.15 }
    }

    pub(super) fn place_at(&self, belief: &Belief, point: Point) -> Place {
        let fills = |(place, known): &(usize, &Known)| {
            let size = self.size_of(Some(*place));
            can_block(kind_of(belief, known))
                && gap(point, known.position(), size) <= self.settings.girth() / 2.0
                && (point.y - known.position().y).abs()
                    <= size.y / 2.0 + self.settings.height() / 2.0
        };
        match present(belief).find(fills) {
            Some((place, known)) => {
                Place { point: known.position(), closeness: Closeness::Beside, entity: Some(place) }
            }
            None => Place { point, closeness: Closeness::On, entity: None },
        }
    }

    /// The obstacles on the way to `place`. With `began`, blockers in doubt are hoped to be open.
    pub(super) fn in_the_way(
        &self,
        belief: &Belief,
        place: Option<&Place>,
        began: Option<u64>,
    ) -> Vec<(usize, Obstacle)> {
        self.obstacles(belief, |entity, known| {
            let is_target = place.is_some_and(|it| {
                let is_named = it
                    .entity
                    .map_or_else(|| self.is_inside(it.point, entity, known), |it| it == entity);
                is_named && (it.closeness == Closeness::On || began.is_some())
            });
            let is_trodden = is_target && place.is_some_and(|it| it.closeness == Closeness::On);
            let is_hoped_open =
                !is_target && began.is_some_and(|began| is_in_doubt(belief, known, began));
            !is_trodden && !is_hoped_open
        })
    }

    /// Someone in sight who blocks, and is touching the agent.
    pub(super) fn jostler(&self, belief: &Belief) -> Option<usize> {
        present(belief).find_map(|(place, known)| {
            let (kind, size) = (kind_of(belief, known), self.size_of(Some(place)));
            let is_close =
                gap(belief.position(), known.position(), size) <= self.berth(size) + self.slack();
            (kind.moves && is_close && holds(&kind.blocks, kind, known)).then_some(place)
        })
    }

    fn is_inside(&self, point: Point, entity: usize, known: &Known) -> bool {
        let size = self.size_of(Some(entity));
        gap(point, known.position(), size) <= self.berth(size)
            && (point.y - known.position().y).abs() <= size.y / 2.0 + self.settings.height()
    }
}
