//! Which cells count as being at a place.

use playproof_nav::grid::{Area, KnownMap, Tiles};
use playproof_protocol::{Cell, Direction, Point};

use crate::belief::Belief;
use crate::belief::terrain::Chart;
use crate::navigate::navigator::{Closeness, Place, can_block, kind_of};

pub(super) fn place_at(belief: &Belief, point: Point) -> Place {
    let (chart, cell) = (Chart::of(belief), point.cell());
    let fixtures = chart.fixtures_at(cell).iter().map(|place| &belief.known[*place]);
    let mut there = fixtures.chain(belief.in_sight().filter(|it| it.position().cell() == cell));
    let is_filled = chart.map.ground(cell).is_some_and(|tile| tile.solid)
        || there.any(|known| can_block(kind_of(belief, known)));
    let closeness = if is_filled { Closeness::Beside } else { Closeness::On };
    Place { point: cell.into(), closeness, entity: None }
}

pub(super) struct Arrival<'a> {
    map: &'a KnownMap,
    place: Place,
    centre: Cell,
    reach: f64,
}

impl<'a> Arrival<'a> {
    pub fn new(belief: &'a Belief, place: &Place) -> Self {
        let (map, reach) = (&Chart::of(belief).map, belief.description.reach);
        Self { map, place: *place, centre: place.point.cell(), reach }
    }

    pub fn area(&self) -> Area {
        let radius = match self.place.closeness {
            Closeness::On => 0.0,
            Closeness::Beside => 1.0,
            Closeness::InReach => self.reach.ceil(),
        };
        Area { centre: self.centre, radius }
    }

    #[inline]
    pub fn accepts(&self, cell: Cell) -> bool {
        let distance = || Point::from(cell).distance(self.place.point);
        match self.place.closeness {
            Closeness::On => cell == self.centre,
            Closeness::Beside => distance() <= self.reach.max(1.0) && self.is_beside(cell),
            Closeness::InReach => cell != self.centre && distance() <= self.reach,
        }
    }

    /// False if no known cell would do, which saves searching the whole map to find that out.
    pub fn may_be_possible(&self, tiles: &impl Tiles) -> bool {
        let is_free = |cell| tiles.tile(cell).is_some_and(|tile| tile.walkable);
        self.place.closeness != Closeness::On || is_free(self.centre)
    }

    /// Whether `cell` touches the centre by a side, a link, or a corner that walls don't close.
    fn is_beside(&self, cell: Cell) -> bool {
        let Some(side) = Direction::ALL.into_iter().find(|side| cell.toward(*side) == self.centre)
        else {
            let link = self.map.links().get(cell, self.centre);
            return link.is_some_and(|link| link.command.is_none());
        };
        let corners = [Cell { x: cell.x, ..self.centre }, Cell { z: cell.z, ..self.centre }];
        match side.offset() {
            _ if cell == self.centre => false,
            (0, _) | (_, 0) => self.is_open(cell, self.centre),
            _ => corners.into_iter().any(|corner| {
                self.map.ground(corner).is_some_and(|tile| tile.walkable)
                    && self.is_open(cell, corner)
                    && self.is_open(corner, self.centre)
            }),
        }
    }

    /// Whether no thin wall parts two neighbours.
    fn is_open(&self, from: Cell, to: Cell) -> bool {
        let is_open = |cell, side| self.map.ground(cell).is_none_or(|tile| tile.is_open_to(side));
        let mut sides = Direction::ALL.into_iter().filter(|side| from.toward(*side) == to);
        sides.any(|side| is_open(from, side) && is_open(to, side.opposite()))
    }
}
