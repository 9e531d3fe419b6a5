//! What of a level a change of layout must keep: what can be reached from where, and at what harm.

use std::collections::{BTreeMap, BTreeSet};

use playproof_protocol::{Cell, Point, Text};

use crate::description::REACH;
use crate::level::{Level, World};
use crate::terrain::SIDES;
use crate::things::{Sort, Thing};

/// How a place has to do with a thing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Relation {
    Holds,
    /// It leads to the cell of a door, a fire or the ending.
    LeadsTo,
    /// It lies next to something solid.
    Adjoins,
    /// A button can be pressed from it.
    Presses,
}

/// Each place by the things that it has to do with. A place is a room, or the one cell of a door, a
/// fire or the ending. Two levels with equal rooms allow the same scenarios.
#[derive(PartialEq)]
pub struct Rooms {
    places: BTreeSet<BTreeSet<(Relation, Text)>>,
    /// A test's default agent is the first.
    agents: Vec<Text>,
}

fn is_gate(thing: &Thing) -> bool {
    matches!(thing.sort, Sort::Door | Sort::Fire) || thing.is_finish
}

fn things_at(world: &World, cell: Cell) -> impl Iterator<Item = &Thing> {
    world.things.at(cell, &world.terrain).iter().map(|it| &world.things.all[*it])
}

fn is_walkable(world: &World, cell: Cell) -> bool {
    world.terrain.is_ground(cell) && !things_at(world, cell).any(|it| it.sort.is_solid())
}

fn is_plain(world: &World, cell: Cell) -> bool {
    is_walkable(world, cell) && !things_at(world, cell).any(is_gate)
}

fn next_to(world: &World, cell: Cell) -> impl Iterator<Item = Cell> {
    SIDES.into_iter().filter_map(move |side| world.terrain.exit(cell, side))
}

/// The cells of the room around `first`, which comes first whatever it is.
pub fn room(world: &World, first: Cell) -> Vec<Cell> {
    let (mut cells, mut seen, mut done) = (vec![first], BTreeSet::from([first]), 0);
    while let Some(&cell) = cells.get(done) {
        cells.extend(next_to(world, cell).filter(|it| is_plain(world, *it) && seen.insert(*it)));
        done += 1;
    }
    cells
}

impl Rooms {
    pub fn of(level: &Level) -> Self {
        let world = &*level.0;
        let (mut places, mut place_of) = (Vec::<BTreeSet<_>>::new(), BTreeMap::new());
        let mut relate = |cell: Cell, relation, thing: &Thing| {
            if !is_walkable(world, cell) {
                return;
            }
            if !place_of.contains_key(&cell) {
                let cells = if is_plain(world, cell) { room(world, cell) } else { vec![cell] };
                place_of.extend(cells.into_iter().map(|it| (it, places.len())));
                places.push(BTreeSet::new());
            }
            places[place_of[&cell]].insert((relation, thing.id.clone()));
        };
        for thing in &world.things.all {
            relate(thing.cell, Relation::Holds, thing);
            if is_gate(thing) || thing.sort.is_solid() {
                let relation = if is_gate(thing) { Relation::LeadsTo } else { Relation::Adjoins };
                next_to(world, thing.cell).for_each(|cell| relate(cell, relation, thing));
            }
            if thing.sort == Sort::Button {
                within_reach(thing.cell).for_each(|cell| relate(cell, Relation::Presses, thing));
            }
        }
        let agents = world.things.agents.iter().map(|it| world.things.all[*it].id.clone());
        Self { places: places.into_iter().collect(), agents: agents.collect() }
    }
}

fn within_reach(centre: Cell) -> impl Iterator<Item = Cell> {
    let cell = move |it: i32| {
        Cell::new(centre.x + it % 3 - 1, centre.y + it / 3 % 3 - 1, centre.z + it / 9 - 1)
    };
    (0..27).map(cell).filter(move |it| Point::from(centre).distance((*it).into()) <= REACH)
}
